#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "io/report/report_format.hpp"
#include "search/request/observer.hpp"
#include "search/scan/scan.hpp"

namespace swsearch::app {

/// Keeps the numbers of closed standard streams from going to the next files that are opened. Using such a stream
/// still fails. It must come first in a program.
void reserve_standard_streams();

/// Nothing unless standard output is a terminal.
[[nodiscard]] std::optional<io::terminal_traits> output_terminal();

enum class chatter : std::uint8_t {
    all,
    summary,     ///< warnings, progress and the last line
    long_waits,  ///< warnings, and a bar if a search will take a minute or more
    none,        ///< only warnings
};

/// Everything that goes to standard error. Progress is a bar on a terminal and an occasional line otherwise.
class console final : public observer {
public:
    /// If results go to the same terminal as messages do, a bar would garble them.
    console(chatter level, bool results_on_terminal);
    ~console() override;

    void warn(const std::string& message) override;
    void note(const std::string& message) override;
    void progress(std::optional<double> share, std::uint64_t cells, double seconds) override;
    void begin_round(std::size_t number, std::size_t most, std::size_t queries) override;
    void sum_up(const search_summary& summary);

private:
    void print(std::string_view text);

    chatter level_;
    bool draws_bar_;
    std::mutex mutex_;
    bool bar_shown_ = false;
    double last_progress_ = 0;
    std::string round_;  ///< what progress starts with
};

/// The contents of --stats.
[[nodiscard]] std::string summary_json(const search_summary& summary, double wall_seconds);

}  // namespace swsearch::app
