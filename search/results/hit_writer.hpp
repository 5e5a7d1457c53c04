#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "align_kernels/cpu/pair_aligner.hpp"
#include "io/output_file.hpp"
#include "search/options.hpp"
#include "search/results/hit_alignment.hpp"
#include "search/results/thread_pool.hpp"

namespace swsearch {

/// Aligns and formats hits on other threads, and writes them in the order given.
class hit_writer {
public:
    /// All arguments must outlive this.
    hit_writer(const search_method& method, const io::report_format& format, const device_choice& devices,
               io::output_file& out);

    void add_text(std::string text);
    /// Waits only if the threads are far behind.
    void add(reported_hit row);
    /// Returns when everything has been written.
    void flush();

private:
    /// Consecutive hits that one thread takes, reusing a query's profile among them.
    struct run {
        std::vector<std::variant<std::string, reported_hit>> items;
        double cells = 0;
        std::size_t bytes = 0;  ///< an estimate of its memory
    };

    struct pending_text {
        std::future<std::string> text;
        std::size_t bytes;
    };

    void make_room(double cells, std::size_t bytes);
    void start_run();
    void write_until(std::size_t pending_bytes);

    const search_method& method_;
    const io::report_format& format_;
    bool aligns_;
    io::output_file& out_;
    run open_run_;
    std::deque<pending_text> pending_;
    std::size_t pending_bytes_ = 0;
    thread_pool<cpu::pair_aligner, std::string> pool_;
};

}  // namespace swsearch
