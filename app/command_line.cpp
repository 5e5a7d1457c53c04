#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <filesystem>

#include "align_kernels/protein_matrices.hpp"
#include "app/cores.hpp"
#include "app/option_values.hpp"

namespace swsearch::app {
namespace {

/// The search's options as typed. Empty means not given.
struct search_words {
    std::string query, database, output = "-", format = "6";
    std::string matrix = "BLOSUM62", gap_open, gap_extend;
    std::string max_hits = "500", evalue = "10";
    std::string devices = "auto", threads, simd, gpu_memory, gpu_arithmetic = "auto";
    std::string chunk_size = "8192", order = "fifo", wait_tasks = "0";
    std::string stats, trace;
    bool quiet = false;
};

void declare(CLI::App& app, search_words& words) {
    const auto option = [&](const char* group, const char* names, const char* value, std::string& text,
                            const std::string& help) {
        app.add_option(names, text, help)
            ->group(group)
            ->option_text(text.empty() || text == "-" ? value : fmt::format("{} [{}]", value, text));
    };
    const char* group = "Files";
    option(group, "-q,--query", "FILE", words.query, "FASTA or FASTQ, compressed or not; - is standard input");
    option(group, "-d,--db", "FILE", words.database, "The same, or a file from makedb");
    option(group, "-o,--out", "FILE", words.output, "Where the result goes, if not to standard output");
    option(group, "--outfmt", "FORMAT", words.format, "6 or \"6 column ...\": BLAST's table; scores: every pair");
    group = "Scoring";
    option(group, "--matrix", "NAME", words.matrix, fmt::format("{}", fmt::join(protein_matrix_names(), " ")));
    option(group, "--gapopen", "N", words.gap_open, "A gap of length k costs open + k * extend");
    option(group, "--gapextend", "N", words.gap_extend,
           "Both default to BLAST+'s for the matrix: 11 and 1 for BLOSUM62");
    group = "Hits";
    option(group, "-k,--max-target-seqs", "N", words.max_hits, "Hits kept for each query, or all");
    option(group, "-e,--evalue", "X", words.evalue, "Drop hits with a higher E-value; inf for no limit");
    group = "Hardware";
    option(group, "--devices", "LIST", words.devices, "auto, gpu, cpu, or a list such as 0,1,cpu");
    option(group, "-t,--threads", "N", words.threads, "CPU threads; by default, all the cores allowed");
    option(group, "--simd", "NAME", words.simd, "avx512, avx2, sse4 or neon; by default, the fastest");
    option(group, "--gpu-memory", "SIZE", words.gpu_memory, "The most to allocate on each GPU, such as 512M");
    option(group, "--gpu-arithmetic", "TYPE", words.gpu_arithmetic, "auto, int16, half or int32; results are the same");
    group = "Scheduling";
    option(group, "--chunk-size", "N", words.chunk_size, "Database sequences in a task");
    option(group, "--order", "ORDER", words.order, "fifo, ascending, descending or mountain");
    option(group, "--wait-tasks", "N", words.wait_tasks, "Hold tasks until N are buffered");
    group = "Reports";
    option(group, "--stats", "FILE", words.stats, "Write cells, times and devices as JSON");
    option(group, "--trace", "FILE", words.trace, "Write a timeline for Perfetto");
    app.add_flag("--quiet", words.quiet, "Print only warnings and errors")->group(group);
}

template <class value>
value pick(std::string_view option, const std::string& text,
           const std::vector<std::pair<std::string, value>>& choices) {
    std::vector<std::string> names;
    for (const auto& [name, chosen] : choices) {
        if (name == text) {
            return chosen;
        }
        names.push_back(name);
    }
    throw usage_error(fmt::format("{}: '{}' is not one of {}", option, text, fmt::join(names, ", ")));
}

std::string matrix_name(const search_words& words) {
    std::string name = words.matrix;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return name;
}

scoring_scheme read_scheme(const search_words& words) {
    std::optional<scoring_scheme> scheme = protein_scheme(matrix_name(words));
    if (!scheme) {
        throw usage_error(
            fmt::format("--matrix: '{}' is not one of {}", words.matrix, fmt::join(protein_matrix_names(), ", ")));
    }
    if (!words.gap_open.empty()) {
        scheme->gaps.open = static_cast<int>(parse_integer("--gapopen", words.gap_open, {0, gap_costs::largest}));
    }
    if (!words.gap_extend.empty()) {
        scheme->gaps.extend = static_cast<int>(parse_integer("--gapextend", words.gap_extend, {1, gap_costs::largest}));
    }
    return *scheme;
}

device_choice read_devices(const search_words& words) {
    device_choice choice;
    parse_devices(words.devices, choice);
    choice.threads = words.threads.empty() ? allowed_cores()
                                           : static_cast<int>(parse_integer("--threads", words.threads, {1, 4096}));
    if (!words.simd.empty()) {
        pick<bool>("--simd", words.simd, {{"avx512", true}, {"avx2", true}, {"sse4", true}, {"neon", true}});
        choice.simd = words.simd;
    }
    if (!words.gpu_memory.empty()) {
        choice.gpu_memory = parse_memory(words.gpu_memory);
    }
    using enum cuda::arithmetic;
    choice.gpu_arithmetic =
        pick<cuda::arithmetic>("--gpu-arithmetic", words.gpu_arithmetic,
                               {{"auto", automatic}, {"int16", int16}, {"half", half}, {"int32", int32}});
    return choice;
}

gumbel_parameters require_statistics(const std::string& matrix, gap_costs gaps) {
    if (const auto parameters = published_parameters(matrix, gaps)) {
        return *parameters;
    }
    std::string known;
    for (const gap_costs costs : published_gap_costs(matrix)) {
        known += fmt::format(" {}/{}", costs.open, costs.extend);
    }
    throw usage_error(fmt::format(
        "NCBI has no E-value parameters for {} with gap costs {}/{}. Use one of{}, or ask for raw scores with "
        "--evalue inf --outfmt \"6 qseqid sseqid score\"",
        matrix, gaps.open, gaps.extend, known));
}

/// Refuses an output that would replace an input or another output.
void require_distinct(std::vector<std::string> inputs, const std::vector<std::string>& outputs) {
    for (const std::string& output : outputs) {
        std::error_code ignored;
        if (output.empty() || output == "-" || std::filesystem::is_other(output, ignored)) {
            continue;
        }
        for (const std::string& other : inputs) {
            if (output == other || std::filesystem::equivalent(output, other, ignored)) {
                throw usage_error(
                    fmt::format("writing '{}' would replace '{}', which this run also uses", output, other));
            }
        }
        inputs.push_back(output);
    }
}

search_command read_search(const search_words& words) {
    if (words.query.empty() || words.database.empty()) {
        throw usage_error("a search needs --query and --db");
    }
    if (words.query == "-" && words.database == "-") {
        throw usage_error("--query and --db cannot both be standard input");
    }
    require_distinct({words.query, words.database}, {words.output, words.stats, words.trace});

    search_options options{.query_path = words.query, .database_path = words.database, .scheme = read_scheme(words)};
    options.table = parse_format(words.format);
    options.filter.max_hits =
        words.max_hits == "all" ? hit_filter::unlimited : parse_integer("--max-target-seqs", words.max_hits, {1});
    options.filter.max_evalue = parse_evalue(words.evalue);
    if (options.table && (options.table->needs_statistics() || std::isfinite(options.filter.max_evalue))) {
        options.gumbel = require_statistics(matrix_name(words), options.scheme.gaps);
    }
    options.devices = read_devices(words);
    options.chunk_size = parse_integer("--chunk-size", words.chunk_size, {1});
    using enum scheduling::task_order;
    options.order = pick<scheduling::task_order>(
        "--order", words.order,
        {{"fifo", fifo}, {"ascending", ascending}, {"descending", descending}, {"mountain", mountain}});
    options.wait_tasks = parse_integer("--wait-tasks", words.wait_tasks, {0});
    return {.options = std::move(options),
            .output_path = words.output,
            .stats_path = words.stats,
            .trace_path = words.trace,
            .quiet = words.quiet};
}

}  // namespace

command parse_command_line(std::vector<std::string> words) {
    CLI::App app("Exact Smith-Waterman search of a protein database, on GPUs or the CPU.", "swsearch");
    app.footer("Example:\n  swsearch -q queries.fa -d uniprot.fa.gz -o hits.tsv");
    app.set_version_flag("--version", "swsearch " SWSEARCH_VERSION);
    app.get_formatter()->column_width(36);
    app.option_defaults()->take_last();
    app.require_subcommand(0, 1);
    search_words search;
    declare(app, search);

    makedb_command makedb;
    CLI::App* packing = app.add_subcommand("makedb", "Pack a database into a .swdb file, which is read faster");
    packing->add_option("-i,--in", makedb.input_path, "FASTA or FASTQ; - is standard input")
        ->option_text("FILE")
        ->required();
    packing->add_option("-o,--out", makedb.output_path, "The file to write")->option_text("FILE")->required();
    packing->add_flag("--quiet", makedb.quiet, "Print only warnings and errors");
    packing->footer("Example:\n  swsearch makedb -i uniprot.fa.gz -o uniprot.swdb");
    CLI::App* listing = app.add_subcommand("devices", "List what a search can run on, and why a GPU is not usable");
    listing->footer("");

    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::CallForVersion& version) {
        return print_command{std::string(version.what()) + '\n'};
    } catch (const CLI::CallForHelp&) {
        return print_command{app.help()};
    } catch (const CLI::ParseError& refusal) {
        throw usage_error(refusal.what());
    }
    if (packing->parsed()) {
        require_distinct({makedb.input_path}, {makedb.output_path});
        return makedb;
    }
    if (listing->parsed()) {
        return devices_command{.choice = read_devices(search), .scheme = read_scheme(search)};
    }
    return read_search(search);
}

}  // namespace swsearch::app
