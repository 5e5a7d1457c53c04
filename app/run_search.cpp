#include "app/run_search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "app/console.hpp"
#include "app/guarded_output.hpp"
#include "app/summary.hpp"
#include "io/error.hpp"
#include "search/database/file_database.hpp"
#include "search/hosts/cluster.hpp"
#include "search/options/path_checks.hpp"
#include "search/resume/checkpoint.hpp"
#include "search/sinks/a3m_folder.hpp"
#include "search/sinks/file_output.hpp"

namespace swsearch::app {
namespace {

std::optional<guarded_output> output_if_named(const std::string& path) {
    return path.empty() ? std::optional<guarded_output>() : std::optional<guarded_output>(std::in_place, path);
}

/// Returns the cause if it fails.
std::string write_side_file(guarded_output& out, std::string_view text) try {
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

}  // namespace

void run_search(const search_command& asked, const std::vector<scheduling::channel*>& helpers) {
    const auto begin = scheduling::clock::now();
    console messages(asked.quiet, asked.output_path == "-" && ::isatty(STDOUT_FILENO) != 0);
    // All files are tried first, so that a bad path does not cost a search.
    const std::optional<a3m_folder> folder = a3m_folder::of(asked.output_path, asked.format_name);
    guarded_output out(folder ? folder->whole() : asked.output_path);
    std::optional<guarded_output> stats = output_if_named(asked.stats_path);
    std::optional<guarded_output> trace = output_if_named(asked.trace_path);

    const file_database files(asked.database);
    require_distinct(files.files(), {asked.output_path, asked.stats_path, asked.trace_path});
    std::optional<cluster> hosts;
    std::optional<checkpoint> saved;
    std::optional<stop_signals> signals;
    scheduling::timeline events;
    search_aids aids{.listener = messages, .trace = trace ? &events : nullptr};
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

    const query_set queries =
        (asked.queries_are_alignments ? read_aligned_queries : read_queries)(asked.query_paths, messages);
    if (folder) {
        folder->require_names(queries, asked.query_paths);
        folder->require_names(queries, files.files());
    }
    io::output_file& written = saved ? saved->output() : out.file();
    const search_summary summary =
        search_into({written, asked.format_name, asked.report, fmt::format("{}", fmt::join(asked.database.names, " "))},
                    machine, *targets, queries, asked.settings, aids);
    if (folder) {
        folder->divide(
            saved ? written.name() : written.temporary_path(),
            [](const std::string& path, std::string_view text) { guarded_output(path).file().write_and_commit(text); });
    } else {
        saved ? out.file().commit_from(written) : written.commit();
    }
    if (saved) {
        saved->remove();
    }

    std::string failures = trace ? write_side_file(*trace, events.json()) : "";
    if (stats) {
        failures +=
            write_side_file(*stats, summary_json(summary, scheduling::seconds(scheduling::clock::now() - begin)));
    }
    if (!failures.empty()) {
        throw std::runtime_error(failures + "the result itself is complete, in " +
                                 (folder ? asked.output_path : out.file().name()));
    }
    messages.note(summary_line(summary));
}

}  // namespace swsearch::app
