#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "align_kernels/protein_matrices.hpp"
#include "app/blast_spellings.hpp"
#include "app/option_values.hpp"
#include "app/path_checks.hpp"
#include "search/engine/cores.hpp"

namespace swsearch::app {
namespace {

/// The search's options as typed. Empty means not given.
struct search_words {
    std::vector<std::string> queries, databases;
    std::string output = "-", format = "6";
    std::string mode, matrix, gap_open, gap_extend, reward, penalty, strand = "both", query_code = "1",
                                                                     database_code = "1";
    std::string max_hits = "500", evalue, min_score = "1", database_size;
    std::string max_alignments, rank, min_identity = "0", min_query_cover = "0", min_target_cover = "0";
    std::string devices = "auto", threads, simd, gpu_memory, gpu_arithmetic = "auto";
    std::string chunk_size = "8192", order = "fifo", wait_tasks = "0";
    std::string checkpoint, checkpoint_interval = "300", shard;
    std::string stats, trace;
    bool mask_lower_case = false;
    bool composition = false;
    bool keep_ties = false;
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
    app.add_option("-q,--query", words.queries, "FASTA, FASTQ, GenBank or EMBL, compressed or not; - is standard input")
        ->group(group)
        ->option_text("FILE...")
        ->take_all();
    app.add_option("-d,--db", words.databases, "The same, or files from makedb; searched as one")
        ->group(group)
        ->option_text("FILE...")
        ->take_all();
    option(group, "-o,--out", "FILE", words.output, "Where the result goes, if not to standard output; .gz compresses");
    option(group, "--outfmt", "FORMAT", words.format,
           "6, 7, \"6 column ...\", 0, sam, paf, jsonl; or for every pair, scores or npy");
    group = "Scoring";
    option(group, "--mode", "MODE", words.mode, "blastp, blastn, blastx or tblastn; by default, inferred");
    option(group, "--matrix", "NAME|FILE [BLOSUM62]", words.matrix,
           fmt::format("{}", fmt::join(protein_matrix_names(), " ")));
    option(group, "--gapopen", "N", words.gap_open, "A gap of length k costs open + k * extend");
    option(group, "--gapextend", "N", words.gap_extend,
           "Both default to BLAST+'s: 11 and 1 for BLOSUM62, 5 and 2 for DNA");
    option(group, "--reward", "N [2]", words.reward, "The score of two equal bases");
    option(group, "--penalty", "N [-3]", words.penalty, "The score of two different bases");
    option(group, "--strand", "STRAND", words.strand, "both, plus or minus");
    option(group, "--query-gencode", "N", words.query_code, "NCBI's genetic code for blastx");
    option(group, "--db-gencode", "N", words.database_code, "NCBI's genetic code for tblastn");
    app.add_flag("--lcase-masking", words.mask_lower_case, "Score lower-case letters as X or N")->group(group);
    group = "Hits";
    option(group, "-k,--max-target-seqs", "N", words.max_hits, "Hits kept for each query, or all");
    app.add_flag("--keep-ties", words.keep_ties, "Also keep the targets that tie with the last one")->group(group);
    option(group, "--max-hsps", "N [1]", words.max_alignments,
           "Alignments for each pair, or all: copies, domains, exons");
    app.add_flag("--composition", words.composition, "Lower the significance of biased and repetitive stretches")
        ->group(group);
    option(group, "--rank", "ORDER", words.rank, "score or evalue; by default score, and evalue with --composition");
    option(group, "-e,--evalue", "X [10]", words.evalue, "Drop hits with a higher E-value; inf for no limit");
    option(group, "--min-score", "N", words.min_score, "Drop hits with a lower raw score");
    option(group, "--min-identity", "PERCENT", words.min_identity, "After -k, drop alignments with fewer identities");
    option(group, "--min-query-cover", "PERCENT", words.min_query_cover,
           "After -k, drop those that cover less of the query");
    option(group, "--min-target-cover", "PERCENT", words.min_target_cover,
           "After -k, drop those that cover less of the target");
    option(group, "--dbsize", "N", words.database_size, "Residues to assume for E-values; by default, the database's");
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
    group = "Batch jobs";
    option(group, "--checkpoint", "DIR", words.checkpoint,
           "Save progress there, also on SIGTERM and SIGUSR1; the same command resumes");
    option(group, "--checkpoint-interval", "SECONDS", words.checkpoint_interval, "How often to save it");
    option(group, "--shard", "I/N", words.shard, "Search the I-th of N equally heavy parts of the queries");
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

std::optional<int> given_integer(std::string_view option, const std::string& text, integer_range range) {
    return text.empty() ? std::nullopt : std::optional(static_cast<int>(parse_integer(option, text, range)));
}

scoring_choice read_scoring(const search_words& words) {
    scoring_choice choice;
    if (!words.mode.empty()) {
        using enum io::search_mode;
        choice.mode = pick<io::search_mode>(
            "--mode", words.mode, {{"blastp", blastp}, {"blastn", blastn}, {"blastx", blastx}, {"tblastn", tblastn}});
    }
    if (!words.matrix.empty()) {
        choice.matrix = words.matrix;
    }
    choice.gap_open = given_integer("--gapopen", words.gap_open, allowed::gap_open);
    choice.gap_extend = given_integer("--gapextend", words.gap_extend, allowed::gap_extend);
    choice.reward = given_integer("--reward", words.reward, allowed::reward);
    choice.penalty = given_integer("--penalty", words.penalty, allowed::penalty);
    choice.strand = pick<strands>("--strand", words.strand,
                                  {{"both", strands::both}, {"plus", strands::plus}, {"minus", strands::minus}});
    choice.query_code = parse_genetic_code("--query-gencode", words.query_code);
    choice.database_code = parse_genetic_code("--db-gencode", words.database_code);
    choice.mask_lower_case = words.mask_lower_case;
    return choice;
}

std::size_t read_count(std::string_view option, const std::string& text) {
    return text == "all" ? hit_limits::unlimited : parse_integer(option, text, {1});
}

double read_percentage(std::string_view option, const std::string& text) {
    const double value = parse_number(option, text);
    if (value > 100) {
        throw usage_error(fmt::format("{}: '{}' is not a percentage from 0 to 100", option, text));
    }
    return value;
}

hit_limits read_limits(const search_words& words) {
    hit_limits limits;
    limits.max_hits = read_count("--max-target-seqs", words.max_hits);
    limits.keep_ties = words.keep_ties;
    if (!words.max_alignments.empty()) {
        limits.max_alignments = read_count("--max-hsps", words.max_alignments);
    }
    limits.composition = words.composition;
    if (!words.rank.empty()) {
        limits.rank = pick<rank_by>("--rank", words.rank, {{"score", rank_by::score}, {"evalue", rank_by::evalue}});
    }
    limits.min_identity = read_percentage("--min-identity", words.min_identity);
    limits.min_query_cover = read_percentage("--min-query-cover", words.min_query_cover);
    limits.min_target_cover = read_percentage("--min-target-cover", words.min_target_cover);
    if (!words.evalue.empty()) {
        limits.max_evalue = parse_number("--evalue", words.evalue);
    }
    limits.min_score = std::max(1, given_integer("--min-score", words.min_score, {0, INT32_MAX}).value_or(1));
    // BLAST+ takes 0 for the actual size.
    if (!words.database_size.empty() && words.database_size != "0") {
        limits.database_residues = parse_integer("--dbsize", words.database_size, {1});
    }
    return limits;
}

device_choice read_devices(const search_words& words) {
    device_choice choice;
    parse_devices(words.devices, choice);
    choice.threads = words.threads.empty()
                         ? allowed_cores()
                         : static_cast<int>(parse_integer("--threads", words.threads, allowed::threads));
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

search_command read_search(const search_words& words) {
    if (words.queries.empty() || words.databases.empty()) {
        throw usage_error("a search needs --query and --db");
    }
    std::vector<std::string> inputs = words.databases;
    inputs.insert(inputs.end(), words.queries.begin(), words.queries.end());
    if (!words.checkpoint.empty()) {
        require_resumable(inputs);
    }
    inputs.push_back(words.matrix);
    if (std::ranges::count(inputs, "-") > 1) {
        throw usage_error("only one input can be standard input");
    }
    require_distinct(inputs, {words.output, words.stats, words.trace});

    using enum scheduling::task_order;
    return {.query_paths = words.queries,
            .database_paths = words.databases,
            .settings =
                {.scoring = read_scoring(words),
                 .limits = read_limits(words),
                 .shard = words.shard.empty() ? portion() : parse_shard(words.shard),
                 .chunk_size = static_cast<std::size_t>(parse_integer("--chunk-size", words.chunk_size, {1})),
                 .order = pick<scheduling::task_order>(
                     "--order", words.order,
                     {{"fifo", fifo}, {"ascending", ascending}, {"descending", descending}, {"mountain", mountain}}),
                 .wait_tasks = static_cast<std::size_t>(parse_integer("--wait-tasks", words.wait_tasks, {0}))},
            .format_name = words.format,
            .report = parse_format(words.format),
            .devices = read_devices(words),
            .output_path = words.output,
            .stats_path = words.stats,
            .trace_path = words.trace,
            .checkpoint_folder = words.checkpoint,
            .checkpoint_interval = parse_number("--checkpoint-interval", words.checkpoint_interval),
            .threads_given = !words.threads.empty(),
            .quiet = words.quiet};
}

}  // namespace

command parse_command_line(std::vector<std::string> words) {
    CLI::App app("Exact Smith-Waterman search of a protein or nucleotide database, on GPUs or the CPU.", "swsearch");
    app.footer("Example:\n  swsearch -q queries.fa -d uniprot.fa.gz -o hits.tsv");
    app.set_version_flag("--version", "swsearch " SWSEARCH_VERSION);
    app.get_formatter()->column_width(40);
    app.option_defaults()->take_last();
    app.require_subcommand(0, 1);
    search_words search;
    declare(app, search);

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

    try {
        words = join_format_columns(respell_blast_options(words));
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
        require_distinct(makedb.input_paths, {makedb.output_path});
        if (makedb.output_path.ends_with(".gz")) {
            throw usage_error("a packed database cannot be compressed; name it .swdb");
        }
        return makedb;
    }
    if (listing->parsed()) {
        return devices_command{.choice = read_devices(search)};
    }
    return read_search(search);
}

}  // namespace swsearch::app
