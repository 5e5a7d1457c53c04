#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "align_kernels/cpu/striped_query.hpp"

namespace swsearch::cpu {

/// A query's rows in strips of one height, each laid out when it is first asked for.
template <class cell>
class query_strips {
public:
    /// The height is a multiple of the lanes. No more than `most_kept` strips stay laid out.
    query_strips(const profile& query, const simd_kernels& simd, std::size_t height, std::size_t most_kept = SIZE_MAX)
        : query_(query), simd_(simd), height_(height), kept_(std::min(size(), most_kept)) {}

    [[nodiscard]] std::size_t size() const { return divide_up(query_.size(), height_); }
    [[nodiscard]] std::size_t height() const { return height_; }

    /// Valid until another strip is asked for.
    [[nodiscard]] const striped_query<cell>& operator[](std::size_t strip) {
        auto& [number, rows] = kept_[strip % kept_.size()];
        if (!rows || number != strip) {
            number = strip;
            rows.emplace(query_.slice(strip * height_, height_), simd_);
        }
        return *rows;
    }

private:
    struct kept_strip {
        std::size_t number = 0;
        std::optional<striped_query<cell>> rows;
    };

    profile query_;
    simd_kernels simd_;
    std::size_t height_;
    std::vector<kept_strip> kept_;
};

}  // namespace swsearch::cpu
