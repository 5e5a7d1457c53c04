#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <utility>

#include "align_kernels/protein_matrices.hpp"
#include "app/blast_commands.hpp"
#include "app/blast_spellings.hpp"
#include "app/path_checks.hpp"

namespace swsearch::app {
namespace {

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
    app.add_option("-d,--db", words.databases, "The same, files from makedb, or BLAST databases; searched as one")
        ->group(group)
        ->option_text("FILE...")
        ->take_all();
    option(group, "-o,--out", "FILE", words.output, "Where the result goes, if not to standard output; .gz compresses");
    option(group, "--outfmt", "FORMAT", words.format,
           "6, 7 or 10, with any columns; 0, 5, 15, sam, bam, paf, jsonl; or for every pair, scores or npy");
    group = "Targets";
    option(group, "--taxids", "LIST", words.taxa, "Search only these taxa of a BLAST database, such as 562,590");
    option(group, "--taxidlist", "FILE", words.taxon_list, "The same, from a file");
    option(group, "--negative-taxids", "LIST", words.unwanted_taxa, "Leave these taxa out");
    option(group, "--negative-taxidlist", "FILE", words.unwanted_taxon_list, "The same, from a file");
    option(group, "--seqidlist", "FILE", words.id_list, "Search only the targets with these IDs");
    option(group, "--negative-seqidlist", "FILE", words.unwanted_id_list, "Leave those out");
    group = "Scoring";
    option(group, "--mode", "MODE", words.mode, "blastp, blastn, blastx or tblastn; by default, inferred");
    option(group, "--task", "NAME", words.task,
           "The scoring of one of BLAST+'s tasks, such as megablast or blastp-short");
    option(group, "--matrix", "NAME|FILE [BLOSUM62]", words.matrix,
           fmt::format("{}", fmt::join(protein_matrix_names(), " ")));
    option(group, "--gapopen", "N", words.gap_open, "A gap of length k costs open + k * extend");
    option(group, "--gapextend", "N", words.gap_extend,
           "Both default to BLAST+'s: 11 and 1 for BLOSUM62, 5 and 2 for DNA");
    app.add_flag("--ungapped", words.ungapped, "Allow no gaps")->group(group);
    option(group, "--reward", "N [2]", words.reward, "The score of two equal bases");
    option(group, "--penalty", "N [-3]", words.penalty, "The score of two different bases");
    option(group, "--strand", "STRAND", words.strand, "both, plus or minus");
    option(group, "--query-gencode", "N", words.query_code, "NCBI's genetic code for blastx");
    option(group, "--db-gencode", "N", words.database_code, "NCBI's genetic code for tblastn");
    app.add_flag("--lcase-masking", words.mask_lower_case, "Score lower-case letters as X or N")->group(group);
    group = "Hits";
    option(group, "-k,--max-target-seqs", "N [500]", words.max_hits, "Hits kept for each query, or all");
    app.add_flag("--keep-ties", words.keep_ties, "Also keep the targets that tie with the last one")->group(group);
    option(group, "--max-hsps", words.blast_program ? "N" : "N [1]", words.max_alignments,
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
    option(group, "--culling-limit", "N", words.culling_limit,
           "Before -k, drop alignments that N better ones cover on the query");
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
    if (!words.blast_program) {
        return;
    }
    group = "As in BLAST+";
    app.add_option("--subject", words.subjects, "Sequence files to search, in place of a BLAST database")
        ->group(group)
        ->option_text("FILE...")
        ->take_all();
    option(group, "--comp-based-stats", "N", words.composition_method, "0 turns --composition off");
    option(group, "--dust", "yes|no", words.dust, "no turns it off");
    option(group, "--seg", "yes|no", words.seg, "yes turns it on");
    option(group, "--word-size", "N [28]", words.word_size,
           "megablast reports only alignments with N identities in a row");
    option(group, "--num-descriptions", "N [500]", words.descriptions, "Targets listed in format 0");
    option(group, "--num-alignments", "N [250]", words.alignments, "Targets whose alignments are shown");
}

/// Takes the program's name out of the words, and a command with one of BLAST+'s names too.
std::optional<io::search_mode> take_blast_program(std::vector<std::string>& words) {
    const std::string own = words.empty() ? "" : std::filesystem::path(words.front()).filename().string();
    const auto by_link = blast_program_named(own);
    const auto by_command = by_link || words.size() < 2 ? std::nullopt : blast_program_named(words[1]);
    words.erase(words.begin(), words.begin() + (by_command ? 2 : words.empty() ? 0 : 1));
    return by_link ? by_link : by_command;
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
    const std::optional<io::search_mode> program = take_blast_program(words);
    CLI::App app(program ? blast_description(*program)
                         : "Exact Smith-Waterman search of a protein or nucleotide database, on GPUs or the CPU.",
                 program ? std::string(io::name_of(*program)) : "swsearch");
    app.set_version_flag("--version", program ? blast_version(*program) : "swsearch " SWSEARCH_VERSION);
    app.get_formatter()->column_width(40);
    app.option_defaults()->take_last();
    search_words search = program ? blast_defaults(*program) : search_words();
    declare(app, search);
    if (program) {
        app.footer(
            "BLAST+'s spellings work too, such as -max_target_seqs. Options that only tune its heuristics change "
            "nothing.");
        const std::optional<print_command> text = parse(app, words, true);
        return text ? command(*text) : read_search(std::move(search));
    }

    app.footer(
        "blastp, blastn, blastx and tblastn are subcommands too, with BLAST+'s defaults.\n\n"
        "Example:\n  swsearch -q queries.fa -d uniprot.fa.gz --max-hsps all --composition -o hits.tsv");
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
