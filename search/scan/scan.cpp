#include "search/scan/scan.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "align_kernels/scoring/words.hpp"
#include "io/background.hpp"
#include "scheduler/scheduler.hpp"
#include "search/plan/queries.hpp"
#include "search/scan/scan_task.hpp"

namespace swsearch {
namespace {

using scheduling::clock;

constexpr std::size_t wave_bytes = std::size_t{64} << 20U;
/// About as many as are on the devices at once.
constexpr std::size_t running_tasks = 32;

/// One task's place in the search.
struct task_place {
    std::shared_ptr<database_chunk> chunk;
    const query_batch& batch;
    std::shared_ptr<chunk_scan> whole;
    std::size_t part;
};

scan_goal goal_of(const collector::demands& needs, const search_plan& plan) {
    // A scanner takes each frame of a target for a target.
    const std::size_t best =
        std::min<std::size_t>(needs.best_targets, UINT32_MAX) * plan.method.targets.frames().size();
    return {.wanted = needs.every_window ? scan_request::everything : best,
            .word = needs.word,
            .takes_seeds = needs.takes_seeds,
            .fit = plan.rules.alignments.fit,
            .scores_fits = !plan.needs};
}

class pipeline {
public:
    pipeline(device_turn& devices, chunk_stream& chunks, const search_plan& plan, collector& results,
             progress_keeper& keeper, const search_hooks& hooks,
             const std::function<void(const query_batch&)>& after_task)
        : devices_(devices),
          scheduler_(devices.tasks()),
          chunks_(chunks),
          plan_(plan),
          results_(results),
          keeper_(keeper),
          hooks_(hooks),
          after_task_(after_task),
          in_order_(results.needs().in_order),
          goal_(goal_of(results.needs(), plan)),
          lasting_(plan.method.targets.are_verbatim() ? chunks.source().lasting() : nullptr),
          before_(keeper.done()) {}

    scan_summary run() {
        // The database is read while the devices open.
        const std::jthread reader([this](const std::stop_token& stop) {
            io::prepare_to_throw();
            const std::stop_callback unblock(stop, [this] { chunks_.abandon(); });
            stop_on_error([this] { submit_all(); });
        });
        const std::stop_callback on_interrupt(hooks_.interrupt, [this] { scheduler_.cancel(); });
        stop_on_error([this] { devices_.begin(hooks_.listener, hooks_.interrupt); });
        try {
            scheduler_.wait();
        } catch (const scheduling::cancelled&) {
            keeper_.stop();
        }
        summary_.rescored_cells = rescored_cells_;
        summary_.started = devices_.started();
        return summary_;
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

    void submit_all() {
        // For one batch a wave is a chunk, unless all are ready.
        const std::size_t bytes = in_order_ ? 0 : plan_.batches.size() > 1 ? wave_bytes : 1;
        std::vector<std::shared_ptr<database_chunk>> wave;
        while (plan_.batches.size() > 0 && !(wave = chunks_.next_wave(before_.limits, bytes)).empty()) {
            for (const auto& chunk : wave) {
                require_targets(*chunk->sequences, plan_.method.mode);
            }
            const bool is_first = wave.front()->number == 0;
            // A long target is slow however idle the device is, so it must not come last.
            if (chunks_.has_ready_chunks()) {
                std::ranges::stable_sort(wave, std::greater{}, [](const auto& chunk) { return chunk->lengths.max; });
            }
            if (!submit_wave(wave, is_first)) {
                return;
            }
            wave.clear();
        }
        scheduler_.close();
    }

    /// It goes batch by batch, so that in the last wave batches finish one after the other. Only the very first
    /// chunk goes some batches ahead, since its scores give the others their floors.
    bool submit_wave(std::span<const std::shared_ptr<database_chunk>> wave, bool is_first) {
        const std::size_t batches = plan_.batches.size();
        const std::size_t lead = is_first && wave.size() > 1 ? divide_up(running_tasks, wave.size()) : 0;
        for (std::size_t turn = 0; turn < batches + lead; ++turn) {
            for (const auto& chunk : wave) {
                const std::size_t batch = chunk == wave.front() ? turn : turn - lead;
                if (batch < batches && !submit(chunk, plan_.batches[batch])) {
                    return false;
                }
            }
        }
        return true;
    }

    /// Returns false once the scheduler has stopped.
    bool submit(const std::shared_ptr<database_chunk>& chunk, const query_batch& batch) {
        if (before_.met[batch.number].has(chunk->number)) {
            share_skipped_ += share_of(*chunk, batch);
            return !scheduler_.error();
        }
        const io::sequence_chunk& targets = *chunk->sequences;
        const auto whole = std::make_shared<chunk_scan>(targets, batch, plan_.method.targets,
                                                        goal_.wanted == scan_request::everything);
        // Results pile up only while they wait for their turn.
        const std::size_t held_pairs =
            in_order_ ? batch.frames.size() * targets.size() * plan_.method.targets.frames().size() : 0;
        if (hooks_.trace != nullptr && batch.number == 0) {
            hooks_.trace->record({"read", {}, tasks_submitted_, whole->cells(0), chunk->read_begin, chunk->read_end});
        }
        for (std::size_t part = 0; part < whole->parts(); ++part, ++tasks_submitted_) {
            scheduling::task made = make_task({chunk, batch, whole, part});
            made.bytes = (targets.bytes() + held_pairs * sizeof(framed_pair)) / whole->parts();
            if (!scheduler_.submit(std::move(made))) {
                return false;
            }
        }
        return true;
    }

    /// The one device that keeps a task's targets, where several share the database out.
    [[nodiscard]] std::optional<std::size_t> home_of(const task_place& place) const {
        const std::size_t keepers = lasting_ ? devices_.machine().keepers() : 0;
        return keepers > 1 ? std::optional((place.chunk->number + place.part) % keepers) : std::nullopt;
    }

    /// A wave's tasks of one batch come together, and share one index.
    std::shared_ptr<const word_index> words_of(const query_batch& batch) {
        const std::scoped_lock lock(words_mutex_);
        if (!latest_words_ || latest_worded_ != batch.number) {
            latest_words_.reset();
            const database_size size = chunks_.size();
            const std::size_t letters = size.is_whole ? std::min<std::size_t>(size.residues, wave_bytes) : wave_bytes;
            latest_words_ = std::make_shared<const word_index>(batch.profiles, goal_.word, letters);
            latest_worded_ = batch.number;
        }
        return latest_words_;
    }

    scheduling::task make_task(const task_place& place) {
        const scan_job job{
            .batch = place.batch,
            .chunk = place.chunk,
            .part = place.whole->part(place.part),
            .goal = goal_,
            .floors =
                [this, place] {
                    return place.batch.for_frames(results_.floors(place.batch, *place.chunk, chunks_.size()));
                },
            .take =
                [this, place](const scan_result& found) {
                    place.whole->take(place.part, found.pairs);
                    rescored_cells_ += found.rescored_cells;
                }};
        const std::optional<std::size_t> home = home_of(place);
        const auto prepare = [this, job, home](const scheduling::context& here) {
            const auto targets = chunks_.source().checked(job.chunk->sequences);
            require_targets(*targets, plan_.method.mode);
            return scan_input{.queries = job.batch.profiles,
                              .floors = job.floors(),
                              .goal = goal_,
                              .words = goal_.word > 0 ? words_of(job.batch) : nullptr,
                              .targets = job.part.read(targets->residues, plan_.method.targets),
                              .storage = {targets},
                              .lasting = home.value_or(here.where.device) == here.where.device ? lasting_ : nullptr};
        };
        const auto scanner_at = [this](scheduling::placement where) -> scanner& {
            return *devices_.workers()[where.device].scanners[where.slot];
        };
        scheduling::task made{.size = place.whole->cells(place.part),
                              .stages = scan_stages({.prepare = prepare, .take = job.take, .scanner_at = scanner_at}),
                              .callback = [this, place] { collect(place); },
                              // With more batches, sending a chunk costs less than an idle device would.
                              .device = plan_.batches.size() == 1 ? home : std::nullopt};
        if (devices_.describer() != nullptr) {
            devices_.describer()->describe(made, job);
        }
        return made;
    }

    void collect(const task_place& place) {
        if (place.whole->finish_part()) {
            const bool is_written = in_order_ && place.batch.number + 1 == plan_.batches.size();
            if (is_written) {
                keeper_.require_intact_inputs();
            }
            results_.take(*place.chunk, place.batch, std::move(*place.whole).pairs());
            std::vector<tally>& met = keeper_.done().met;
            if (!in_order_) {
                met[place.batch.number].add(place.chunk->number);
            } else if (is_written) {
                std::ranges::for_each(met, [&](tally& chunks) { chunks.add(place.chunk->number); });
            }
        }
        report_progress(place);
        after_task_(place.batch);
        keeper_.save_if_due();
    }

    /// Of the whole search.
    [[nodiscard]] double share_of(const database_chunk& chunk, const query_batch& batch) const {
        return chunk.share.value_or(0) * static_cast<double>(batch.letter_count) /
               static_cast<double>(std::max<std::size_t>(1, plan_.batches.letter_count()));
    }

    /// A resumed search counts only what was left.
    void report_progress(const task_place& place) {
        summary_.cells += place.whole->cells(place.part);
        share_done_ += share_of(*place.chunk, place.batch) / static_cast<double>(place.whole->parts());
        hooks_.listener.progress(place.chunk->share ? std::optional(share_done_ / (1 - share_skipped_)) : std::nullopt,
                                 summary_.cells, scheduling::seconds(clock::now() - devices_.started()));
    }

    device_turn& devices_;
    scheduling::scheduler& scheduler_;
    chunk_stream& chunks_;
    const search_plan& plan_;
    collector& results_;
    progress_keeper& keeper_;
    const search_hooks& hooks_;
    const std::function<void(const query_batch&)>& after_task_;
    bool in_order_;
    scan_goal goal_;
    std::shared_ptr<const void> lasting_;  ///< null also if scanners get translations, which live briefly
    std::atomic<std::uint64_t> rescored_cells_ = 0;

    std::mutex words_mutex_;
    std::shared_ptr<const word_index> latest_words_;
    std::size_t latest_worded_ = 0;  ///< the number of its batch

    // Once the scheduler has started, only callbacks change these.
    scan_summary summary_;
    double share_done_ = 0;

    // Only the reader thread changes these.
    progress before_;
    std::atomic<double> share_skipped_ = 0;
    std::uint64_t tasks_submitted_ = 0;
};

}  // namespace

void scan_summary::operator+=(const scan_summary& later) {
    if (devices.empty()) {
        *this = later;
        return;
    }
    cells += later.cells;
    rescored_cells += later.rescored_cells;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        scheduling::device_usage& sum = devices[index];
        const scheduling::device_usage& more = later.devices[index];
        sum.failed = sum.failed || more.failed;
        sum.tasks += more.tasks;
        sum.size += more.size;
        sum.bytes_sent += more.bytes_sent;
        sum.bytes_received += more.bytes_received;
        using times = scheduling::per_stage<double>;
        for (const auto stage : {&times::download, &times::kernel, &times::readback}) {
            sum.busy_seconds.*stage += more.busy_seconds.*stage;
            sum.shortest_seconds.*stage = std::min(sum.shortest_seconds.*stage, more.shortest_seconds.*stage);
        }
    }
}

scan_summary scan(device_turn& devices, chunk_stream& chunks, const search_plan& plan, collector& results,
                  progress_keeper& keeper, const search_hooks& hooks,
                  const std::function<void(const query_batch&)>& after_task) {
    return pipeline(devices, chunks, plan, results, keeper, hooks, after_task).run();
}

}  // namespace swsearch
