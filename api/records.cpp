#include "api/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <ranges>
#include <stdexcept>

#include "io/residues.hpp"

namespace swsearch::api {

std::size_t record_numbers::index_of(std::size_t record) const {
    return record + (std::ranges::upper_bound(records_before_, record) - records_before_.begin());
}

std::optional<std::size_t> record_numbers::record_of(std::size_t index) const {
    const auto records = std::views::iota(std::size_t{0}, index);
    const std::size_t record =
        *std::ranges::partition_point(records, [&](std::size_t one) { return index_of(one) < index; });
    return index_of(record) == index ? std::optional(record) : std::nullopt;
}

numbered_records view_records(std::span<const std::string_view> sequences, std::string_view kind, std::size_t longest,
                              std::span<const std::string_view> headers) {
    const auto indices = std::make_shared<std::deque<std::string>>();
    io::sequence_chunk chunk;
    record_numbers numbers;
    chunk.storage.push_back(indices);
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        const std::string_view letters = sequences[index];
        const std::string_view header = headers.empty() ? indices->emplace_back(std::to_string(index)) : headers[index];
        const std::string_view id = io::id_of(header);
        if (letters.size() > longest) {
            throw std::invalid_argument(
                fmt::format("{} {} is longer than the limit of {} residues", kind, id, longest));
        }
        if (!io::all_residues(letters)) {
            throw std::invalid_argument(
                fmt::format("{} {}: byte {} is neither a letter nor '*'", kind, id,
                            std::ranges::find_if_not(letters, io::is_residue) - letters.begin()));
        }
        if (chunk.first_non_nucleotide.empty() && !io::all_nucleotides(letters)) {
            chunk.first_non_nucleotide =
                fmt::format("{} {}: '{}'", kind, id, *std::ranges::find_if_not(letters, io::is_nucleotide));
        }
        if (letters.empty()) {
            numbers.skip(chunk.size());
        } else {
            chunk.add(header, letters);
        }
    }
    return {std::move(chunk), std::move(numbers)};
}

}  // namespace swsearch::api
