#include "align_kernels/cpu/pair_aligner.hpp"

#include <algorithm>
#include <limits>

#include "align_kernels/cpu/earliest_end.hpp"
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
    const std::size_t lanes = simd_.vector_bytes / sizeof(cell);
    const std::size_t height = divide_up(query_.size(), divide_up(query_.size(), memory_.patch_rows) * lanes) * lanes;
    for (std::size_t top = strips.size() * height; top < query_.size(); top += height) {
        strips.emplace_back(query_.slice(top, height), simd_);
    }
    patchwork<cell> matrix(query_, strips, target, score, rules, memory_, cells, stop);
    return take_alignments(matrix, query_, target, rules);
}

void pair_aligner::load(const profile& query) {
    query_ = query;
    std::apply([](auto&... space) { ((space.query.reset(), space.strips.clear()), ...); }, workspaces_);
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
                                                      const std::stop_token& stop) {
    if (rules.starts_from_words()) {
        const std::size_t bytes =
            memory_.tile_bytes + memory_.bytes_for_a_letter * std::min(query_.size(), target.size());
        word_matrix matrix(query_, target, rules, simd_, bytes, stop);
        return take_alignments(matrix, query_, target, rules);
    }
    return score < exact_below<std::int16_t>(query_.range()) ? align_all_in<std::int16_t>(target, score, rules, stop)
                                                             : align_all_in<std::int32_t>(target, score, rules, stop);
}

}  // namespace swsearch::cpu
