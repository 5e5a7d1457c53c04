//     reader thread ─ chunks × query batches ─▶ scheduler ─▶ a scanner in each device slot ─▶ collector ─▶ output
#include "search/search.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>
#include <utility>

#include "search/hit_table.hpp"
#include "search/queries.hpp"
#include "search/score_table.hpp"
#include "search/workers.hpp"

namespace swsearch {
namespace {

using scheduling::clock;

std::unique_ptr<collector> make_collector(const search_options& options, const io::sequence_chunk& queries,
                                          io::output_file& out, observer& listener) {
    if (options.table) {
        return std::make_unique<hit_table>(options, *options.table, queries, out, listener);
    }
    return std::make_unique<score_table>(queries, out);
}

constexpr std::size_t window_bytes = std::size_t{64} << 20U;

struct streamed_chunk {
    database_chunk data;
    std::optional<double> share;  ///< of the database
};

/// One batch of queries against one chunk.
struct scan {
    std::shared_ptr<streamed_chunk> chunk;
    std::size_t batch;
    std::uint64_t cells;
    std::vector<int> floors{};
    std::vector<scored_pair> pairs{};
};

class pipeline {
public:
    pipeline(const search_options& options, io::output_file& out, observer& listener, scheduling::timeline* trace)
        : options_(options),
          listener_(listener),
          trace_(trace),
          queries_(read_queries(options.query_path, options.scheme.matrix, listener)),
          batches_(make_batches(queries_)),
          results_(make_collector(options, queries_, out, listener)),
          database_(options.database_path, listener),
          chunks_done_(batches_.size()),
          scheduler_({.order = options.order,
                      .wait_tasks = options.wait_tasks,
                      .callbacks_in_order = results_->needs().in_order},
                     trace) {}

    search_summary run() {
        // The database is read while the devices start.
        const std::jthread reader([this] { stop_on_error([this] { read_database(); }); });
        stop_on_error([this] { start_devices(); });
        scheduler_.wait();
        complete_batches();
        return {.queries = queries_.size(),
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
        workers_ = open_workers(options_.devices, options_.scheme, listener_);
        started_ = clock::now();
        for (const worker& next : workers_) {
            scheduler_.add_device(*next.device);
        }
    }

    /// Chunks are submitted a window at a time, batch by batch. So in the last window, batches finish one after the
    /// other, and the CPU aligns the hits of one while the GPUs score the next.
    void read_database() {
        const bool by_batch = batches_.size() > 1 && !results_->needs().in_order;
        for (bool more = !batches_.empty(); more;) {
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
        if (trace_ != nullptr) {
            trace_->record(
                {.name = "read", .where = {}, .task = chunks_read_, .size = sequences.residue_count, .begin = begin});
        }
        ++chunks_read_;
        residues_read_ = database_.read_so_far().residues;
        std::optional<double> share = database_.progress();
        if (share) {
            *share -= std::exchange(share_read_, *share);
        }
        return std::make_shared<streamed_chunk>(database_chunk{std::move(sequences), first}, share);
    }

    bool submit(const std::shared_ptr<streamed_chunk>& chunk, std::size_t batch) {
        const io::sequence_chunk& targets = chunk->data.sequences;
        const auto work = std::make_shared<scan>(chunk, batch, batches_[batch].residue_count * targets.residue_count);
        // Results pile up only while they wait for their turn.
        const std::size_t held_pairs =
            results_->needs().in_order ? batches_[batch].residues.size() * targets.size() : 0;
        return scheduler_.submit({.size = work->cells,
                                  .bytes = targets.bytes() + held_pairs * sizeof(scored_pair),
                                  .run = [this, work](auto step, auto where) { run_stage(*work, step, where); },
                                  .callback = [this, work] { collect(*work); }});
    }

    void run_stage(scan& work, scheduling::stage step, scheduling::placement where) {
        scanner& engine = *workers_[where.device].scanners[where.slot];
        switch (step) {
            case scheduling::stage::download:
                work.floors = results_->floors(batches_[work.batch], residues_read_);
                engine.download({.queries = batches_[work.batch].residues,
                                 .targets = work.chunk->data.sequences.residues,
                                 .floors = work.floors});
                break;
            case scheduling::stage::kernel:
                engine.compute(scheduler_.stop_token());
                break;
            case scheduling::stage::readback:
                work.pairs = engine.readback();
                break;
        }
    }

    void collect(const scan& work) {
        const query_batch& batch = batches_[work.batch];
        results_->take(work.chunk->data, batch, work.pairs);
        ++chunks_done_[work.batch];
        cells_done_ += work.cells;
        const std::optional<double> share = work.chunk->share;
        share_done_ +=
            share.value_or(0) * static_cast<double>(batch.residue_count) / static_cast<double>(queries_.residue_count);
        listener_.progress(share ? std::optional(share_done_) : std::nullopt, cells_done_,
                           scheduling::seconds(clock::now() - started_));
        // While the CPU scores, it has no threads to spare.
        if (std::ranges::none_of(workers_, &worker::is_cpu)) {
            complete_batches();
        }
    }

    void complete_batches() {
        while (batches_done_ < batches_.size() && chunks_done_[batches_done_] == total_chunks_) {
            results_->complete(batches_[batches_done_++], residues_read_);
        }
    }

    const search_options& options_;
    observer& listener_;
    scheduling::timeline* trace_;
    io::sequence_chunk queries_;
    std::vector<query_batch> batches_;
    std::unique_ptr<collector> results_;
    std::vector<worker> workers_;
    clock::time_point started_;

    // The reader thread's.
    database_reader database_;
    std::uint64_t chunks_read_ = 0;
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
