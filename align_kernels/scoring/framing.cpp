#include "align_kernels/scoring/framing.hpp"

#include "align_kernels/scoring/matrices.hpp"

namespace swsearch {

scoring_scheme edit_scheme(const scoring_scheme& shown, int cost, int gap_surcharge) {
    scoring_scheme made{.matrix = mismatch_matrix(cost),
                        .gaps = shown.gaps.are_forbidden() ? shown.gaps : gap_costs{0, cost + gap_surcharge}};
    if (shown.matrix.masks_lower_case()) {
        made.matrix.mask_lower_case();
    }
    return made;
}

framer::framer(const scoring_scheme& scheme, aligned_part part, int bonus) : scheme_(scheme) {
    const int forbidden = forbidden_score(scheme.gaps);
    scheme_.matrix.add_letter(frame_letter, {.in_query = part == aligned_part::query ? bonus : forbidden,
                                             .in_target = part == aligned_part::target ? bonus : forbidden,
                                             .in_both = bonus});
}

profile framer::frame(const profile& query, std::size_t width) {
    const std::string_view letters = frame(query.letters(), width);
    if (!query.has_own_rows()) {
        return {scheme_, letters};
    }
    const std::uint8_t code = scheme_.matrix.code(frame_letter);
    std::vector<score_row>& rows = rows_.emplace_back(letters.size(), scheme_.matrix.row(code));
    for (std::size_t position = 0; position < query.size(); ++position) {
        rows[width + position] = query.row(position);
        rows[width + position][code] = scheme_.matrix.by_code(0, code);
    }
    return {scheme_, letters, rows};
}

std::string_view framer::frame(std::string_view letters, std::size_t width) {
    std::string& made = letters_.emplace_back();
    made.reserve(letters.size() + 2 * width);
    return made.append(width, frame_letter).append(letters).append(width, frame_letter);
}

}  // namespace swsearch
