#include "app/run_search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "app/console.hpp"
#include "app/signals.hpp"
#include "app/summary.hpp"
#include "io/error.hpp"
#include "search/database/file_database.hpp"
#include "search/hosts/cluster.hpp"
#include "search/request/path_checks.hpp"
#include "search/resume/checkpoint.hpp"

namespace swsearch::app {
namespace {

std::optional<late_output> output_if_named(const std::string& path) {
    return path.empty() ? std::optional<late_output>()
                        : std::optional<late_output>(std::in_place, path, guard_temporary_file);
}

/// Returns the cause if it fails.
std::string write_side_file(late_output& out, std::string_view text) try {
    out.file().write_and_commit(text);
    return "";
} catch (const io::error& failure) {
    return std::string(failure.what()) + "; ";
}

/// A pipe may be silent for hours, so what can fail without its data is tried first.
void check_before_pipes(const search_command& asked, const database& targets, engine& machine, observer& listener) {
    const auto is_pipe = [](const std::string& path) {
        std::error_code unknown;
        return std::filesystem::is_other(path == "-" ? "/dev/stdin" : path, unknown);
    };
    if (std::ranges::none_of(asked.command.queries, is_pipe) && std::ranges::none_of(asked.database.names, is_pipe)) {
        return;
    }
    for (const std::string& path : asked.command.queries) {
        if (path != "-" && ::access(path.c_str(), R_OK) != 0) {
            io::throw_errno(path, "cannot open");
        }
    }
    // This looks for the files, and reads nothing.
    (void)targets.open({.warn = {}});
    if (asked.devices.choose != device_choice::rule::automatic) {
        (void)machine.take_turn(listener);
    }
}

}  // namespace

void run_search(const search_command& asked, const std::vector<scheduling::channel*>& helpers) {
    const auto begin = scheduling::clock::now();
    const command_choice& named = asked.command;
    console messages(named.quiet, named.output == "-" && ::isatty(STDOUT_FILENO) != 0);
    // All files are tried first, so that a bad path does not cost a search.
    destination out(named.output, asked.format, guard_temporary_file);
    std::optional<late_output> stats = output_if_named(named.stats);
    std::optional<late_output> trace = output_if_named(named.trace);

    const file_database files(asked.database);
    require_distinct(files.files(), {named.output, named.stats, named.trace});
    std::optional<cluster> hosts;
    std::optional<checkpoint> saved;
    std::optional<stop_signals> signals;
    scheduling::timeline events;
    search_hooks hooks{.listener = messages, .trace = trace ? &events : nullptr};
    if (!named.checkpoint.empty()) {
        hooks.interrupt = signals.emplace().token();
        hooks.saved =
            &saved.emplace(named.checkpoint, asked.search.shard, named.checkpoint_interval, asked.format.name);
        signals->end_process_when([&saved] { return saved->has_nothing_to_save(); });
    }
    const database* targets = &files;
    if (!helpers.empty()) {
        const cluster_request request{asked.devices, files.whole_files()};
        if (const database* shared = hosts.emplace(helpers, view_of_host(), request, messages).shared()) {
            messages.note("every rank has the packed database, and reads its own chunks");
            targets = shared;
        }
    }
    engine machine(hosts ? hosts->own_devices() : asked.devices, hosts ? &*hosts : nullptr);
    check_before_pipes(asked, *targets, machine, messages);

    const query_set queries =
        named.profiles.empty() ? read_queries(named.queries, messages) : read_aligned_queries(named.queries, messages);
    std::vector<std::string> inputs = files.files();
    inputs.insert(inputs.end(), named.queries.begin(), named.queries.end());
    const search_summary summary = out.search(fmt::format("{}", fmt::join(asked.database.names, " ")), inputs, machine,
                                              *targets, queries, asked.search, hooks);

    std::string failures = trace ? write_side_file(*trace, events.json()) : "";
    if (stats) {
        failures +=
            write_side_file(*stats, summary_json(summary, scheduling::seconds(scheduling::clock::now() - begin)));
    }
    if (!failures.empty()) {
        throw std::runtime_error(failures + "the result itself is complete, in " +
                                 (named.output == "-" ? "standard output" : named.output));
    }
    messages.note(summary_line(summary));
}

}  // namespace swsearch::app
