//     reader thread ─ chunks × query batches ─▶ scheduler ─▶ a scanner in each device slot ─▶ collector ─▶ output
#include "search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>
#include <utility>

#include "scheduler/scheduler.hpp"
#include "search/chunk_scan.hpp"
#include "search/hit_table.hpp"
#include "search/mode.hpp"
#include "search/score_table.hpp"
#include "search/workers.hpp"

namespace swsearch {
namespace {

using scheduling::clock;

constexpr std::size_t window_bytes = std::size_t{64} << 20U;

search_method method_for(const search_options& options, const io::sequence_chunk& queries,
                         const io::sequence_chunk& targets, observer& listener) {
    const io::program mode = options.scoring.mode ? *options.scoring.mode : infer_mode(queries, targets);
    if (!options.scoring.mode) {
        listener.note(fmt::format("the inputs look like a {} search; --mode chooses another", io::name_of(mode)));
    }
    search_method method = choose_method(options, mode, listener);
    if (method.nucleotide_queries()) {
        require_nucleotides(queries, mode);
    }
    return method;
}

std::unique_ptr<collector> make_collector(const search_options& options, const search_method& method,
                                          const io::sequence_chunk& queries, io::output_file& out, observer& listener) {
    if (options.report) {
        return std::make_unique<hit_table>(options, method, queries, out, listener);
    }
    return std::make_unique<score_table>(queries.size(), options.score_matrix ? io::score_matrix(out, queries.size())
                                                                              : io::score_lines(out, queries.headers));
}

struct streamed_chunk {
    database_chunk data;
    std::optional<double> share;  ///< of the database
    scheduling::timeline::event reading;
};

/// One task.
struct part_scan {
    std::shared_ptr<streamed_chunk> chunk;
    std::size_t batch;
    std::shared_ptr<chunk_scan> whole;
    std::size_t part;
    chunk_scan::part_input input{};
    std::vector<found_pair> pairs{};
};

class pipeline {
public:
    pipeline(const search_options& options, io::output_file& out, observer& listener, scheduling::timeline* trace)
        : options_(options),
          listener_(listener),
          trace_(trace),
          queries_(read_queries(options.query_path, listener)),
          database_(options.database_paths, listener),
          method_(method_for(options, queries_, database_.sample(), listener)),
          batches_(queries_, method_, options.query_path),
          results_(make_collector(options, method_, queries_, out, listener)),
          chunks_done_(batches_.size()),
          scheduler_({.order = options.order,
                      .wait_tasks = options.wait_tasks,
                      .callbacks_in_order = results_->needs().in_order,
                      .warn = [&listener](const std::string& message) { listener.warn(message); },
                      .trace = trace}) {}

    search_summary run() {
        // The database is read while the devices start.
        const std::jthread reader([this] { stop_on_error([this] { read_database(); }); });
        stop_on_error([this] { start_devices(); });
        scheduler_.wait();
        complete_batches();
        results_->finish();
        return {.mode = method_.mode,
                .queries = queries_.size(),
                .database = database_.read_so_far(),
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

    void start_devices() {
        workers_ = open_workers(options_.devices, method_.scheme, listener_);
        started_ = clock::now();
        std::vector<scheduling::device*> devices(workers_.size());
        std::ranges::transform(workers_, devices.begin(), [](const worker& next) { return next.device.get(); });
        scheduler_.start(devices);
    }

    /// Chunks are submitted a window at a time, batch by batch. So in the last window, batches finish one after the
    /// other, and the CPU aligns the hits of one while the GPUs score the next.
    void read_database() {
        const bool by_batch = batches_.size() > 1 && !results_->needs().in_order;
        for (bool more = batches_.size() > 0; more;) {
            std::vector<std::shared_ptr<streamed_chunk>> window;
            for (std::size_t bytes = 0; more && bytes < (by_batch ? window_bytes : 1);) {
                std::shared_ptr<streamed_chunk> chunk = read_chunk();
                more = chunk != nullptr;
                if (more) {
                    bytes += chunk->data.sequences.bytes();
                    window.push_back(std::move(chunk));
                }
            }
            for (std::size_t batch = 0; batch < batches_.size(); ++batch) {
                for (const auto& chunk : window) {
                    if (!submit(chunk, batch)) {
                        return;
                    }
                }
            }
        }
        scheduler_.close();
    }

    /// None at the end.
    std::shared_ptr<streamed_chunk> read_chunk() {
        const clock::time_point begin = clock::now();
        const std::uint64_t first = database_.read_so_far().sequences;
        io::sequence_chunk sequences =
            database_.next({.sequences = std::min(options_.chunk_size, results_->needs().chunk_sequences)});
        if (sequences.size() == 0) {
            total_chunks_ = chunks_read_;
            return nullptr;
        }
        if (method_.nucleotide_targets()) {
            require_nucleotides(sequences, method_.mode);
        }
        const scheduling::timeline::event reading{.name = "read", .where = {}, .task = 0, .size = 0, .begin = begin};
        ++chunks_read_;
        residues_read_ = database_.read_so_far().residues;
        std::optional<double> share = database_.progress();
        if (share) {
            *share -= std::exchange(share_read_, *share);
        }
        return std::make_shared<streamed_chunk>(database_chunk{std::move(sequences), first}, share, reading);
    }

    bool submit(const std::shared_ptr<streamed_chunk>& chunk, std::size_t batch) {
        const io::sequence_chunk& targets = chunk->data.sequences;
        const auto whole = std::make_shared<chunk_scan>(targets, batches_[batch], method_.targets);
        // Results pile up only while they wait for their turn.
        const std::size_t held_pairs = results_->needs().in_order ? batches_[batch].letters.size() * targets.size() *
                                                                        method_.targets.frames().size()
                                                                  : 0;
        const std::size_t bytes = (targets.bytes() + held_pairs * sizeof(found_pair)) / whole->parts();
        if (trace_ != nullptr && batch == 0) {
            chunk->reading.task = tasks_submitted_;
            chunk->reading.size = whole->cells(0);
            trace_->record(chunk->reading);
        }
        for (std::size_t part = 0; part < whole->parts(); ++part, ++tasks_submitted_) {
            const auto work = std::make_shared<part_scan>(chunk, batch, whole, part);
            const auto call = [this, work](scheduling::stage step) {
                return [this, work, step](const scheduling::context& here) {
                    try {
                        run_stage(*work, step, here);
                    } catch (const scanner_failure& failure) {
                        throw scheduling::device_failure(failure.what());
                    }
                };
            };
            using enum scheduling::stage;
            if (!scheduler_.submit({.size = whole->cells(part),
                                    .bytes = bytes,
                                    .stages = {call(download), call(kernel), call(readback)},
                                    .callback = [this, work] { collect(*work); }})) {
                return false;
            }
        }
        return true;
    }

    void run_stage(part_scan& work, scheduling::stage step, const scheduling::context& here) {
        // Sequences too short for a codon leave nothing to scan.
        if (work.whole->cells(work.part) == 0) {
            return;
        }
        scanner& engine = *workers_[here.where.device].scanners[here.where.slot];
        const query_batch& batch = batches_[work.batch];
        switch (step) {
            case scheduling::stage::download:
                work.input = work.whole->input(work.part, results_->floors(batch, residues_read_));
                engine.download(work.input.request(batch));
                break;
            case scheduling::stage::kernel:
                engine.compute(here.stop);
                break;
            case scheduling::stage::readback:
                work.pairs = engine.readback();
                work.input = {};
                break;
        }
    }

    void collect(const part_scan& work) {
        const query_batch& batch = batches_[work.batch];
        if (work.whole->add(work.part, work.pairs)) {
            results_->take(work.chunk->data, batch, std::move(*work.whole).best());
            ++chunks_done_[work.batch];
        }
        cells_done_ += work.whole->cells(work.part);
        const std::optional<double> share = work.chunk->share;
        share_done_ += share.value_or(0) * static_cast<double>(batch.letter_count) /
                       static_cast<double>(std::max<std::size_t>(1, batches_.letter_count() * work.whole->parts()));
        listener_.progress(share ? std::optional(share_done_) : std::nullopt, cells_done_,
                           scheduling::seconds(clock::now() - started_));
        // While the CPU scores, it has no threads to spare.
        if (std::ranges::none_of(workers_, &worker::is_cpu)) {
            complete_batches();
        }
    }

    void complete_batches() {
        while (batches_done_ < batches_.size() && chunks_done_[batches_done_] == total_chunks_) {
            results_->complete(batches_[batches_done_++], database_.read_so_far());
        }
    }

    const search_options& options_;
    observer& listener_;
    scheduling::timeline* trace_;
    io::sequence_chunk queries_;
    database_reader database_;  ///< the reader thread's, until it has set total_chunks_
    search_method method_;
    query_batches batches_;
    std::unique_ptr<collector> results_;
    std::vector<worker> workers_;
    clock::time_point started_;

    // The reader thread's.
    std::uint64_t chunks_read_ = 0;
    std::uint64_t tasks_submitted_ = 0;
    double share_read_ = 0;
    std::atomic<std::uint64_t> residues_read_ = 0;
    std::atomic<std::uint64_t> total_chunks_ = UINT64_MAX;  ///< until the database has ended

    // The callbacks'.
    std::vector<std::uint64_t> chunks_done_;  ///< for each batch
    std::size_t batches_done_ = 0;
    std::uint64_t cells_done_ = 0;
    double share_done_ = 0;

    scheduling::scheduler scheduler_;  ///< last, so that its threads end before anything that they use
};

}  // namespace

search_summary search(const search_options& options, io::output_file& out, observer& listener,
                      scheduling::timeline* trace) {
    return pipeline(options, out, listener, trace).run();
}

}  // namespace swsearch
