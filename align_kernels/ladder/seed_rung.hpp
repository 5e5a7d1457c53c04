// Takes the pairs of two long sequences out of a request, and serves them by way of seeds.hpp.
#pragma once

#include <stop_token>
#include <vector>

#include "align_kernels/ladder/pass.hpp"
#include "align_kernels/ladder/request_part.hpp"

namespace swsearch {

/// Parts that hold each pair once; none if the request has no pairs that suit seeds.
[[nodiscard]] std::vector<request_part> set_long_pairs_apart(const scan_request& request);

/// Serves a long part. Returns false, and appends nothing, if seeds do not suit its scoring or would be too many.
[[nodiscard]] bool serve_by_seeds(const scan_request& request, back_end& kernels, std::vector<found_pair>& found,
                                  const std::stop_token& stop);

}  // namespace swsearch
