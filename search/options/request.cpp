#include "search/options/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "search/engine/cores.hpp"
#include "search/options/option_values.hpp"

namespace swsearch {
namespace {

using enum io::search_mode;

/// Outside megablast a shorter -word_size only tunes BLAST+'s sensitivity, and one this long asks for close matches.
constexpr int least_asked_word = 16;

/// One of BLAST+'s tasks, which only fill in options.
struct blast_task {
    std::string_view name;
    io::search_mode mode;
    std::optional<std::string_view> matrix{};
    std::optional<int> reward{};
    std::optional<int> penalty{};
    std::optional<int> gap_costs{};  ///< both of them
    int word_size = 0;               ///< only where it changes the answer
};

constexpr auto blast_tasks = std::to_array<blast_task>({
    {"blastp", blastp},
    {"blastp-fast", blastp},
    {"blastp-short", blastp, "PAM30"},
    {"blastx", blastx},
    {"blastx-fast", blastx},
    {"tblastn", tblastn},
    {"tblastn-fast", tblastn},
    {"blastn", blastn},
    {"dc-megablast", blastn},
    {"blastn-short", blastn, {}, 1, -3},
    {"megablast", blastn, {}, 1, -2, 0, 28},
});

void apply_task(scoring_choice& scoring, int& word_size) {
    std::vector<blast_task> tasks(blast_tasks.begin(), blast_tasks.end());
    std::erase_if(tasks, [&](const blast_task& task) { return scoring.mode && scoring.mode != task.mode; });
    const auto task = std::ranges::find(tasks, scoring.task, &blast_task::name);
    if (task == tasks.end()) {
        std::vector<std::string_view> names(tasks.size());
        std::ranges::transform(tasks, names.begin(), &blast_task::name);
        throw usage_error(fmt::format("--task: '{}' is not one of {}", scoring.task, fmt::join(names, ", ")));
    }
    scoring.mode = task->mode;
    if (!scoring.matrix) {
        scoring.matrix = task->matrix;
        scoring.reward = scoring.reward ? scoring.reward : task->reward;
        scoring.penalty = scoring.penalty ? scoring.penalty : task->penalty;
        scoring.gap_open = scoring.gap_open ? scoring.gap_open : task->gap_costs;
        scoring.gap_extend = scoring.gap_extend ? scoring.gap_extend : task->gap_costs;
    }
    // This is how BLAST+ asks for megablast's costs.
    scoring.linear_gaps = task->mode == blastn && scoring.gap_open == 0 && scoring.gap_extend == 0;
    if (task->word_size > 0 && word_size > 0) {
        whole_value("-word_size", std::int64_t{word_size}, {4, 100'000});
    } else if (task->mode != blastn || word_size < least_asked_word) {
        word_size = task->word_size;
    }
}

void apply_max_edits(request& chosen) {
    hit_limits& limits = chosen.search.limits;
    if (chosen.given.contains("align") && limits.align != aligned_part::query) {
        throw usage_error("--max-edits fits all of the query, so it goes with no other --align");
    }
    limits.align = aligned_part::query;
    limits.max_evalue = limits.max_evalue.value_or(INFINITY);
    limits.max_hits = chosen.given.contains("max-target-seqs") ? limits.max_hits : hit_limits::unlimited;
    // A degenerate primer could pass for a peptide.
    chosen.search.scoring.mode = chosen.search.scoring.mode.value_or(blastn);
}

}  // namespace

void request::settle() {
    scoring_choice& scoring = search.scoring;
    hit_limits& limits = search.limits;
    if (scoring.ungapped && (given.contains("gapopen") || given.contains("gapextend"))) {
        throw usage_error("--ungapped does not go with --gapopen or --gapextend");
    }
    if (!scoring.task.empty()) {
        apply_task(scoring, limits.word_size);
    }
    if (limits.max_edits) {
        apply_max_edits(*this);
    }
    // Words and drops are rules for local alignments.
    if (limits.align != aligned_part::local) {
        limits.word_size = 0;
        limits.max_drop.reset();
    }
    if (scoring.linear_gaps) {
        scoring.gap_extend.reset();
    }
    whole_value("--gapextend", std::int64_t{scoring.gap_extend.value_or(1)}, {1, gap_costs::largest});
    if (scoring.ungapped) {
        scoring.linear_gaps = false;
        scoring.gap_open = scoring.gap_extend = gap_costs::largest;
    }
    whole_value("--iterations", static_cast<std::int64_t>(search.iteration.rounds), {1, iteration_choice::most_rounds});
    limits.min_score = std::max(1, limits.min_score);
    // BLAST+ takes 0 for the actual size.
    if (limits.database_residues == 0U) {
        limits.database_residues.reset();
    }
    if (scoring.mode) {
        database.nucleotides = has_nucleotide_targets(*scoring.mode);
    }
    const std::optional<int> threads = given.contains("threads") ? devices.threads : threads_of_environment();
    devices.threads = threads.value_or(allowed_cores());
    devices.divides_threads = !threads;
}

std::vector<std::string> task_names() {
    std::vector<std::string> names(blast_tasks.size());
    std::ranges::transform(blast_tasks, names.begin(), &blast_task::name);
    return names;
}

}  // namespace swsearch
