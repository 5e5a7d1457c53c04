#include "io/score_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/sequences.hpp"

namespace swsearch::io {

score_writer::score_writer(output_file& out, std::span<const std::string_view> query_headers)
    : out_(out), query_ids_(query_headers.size()) {
    std::ranges::transform(query_headers, query_ids_.begin(), id_of);
}

void score_writer::write(std::span<const std::string_view> target_headers, std::span<const int> scores) {
    constexpr std::size_t flush_at = std::size_t{1} << 18U;
    auto score = scores.begin();
    for (const std::string_view header : target_headers) {
        const std::string between = fmt::format("\t{}\t", id_of(header));
        for (const std::string_view query : query_ids_) {
            const fmt::format_int digits(*score++);
            text_.append(query).append(between).append(digits.data(), digits.size()).push_back('\n');
            if (text_.size() >= flush_at) {
                out_.write(text_);
                text_.clear();
            }
        }
    }
    out_.write(text_);
    text_.clear();
}

}  // namespace swsearch::io
