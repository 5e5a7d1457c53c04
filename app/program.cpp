#include "app/program.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <exception>
#include <initializer_list>
#include <new>
#include <system_error>

#include "app/command_line.hpp"
#include "app/console.hpp"
#include "app/run_search.hpp"
#include "app/signals.hpp"
#include "search/database/file_database.hpp"
#include "search/engine/workers.hpp"
#include "search/request/observer.hpp"
#include "search/request/path_checks.hpp"

namespace swsearch::app {
namespace {

using links = std::vector<scheduling::channel*>;

void run(const print_command& command, const links& /*helpers*/) {
    io::output_file("-").write_and_commit(command.text);
}

void run(const devices_command& command, const links& helpers) {
    run(print_command{describe_devices(command.choice)}, helpers);
}

void run(const makedb_command& command, const links& /*helpers*/) {
    console messages(command.quiet, false);
    late_output out(command.output_path, guard_temporary_file);
    const file_database source(database_choice{.names = command.input_paths});
    require_distinct(source.files(), {command.output_path});
    const database_size size = pack_database(source, out.file(), messages);
    out.file().commit();
    messages.note(
        fmt::format("packed {} sequences ({} residues) into {}", size.sequences, size.residues, command.output_path));
}

void run(const search_command& command, const links& helpers) {
    run_search(command, helpers);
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
