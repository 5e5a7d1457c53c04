#include "search/select/selector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/background.hpp"

namespace swsearch {
namespace {

/// Enough to keep the pool busy behind one slow batch. Each has a thread, which mostly waits for the pool.
constexpr std::size_t most_running = 32;

}  // namespace

selector::selector(const search_plan& plan, const chunk_stream& chunks, candidate_table& candidates,
                   progress_keeper& keeper, aligner& alignments, cpu::thread_pool& threads, sink& out,
                   const std::stop_token& interrupt)
    : plan_(plan),
      chunks_(chunks),
      candidates_(candidates),
      keeper_(keeper),
      done_(keeper.done()),
      out_(out),
      on_interrupt_(interrupt, [this] { stop_.request_stop(); }),
      context_{.plan = plan,
               .candidates = candidates,
               .alignments = alignments,
               .threads = threads,
               .stop = stop_.get_token()},
      // A sink that lists the targets first has written nothing, whatever a checkpoint counts.
      delivered_(plan.needs->targets_first ? 0 : done_.written) {}

selector::~selector() {
    stop_.request_stop();
    for (const auto& batch : running_) {
        batch.wait();
    }
}

bool selector::advance(std::chrono::milliseconds patience) {
    thin_crowded_lists();
    while (can_start_next()) {
        const query_batch& batch = plan_.batches[delivered_ + running_.size()];
        running_.push_back(std::async(std::launch::async, [this, &batch, size = chunks_.size()] {
            io::prepare_to_throw();
            query_selection all{.batch = &batch, .members = std::vector<std::uint32_t>(batch.size)};
            std::iota(all.members.begin(), all.members.end(), 0U);
            return select_hits(context_, all, size, selection_use::report);
        }));
    }
    while (!running_.empty() && running_.front().wait_for(std::exchange(patience, {})) == std::future_status::ready) {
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

void selector::thin_crowded_lists() {
    const query_selection crowded = candidates_.take_crowded();
    if (crowded.members.empty()) {
        return;
    }
    for (const query_result& result : select_hits(context_, crowded, chunks_.size(), selection_use::thinning)) {
        std::vector<std::uint64_t> targets(result.hits.size());
        std::ranges::transform(result.hits, targets.begin(), &hit::number);
        if (result.first_cut) {
            targets.push_back(result.first_cut->target);
        }
        std::ranges::sort(targets);
        candidates_.thin(result.query, targets, result.first_cut.value_or(hit_rank()));
    }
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
