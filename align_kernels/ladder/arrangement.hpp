// How a request meets the kernels, which want many short targets and do not mind the queries.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "align_kernels/ladder/pass.hpp"

namespace swsearch {

/// Some queries of a request, with the targets cut into pieces that suit them. It views the request.
class arrangement {
public:
    /// One as a rule. Against long targets, queries of very different lengths go apart. If the queries would fill the
    /// lanes better, or are far longer than the targets, the two change places.
    [[nodiscard]] static std::vector<arrangement> of(const scan_request& request, piece_shape shape);

    [[nodiscard]] pass_input input() const {
        const std::size_t targets = std::min(transposed_ ? SIZE_MAX : request_.wanted, pieces_.targets());
        return {.queries = queries_,
                .pieces = pieces_.letters(),
                .floors = floors_,
                .range = range_,
                .wanted = wants_everything() ? pieces_.letters().size() : targets,
                .lasting = request_.lasting && !transposed_ ? &request_.lasting : nullptr};
    }
    [[nodiscard]] const target_pieces& pieces() const { return pieces_; }
    /// Makes short pieces that hold every alignment which the located stretches stand for, and leaves their pairs
    /// unsure. What input() gave before is no longer valid.
    void cut_around(pass_result& found, const rung& bound, const back_end& kernels);
    /// Appends exact scores for input()'s pairs to `found`, in the request's terms.
    void report(std::span<const scored_pair> pairs, std::vector<found_pair>& found) const;

private:
    arrangement(const scan_request& request, std::vector<std::uint32_t> members, piece_shape shape);
    arrangement(const scan_request& request, std::unique_ptr<const scoring_scheme> transposed, piece_shape shape);

    [[nodiscard]] bool wants_everything() const { return request_.wanted == scan_request::everything; }
    [[nodiscard]] std::string_view target(std::uint32_t index) const {
        return transposed_ ? swapped_targets_[index] : request_.targets[index];
    }
    [[nodiscard]] std::size_t span_of(std::uint32_t query) const {
        return queries_[query].longest_span(floors_[query]);
    }
    [[nodiscard]] std::vector<high_stretch> stretches_of_targets(pass_result& found, const rung& bound) const;
    void add_lead_ins(std::span<high_stretch> stretches, const back_end& kernels) const;
    void report_swapped(std::span<const scored_pair> pairs, std::vector<found_pair>& found) const;

    scan_request request_;
    std::unique_ptr<const scoring_scheme> transposed_;  ///< if the request's targets are the queries here
    std::vector<std::string_view> swapped_targets_;     ///< and then these are its queries
    std::vector<std::uint32_t> members_;                ///< otherwise, the request's index of each query
    std::vector<profile> queries_;
    std::vector<int> floors_;
    score_range range_;
    target_pieces pieces_;
};

}  // namespace swsearch
