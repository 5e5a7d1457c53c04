#include "search/refine/refine_batch.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <numeric>
#include <utility>

#include "search/refine/culling.hpp"
#include "search/refine/hit_choice.hpp"
#include "search/refine/shape_limits.hpp"

namespace swsearch {
namespace {

/// A few milliseconds of work.
constexpr double job_cells = 2e7;
/// Less work than that is still shared among some threads, in jobs that are worth waking one.
constexpr double least_jobs = 8;
constexpr double least_job_cells = 3e5;

/// The jobs of one batch share this, and the last to let go of it hands the results over.
class batch_work : public std::enable_shared_from_this<batch_work> {
public:
    batch_work(const refine_context& context, query_selection queries, database_size size, bool is_final)
        : context_(context),
          batch_(*queries.batch),
          members_(std::move(queries.members)),
          size_(size),
          is_final_(is_final) {}
    batch_work(const batch_work&) = delete;
    batch_work& operator=(const batch_work&) = delete;

    ~batch_work() {  // NOLINT(bugprone-exception-escape): the promise is set only here
        if (failure_) {
            outcome_.set_exception(std::exchange(failure_, nullptr));
        } else {
            outcome_.set_value(std::move(results_));
        }
    }

    std::future<std::vector<query_result>> start() {
        const auto gather = [this] {
            choices_.reserve(members_.size());
            for (const std::uint32_t query : members_) {
                choices_.emplace_back(context_.plan, batch_, query,
                                      context_.candidates.of(batch_.first + query, is_final_), size_);
            }
            next_round();
        };
        post(gather, true);
        return outcome_.get_future();
    }

private:
    template <class function>
    void post(function work, bool urgent) {
        const auto job = [self = shared_from_this(), work] {
            try {
                if (!self->context_.stop.stop_requested() && !self->has_failed_) {
                    work();
                }
            } catch (...) {
                if (!self->has_failed_.exchange(true)) {
                    self->failure_ = std::current_exception();
                }
            }
        };
        // The scan waits for a choice that is not final.
        context_.machine.threads().post(job, urgent || !is_final_);
    }

    void next_round() {
        for (region& aligned : std::exchange(regions_, {})) {
            choices_[std::ranges::lower_bound(members_, aligned.query) - members_.begin()].take(std::move(aligned));
        }
        for (hit_choice& choice : choices_) {
            choice.ask(regions_);
        }
        if (!regions_.empty()) {
            post_alignments();
            return;
        }
        for (hit_choice& choice : choices_) {
            query_result& result = results_.emplace_back(std::move(choice).finish());
            if (is_final_) {
                apply_shape_limits(result, context_.plan);
                cull(result, context_.plan);
            }
        }
    }

    void post_alignments() {
        unaligned_ = regions_.size();
        const double all = std::accumulate(regions_.begin(), regions_.end(), 0.0,
                                           [&](double sum, const region& one) { return sum + cost_of(one, batch_); });
        const double most = std::clamp(all / least_jobs, least_job_cells, job_cells);
        for (std::span rest(regions_); !rest.empty();) {
            double cells = cost_of(rest.front(), batch_);
            std::size_t count = 1;
            while (count < rest.size() && cells + cost_of(rest[count], batch_) <= most) {
                cells += cost_of(rest[count++], batch_);
            }
            // A long pair goes ahead of the queue, so that it does not finish last.
            post([this, some = rest.first(count)] { align(some); }, cells > job_cells);
            rest = rest.subspan(count);
        }
    }

    void align(std::span<region> some) {
        align_regions(some, batch_, context_.plan, context_.machine.simd(), context_.stop);
        if (unaligned_.fetch_sub(some.size()) == some.size()) {
            post([this] { next_round(); }, true);
        }
    }

    const refine_context& context_;
    const query_batch& batch_;
    std::vector<std::uint32_t> members_;
    database_size size_;
    bool is_final_;
    std::vector<hit_choice> choices_;  ///< for each member
    std::vector<region> regions_;      ///< of this round
    std::atomic<std::size_t> unaligned_ = 0;
    std::vector<query_result> results_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
    std::promise<std::vector<query_result>> outcome_;
};

}  // namespace

std::future<std::vector<query_result>> refine_batch(const refine_context& context, const query_batch& batch,
                                                    database_size size) {
    query_selection all{.batch = &batch, .members = std::vector<std::uint32_t>(batch.size)};
    std::iota(all.members.begin(), all.members.end(), 0U);
    return std::make_shared<batch_work>(context, std::move(all), size, true)->start();
}

std::vector<query_result> best_so_far(const refine_context& context, query_selection queries, database_size so_far) {
    // No owner may be left on this thread while it waits.
    auto results = std::make_shared<batch_work>(context, std::move(queries), so_far, false)->start();
    return results.get();
}

}  // namespace swsearch
