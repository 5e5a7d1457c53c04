#include "align_kernels/cuda/row_table.hpp"

#include <algorithm>
#include <numeric>

namespace swsearch::cuda {

row_table::row_table(std::span<const profile> queries, std::span<const std::uint32_t> chosen)
    : queries_(queries), first_row_(queries.size()) {
    for (const std::uint32_t query : chosen) {
        if (queries[query].has_own_rows()) {
            with_own_rows_.push_back(query);
            first_row_[query] = static_cast<std::uint32_t>(pitch_);
            pitch_ += queries[query].size();
        }
    }
}

void row_table::write(std::int32_t* table, int padding, int bias) const {
    std::fill_n(table, bytes() / sizeof *table, padding + bias);
    const auto write_row = [&](std::size_t row, const score_row& scores) {
        for (int code = 0; code < matrix().letters(); ++code) {
            table[code * pitch_ + row] = scores[code] + bias;
        }
    };
    for (int code = 0; code < matrix().letters(); ++code) {
        write_row(1 + code, matrix().row(code));
    }
    for (const std::uint32_t query : with_own_rows_) {
        for (std::size_t position = 0; position < queries_[query].size(); ++position) {
            write_row(first_row_[query] + position, queries_[query].row(position));
        }
    }
}

void row_table::write_rows(std::uint32_t query, std::size_t first, std::size_t count, std::uint32_t* rows) const {
    const std::string_view letters = queries_[query].letters().substr(first, count);
    if (queries_[query].has_own_rows()) {
        std::iota(rows, rows + letters.size(), static_cast<std::uint32_t>(first_row_[query] + first));
    } else {
        std::ranges::transform(letters, rows, [&codes = matrix()](char letter) { return 1 + codes.code(letter); });
    }
}

}  // namespace swsearch::cuda
