#include "align_kernels/ladder/request_part.hpp"

#include <utility>

namespace swsearch {

request_part::request_part(const scan_request& whole, std::vector<std::uint32_t> queries,
                           std::vector<std::uint32_t> targets)
    : whole_(whole), query_numbers_(std::move(queries)), target_numbers_(std::move(targets)) {
    for (const std::uint32_t query : query_numbers_) {
        queries_.push_back(whole.queries[query]);
        floors_.push_back(whole.floors[query]);
    }
    for (const std::uint32_t target : target_numbers_) {
        targets_.push_back(whole.targets[target]);
    }
}

scan_request request_part::request() const {
    return {.queries = queries_,
            .targets = targets_,
            .floors = floors_,
            .wanted = whole_.wanted,
            .takes_seeds = whole_.takes_seeds,
            .fit = whole_.fit,
            .scores_fits = whole_.scores_fits};
}

void request_part::renumber(std::span<found_pair> pairs) const {
    for (found_pair& pair : pairs) {
        pair.query = query_numbers_[pair.query];
        pair.target = target_numbers_[pair.target];
    }
}

}  // namespace swsearch
