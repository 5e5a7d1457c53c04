#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <new>
#include <optional>

#include "app/command_line.hpp"
#include "app/console.hpp"
#include "app/guarded_output.hpp"
#include "app/summary.hpp"
#include "search/search.hpp"
#include "search/workers.hpp"

namespace swsearch::app {
namespace {

void write_all(io::output_file& out, std::string_view text) {
    out.write(text);
    out.commit();
}

void run(const print_command& command) {
    io::output_file out("-");
    write_all(out, command.text);
}

void run(const devices_command& command) {
    run(print_command{describe_devices(command.choice)});
}

void run(const makedb_command& command) {
    console messages(command.quiet, false);
    guarded_output out(command.output_path);
    const database_size size = pack_database(command.input_paths, out.file(), messages);
    out.file().commit();
    messages.note(
        fmt::format("packed {} sequences ({} residues) into {}", size.sequences, size.residues, command.output_path));
}

void run(const search_command& command) {
    const auto begin = scheduling::clock::now();
    console messages(command.quiet, command.output_path == "-" && ::isatty(STDOUT_FILENO) != 0);
    // All files are opened first, so that a bad path does not cost a search.
    guarded_output out(command.output_path);
    std::optional<guarded_output> stats;
    std::optional<guarded_output> trace;
    if (!command.stats_path.empty()) {
        stats.emplace(command.stats_path);
    }
    if (!command.trace_path.empty()) {
        trace.emplace(command.trace_path);
    }

    scheduling::timeline events;
    const search_summary summary = search(command.options, out.file(), messages, trace ? &events : nullptr);
    if (trace) {
        write_all(trace->file(), events.json());
    }
    if (stats) {
        write_all(stats->file(), summary_json(summary, scheduling::seconds(scheduling::clock::now() - begin)));
    }
    out.file().commit();
    messages.note(summary_line(summary));
}

}  // namespace
}  // namespace swsearch::app

int main(int count, char** words) {
    using namespace swsearch::app;
    try {
        std::visit([](const auto& chosen) { run(chosen); }, parse_command_line({words + 1, words + count}));
        return 0;
    } catch (const swsearch::usage_error& refusal) {
        std::fprintf(stderr, "swsearch: error: %s\nswsearch --help lists the options.\n", refusal.what());
        return 2;
    } catch (const std::bad_alloc&) {
        std::fputs("swsearch: error: out of memory\n", stderr);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "swsearch: error: %s\n", failure.what());
    }
    return 1;
}
