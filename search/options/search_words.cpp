#include "search/options/search_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/line_reader.hpp"
#include "io/text.hpp"
#include "search/engine/cores.hpp"
#include "search/options/option_values.hpp"
#include "search/query/mode.hpp"
#include "search/usage_error.hpp"

namespace swsearch {
namespace {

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
    // This is how BLAST+ asks for megablast's costs.
    choice.linear_gaps =
        !words.task.empty() && words.mode == "blastn" && choice.gap_open == 0 && words.gap_extend == "0";
    choice.gap_extend = given_integer("--gapextend", choice.linear_gaps ? "" : words.gap_extend, allowed::gap_extend);
    if (words.ungapped) {
        choice.linear_gaps = false;
        choice.gap_open = choice.gap_extend = gap_costs::largest;
    }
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
    if (!words.max_hits.empty()) {
        limits.max_hits = read_count("--max-target-seqs", words.max_hits);
    }
    limits.culling_limit = parse_integer("--culling-limit", words.culling_limit, {0});
    limits.word_size = given_integer("-word_size", words.word_size, {4, 100'000}).value_or(0);
    limits.keep_ties = words.keep_ties;
    if (!words.max_alignments.empty()) {
        limits.max_alignments = read_count("--max-hsps", words.max_alignments);
    }
    limits.plain = words.plain;
    limits.composition = words.composition;
    if (!words.max_drop.empty()) {
        limits.max_drop = parse_number("--max-drop", words.max_drop);
    }
    limits.drops_as_blast = words.is_blast();
    if (!words.rank.empty()) {
        limits.rank = pick<rank_by>("--rank", words.rank, {{"score", rank_by::score}, {"evalue", rank_by::evalue}});
    }
    limits.min_identity = read_percentage("--min-identity", words.min_identity);
    limits.min_query_cover = read_percentage("--min-query-cover", words.min_query_cover);
    // BLAST+ adds a half to a coverage below 99 before it compares.
    if (words.is_blast() && limits.min_query_cover < 99.5) {
        limits.min_query_cover = std::max(0.0, limits.min_query_cover - 0.5);
    }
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

/// Between commas or white space, in the option's value and in a file.
std::vector<std::uint32_t> read_taxa(std::string_view option, std::string text, const std::string& path) {
    if (!path.empty()) {
        io::input_file file(path);
        for (io::line_reader lines(file); lines.advance();) {
            lines.skip(lines.text().starts_with(io::byte_order_mark) ? io::byte_order_mark.size() : 0);
            text.append(" ").append(lines.text().substr(0, lines.text().find('#')));
        }
    }
    std::ranges::replace(text, ',', ' ');
    std::vector<std::uint32_t> taxa;
    for (const std::string& word : io::split_words(text)) {
        taxa.push_back(parse_integer(path.empty() ? option : path, word, {0, INT32_MAX}));
    }
    return taxa;
}

}  // namespace

database_choice read_database(const search_words& words) {
    database_choice choice{.names = words.databases, .prefers_blast = words.is_blast() && words.subjects.empty()};
    if (const auto mode = read_scoring(words).mode) {
        choice.nucleotides = has_nucleotide_targets(*mode);
    }
    if (!words.taxa.empty() || !words.taxon_list.empty()) {
        choice.filter.taxa = read_taxa("--taxids", words.taxa, words.taxon_list);
    }
    choice.filter.unwanted_taxa = read_taxa("--negative-taxids", words.unwanted_taxa, words.unwanted_taxon_list);
    choice.filter.id_list = words.id_list;
    choice.filter.unwanted_id_list = words.unwanted_id_list;
    return choice;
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

search_settings read_settings(const search_words& words) {
    using enum scheduling::task_order;
    return {.scoring = read_scoring(words),
            .limits = read_limits(words),
            .iteration = {.rounds = static_cast<std::size_t>(
                              parse_integer("--iterations", words.iterations, allowed::rounds)),
                          .inclusion_evalue = parse_number("--inclusion-evalue", words.inclusion_evalue)},
            .shard = words.shard.empty() ? portion() : parse_shard(words.shard),
            .chunk_size = static_cast<std::size_t>(parse_integer("--chunk-size", words.chunk_size, {1})),
            .order = pick<scheduling::task_order>(
                "--order", words.order,
                {{"fifo", fifo}, {"ascending", ascending}, {"descending", descending}, {"mountain", mountain}}),
            .wait_tasks = static_cast<std::size_t>(parse_integer("--wait-tasks", words.wait_tasks, {0}))};
}

}  // namespace swsearch
