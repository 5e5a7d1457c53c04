#include "search/select/selector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "io/background.hpp"

namespace swsearch {
namespace {

/// Enough to keep the pool busy behind one slow batch. Each has a thread, which mostly waits for the pool.
constexpr std::size_t most_running = 32;
/// With as many selections under way, the scan would only pile up candidates.
constexpr int most_jobs = 8;

template <class value>
bool is_ready(const std::future<value>& job, std::chrono::milliseconds patience = {}) {
    return job.wait_for(patience) == std::future_status::ready;
}

}  // namespace

selector::selector(const search_plan& plan, const chunk_stream& chunks, candidate_table& candidates,
                   progress_keeper& keeper, device_turn& devices, sink& out, const std::stop_token& interrupt)
    : plan_(plan),
      chunks_(chunks),
      candidates_(candidates),
      keeper_(keeper),
      done_(keeper.done()),
      out_(out),
      on_interrupt_(interrupt, [this] { stop_.request_stop(); }),
      devices_(devices),
      alignments_(plan, devices),
      context_{
          .plan = plan, .alignments = alignments_, .threads = devices.machine().threads(), .stop = stop_.get_token()},
      // A sink that lists the targets first has written nothing, whatever a checkpoint counts.
      delivered_(plan.needs->targets_first ? 0 : done_.written) {}

selector::~selector() {
    stop_.request_stop();
    running_.clear();
    reviews_.clear();
}

void selector::count_jobs(int change) {
    const std::scoped_lock lock(jobs_mutex_);
    jobs_ += change;
    devices_.tasks().pause(jobs_ >= most_jobs);
}

template <class function>
auto selector::beside_scan(function work) {
    count_jobs(1);
    return std::async(std::launch::async, [this, work = std::move(work)]() mutable {
        io::prepare_to_throw();
        const auto count_off = [](selector* owner) { owner->count_jobs(-1); };
        const std::unique_ptr<selector, decltype(count_off)> counted(this);
        return work();
    });
}

/// Only the last batch has no others to overlap with.
selection_context selector::context_for(const query_batch& batch) const {
    constexpr std::size_t groups_beside_devices = 4;
    selection_context own = context_;
    own.most_groups = !devices_.is_host_alone() && batch.number + 1 == plan_.batches.size() ? groups_beside_devices : 1;
    return own;
}

/// Other batches are selected beside the scan of the next, and a short search has no time to share out.
bool selector::is_host_idle_until_the_end(const query_batch& batch) const {
    constexpr double least_cells = 1e12;
    const database_size size = chunks_.size();
    return !devices_.is_host_alone() && batch.number + 1 == plan_.batches.size() && size.is_whole &&
           static_cast<double>(batch.letter_count) * static_cast<double>(size.residues) >= least_cells;
}

void selector::follow_scan(const query_batch& batch) {
    advance({});
    if (batch.number < delivered_ + running_.size()) {
        return;
    }
    std::future<void>& latest = reviews_[batch.number];
    if (latest.valid()) {
        if (!is_ready(latest)) {
            return;
        }
        latest.get();
    }
    if (auto lists = candidates_.to_review(batch, is_host_idle_until_the_end(batch)); !lists.empty()) {
        latest = beside_scan([this, &batch, lists = std::move(lists), size = chunks_.size()]() mutable {
            const std::vector<query_candidates> own = std::move(lists);
            const std::vector<list_verdict> verdicts = review(context_for(batch), batch, own, size);
            for (std::size_t index = 0; index < verdicts.size(); ++index) {
                candidates_.thin(batch, own[index].query, verdicts[index]);
            }
        });
    }
}

bool selector::advance(std::chrono::milliseconds patience) {
    while (can_start_next()) {
        const query_batch& batch = plan_.batches[delivered_ + running_.size()];
        running_.push_back(
            beside_scan([this, &batch, size = chunks_.size(), latest = std::move(reviews_[batch.number])]() mutable {
                if (latest.valid()) {
                    latest.get();
                }
                return select_hits(context_for(batch), batch, candidates_.of(batch), size);
            }));
        reviews_.erase(batch.number);
    }
    while (!running_.empty() && is_ready(running_.front(), std::exchange(patience, {}))) {
        // A stop also makes a batch ready, with its results incomplete.
        if (stop_.stop_requested()) {
            break;
        }
        deliver_next();
    }
    return delivered_ < plan_.batches.size();
}

bool selector::can_start_next() const {
    const std::size_t next = delivered_ + running_.size();
    const std::optional<std::uint64_t> chunks = chunks_.total_chunks();
    return running_.size() < most_running && next < plan_.batches.size() && chunks &&
           done_.met[next].all_below() >= *chunks;
}

void selector::deliver_next() {
    keeper_.require_intact_inputs();
    auto ready = std::move(running_.front());
    running_.pop_front();
    std::vector<query_result> results = ready.get();
    for (const query_result& result : results) {
        held_cut_lists_ += result.first_cut ? 1 : 0;
    }
    out_.take(std::move(results));
    // A sink that lists the targets first writes nothing before the end, so checkpoints still need the candidates.
    if (!plan_.needs->targets_first) {
        candidates_.retire(plan_.batches[delivered_], std::exchange(held_cut_lists_, 0));
        done_.written = delivered_ + 1;
    }
    ++delivered_;
}

void selector::note_omissions(observer& listener) const {
    if (const std::size_t cut = candidates_.cut_lists() + held_cut_lists_; cut > 0) {
        listener.note(fmt::format("the limit of {} hits cut the lists of {} of {} queries; -k raises it",
                                  plan_.settings.limits.max_hits, cut, plan_.queries.size()));
    }
}

}  // namespace swsearch
