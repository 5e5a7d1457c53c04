#include "app/program.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>
#include <system_error>

#include "app/command_line.hpp"
#include "app/console.hpp"
#include "app/guarded_output.hpp"
#include "app/summary.hpp"
#include "search/cores.hpp"
#include "search/hosts/cluster.hpp"
#include "search/resume/checkpoint.hpp"
#include "search/search.hpp"
#include "search/workers.hpp"

namespace swsearch::app {
namespace {

using links = std::vector<scheduling::channel*>;

void write_all(io::output_file& out, std::string_view text) {
    out.write(text);
    out.commit();
}

void run(const print_command& command, const links& /*helpers*/) {
    io::output_file out("-");
    write_all(out, command.text);
}

void run(const devices_command& command, const links& helpers) {
    run(print_command{describe_devices(command.choice)}, helpers);
}

void run(const makedb_command& command, const links& /*helpers*/) {
    console messages(command.quiet, false);
    guarded_output out(command.output_path);
    const database_size size = pack_database(command.input_paths, out.file(), messages);
    out.file().commit();
    messages.note(
        fmt::format("packed {} sequences ({} residues) into {}", size.sequences, size.residues, command.output_path));
}

std::optional<guarded_output> output_if_named(const std::string& path) {
    return path.empty() ? std::optional<guarded_output>() : std::optional<guarded_output>(std::in_place, path);
}

void run(search_command command, const links& helpers) {
    const auto begin = scheduling::clock::now();
    console messages(command.quiet, command.output_path == "-" && ::isatty(STDOUT_FILENO) != 0);
    // All files are tried first, so that a bad path does not cost a search.
    guarded_output out(command.output_path);
    std::optional<guarded_output> stats = output_if_named(command.stats_path);
    std::optional<guarded_output> trace = output_if_named(command.trace_path);

    scheduling::timeline events;
    search_aids aids{.trace = trace ? &events : nullptr};
    std::optional<stop_signals> signals;
    std::optional<checkpoint> saved;
    if (!command.checkpoint_folder.empty()) {
        aids.interrupt = signals.emplace().token();
        aids.saved = &saved.emplace(command.checkpoint_folder, command.options.shard, command.checkpoint_interval);
    }
    std::optional<cluster> hosts;
    if (!helpers.empty()) {
        aids.hosts = &hosts.emplace(helpers, view_of_host(), !command.threads_given, command.options);
        if (hosts->shared() != nullptr) {
            messages.note("every rank has the packed database, and reads its own chunks");
        }
    }

    const search_summary summary = search(command.options, saved ? saved->output() : out.file(), messages, aids);
    if (trace) {
        write_all(trace->file(), events.json());
    }
    if (stats) {
        write_all(stats->file(), summary_json(summary, scheduling::seconds(scheduling::clock::now() - begin)));
    }
    if (saved) {
        out.file().adopt(saved->output().name());
    }
    out.file().commit();
    if (saved) {
        saved->remove();
    }
    messages.note(summary_line(summary));
}

/// Prints the exception that is being handled, and returns the exit status.
int report_failure() {
    try {
        throw;
    } catch (const usage_error& refusal) {
        std::fprintf(stderr, "swsearch: error: %s\nswsearch --help lists the options.\n", refusal.what());
        return 2;
    } catch (const interrupted& news) {
        std::fprintf(stderr, "swsearch: stopped by a signal: %s\n", news.what());
        return 75;
    } catch (const std::bad_alloc&) {
        std::fputs("swsearch: error: out of memory\n", stderr);
    } catch (const std::system_error& failure) {
        // This is how a thread fails to start.
        const bool starved = failure.code() == std::errc::resource_unavailable_try_again;
        std::fprintf(stderr, "swsearch: error: %s\n", starved ? "out of memory, or of threads" : failure.what());
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "swsearch: error: %s\n", failure.what());
    }
    return 1;
}

}  // namespace

int run_program(std::vector<std::string> words, const links& helpers) try {
    handle_signals();
    // Memory can run out on a thread that has nobody to throw to.
    std::set_terminate([] { std::current_exception() ? std::quick_exit(report_failure()) : std::abort(); });
    std::visit([&](const auto& chosen) { run(chosen, helpers); }, parse_command_line(std::move(words)));
    return 0;
} catch (...) {
    return report_failure();
}

}  // namespace swsearch::app
