// The stage that turns places where the scan saw a score into alignments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "align_kernels/traceback/batch_aligner.hpp"
#include "search/plan/batches.hpp"
#include "search/scan/candidate_list.hpp"

namespace swsearch {

/// One alignment of a pair. Unless the plan aligns, it has no ranges and no columns.
struct hsp {
    int score;
    int query_frame;
    int target_frame;
    letter_range query{};   ///< in the query's frame
    letter_range target{};  ///< in the target's frame
    std::vector<column_run> columns{};
    // The selection fills in the rest.
    double discount = 0;  ///< what composition takes from the score
    double bits = 0;
    double evalue = 0;
};

/// A part of a pair's matrix that is aligned on its own: windows of one frame that overlap, joined. No alignment that
/// counts runs from one region into another, so what one region's alignments hide does not matter to the rest.
struct region {
    std::uint32_t query;  ///< within its batch
    const kept_target* target;
    scored_window extent;
    bool is_best;  ///< whether it has the pair's best score. The score of any other may be only an upper bound
    alignment_rules rules;
    std::vector<box> seeds{};       ///< counted from its corner
    std::vector<hsp> alignments{};  ///< the aligner's answer
};

struct alignment_request {
    const query_batch& batch;
    std::span<region> regions;  ///< those of one query should stand together
    bool is_urgent;             ///< whether the scan's floors depend on the answer
    std::stop_token stop;       ///< leaves the answer incomplete
};

/// Any number of threads may ask at once, but none of the engine's pool.
class aligner {
public:
    aligner() = default;
    aligner(const aligner&) = delete;
    aligner& operator=(const aligner&) = delete;
    virtual ~aligner() = default;

    /// Returns when each region has the alignments that reference_alignments gives for it. Throws std::runtime_error
    /// for a pair past the limit on memory.
    virtual void align(const alignment_request& request) = 0;
};

/// Appends the regions that may hold an alignment of the candidate which the rules ask for.
void add_regions(std::uint32_t query, const candidate& found, alignment_rules rules, std::vector<region>& regions);

}  // namespace swsearch
