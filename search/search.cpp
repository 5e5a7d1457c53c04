//     reader thread ─ chunks × query batches ─▶ scheduler ─▶ a scanner in each device slot ─▶ collector ─▶ output
#include "search/search.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>
#include <utility>

#include "scheduler/scheduler.hpp"
#include "search/chunk_stream.hpp"
#include "search/hosts/cluster.hpp"
#include "search/hosts/remote_scan.hpp"
#include "search/resume/checkpoint.hpp"
#include "search/resume/progress.hpp"

namespace swsearch {
namespace {

using scheduling::clock;

constexpr std::size_t window_bytes = std::size_t{64} << 20U;

/// One task.
struct part_scan {
    std::shared_ptr<streamed_chunk> chunk;
    std::size_t batch;
    std::shared_ptr<chunk_scan> whole;
    std::size_t part;
};

class pipeline {
public:
    pipeline(const search_options& options, io::output_file& out, observer& listener, const search_aids& aids)
        : options_(options),
          listener_(listener),
          aids_(aids),
          shared_(aids.hosts == nullptr ? nullptr : aids.hosts->shared()),
          plan_(options,
                {.warn = [&listener](const std::string& message) { listener.warn(message); },
                 .outline = shared_ != nullptr,
                 .stop = stop_reading_.get_token()},
                out, listener),
          needs_(plan_.results->needs()),
          done_(begin_or_resume()),
          done_before_(done_.met),
          chunks_(plan_.database, plan_.method.mode),
          scheduler_({.order = options.order,
                      .wait_tasks = options.wait_tasks,
                      .callbacks_in_order = needs_.in_order,
                      .warn = [&listener](const std::string& message) { listener.warn(message); },
                      .trace = aids.trace}) {}

    search_summary run() {
        // The database is read while the devices start.
        const std::jthread reader([this](const std::stop_token& stop) {
            const std::stop_callback unblock(stop, [this] { stop_reading_.request_stop(); });
            stop_on_error([this] { submit_all(); });
        });
        const std::stop_callback on_interrupt(aids_.interrupt, [this] { scheduler_.cancel(); });
        stop_on_error([this] { start_devices(); });
        try {
            scheduler_.wait();
        } catch (const scheduling::cancelled&) {
            stop();
        }
        complete_batches();
        plan_.results->finish(plan_.batches, plan_.database.read_so_far());
        return {.mode = plan_.method.mode,
                .queries = plan_.queries.size(),
                .database = plan_.database.read_so_far(),
                .cells = cells_done_,
                .seconds = scheduling::seconds(clock::now() - started_),
                .devices = scheduler_.usage()};
    }

private:
    template <class function>
    void stop_on_error(function work) {
        try {
            work();
        } catch (...) {
            scheduler_.fail(std::current_exception());
        }
    }

    progress begin_or_resume() {
        if (aids_.saved != nullptr) {
            if (const auto bytes = aids_.saved->resume(fingerprint_of(options_, plan_.method, plan_.queries),
                                                       options_.database_paths, listener_)) {
                listener_.note("resuming from " + aids_.saved->name());
                return progress::restore(*bytes, plan_, aids_.saved->name());
            }
        }
        plan_.results->begin();
        return {.limits = {.sequences = std::min(options_.chunk_size, needs_.chunk_sequences)},
                .met = std::vector<tally>(plan_.batches.size())};
    }

    void start_devices() {
        if (aids_.hosts != nullptr) {
            aids_.hosts->begin(plan_.method, options_.scoring);
        }
        workers_ = open_workers(options_.devices, plan_.method.scheme, listener_);
        if (aids_.hosts != nullptr) {
            for (auto& host : aids_.hosts->connect(listener_)) {
                workers_.push_back({.device = std::move(host), .scanners = {}});
            }
        }
        started_ = clock::now();
        scheduler_.start(devices_of(workers_));
    }

    /// Chunks are submitted a window at a time, batch by batch. So in the last window, batches finish one after the
    /// other, and the CPU aligns the hits of one while the GPUs score the next.
    void submit_all() {
        const std::size_t bytes = plan_.batches.size() > 1 && !needs_.in_order ? window_bytes : 0;
        std::vector<std::shared_ptr<streamed_chunk>> window;
        while (plan_.batches.size() > 0 && !(window = chunks_.next_window(done_.limits, bytes)).empty()) {
            for (std::size_t batch = 0; batch < plan_.batches.size(); ++batch) {
                for (const auto& chunk : window) {
                    if (!submit(chunk, batch)) {
                        return;
                    }
                }
            }
            window.clear();
        }
        scheduler_.close();
    }

    /// Returns false once the scheduler has stopped.
    bool submit(const std::shared_ptr<streamed_chunk>& chunk, std::size_t batch) {
        if (done_before_[batch].has(chunk->number)) {
            share_skipped_ += share_of(*chunk, batch);
            return !scheduler_.error();
        }
        const io::sequence_chunk& targets = chunk->data.sequences;
        const auto whole = std::make_shared<chunk_scan>(targets, plan_.batches[batch], plan_.method.targets);
        // Results pile up only while they wait for their turn.
        const std::size_t held_pairs = needs_.in_order ? plan_.batches[batch].letters.size() * targets.size() *
                                                             plan_.method.targets.frames().size()
                                                       : 0;
        if (aids_.trace != nullptr && batch == 0) {
            chunk->reading.task = tasks_submitted_;
            chunk->reading.size = whole->cells(0);
            aids_.trace->record(chunk->reading);
        }
        for (std::size_t part = 0; part < whole->parts(); ++part, ++tasks_submitted_) {
            scheduling::task made = make_task({chunk, batch, whole, part});
            made.bytes = (targets.bytes() + held_pairs * sizeof(found_pair)) / whole->parts();
            if (!scheduler_.submit(std::move(made))) {
                return false;
            }
        }
        return true;
    }

    scheduling::task make_task(const part_scan& work) {
        const query_batch& batch = plan_.batches[work.batch];
        const io::sequence_chunk& targets = work.chunk->data.sequences;
        const part_plan& part = work.whole->part(work.part);
        const auto floors = [this, &batch] {
            return batch.for_frames(plan_.results->floors(batch, chunks_.residues_so_far()));
        };
        const auto scan = std::make_shared<scan_state>();
        scan->prepare = [this, &batch, &targets, &part, floors](const scheduling::context&) {
            scan_input input{.queries = batch.letters, .floors = floors()};
            target_source{plan_.method.mode, plan_.method.targets, shared_}.read(targets.residues, targets.unchecked,
                                                                                 part, input);
            return input;
        };
        return {.size = work.whole->cells(work.part),
                .regions = aids_.hosts == nullptr ? std::vector<scheduling::access>() : regions_of(work),
                .stages = scan_stages(scan, workers_),
                .callback = [this, work, scan] { collect(work, scan->pairs); },
                .describe = [&targets, &part, floors] { return describe_scan(floors(), targets.unchecked, part); },
                .take_answer = [scan](std::string_view answer) { scan->pairs = read_answer(answer); }};
    }

    std::vector<scheduling::access> regions_of(const part_scan& work) {
        while (packed_batches_.size() <= work.batch) {
            packed_batches_.push_back(pack_sequences(plan_.batches[packed_batches_.size()].letters));
        }
        std::vector regions{scheduling::reads_on_host(packed_batches_[work.batch])};
        if (shared_ == nullptr) {
            if (!work.chunk->packed) {
                work.chunk->packed = pack_sequences(work.chunk->data.sequences.residues);
            }
            regions.push_back(scheduling::reads_on_host(*work.chunk->packed));
        }
        return regions;
    }

    void collect(const part_scan& work, std::span<const found_pair> pairs) {
        const query_batch& batch = plan_.batches[work.batch];
        if (work.whole->add(work.part, pairs)) {
            plan_.results->take(work.chunk->data, batch, std::move(*work.whole).best());
            if (!needs_.in_order) {
                done_.met[work.batch].add(work.chunk->number);
            } else if (work.batch + 1 == plan_.batches.size()) {
                // Only now has the chunk been written.
                std::ranges::for_each(done_.met, [&](tally& met) { met.add(work.chunk->number); });
            }
        }
        report_progress(work);
        // While the CPU scores, it has no threads to spare.
        if (std::ranges::none_of(workers_, &worker::is_cpu)) {
            complete_batches();
        }
        save_if_due();
    }

    /// Of the whole search.
    [[nodiscard]] double share_of(const streamed_chunk& chunk, std::size_t batch) const {
        return chunk.share.value_or(0) * static_cast<double>(plan_.batches[batch].letter_count) /
               static_cast<double>(std::max<std::size_t>(1, plan_.batches.letter_count()));
    }

    /// A resumed search counts only what was left.
    void report_progress(const part_scan& work) {
        cells_done_ += work.whole->cells(work.part);
        share_done_ += share_of(*work.chunk, work.batch) / static_cast<double>(work.whole->parts());
        listener_.progress(work.chunk->share ? std::optional(share_done_ / (1 - share_skipped_)) : std::nullopt,
                           cells_done_, scheduling::seconds(clock::now() - started_));
    }

    void complete_batches() {
        while (done_.completed < done_.met.size() && done_.met[done_.completed].all_below() == chunks_.total_chunks()) {
            if (aids_.interrupt.stop_requested()) {
                stop();
            }
            plan_.results->complete(plan_.batches[done_.completed++], plan_.database.read_so_far());
            save_if_due();
        }
    }

    void save_if_due() {
        if (aids_.saved != nullptr && aids_.saved->is_due()) {
            aids_.saved->save(done_.save(plan_));
        }
    }

    [[noreturn]] void stop() {
        aids_.saved->save(done_.save(plan_));
        throw interrupted("progress is saved in " + aids_.saved->name() + ", and the same command resumes");
    }

    const search_options& options_;
    observer& listener_;
    const search_aids& aids_;
    shared_database* shared_;
    std::stop_source stop_reading_;
    search_plan plan_;
    collector::demands needs_;
    std::vector<worker> workers_;
    clock::time_point started_;

    // The callbacks'.
    progress done_;
    std::uint64_t cells_done_ = 0;
    double share_done_ = 0;

    // The reader thread's.
    std::vector<tally> done_before_;
    std::atomic<double> share_skipped_ = 0;
    chunk_stream chunks_;
    std::vector<scheduling::region> packed_batches_;
    std::uint64_t tasks_submitted_ = 0;

    scheduling::scheduler scheduler_;  ///< last, so that its tasks end before anything that they use
};

}  // namespace

search_summary search(const search_options& options, io::output_file& out, observer& listener,
                      const search_aids& aids) {
    return pipeline(options, out, listener, aids).run();
}

}  // namespace swsearch
