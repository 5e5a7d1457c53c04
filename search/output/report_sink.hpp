#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "align_kernels/cpu/thread_pool.hpp"
#include "io/bytes/output_file.hpp"
#include "search/select/sink.hpp"

namespace swsearch {

/// Formats results on other threads, and writes them in order.
class report_sink final : public sink {
public:
    /// `database` is the name to show. The file and the threads must outlive this.
    report_sink(std::shared_ptr<const io::report_format> format, std::string database, io::output_file& out,
                cpu::thread_pool& threads);

    [[nodiscard]] io::report_needs needs() const override { return format_->needs(); }
    /// Throws io::error for a query that the format cannot hold.
    void begin(std::shared_ptr<const search_plan> plan, bool resumes) override;
    /// Waits only if the threads are far behind. Throws io::error for a target that the format cannot hold.
    void take(std::vector<query_result> results) override;
    void flush() override { write_until(0); }
    void finish() override;

private:
    struct pending_text {
        std::future<std::string> text;
        std::size_t bytes;  ///< an estimate
    };

    void start_formatting(std::vector<query_result> results);
    /// Writes what is ready, and waits for more while more than that is pending.
    void write_until(std::size_t pending_bytes);
    void list_targets(const std::vector<query_result>& results);
    void write_held();

    std::shared_ptr<const io::report_format> format_;
    io::report_context context_;
    io::output_file& out_;
    cpu::thread_pool& threads_;
    std::shared_ptr<const search_plan> plan_;
    std::vector<std::vector<query_result>> held_;    ///< until the end, if the format lists the targets first
    std::map<std::uint64_t, io::hit_side> targets_;  ///< of those, by their place in the database
    std::unordered_set<std::string_view> target_names_;
    std::deque<pending_text> pending_;
    std::size_t pending_bytes_ = 0;
};

}  // namespace swsearch
