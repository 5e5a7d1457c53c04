// Gives a reported hit its alignment, in the coordinates and on the strands that BLAST+ uses.
#pragma once

#include <string_view>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "io/hit_row.hpp"
#include "search/method.hpp"
#include "search/results/hit_list.hpp"

namespace swsearch {

struct reported_hit {
    io::hit_row row;
    hit found;
    std::string_view query_frame;  ///< the letters of the query's frame
};

/// The row that a hit has without its alignment and statistics.
[[nodiscard]] io::hit_row describe(const hit& found, std::string_view query_header, std::string_view query,
                                   io::program mode);

[[nodiscard]] io::hit_row align(const reported_hit& reported, const search_method& method, cpu::pair_aligner& aligner);

}  // namespace swsearch
