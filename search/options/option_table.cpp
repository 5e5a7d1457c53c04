#include "search/options/option_table.hpp"

#include <algorithm>

#include "align_kernels/scoring/matrices.hpp"
#include "search/options/option_types.hpp"

namespace swsearch {
namespace {

using namespace option_types;
using enum option_effect;

constexpr int largest_cost = gap_costs::largest;

option_type taxa(bool are_wanted, bool is_path) {
    const option_type type{is_path ? "FILE" : "LIST", "int | Iterable[int]",
                           [=](request& chosen, std::string_view name, const option_value& given) {
                               target_filter& filter = chosen.database.filter;
                               if (are_wanted && !filter.taxa) {
                                   filter.taxa.emplace();
                               }
                               add_taxa(are_wanted ? *filter.taxa : filter.unwanted_taxa, name, text_of(given),
                                        is_path);
                               if (!is_path) {
                                   add_taxa(filter.named_taxa, name, text_of(given), false);
                               }
                           }};
    return is_path ? input(type) : type;
}

option_type devices() {
    return {"LIST",
            "str | int | Iterable[str | int]",
            [](request& chosen, std::string_view, const option_value& given) { set_devices(chosen.devices, given); },
            nullptr,
            {"auto", "gpu", "cpu"}};
}

option_type instruction_set() {
    const std::vector<std::string> names{"avx512", "avx2", "sse4", "neon"};
    option_type type = text(&device_choice::simd, "NAME", names);
    type.set = [=](request& chosen, std::string_view name, const option_value& given) {
        chosen.devices.simd = names[choice_value(name, given, names)];
    };
    return type;
}

option_type part(std::optional<letter_range> blast_choice::* member) {
    const auto shown = [](letter_range range) { return fmt::format("{}-{}", range.begin + 1, range.end); };
    return bind_member(member, "FROM-TO", "", range_value, shown);
}

std::vector<option> make_options() {
    std::vector<option> all;
    const auto section = [&](std::string_view title, option_scope scope, std::vector<option> rows) {
        for (option& row : rows) {
            row.section = title;
            row.scope = scope;
            all.push_back(std::move(row));
        }
    };
    const std::vector<std::string_view> matrices = protein_matrix_names();
    const auto no_text = [](portion /*shard*/) { return ""; };
    // clang-format off
    section("Files", option_scope::program, {
        {"-q,--query", files(&command_choice::queries), by_inputs,
         "The queries: FASTA, FASTQ, GenBank or EMBL, compressed or not; - is standard input", "query"},
        {"--profile", files(&command_choice::profiles), by_inputs,
         "In place of queries: protein alignments in A3M, aligned FASTA, Stockholm or Clustal", "in_msa"},
        {"-d,--db", files(&database_choice::names), by_inputs,
         "Sequence files, files from makedb, or BLAST databases, searched as one", "db"},
        {"-o,--out", text(&command_choice::output, "FILE"), no_change,
         "Where the result goes; .gz compresses, and for a3m it may be a folder", "out", "standard output"},
        {"--outfmt", text(&command_choice::format, "FORMAT", {"0", "5", "6", "7", "10", "15", "17", "20", "sam", "bam",
                                                              "paf", "a3m", "jsonl", "html", "scores", "npy"}), by_inputs,
         "6, 7, 10 or 20, with any columns; 0, 5, 15, 17, sam, bam, paf, a3m, jsonl, html; or for every pair, scores or npy",
         "outfmt", "a summary on a terminal; else by the ending of -o, or 6"}});
    section("Targets", option_scope::database, {
        {"--taxids", taxa(true, false), by_inputs, "Search only these taxa of a BLAST database, such as 562,590", "taxids"},
        {"--taxidlist", taxa(true, true), by_inputs, "Search only the taxa in this file", "taxidlist"},
        {"--negative-taxids", taxa(false, false), by_inputs, "Leave these taxa out", "negative_taxids"},
        {"--negative-taxidlist", taxa(false, true), by_inputs, "Leave out the taxa in this file", "negative_taxidlist"},
        {"--no-taxid-expansion", flag(&target_filter::keeps_to_listed_taxa), by_inputs,
         "A taxon does not stand for those below it", "no_taxid_expansion"},
        {"--seqidlist", input(text(&target_filter::id_list, "FILE")), by_inputs,
         "Search only the targets with the IDs in this file", "seqidlist"},
        {"--negative-seqidlist", input(text(&target_filter::unwanted_id_list, "FILE")), by_inputs,
         "Leave out the targets with the IDs in this file", "negative_seqidlist"},
        {"--gilist", input(text(&target_filter::gi_list, "FILE")), by_inputs,
         "Search only the targets with the GI numbers in this file", "gilist"},
        {"--negative-gilist", input(text(&target_filter::unwanted_gi_list, "FILE")), by_inputs,
         "Leave out the targets with the GI numbers in this file", "negative_gilist"}});
    section("Scoring", option_scope::search, {
        {"--mode", choice(&scoring_choice::mode, "MODE", {"blastp", "blastn", "blastx", "tblastn"}), by_inputs,
         "blastp, blastn, blastx or tblastn", "", "inferred"},
        {"--task", text(&scoring_choice::task, "NAME", task_names()), by_inputs,
         "The mode and scoring of one of BLAST+'s tasks, such as megablast or blastp-short", "task"},
        {"!--no-sensitive,--sensitive", flag(&scoring_choice::sensitive), by_value,
         "Score each residue of a protein query by its neighbours, which finds more remote relatives", "", "with --iterations"},
        {"--align", choice(&hit_limits::align, "PART", {"local", "query", "target", "global"}), by_value,
         "local for the best parts; query or target for all of that sequence; global for all of both"},
        {"--max-edits", whole(&hit_limits::max_edits, {0, fit_rule::most_edits}), by_value,
         "For DNA: every place where all of the query fits with at most N mismatched, inserted or deleted bases"},
        {"--matrix", input(text(&scoring_choice::matrix, "NAME|FILE", {matrices.begin(), matrices.end()})), by_inputs,
         "BLOSUM45, 50, 62, 80 or 90, PAM30, 70 or 250, or a file, which may be for nucleotides", "matrix", "BLOSUM62"},
        {"--gapopen", whole(&scoring_choice::gap_open, {0, largest_cost}), by_inputs,
         "A gap of length k costs open + k * extend", "gapopen", "11; DNA 5"},
        {"--gapextend", whole(&scoring_choice::gap_extend, {0, largest_cost}), by_inputs,
         "Both costs default to BLAST+'s for the matrix", "gapextend", "1; DNA 2"},
        {"--ungapped", flag(&scoring_choice::ungapped), by_inputs, "Allow no gaps", "ungapped"},
        {"--reward", whole(&scoring_choice::reward, {1, largest_cost}), by_inputs,
         "The score of two equal bases", "reward", "2"},
        {"--penalty", whole(&scoring_choice::penalty, {-largest_cost, -1}), by_inputs,
         "The score of two different bases", "penalty", "-3"},
        {"--strand", choice(&scoring_choice::strand, "STRAND", {"both", "plus", "minus"}), by_inputs,
         "both, plus or minus: of the queries, or in tblastn of the targets", "strand"},
        {"--query-gencode", bind_member(&scoring_choice::query_code, "N", "int", genetic_code_value, printed), by_inputs,
         "NCBI's genetic code for blastx", "query_gencode"},
        {"--db-gencode", bind_member(&scoring_choice::database_code, "N", "int", genetic_code_value, printed), by_inputs,
         "NCBI's genetic code for tblastn", "db_gencode"},
        {"--lcase-masking", flag(&scoring_choice::mask_lower_case), by_inputs,
         "Score lower-case letters as X or N, for input from segmasker, dustmasker or tantan", "lcase_masking"}});
    section("Hits", option_scope::search, {
        {"-k,--max-target-seqs", count(&hit_limits::max_hits), by_value,
         "Targets kept for each query, or all", "max_target_seqs"},
        {"--keep-ties", flag(&hit_limits::keep_ties), by_value, "Also keep the targets that tie with the last one"},
        {"--max-hsps", count(&hit_limits::max_alignments), by_value,
         "Alignments kept for each pair: copies, domains and exons", "max_hsps", "all"},
        {"!--no-composition,--composition", flag(&hit_limits::composition), by_value,
         "Lower the significance of biased and repetitive stretches", "", "on"},
        {"--rank", choice(&hit_limits::rank, "ORDER", {"score", "evalue"}), by_value,
         "evalue or score, by which targets are chosen and listed", "", "evalue"},
        {"--max-drop", number(&hit_limits::max_drop, "BITS"), by_value,
         "Cut alignments where the score falls further, or inf; with --min-identity 25, or 100 for DNA",
         "xdrop_gap_final", "1000"},
        {"--plain", flag(&hit_limits::plain), by_value,
         "The textbook search, with the defaults --no-composition --max-hsps 1 --rank score --max-drop inf"},
        {"-e,--evalue", number(&hit_limits::max_evalue, "X"), by_value,
         "The highest E-value reported, or inf", "evalue", "10"},
        {"--min-score", whole(&hit_limits::min_score, {0, INT32_MAX}), by_value,
         "The lowest raw score reported", "min_raw_gapped_score"},
        {"--min-identity", number(&hit_limits::min_identity, "PERCENT", 100), by_value,
         "Drop alignments with fewer identities", "perc_identity"},
        {"--min-query-cover", number(&hit_limits::min_query_cover, "PERCENT", 100), by_value,
         "Drop alignments that cover less of the query", "qcov_hsp_perc"},
        {"--min-target-cover", number(&hit_limits::min_target_cover, "PERCENT", 100), by_value,
         "Drop alignments that cover less of the target"},
        {"--culling-limit", whole(&hit_limits::culling_limit, {0}), by_value,
         "Drop alignments that N better ones cover on the query; 0 drops none", "culling_limit"},
        {"--dbsize", whole(&hit_limits::database_residues, {0}), by_value,
         "Residues to assume for E-values", "dbsize", "the database's"}});
    section("Rounds", option_scope::search, {
        {"--iterations", whole(&iteration_choice::rounds, {0, iteration_choice::most_rounds}), by_value,
         "Search again with a profile of the hits, up to N rounds, and report the last", "num_iterations"},
        {"--inclusion-evalue", number(&iteration_choice::inclusion_evalue, "X"), by_value,
         "The highest E-value of a hit that joins a profile", "inclusion_ethresh"}});
    section("Hardware", option_scope::engine, {
        {"--devices", devices(), no_change,
         "auto (every usable GPU, else the CPU), gpu, cpu, or a list such as 0,1,cpu", "", "auto"},
        {"-t,--threads", whole(&device_choice::threads, {1, 4096}), no_change,
         "CPU threads of each process; by default OMP_NUM_THREADS, or the cores allowed", "num_threads", "all"},
        {"--simd", instruction_set(), no_change, "avx512, avx2, sse4 or neon", "", "the fastest"},
        {"--gpu-memory", bind_member(&device_choice::gpu_memory, "SIZE", "str | int", memory_value, printed), no_change,
         "The most to allocate on each GPU, such as 512M", "", "90% of what is free"},
        {"--gpu-arithmetic", choice(&device_choice::gpu_arithmetic, "TYPE", {"auto", "int16", "half", "int32"}),
         no_change, "auto, int16, half or int32, for the first pass"}});
    section("Scheduling", option_scope::search, {
        {"--chunk-size", whole(&search_settings::chunk_size, {1}), no_change, "Database sequences in a task"},
        {"--order", choice(&search_settings::order, "ORDER", {"fifo", "ascending", "descending", "mountain"}), no_change,
         "Which buffered task goes next, by size: fifo, ascending, descending or mountain"},
        {"--wait-tasks", whole(&search_settings::wait_tasks, {0}), no_change,
         "Start nothing until N tasks are buffered, the buffer is full, or input ends"}});
    section("Batch jobs", option_scope::program, {
        {"--checkpoint", text(&command_choice::checkpoint, "DIR"), no_change,
         "Save progress there, also on SIGTERM and SIGUSR1; the same command resumes"},
        {"--checkpoint-interval", number(&command_choice::checkpoint_interval, "SECONDS"), no_change,
         "How often to save progress"},
        {"--shard", bind_member(&search_settings::shard, "I/N", "", shard_value, no_text), by_inputs,
         "Search the I-th of N equally heavy parts of the queries"}});
    section("Reports", option_scope::program, {
        {"--stats", text(&command_choice::stats, "FILE"), no_change, "Write cells, times and devices as JSON"},
        {"--trace", text(&command_choice::trace, "FILE"), no_change, "Write a timeline for Perfetto"},
        {"--quiet", flag(&command_choice::quiet), no_change, "Print only warnings and errors"}});
    section("As in BLAST+", option_scope::blast_commands, {
        {"--subject", files(&blast_choice::subjects), by_inputs,
         "Sequence files to search, in place of a BLAST database", "subject"},
        {"--query-loc", part(&blast_choice::query_part), by_inputs, "Search only these letters of each query", "query_loc"},
        {"--subject-loc", part(&blast_choice::subject_part), by_inputs,
         "Search only these letters of each subject", "subject_loc"},
        {"--parse-deflines", flag(&blast_choice::parses_ids), by_inputs,
         "Read the IDs of queries and subjects in NCBI's notation", "parse_deflines"},
        {"--searchsp", whole(&hit_limits::search_space, {0}), by_value,
         "Cells to assume for E-values; 0 for the true ones", "searchsp"},
        {"--subject-besthit", flag(&hit_limits::keeps_best_of_pair), by_value,
         "Drop alignments that lie within a better one of their pair on the query", "subject_besthit"},
        {"--best-hit-overhang", bind_member(&hit_limits::best_hit_overhang, "X", "", small_share_value, printed), by_value,
         "Drop alignments within a denser one on the query, or past its ends by this share of it", "best_hit_overhang"},
        {"--best-hit-score-edge", bind_member(&hit_limits::best_hit_edge, "X", "", small_share_value, printed), by_value,
         "By what share they must score less for each letter; either option is 0.1 beside the other", "best_hit_score_edge"},
        {"--comp-based-stats", text(&blast_choice::composition_method, "N"), by_value,
         "0 turns --composition off", "comp_based_stats"},
        {"--dust", text(&blast_choice::dust, "yes|no"), by_value, "no turns --composition off", "dust"},
        {"--seg", text(&blast_choice::seg, "yes|no"), by_value, "yes turns --composition on", "seg"},
        {"--soft-masking", bind_member(&hit_limits::soft_masking, "true|false", "bool", flag_value, printed), by_value,
         "With -lcase_masking, drop only the alignments that lie wholly in lower case", "soft_masking", "in blastn"},
        {"--word-size", whole(&hit_limits::word_size, {0, 100'000}), by_value,
         "Report only alignments with N identities in a row; outside megablast, from 16", "word_size", "28"},
        {"--num-descriptions", whole(&blast_choice::descriptions, {0}), by_inputs,
         "Targets listed in format 0", "num_descriptions", "500"},
        {"--num-alignments", whole(&blast_choice::alignments, {0}), by_inputs,
         "Targets whose alignments are shown", "num_alignments", "250"},
        {"--line-length", whole(&blast_choice::line_length, {1}), by_inputs,
         "Columns of an alignment on a line in format 0", "line_length"},
        {"--show-gis", flag(&blast_choice::shows_gis), by_inputs, "Show GI numbers in format 0", "show_gis"},
        {"--html", flag(&blast_choice::as_html), by_inputs, "Write a web page, as --outfmt html does", "html"},
        {"--out-ascii-pssm", text(&blast_choice::profile_tables, "FILE"), no_change,
         "Write each query's last profile there", "out_ascii_pssm"},
        {"--logfile", text(&blast_choice::log, "FILE"), no_change, "Write messages there", "logfile"}});
    // clang-format on
    return all;
}

}  // namespace

std::string option::shown_default() const {
    request untouched;
    return !usual.empty() || !type.get ? std::string(usual) : type.get(untouched);
}

void option::set(request& chosen, const option_value& value, std::string_view shown_name) const {
    // A script's empty variable leaves an option that has no default value unset.
    if (request untouched; value == option_value("") && type.get && type.get(untouched).empty()) {
        return;
    }
    type.set(chosen, shown_name.empty() ? fmt::format("--{}", name()) : std::string(shown_name), value);
    chosen.given.emplace(name());
}

const std::vector<option>& all_options() {
    static const std::vector<option> all = make_options();
    return all;
}

const option* option_named(std::string_view name) {
    const auto found = std::ranges::find(all_options(), name, &option::name);
    return found == all_options().end() ? nullptr : &*found;
}

std::string values_that_matter(const search_settings& settings) {
    request untouched;
    request chosen;
    chosen.search = settings;
    std::vector<std::string> lines;
    for (const option& row : all_options()) {
        if (row.effect == by_value && row.type.get(chosen) != row.type.get(untouched)) {
            lines.push_back(fmt::format("{}={}\n", row.name(), row.type.get(chosen)));
        }
    }
    std::ranges::sort(lines);
    return fmt::format("{}", fmt::join(lines, ""));
}

}  // namespace swsearch
