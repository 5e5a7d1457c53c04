#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/blast_commands.hpp"
#include "search/options/option_table.hpp"
#include "search/request/path_checks.hpp"

namespace swsearch::app {
namespace {

constexpr std::string_view short_help = R"(Exact Smith-Waterman search of proteins or DNA, on GPUs or the CPU.

Examples:
  swsearch -q proteins.fa -d uniprot.fa.gz                   the best hits of each
  swsearch -q proteins.fa -d uniprot.fa.gz -o hits.html      a page with alignments
  swsearch -q genes.fa -d genome.fa -e 1e-10 -o copies.tsv   a table of every copy
  swsearch -q proteins.fa -d uniprot.fa.gz --sensitive       remote relatives too
  swsearch -q primers.fa -d genome.fa --max-edits 2          every site of a primer

The options that most searches need:
  -q, --query FILE...       What to search for: FASTA, FASTQ, GenBank or EMBL
  -d, --db FILE...          Where to search: such files, or a BLAST database
  -o, --out FILE            Write all hits there; .html, .sam or .a3m sets the format
      --outfmt FORMAT       6 for BLAST's table, with any columns; 0 for alignments
  -e, --evalue X            Leave out hits that chance gives more often [10]
  -k, --max-target-seqs N   Targets for each query, or all [500]
      --min-identity PERCENT, --min-query-cover PERCENT
                            Leave out alignments below these
      --sensitive           Score each residue by its neighbours
      --iterations N        Search again with a profile of the hits, up to N rounds
      --align PART          Align all of the query, of the target, or global for both
      --max-edits N         Find every place where DNA fits with up to N edits
      --plain               The textbook search: one alignment a pair, raw ranks
  -t, --threads N           CPU threads [all]

--help-all lists every option. The subcommands are makedb and devices, and with
BLAST+'s options blastp, blastn, blastx, tblastn and psiblast.
)";

void declare(CLI::App& app, request& chosen) {
    for (const option& row : all_options()) {
        if (row.scope == option_scope::blast_commands && !chosen.is_blast()) {
            continue;
        }
        const auto set = [&](const option_value& value) { row.set(chosen, value); };
        const std::string names(row.names);
        const std::string help(row.help);
        const std::string usual = row.shown_default();
        CLI::Option* added = nullptr;
        if (row.type.value.empty()) {
            added = app.add_flag_function(names, [=](std::int64_t count) { set(count > 0); }, help)->take_last();
        } else if (row.type.value.ends_with("...")) {
            const auto set_each = [=](const std::vector<std::string>& all) { std::ranges::for_each(all, set); };
            added = app.add_option_function<std::vector<std::string>>(names, set_each, help)->take_all();
        } else {
            added = app.add_option_function<std::string>(names, set, help);
        }
        added->group(std::string(row.section));
        if (!row.type.value.empty()) {
            added->option_text(usual.empty() ? row.type.value : fmt::format("{} [{}]", row.type.value, usual));
        }
    }
}

search_command read_search(request chosen, std::optional<io::terminal_traits> terminal) {
    std::vector<std::string> warnings;
    const io::report_style style = apply_blast_habits(chosen, warnings);
    chosen.settle();
    command_choice& files = chosen.command;
    if (!chosen.is_blast() && !chosen.given.contains("outfmt")) {
        files.format = format_for_name(files.output);
    }
    std::vector<std::string>& databases = chosen.database.names;
    if (!chosen.blast.subjects.empty() && !std::exchange(databases, chosen.blast.subjects).empty()) {
        throw usage_error("-subject does not go with -db");
    }
    if (!files.profiles.empty() && !std::exchange(files.queries, files.profiles).empty()) {
        throw usage_error("--profile takes the place of --query; give one or the other");
    }
    if (files.queries.empty() || databases.empty()) {
        throw usage_error("a search needs --query and --db");
    }
    if (chosen.search.iteration.rounds > 1) {
        require_files(databases, "--iterations: a database from a pipe cannot be searched again");
    }
    std::vector<std::string> inputs = databases;
    inputs.insert(inputs.end(), files.queries.begin(), files.queries.end());
    if (!files.checkpoint.empty()) {
        require_files(inputs, "--checkpoint: input from a pipe cannot be resumed");
    }
    inputs.insert(inputs.end(), chosen.side_inputs.begin(), chosen.side_inputs.end());
    if (std::ranges::count(inputs, "-") > 1) {
        throw usage_error("only one input can be standard input");
    }
    require_distinct(inputs, {files.output, files.stats, files.trace, chosen.blast.log, chosen.blast.profile_tables});
    const bool is_view = terminal && !chosen.is_blast() && !chosen.given.contains("outfmt") &&
                         !chosen.given.contains("out") && files.checkpoint.empty();
    return {chosen, is_view ? output_format(*terminal) : output_format(files.format, style), warnings, is_view};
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
    return print_command{as_blast || !app.get_subcommands().empty() ? app.help() : std::string(short_help)};
} catch (const CLI::CallForAllHelp&) {
    return print_command{app.help()};
} catch (const CLI::ParseError& refusal) {
    throw usage_error(refusal.what());
}

}  // namespace

bool calls_blast_program(std::vector<std::string> words) {
    return !take_blast_program(words).empty();
}

command parse_command_line(std::vector<std::string> words, std::optional<io::terminal_traits> terminal) {
    const std::string program = take_blast_program(words);
    const bool as_blast = !program.empty();
    CLI::App app(as_blast ? blast_description(program)
                          : "Exact Smith-Waterman search of a protein or nucleotide database, on GPUs or the CPU.",
                 as_blast ? program : "swsearch");
    app.set_version_flag("--version", as_blast ? blast_version(program) : "swsearch " SWSEARCH_VERSION);
    app.get_formatter()->column_width(40);
    app.option_defaults()->take_last();
    request search = as_blast ? blast_defaults(program) : request();
    declare(app, search);
    if (as_blast) {
        app.footer(blast_spellings());
        const std::optional<print_command> text = parse(app, words, true);
        return text ? command(*text) : read_search(std::move(search), terminal);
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
    app.set_help_all_flag("--help-all", "Print every option");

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
        search.settle();
        return devices_command{.choice = search.devices};
    }
    return read_search(std::move(search), terminal);
}

}  // namespace swsearch::app
