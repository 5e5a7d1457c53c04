#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/blast_commands.hpp"
#include "app/blast_spellings.hpp"
#include "search/options/option_table.hpp"
#include "search/options/option_values.hpp"
#include "search/options/path_checks.hpp"

namespace swsearch::app {
namespace {

CLI::Option* declare_word(CLI::App& app, const option_entry& entry, std::string& text) {
    return app.add_option(entry.names, text, entry.help)
        ->option_text(text.empty() || text == "-" ? entry.value : fmt::format("{} [{}]", entry.value, text));
}

CLI::Option* declare_word(CLI::App& app, const option_entry& entry, bool& flag) {
    return app.add_flag(entry.names, flag, entry.help);
}

CLI::Option* declare_word(CLI::App& app, const option_entry& entry, std::optional<bool>& flag) {
    return app.add_flag_function(
                  entry.names, [&flag](std::int64_t count) { flag = count > 0; }, entry.help)
        ->take_last();
}

CLI::Option* declare_word(CLI::App& app, const option_entry& entry, std::vector<std::string>& paths) {
    return app.add_option(entry.names, paths, entry.help)->option_text(entry.value)->take_all();
}

void declare(CLI::App& app, search_words& words) {
    for (const option_group& group : option_groups()) {
        if (group.scope == option_scope::blast_commands && !words.is_blast()) {
            continue;
        }
        for (const option_entry& entry : group.entries) {
            std::visit([&](auto word) { declare_word(app, entry, words.*word)->group(group.title); }, entry.word);
        }
    }
}

search_command read_search(search_words words) {
    const io::report_style style = apply_blast_habits(words);
    if (!words.subjects.empty() && !std::exchange(words.databases, words.subjects).empty()) {
        throw usage_error("-subject does not go with -db");
    }
    if (!words.profiles.empty() && !std::exchange(words.queries, words.profiles).empty()) {
        throw usage_error("--profile takes the place of --query; give one or the other");
    }
    if (words.queries.empty() || words.databases.empty()) {
        throw usage_error("a search needs --query and --db");
    }
    const search_settings settings = read_settings(words);
    if (settings.iteration.rounds > 1) {
        require_files(words.databases, "--iterations: a database from a pipe cannot be searched again");
    }
    std::vector<std::string> inputs = words.databases;
    inputs.insert(inputs.end(), words.queries.begin(), words.queries.end());
    if (!words.checkpoint.empty()) {
        require_files(inputs, "--checkpoint: input from a pipe cannot be resumed");
    }
    inputs.insert(inputs.end(),
                  {words.matrix, words.taxon_list, words.unwanted_taxon_list, words.id_list, words.unwanted_id_list});
    if (std::ranges::count(inputs, "-") > 1) {
        throw usage_error("only one input can be standard input");
    }
    require_distinct(inputs, {words.output, words.stats, words.trace});

    return {.query_paths = words.queries,
            .queries_are_alignments = !words.profiles.empty(),
            .database = read_database(words),
            .settings = settings,
            .format_name = words.format +
                           (style.as_blast ? fmt::format(" (BLAST+ {} {})", style.descriptions, style.alignments) : ""),
            .report = parse_format(words.format, style),
            .devices = read_devices(words),
            .output_path = words.output,
            .stats_path = words.stats,
            .trace_path = words.trace,
            .checkpoint_folder = words.checkpoint,
            .checkpoint_interval = parse_number("--checkpoint-interval", words.checkpoint_interval),
            .threads_given = !words.threads.empty(),
            .quiet = words.quiet};
}

/// Takes the program's name out of the words, and a command with one of BLAST+'s names too.
std::string take_blast_program(std::vector<std::string>& words) {
    const std::string own = words.empty() ? "" : std::filesystem::path(words.front()).filename().string();
    const bool by_command = !is_blast_program(own) && words.size() > 1 && is_blast_program(words[1]);
    const std::string name = by_command ? words[1] : own;
    words.erase(words.begin(), words.begin() + (by_command ? 2 : words.empty() ? 0 : 1));
    return is_blast_program(name) ? name : "";
}

/// Returns the text to print if that is all that the words ask for.
std::optional<print_command> parse(CLI::App& app, const std::vector<std::string>& words, bool as_blast) try {
    std::vector<std::string> ours = join_format_columns(respell_blast_options(words, as_blast));
    std::ranges::reverse(ours);
    app.parse(ours);
    return std::nullopt;
} catch (const CLI::CallForVersion& version) {
    return print_command{std::string(version.what()) + '\n'};
} catch (const CLI::CallForHelp&) {
    return print_command{app.help()};
} catch (const CLI::ParseError& refusal) {
    throw usage_error(refusal.what());
}

}  // namespace

command parse_command_line(std::vector<std::string> words) {
    const std::string program = take_blast_program(words);
    const bool as_blast = !program.empty();
    CLI::App app(as_blast ? blast_description(program)
                          : "Exact Smith-Waterman search of a protein or nucleotide database, on GPUs or the CPU.",
                 as_blast ? program : "swsearch");
    app.set_version_flag("--version", as_blast ? blast_version(program) : "swsearch " SWSEARCH_VERSION);
    app.get_formatter()->column_width(40);
    app.option_defaults()->take_last();
    search_words search = as_blast ? blast_defaults(program) : search_words();
    declare(app, search);
    if (as_blast) {
        app.footer(
            "BLAST+'s spellings work too, such as -max_target_seqs. Options that only tune its heuristics change "
            "nothing.");
        const std::optional<print_command> text = parse(app, words, true);
        return text ? command(*text) : read_search(std::move(search));
    }

    app.footer(
        "blastp, blastn, blastx, tblastn and psiblast are subcommands too, with BLAST+'s defaults.\n\n"
        "Example:\n  swsearch -q queries.fa -d uniprot.fa.gz -o hits.tsv");
    app.require_subcommand(0, 1);
    makedb_command makedb;
    CLI::App* packing = app.add_subcommand("makedb", "Pack a database into a .swdb file, which is read faster");
    packing->add_option("-i,--in", makedb.input_paths, "Sequences; - is standard input")
        ->option_text("FILE...")
        ->take_all()
        ->required();
    packing->add_option("-o,--out", makedb.output_path, "The file to write")->option_text("FILE")->required();
    packing->add_flag("--quiet", makedb.quiet, "Print only warnings and errors");
    packing->footer("Example:\n  swsearch makedb -i uniprot.fa.gz -o uniprot.swdb");
    CLI::App* listing = app.add_subcommand("devices", "List what a search can run on, and why a GPU is not usable");
    listing->footer("");

    if (const std::optional<print_command> text = parse(app, words, false)) {
        return *text;
    }
    if (packing->parsed()) {
        require_distinct(makedb.input_paths, {makedb.output_path});
        if (makedb.output_path.ends_with(".gz")) {
            throw usage_error("a packed database cannot be compressed; name it .swdb");
        }
        return makedb;
    }
    if (listing->parsed()) {
        return devices_command{.choice = read_devices(search)};
    }
    return read_search(std::move(search));
}

}  // namespace swsearch::app
