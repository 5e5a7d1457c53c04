#include "align_kernels/cpu/cpu_aligner.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "align_kernels/cpu/tuning.hpp"
#include "align_kernels/traceback/framing_aligner.hpp"

namespace swsearch::cpu {
namespace {

double cells_to_align(const pair_to_align& pair) {
    return tuning::cells_to_set_up + static_cast<double>(pair.rows.size() * pair.target.size());
}

struct alignment_job {
    std::span<const pair_to_align> pairs;
    double cells;
};

/// The longest come first, so that they do not finish last.
std::vector<alignment_job> jobs_of(std::span<const pair_to_align> pairs) {
    const double all = std::transform_reduce(pairs.begin(), pairs.end(), 0.0, std::plus{}, cells_to_align);
    const double most = std::clamp(all / tuning::least_align_jobs, tuning::least_align_cells, tuning::most_align_cells);
    std::vector<alignment_job> jobs;
    while (!pairs.empty()) {
        double cells = cells_to_align(pairs.front());
        std::size_t count = 1;
        while (count < pairs.size() && cells + cells_to_align(pairs[count]) <= most) {
            cells += cells_to_align(pairs[count++]);
        }
        jobs.push_back({.pairs = pairs.first(count), .cells = cells});
        pairs = pairs.subspan(count);
    }
    std::ranges::stable_sort(jobs, std::greater{}, &alignment_job::cells);
    return jobs;
}

class pool_aligner final : public batch_aligner {
public:
    pool_aligner(const simd_kernels& simd, thread_pool& threads, bool is_urgent)
        : simd_(simd), threads_(threads), is_urgent_(is_urgent) {}

    void download(const align_request& request) override { request_ = request; }

    void compute(const std::stop_token& stop) override {
        found_.assign(request_.pairs.size(), std::vector<traced_alignment>());
        const std::vector<alignment_job> jobs = jobs_of(request_.pairs);
        threads_.for_each(jobs.size(), [&](std::size_t job) { align_some(jobs[job].pairs, stop); }, is_urgent_);
    }

    std::vector<pair_alignments> readback() override { return std::exchange(found_, {}); }

private:
    void align_some(std::span<const pair_to_align> some, const std::stop_token& stop) {
        // Pairs with the same rows of one query are taken together, so that those are laid out once.
        const auto layout_of = [](const pair_to_align* pair) {
            return std::tuple(pair->query, pair->rows.begin, pair->rows.end);
        };
        std::vector<const pair_to_align*> in_order(some.size());
        std::iota(in_order.begin(), in_order.end(), some.data());
        std::ranges::sort(in_order, {}, layout_of);

        const auto rows_of = [this](const pair_to_align& pair) {
            return request_.queries[pair.query].slice(pair.rows.begin, pair.rows.size());
        };
        pair_aligner aligner(rows_of(*in_order.front()), simd_, {}, &threads_);
        for (std::size_t next = 0; next < in_order.size() && !stop.stop_requested(); ++next) {
            const pair_to_align& pair = *in_order[next];
            if (next > 0 && layout_of(&pair) != layout_of(in_order[next - 1])) {
                aligner.load(rows_of(pair));
            }
            pair_alignments& own = found_[&pair - request_.pairs.data()];
            try {
                const std::vector<scored_alignment> all =
                    pair.is_exact && pair.rules.want_only_best(pair.score)
                        ? std::vector{scored_alignment{pair.score, aligner.align(pair.target, pair.score, stop)}}
                        : aligner.align_all(pair.target, pair.score, pair.rules, stop, pair.seeds);
                std::ranges::transform(all, own.emplace(all.size()).begin(), as_traced);
            } catch (const std::length_error&) {
                own.reset();
            }
        }
    }

    simd_kernels simd_;
    thread_pool& threads_;
    bool is_urgent_;
    align_request request_;
    std::vector<pair_alignments> found_;
};

}  // namespace

std::unique_ptr<batch_aligner> make_aligner(const simd_kernels& simd, thread_pool& threads, bool is_urgent) {
    return with_framing(std::make_unique<pool_aligner>(simd, threads, is_urgent));
}

}  // namespace swsearch::cpu
