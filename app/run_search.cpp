#include "app/run_search.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "app/console.hpp"
#include "app/guarded_output.hpp"
#include "app/path_checks.hpp"
#include "app/summary.hpp"
#include "io/error.hpp"
#include "io/file_watch.hpp"
#include "io/text.hpp"
#include "search/database/file_database.hpp"
#include "search/hosts/cluster.hpp"
#include "search/resume/checkpoint.hpp"
#include "search/search.hpp"
#include "search/sinks/report_sink.hpp"

namespace swsearch::app {
namespace {

std::optional<guarded_output> output_if_named(const std::string& path) {
    return path.empty() ? std::optional<guarded_output>() : std::optional<guarded_output>(std::in_place, path);
}

/// Returns the cause if it fails.
std::string write_side_file(guarded_output& out, std::string_view text) try {
    out.file().write(text);
    out.file().commit();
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
    if (std::ranges::none_of(asked.query_paths, is_pipe) && std::ranges::none_of(asked.database.names, is_pipe)) {
        return;
    }
    for (const std::string& path : asked.query_paths) {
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

search_summary search_into(io::output_file& out, const search_command& asked, engine& machine, const database& targets,
                           const search_aids& aids) {
    const query_set queries = read_queries(asked.query_paths, aids.listener);
    if (asked.report) {
        report_sink report(asked.report, fmt::format("{}", fmt::join(asked.database.names, " ")), out,
                           machine.threads());
        return search(machine, targets, queries, asked.settings, report, aids);
    }
    const bool is_matrix = io::split_words(asked.format_name).front() == "npy";
    const auto scores = is_matrix ? io::score_matrix(out) : io::score_lines(out);
    return score_all(machine, targets, queries, asked.settings, *scores, aids);
}

}  // namespace

void run_search(const search_command& asked, const std::vector<scheduling::channel*>& helpers) {
    const auto begin = scheduling::clock::now();
    console messages(asked.quiet, asked.output_path == "-" && ::isatty(STDOUT_FILENO) != 0);
    // All files are tried first, so that a bad path does not cost a search.
    guarded_output out(asked.output_path);
    std::optional<guarded_output> stats = output_if_named(asked.stats_path);
    std::optional<guarded_output> trace = output_if_named(asked.trace_path);

    const file_database files(asked.database);
    require_distinct(files.files(), {asked.output_path, asked.stats_path, asked.trace_path});
    std::optional<cluster> hosts;
    std::optional<checkpoint> saved;
    std::optional<stop_signals> signals;
    const io::file_watch query_files(asked.query_paths);
    scheduling::timeline events;
    search_aids aids{.listener = messages, .trace = trace ? &events : nullptr, .query_files = &query_files};
    if (!asked.checkpoint_folder.empty()) {
        aids.interrupt = signals.emplace().token();
        aids.saved =
            &saved.emplace(asked.checkpoint_folder, asked.settings.shard, asked.checkpoint_interval, asked.format_name);
        signals->end_process_when([&saved] { return saved->has_nothing_to_save(); });
    }
    const database* targets = &files;
    if (!helpers.empty()) {
        const cluster_request request{asked.devices, !asked.threads_given, files.whole_files()};
        if (const database* shared = hosts.emplace(helpers, view_of_host(), request, messages).shared()) {
            messages.note("every rank has the packed database, and reads its own chunks");
            targets = shared;
        }
    }
    engine machine(hosts ? hosts->own_devices() : asked.devices, hosts ? &*hosts : nullptr);
    check_before_pipes(asked, *targets, machine, messages);

    const search_summary summary = search_into(saved ? saved->output() : out.file(), asked, machine, *targets, aids);
    if (saved) {
        out.file().commit_from(saved->output());
        saved->remove();
    } else {
        out.file().commit();
    }

    std::string failures = trace ? write_side_file(*trace, events.json()) : "";
    if (stats) {
        failures +=
            write_side_file(*stats, summary_json(summary, scheduling::seconds(scheduling::clock::now() - begin)));
    }
    if (!failures.empty()) {
        throw std::runtime_error(failures + "the result itself is complete, in " + out.file().name());
    }
    messages.note(summary_line(summary));
}

}  // namespace swsearch::app
