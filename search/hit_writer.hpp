#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "io/output_file.hpp"
#include "io/tabular.hpp"
#include "search/collector.hpp"
#include "search/options.hpp"
#include "search/thread_pool.hpp"

namespace swsearch {

struct reported_hit {
    std::string_view query_header;
    std::string_view query;
    std::shared_ptr<const kept_target> target;
    int score;
    double bits = 0;
    double evalue = 0;
};

/// Aligns and formats hits on other threads, and writes them in the order given.
class hit_writer {
public:
    /// All arguments must outlive this.
    hit_writer(const search_options& options, const io::tabular_format& format, io::output_file& out);

    /// Waits only if the threads are far behind.
    void add(reported_hit row);
    /// Returns when everything has been written.
    void flush();

private:
    /// Consecutive hits that one thread takes, reusing a query's profile among them.
    struct run {
        std::vector<reported_hit> rows;
        double cells = 0;
        std::size_t bytes = 0;  ///< an estimate of its text
    };

    struct pending_text {
        std::future<std::string> text;
        std::size_t bytes;
    };

    void start_run();
    void write_until(std::size_t pending_bytes);
    void describe(std::string& out, const reported_hit& row, cpu::pair_aligner& aligner) const;

    const scoring_scheme& scheme_;
    const io::tabular_format& format_;
    bool aligns_;
    io::output_file& out_;
    run open_run_;
    std::deque<pending_text> pending_;
    std::size_t pending_bytes_ = 0;
    thread_pool<cpu::pair_aligner, std::string> pool_;
};

}  // namespace swsearch
