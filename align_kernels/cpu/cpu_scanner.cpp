#include "align_kernels/cpu/cpu_scanner.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <utility>

#include "align_kernels/cpu/pair_aligner.hpp"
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
    cpu_scanner(const simd_kernels& simd, thread_pool& threads) : simd_(simd), threads_(threads) {}

    void download(const scan_request& request) override {
        request_ = request;
        pieces_ = target_pieces(request, {.length = piece_length, .group = simd_.vector_bytes});
        codes_.clear();
        for (const profile& query : request.queries) {
            codes_.push_back(request_.scheme().matrix.encode(query.letters()));
        }
        found_.clear();
    }

    void compute(const std::stop_token& stop) override {
        const std::array<width, 3> widths{{
            {simd_.interleaved8, simd_.vector_bytes, exact_below<std::int8_t>(request_.scheme().matrix)},
            {simd_.interleaved16, simd_.vector_bytes / 2, exact_below<std::int16_t>(request_.scheme().matrix)},
            {nullptr, 0, std::numeric_limits<int>::max()},
        }};
        pair_grid unrelated = pair_grid::whole(codes_.size(), pieces_.letters().size());
        pair_grid related = split_off_related(unrelated, widths.front().exact_below);
        std::vector blocks{std::move(unrelated)};
        for (const width& round : widths) {
            std::erase_if(blocks, [](const pair_grid& block) { return block.queries.empty() || block.pieces.empty(); });
            // A width that two good letters overflow would only be wasted.
            if (!blocks.empty() &&
                (round.kernel == nullptr || round.exact_below > 2 * request_.scheme().matrix.highest())) {
                blocks = score(blocks, round, stop);
            }
            blocks.push_back(std::exchange(related, {}));
        }
    }

    std::vector<found_pair> readback() override { return pieces_.locate(std::exchange(found_, {})); }

private:
    /// A thread's aligner, and the index of its query.
    using latest_aligner = std::pair<std::optional<pair_aligner>, std::size_t>;

    pair_aligner& aligner_for(std::size_t query, latest_aligner& latest) const {
        if (std::exchange(latest.second, query) != query || !latest.first) {
            latest.first.emplace(request_.queries[query], simd_);
        }
        return *latest.first;
    }

    /// Among relatives, such as 16S genes, every pair overflows 8 bits. Queries that do so with each of three sample
    /// targets leave `block`, to skip that round.
    [[nodiscard]] pair_grid split_off_related(pair_grid& block, int overflow) const {
        constexpr std::size_t worth_sampling = 256;
        const std::vector<std::string_view>& pieces = pieces_.letters();
        std::vector<char> overflows(codes_.size());
        const auto sample = [&](latest_aligner& latest, std::size_t query) {
            overflows[query] = static_cast<char>(std::ranges::all_of(std::array{1U, 2U, 3U}, [&](std::size_t quarter) {
                return aligner_for(query, latest).score(pieces[pieces.size() * quarter / 4]) >= overflow;
            }));
        };
        threads_.for_each<latest_aligner>(pieces.size() < worth_sampling ? 0 : codes_.size(), sample);
        const auto is_related = [&](std::uint32_t query) { return overflows[query] != 0; };
        pair_grid related{.queries = {}, .pieces = block.pieces};
        std::ranges::copy_if(block.queries, std::back_inserter(related.queries), is_related);
        std::erase_if(block.queries, is_related);
        return related;
    }

    /// Adds the exact scores to found_ and returns what must be scored again, a block for each query.
    std::vector<pair_grid> score(std::span<const pair_grid> blocks, const width& round, const std::stop_token& stop) {
        std::vector<encoded_query> queries;
        std::vector<pair_grid> again;
        for (std::uint32_t query = 0; query < codes_.size(); ++query) {
            const int floor = std::min(request_.floors[query], round.exact_below);
            queries.push_back({.index = query, .codes = codes_[query], .floor = floor});
            again.push_back({.queries = {query}, .pieces = {}});
        }
        const round_plan plan(blocks, queries, pieces_.letters(),
                              {.lanes = round.lanes, .step_columns = simd_.step_columns, .threads = threads_.size()});

        std::mutex results;
        const auto run = [&](latest_aligner& latest, std::size_t index) {
            if (stop.stop_requested()) {
                return;
            }
            const job& next = plan.jobs()[index];
            const std::vector<scored_pair> pairs = perform(next, round, latest);
            const std::scoped_lock lock(results);
            for (const scored_pair& pair : pairs) {
                if (next.targets != nullptr && pair.score >= round.exact_below) {
                    again[pair.query].pieces.push_back(pair.target);
                } else if (pair.score >= request_.floors[pair.query]) {
                    found_.push_back(pair);
                }
            }
        };
        threads_.for_each<latest_aligner>(plan.jobs().size(), run);
        return again;
    }

    std::vector<scored_pair> perform(const job& next, const width& round, latest_aligner& latest) const {
        std::vector<scored_pair> pairs;
        if (next.targets != nullptr) {
            round.kernel({.scheme = request_.scheme(),
                          .queries = next.queries,
                          .targets = *next.targets,
                          .letters = pieces_.letters()},
                         pairs);
        } else {
            const std::uint32_t query = next.queries.front().index;
            const int score = aligner_for(query, latest).score(pieces_.letters()[next.piece]);
            pairs.push_back({.query = query, .target = next.piece, .score = score});
        }
        return pairs;
    }

    simd_kernels simd_;
    thread_pool& threads_;
    scan_request request_;
    target_pieces pieces_;
    std::vector<std::vector<std::uint8_t>> codes_;
    std::vector<scored_pair> found_;
};

}  // namespace

std::unique_ptr<scanner> make_scanner(const simd_kernels& simd, thread_pool& threads) {
    return std::make_unique<cpu_scanner>(simd, threads);
}

}  // namespace swsearch::cpu
