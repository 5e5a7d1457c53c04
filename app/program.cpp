#include "app/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <initializer_list>
#include <new>
#include <optional>
#include <system_error>

#include "app/blast_commands.hpp"
#include "app/command_line.hpp"
#include "app/console.hpp"
#include "app/signals.hpp"
#include "io/error.hpp"
#include "search/database/file_database.hpp"
#include "search/engine/workers.hpp"
#include "search/hosts/cluster.hpp"
#include "search/output/profile_table.hpp"
#include "search/request/observer.hpp"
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

using links = std::vector<scheduling::channel*>;

void run(const print_command& command, const links& /*helpers*/) {
    io::output_file("-").write_and_commit(command.text);
}

void run(const devices_command& command, const links& helpers) {
    run(print_command{describe_devices(command.choice)}, helpers);
}

void run(const makedb_command& command, const links& /*helpers*/) {
    console messages(command.quiet ? chatter::none : chatter::all, false);
    late_output out(command.output_path, guard_temporary_file);
    const file_database source(database_choice{.names = command.input_paths});
    require_distinct(source.files(), {command.output_path});
    const database_size size = pack_database(source, out.file(), messages);
    out.file().commit();
    messages.note(
        fmt::format("packed {} sequences ({} residues) into {}", size.sequences, size.residues, command.output_path));
}

/// Opens the files and devices that the command names, searches, and commits the outputs.
void run(const search_command& asked, const links& helpers, blast_statuses& statuses) {
    const auto begin = scheduling::clock::now();
    const command_choice& named = asked.command;
    if (!asked.blast.log.empty()) {
        const io::file_descriptor log(::open(asked.blast.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
        if (log.get() < 0 || ::dup2(log.get(), STDERR_FILENO) < 0) {
            throw io::error(asked.blast.log, "cannot write");
        }
    }
    const chatter usual = asked.is_blast() ? chatter::long_waits : asked.is_view ? chatter::summary : chatter::all;
    console messages(named.quiet ? chatter::none : usual, named.output == "-" && ::isatty(STDOUT_FILENO) != 0);
    std::ranges::for_each(asked.warnings, [&](const std::string& text) { messages.warn(text); });
    // All files are tried first, so that a bad path does not cost a search.
    destination out(named.output, asked.format, guard_temporary_file);
    std::optional<late_output> stats = output_if_named(named.stats);
    std::optional<late_output> trace = output_if_named(named.trace);
    std::optional<late_output> profiles = output_if_named(asked.blast.profile_tables);

    const int bad_targets = asked.blast.subjects.empty() ? blast_statuses::bad_database : blast_statuses::bad_input;
    statuses.of_reading = bad_targets;
    const file_database files(asked.database);
    require_distinct(files.files(), {named.output, named.stats, named.trace, asked.blast.profile_tables});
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

    statuses.of_reading = blast_statuses::bad_input;
    const std::size_t most_residues = asked.search.iteration.rounds > 1 ? most_profile_positions : most_query_residues;
    const record_edits edits{.part = asked.blast.query_part, .parses_ids = asked.blast.parses_ids};
    const query_set queries = named.profiles.empty() ? read_queries(named.queries, messages, most_residues, edits)
                                                     : read_aligned_queries(named.queries, messages);
    std::vector<std::string> tables(profiles ? queries.records.size() : 0);
    if (profiles) {
        hooks.see_family = [&](std::size_t query, const io::stacked_alignment& family, const search_method& method) {
            tables[query] = profile_table(family, method);
        };
    }
    std::vector<std::string> inputs = files.files();
    inputs.insert(inputs.end(), named.queries.begin(), named.queries.end());
    statuses = {.of_reading = bad_targets, .of_writing = blast_statuses::bad_output};
    const search_summary summary = out.search(fmt::format("{}", fmt::join(asked.database.names, " ")), inputs, machine,
                                              *targets, queries, asked.search, hooks);

    std::string failures = trace ? write_side_file(*trace, events.json()) : "";
    failures += profiles ? write_side_file(*profiles, fmt::format("{}", fmt::join(tables, ""))) : "";
    if (stats) {
        failures +=
            write_side_file(*stats, summary_json(summary, scheduling::seconds(scheduling::clock::now() - begin)));
    }
    if (!failures.empty()) {
        throw std::runtime_error(failures + "the result itself is complete, in " +
                                 (named.output == "-" ? "standard output" : named.output));
    }
    messages.sum_up(summary);
}

/// It writes once, so that processes that share a log do not mix their lines, and takes nothing from the heap for a
/// message of usual length.
void print_last(std::string_view kind, std::string_view cause, std::string_view advice = "") {
    fmt::memory_buffer text;
    for (const auto part : std::initializer_list<std::string_view>{"swsearch: ", kind, ": ", cause, "\n", advice}) {
        text.append(part);
    }
    io::write_fully(STDERR_FILENO, {text.data(), text.size()});
}

/// Prints the exception that is being handled, and returns the exit status.
int report_failure() {
    try {
        throw;
    } catch (const usage_error& refusal) {
        print_last("error", refusal.what(), "swsearch --help lists the options.\n");
        return 2;
    } catch (const interrupted& news) {
        print_last("stopped by a signal", news.what());
        return resumable_status;
    } catch (const std::bad_alloc&) {
        print_last("error", "out of memory");
    } catch (const std::system_error& failure) {
        // This is how a thread fails to start.
        const bool starved = failure.code() == std::errc::resource_unavailable_try_again;
        print_last("error", starved ? "out of memory, or of threads" : failure.what());
    } catch (const std::exception& failure) {
        print_last("error", failure.what());
    }
    return 1;
}

/// Memory can run out in a destructor, or on a thread that has nobody to throw to.
[[noreturn]] void end_after_stray_exception() {
    if (std::current_exception()) {
        std::quick_exit(report_failure());
    }
    // GCC does not hand over every exception that leaves a destructor.
    if (std::uncaught_exceptions() > 0) {
        print_last("error", "a failure while cleaning up, most likely for lack of memory");
        std::quick_exit(1);
    }
    std::abort();
}

}  // namespace

int run_program(std::vector<std::string> words, const links& helpers, std::optional<io::terminal_traits> terminal) {
    bool as_blast = false;
    blast_statuses statuses;
    try {
        handle_signals();
        std::set_terminate(end_after_stray_exception);
        as_blast = calls_blast_program(words);
        const auto run_any = [&]<class kind>(const kind& chosen) {
            if constexpr (std::is_same_v<kind, search_command>) {
                run(chosen, helpers, statuses);
            } else {
                run(chosen, helpers);
            }
        };
        std::visit(run_any, parse_command_line(std::move(words), terminal));
        return 0;
    } catch (...) {
        const int status = report_failure();
        return as_blast && status != resumable_status ? statuses.of_current_exception() : status;
    }
}

}  // namespace swsearch::app
