#include "app/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "io/bytes/output_file.hpp"

namespace swsearch::app {
namespace {

constexpr double seconds_between_bars = 0.2;
constexpr double seconds_between_lines = 30;
constexpr double seconds_before_forecast = 2;
constexpr double long_seconds = 60;
constexpr int bar_width = 24;

std::string clock_time(double seconds) {
    const auto whole = static_cast<std::int64_t>(seconds);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// What ran where, and how fast.
std::string summary_line(const search_summary& summary) {
    if (summary.queries == 0) {
        return "nothing was searched";
    }
    // A job on many hosts would fill the screen with their names.
    constexpr std::size_t most_names = 8;
    std::vector<std::string> names;
    names.reserve(summary.devices.size());
    for (const scheduling::device_usage& device : summary.devices) {
        names.push_back(device.name + (device.failed ? " (failed)" : ""));
    }
    if (names.size() > most_names) {
        names.resize(most_names - 1);
        names.push_back(fmt::format("{} more", summary.devices.size() - names.size()));
    }
    return fmt::format("{} of {} {} against {} sequence{} ({} residues) on {} in {:.2f} s: {:.1f} GCUPS",
                       io::name_of(summary.mode), summary.queries, summary.queries == 1 ? "query" : "queries",
                       summary.database.sequences, summary.database.sequences == 1 ? "" : "s",
                       summary.database.residues, fmt::join(names, " and "), summary.seconds, summary.gcups());
}

}  // namespace

void reserve_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) {
            // It gets the lowest free number, and can be neither read nor written.
            ::open("/", O_PATH);
        }
    }
}

std::optional<io::terminal_traits> output_terminal() {
    winsize size{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) {
        return std::nullopt;
    }
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string_view(value != nullptr ? value : "");
    };
    return io::terminal_traits{.width = size.ws_col > 0 ? size.ws_col : 80U,
                               .has_colour = variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

console::console(chatter level, bool results_on_terminal)
    : level_(level), draws_bar_(::isatty(STDERR_FILENO) != 0 && !results_on_terminal) {}

console::~console() {
    print("");
}

void console::print(std::string_view text) {
    if (std::exchange(bar_shown_, false)) {
        io::write_fully(STDERR_FILENO, "\r\x1b[K");
    }
    io::write_fully(STDERR_FILENO, text);
}

void console::warn(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    print(fmt::format("swsearch: warning: {}\n", message));
}

void console::note(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (level_ == chatter::all) {
        print(fmt::format("swsearch: {}\n", message));
    }
}

void console::begin_round(std::size_t number, std::size_t most, std::size_t queries) {
    const std::string round = fmt::format("round {}/{}: ", number, most);
    note(fmt::format("{}{} {}", round, queries, queries == 1 ? "query" : "queries"));
    const std::scoped_lock lock(mutex_);
    round_ = round;
    last_progress_ = 0;
}

void console::progress(std::optional<double> share, std::uint64_t cells, double seconds) {
    const std::scoped_lock lock(mutex_);
    const double done = std::min(share.value_or(0), 1.0);
    // The first tasks say little about the rest.
    const bool is_long = seconds >= seconds_before_forecast && seconds >= long_seconds * (done > 0 ? done : 1);
    const bool is_shown =
        level_ <= chatter::summary || (level_ == chatter::long_waits && draws_bar_ && (is_long || bar_shown_));
    if (!is_shown || seconds - last_progress_ < (draws_bar_ ? seconds_between_bars : seconds_between_lines)) {
        return;
    }
    last_progress_ = seconds;
    const double gcups = static_cast<double>(cells) / seconds / 1e9;
    const std::string text =
        round_ + (done > 0 ? fmt::format("{:.0f}% done, {:.1f} GCUPS, {} left", 100 * done, gcups,
                                         clock_time(seconds / done - seconds))
                           : fmt::format("{:.3g} cells done, {:.1f} GCUPS", static_cast<double>(cells), gcups));
    if (draws_bar_) {
        print(
            fmt::format("[{:<{}}] {}", std::string(static_cast<std::size_t>(done * bar_width), '#'), bar_width, text));
        bar_shown_ = true;
    } else {
        print(fmt::format("swsearch: {}\n", text));
    }
}

void console::sum_up(const search_summary& summary) {
    const std::scoped_lock lock(mutex_);
    if (level_ <= chatter::summary) {
        print(fmt::format("swsearch: {}\n", summary_line(summary)));
    }
}

std::string summary_json(const search_summary& summary, double wall_seconds) {
    auto devices = nlohmann::ordered_json::array();
    for (const scheduling::device_usage& device : summary.devices) {
        devices.push_back({{"name", device.name},
                           {"tasks", device.tasks},
                           {"busy_seconds", device.busy_seconds.kernel},
                           {"download_seconds", device.busy_seconds.download},
                           {"readback_seconds", device.busy_seconds.readback},
                           {"bytes_sent", device.bytes_sent},
                           {"failed", device.failed}});
    }
    const double bound = scheduling::lower_bound(summary.devices);
    const nlohmann::ordered_json all{
        {"mode", io::name_of(summary.mode)},
        {"queries", summary.queries},
        {"database_sequences", summary.database.sequences},
        {"database_residues", summary.database.residues},
        {"cells", summary.cells},
        {"rescored_share",
         static_cast<double>(summary.rescored_cells) / static_cast<double>(std::max<std::uint64_t>(1, summary.cells))},
        {"wall_seconds", wall_seconds},
        {"search_seconds", summary.seconds},
        {"gcups", summary.gcups()},
        {"lower_bound_seconds", bound},
        {"overhead", bound > 0 ? summary.seconds / bound - 1 : 0},
        {"devices", devices}};
    return all.dump(2) + '\n';
}

}  // namespace swsearch::app
