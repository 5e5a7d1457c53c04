#include "align_kernels/cpu/pair_aligner.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include "align_kernels/cpu/earliest_end.hpp"
#include "align_kernels/cpu/lead_ins.hpp"
#include "align_kernels/cpu/patchwork.hpp"
#include "align_kernels/cpu/traceback.hpp"
#include "align_kernels/cpu/word_matrix.hpp"

namespace swsearch::cpu {

template <class cell>
pair_aligner::workspace<cell>& pair_aligner::prepare() {
    auto& space = std::get<workspace<cell>>(workspaces_);
    if (!space.query) {
        space.query.emplace(query_, simd_);
    }
    return space;
}

template <class cell>
int pair_aligner::score_in(std::string_view target, int stop_at, const std::stop_token& stop) {
    auto& [striped, strips, cells] = prepare<cell>();
    cells.assign(2 * striped->column_cells(), 0);
    return striped->run_in_place(target, cells.data(), stop_at, stop).best;
}

template <class cell>
alignment pair_aligner::align_in(std::string_view target, int score, const std::stop_token& stop) {
    auto& [striped, strips, cells] = prepare<cell>();
    const std::size_t span = query_.longest_span(score);
    const std::size_t skipped =
        target.size() > 2 * span ? std::max(span, earliest_end(query_, target, score)) - span : 0;
    alignment found = traceback<cell>(*striped, target.substr(skipped), score, cells, memory_, stop).run();
    found.target_begin += skipped;
    found.target_end += skipped;
    return found;
}

template <class cell>
std::vector<scored_alignment> pair_aligner::align_all_in(std::string_view target, int score,
                                                         const alignment_rules& rules, const std::stop_token& stop) {
    auto& [striped, strips, cells] = std::get<workspace<cell>>(workspaces_);
    if (const std::size_t lanes = simd_.vector_bytes / sizeof(cell); !strips) {
        strips.emplace(query_, simd_,
                       divide_up(query_.size(), divide_up(query_.size(), memory_.patch_rows) * lanes) * lanes);
    }
    const std::size_t area = query_.size() * target.size();
    // Narrow patches make each alignment cheap, and wide ones have few borders.
    const patch_limits limits{.width = std::clamp(area >> 25U, memory_.patch_columns, 16 * memory_.patch_columns),
                              .bytes = memory_.border_bytes,
                              .is_gated_at_once = area > memory_.most_ungated_cells};
    patchwork<cell> matrix(query_, *strips, target, score, rules, limits, cells, stop);
    matrix.sweep_all();
    return take_alignments(matrix, query_, target, rules);
}

template <class cell, class stored>
std::vector<scored_alignment> pair_aligner::align_seeded_in(std::string_view target, int score,
                                                            const alignment_rules& rules, std::span<const box> seeds,
                                                            std::size_t side, const std::stop_token& stop) {
    const std::size_t bytes =
        rules.max_drop == alignment_rules::any_drop
            ? memory_.border_bytes
            : memory_.sparse_bytes + memory_.seeded_letter_bytes * std::min(query_.size(), target.size());
    const std::vector<patch_place> seeded = patches_of(seeds, side);
    // Only tracing uses the scratch memory, so all matrices may name the same.
    const auto with_matrix = [&](auto use) {
        query_strips<cell> strips(query_, simd_, side, tuning::most_seeded_strips);
        patchwork<cell, stored> matrix(query_, strips, target, score, rules,
                                       {.width = side, .bytes = bytes, .is_gated_at_once = true},
                                       std::get<workspace<cell>>(workspaces_).cells, stop);
        seed_area area(query_, target, seed_floor(rules.least_score), seeded, side, simd_);
        return use(matrix, area);
    };
    // Where an alignment runs from one cluster into another, the second is computed twice. A gap seldom reaches so far.
    const auto longest_gap = static_cast<std::size_t>(rules.max_drop / query_.scheme().gaps.extend);
    const auto clusters = clusters_of(seeded, std::max<std::size_t>(1, longest_gap / side));
    return with_matrix([&](patchwork<cell, stored>& whole, seed_area& whole_area) {
        std::mutex joining;
        const auto sweep_cluster = [&](std::size_t index) {
            with_matrix([&](patchwork<cell, stored>& part, seed_area& area) {
                part.sweep_around(clusters[index], area);
                const std::scoped_lock lock(joining);
                whole.take_over(part);
                whole_area.take_over(area);
            });
        };
        thread_pool alone(1);
        (helpers_ != nullptr ? *helpers_ : alone).share(clusters.size(), sweep_cluster);
        whole.sweep_around({}, whole_area);
        return take_alignments(whole, query_, target, rules);
    });
}

std::vector<scored_alignment> pair_aligner::align_seeded(std::string_view target, int score,
                                                         const alignment_rules& rules, std::span<const box> seeds,
                                                         const std::stop_token& stop) {
    const std::size_t side =
        memory_.seeded_patch_side != 0
            ? memory_.seeded_patch_side
            : std::max<std::size_t>(256, usual_wall(query_, target, seed_floor(rules.least_score), simd_) + 64);
    // Scores under the cap are never lifted.
    if (lifted_borders::suit(query_, side) && (score <= rules.max_drop || rules.max_drop < INT16_MAX / 2)) {
        try {
            return align_seeded_in<std::int16_t, std::int32_t>(target, score, rules, seeds, side, stop);
        } catch (const scores_too_far_apart&) {  // NOLINT(bugprone-empty-catch): wide cells hold any scores
        }
    }
    return align_seeded_in<std::int32_t, std::int32_t>(target, score, rules, seeds, side, stop);
}

void pair_aligner::load(const profile& query) {
    query_ = query;
    std::apply([](auto&... space) { ((space.query.reset(), space.strips.reset()), ...); }, workspaces_);
}

int pair_aligner::score(std::string_view target, const std::stop_token& stop) {
    if (const int limit = exact_below<std::int16_t>(query_.range()); limit > 0) {
        if (const int found = score_in<std::int16_t>(target, limit, stop); found < limit) {
            return found;
        }
    }
    return score_in<std::int32_t>(target, std::numeric_limits<int>::max(), stop);
}

alignment pair_aligner::align(std::string_view target, int score, const std::stop_token& stop) {
    if (score < exact_below<std::int8_t>(query_.range())) {
        return align_in<std::int8_t>(target, score, stop);
    }
    if (score < exact_below<std::int16_t>(query_.range())) {
        return align_in<std::int16_t>(target, score, stop);
    }
    return align_in<std::int32_t>(target, score, stop);
}

std::vector<scored_alignment> pair_aligner::align_all(std::string_view target, int score, const alignment_rules& rules,
                                                      const std::stop_token& stop, std::span<const box> seeds) {
    if (rules.starts_from_words()) {
        const std::size_t bytes =
            memory_.sparse_bytes + memory_.worded_letter_bytes * std::min(query_.size(), target.size());
        word_matrix matrix(query_, target, rules, simd_, bytes, stop);
        return take_alignments(matrix, query_, target, rules);
    }
    if (!seeds.empty()) {
        return align_seeded(target, score, rules, seeds, stop);
    }
    return score < exact_below<std::int16_t>(query_.range()) ? align_all_in<std::int16_t>(target, score, rules, stop)
                                                             : align_all_in<std::int32_t>(target, score, rules, stop);
}

}  // namespace swsearch::cpu
