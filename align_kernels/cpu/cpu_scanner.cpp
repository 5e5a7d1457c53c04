#include "align_kernels/cpu/cpu_scanner.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/parallel.hpp"
#include "align_kernels/cpu/round_plan.hpp"
#include "align_kernels/pieces.hpp"

namespace swsearch::cpu {
namespace {

constexpr std::size_t piece_length = 4096;

/// One round of scoring. Without a kernel, it takes pairs one by one and cannot overflow.
struct width {
    interleaved_kernel kernel;
    std::size_t lanes;
    int exact_below;
};

class cpu_scanner final : public scanner {
public:
    cpu_scanner(const scoring_scheme& scheme, const simd_kernels& simd, int threads)
        : scheme_(scheme), simd_(simd), threads_(threads) {}

    void download(const scan_request& request) override {
        request_ = request;
        pieces_ = target_pieces(scheme_, request, {.length = piece_length, .group = simd_.vector_bytes});
        codes_.clear();
        for (const std::string_view query : request.queries) {
            codes_.push_back(scheme_.matrix.encode(query));
        }
        found_.clear();
    }

    void compute(const std::stop_token& stop) override {
        const std::array<width, 3> widths{{
            {simd_.interleaved8, simd_.vector_bytes, exact_below<std::int8_t>(scheme_.matrix)},
            {simd_.interleaved16, simd_.vector_bytes / 2, exact_below<std::int16_t>(scheme_.matrix)},
            {nullptr, 0, std::numeric_limits<int>::max()},
        }};
        std::vector blocks{scan_block::whole(codes_.size(), pieces_.letters().size())};
        for (const width& round : widths) {
            // A width that two good letters overflow would only be wasted.
            if (!blocks.empty() && round.exact_below > 2 * scheme_.matrix.highest()) {
                blocks = score(blocks, round, stop);
            }
        }
    }

    std::vector<found_pair> readback() override { return pieces_.join(std::exchange(found_, {})); }

private:
    /// Adds the exact scores to found_ and returns what must be scored again, a block for each query.
    std::vector<scan_block> score(std::span<const scan_block> blocks, const width& round, const std::stop_token& stop) {
        std::vector<encoded_query> queries;
        std::vector<scan_block> again;
        for (std::uint32_t query = 0; query < codes_.size(); ++query) {
            const int floor = std::min(request_.floors[query], round.exact_below);
            queries.push_back({.index = query, .codes = codes_[query], .floor = floor});
            again.push_back({.queries = {query}, .pieces = {}});
        }
        const round_plan plan(blocks, queries, pieces_.letters(),
                              {.lanes = round.lanes, .step_columns = simd_.step_columns, .threads = threads_});

        std::mutex results;
        const auto run = [&](pair_aligner& aligner, std::size_t index) {
            if (stop.stop_requested()) {
                return;
            }
            const job& next = plan.jobs()[index];
            const std::vector<scored_pair> pairs = perform(next, round, aligner);
            const std::scoped_lock lock(results);
            for (const scored_pair& pair : pairs) {
                if (next.targets != nullptr && pair.score >= round.exact_below) {
                    again[pair.query].pieces.push_back(pair.target);
                } else if (pair.score >= request_.floors[pair.query]) {
                    found_.push_back(pair);
                }
            }
        };
        parallel_for(plan.jobs().size(), threads_, [this] { return pair_aligner(scheme_, simd_); }, run);
        std::erase_if(again, [](const scan_block& block) { return block.pieces.empty(); });
        return again;
    }

    std::vector<scored_pair> perform(const job& next, const width& round, pair_aligner& aligner) const {
        std::vector<scored_pair> pairs;
        if (next.targets != nullptr) {
            round.kernel(
                {.scheme = scheme_, .queries = next.queries, .targets = *next.targets, .letters = pieces_.letters()},
                pairs);
        } else {
            const std::uint32_t query = next.queries.front().index;
            const int score = aligner.score(request_.queries[query], pieces_.letters()[next.piece]);
            pairs.push_back({.query = query, .target = next.piece, .score = score});
        }
        return pairs;
    }

    scoring_scheme scheme_;
    simd_kernels simd_;
    int threads_;
    scan_request request_;
    target_pieces pieces_;
    std::vector<std::vector<std::uint8_t>> codes_;
    std::vector<scored_pair> found_;
};

}  // namespace

std::unique_ptr<scanner> make_scanner(const scoring_scheme& scheme, const simd_kernels& simd, int threads) {
    return std::make_unique<cpu_scanner>(scheme, simd, threads);
}

}  // namespace swsearch::cpu
