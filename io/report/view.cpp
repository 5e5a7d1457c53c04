#include "io/report/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "io/deflines.hpp"
#include "io/report/report_text.hpp"

namespace swsearch::io {
namespace {

shown_hit shown(const hit_row& hit, std::size_t most_columns) {
    return {.rank = hit.rank,
            .title = entry_title(deflines_of(hit.target.header).front()),
            .query = {hit.query.start, hit.query.end, hit.query.length},
            .target = {hit.target.start, hit.target.end, hit.target.length},
            .identity = 100.0 * static_cast<double>(hit_counts(hit).identities) / static_cast<double>(hit.length()),
            .bits = hit.bits,
            .evalue = hit.evalue,
            .alignment = hit.length() <= most_columns ? alignment_lines(hit, report_style().line_length) : ""};
}

/// Takes one character of UTF-8 from the text. A byte that starts none gives 0.
char32_t take_character(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text.front());
    const auto bytes = static_cast<std::size_t>(std::countl_one(first));
    char32_t code = first & (0x7fU >> bytes);
    std::size_t taken = 1;
    for (; taken < std::min(bytes, text.size()) && (static_cast<unsigned char>(text[taken]) & 0xc0U) == 0x80U;
         ++taken) {
        code = code << 6U | (static_cast<unsigned char>(text[taken]) & 0x3fU);
    }
    text.remove_prefix(taken);
    const char32_t least = bytes == 2 ? 0x80 : bytes == 3 ? 0x800 : 0x10000;
    const bool is_valid = bytes >= 2 && bytes <= 4 && taken == bytes && code >= least && code <= 0x10ffff &&
                          (code < 0xd800 || code > 0xdfff);
    return bytes == 0 || is_valid ? code : 0;
}

}  // namespace

shown_query view_of(const query_report& query, view_limits limits) {
    shown_query view{.title = entry_title(deflines_of(query.header).front()),
                     .length = query.length,
                     .targets = query.hits.empty() ? 0 : query.hits.back().rank + 1,
                     .alignments = query.hits.size()};
    const std::size_t of_a_pair =
        std::max(limits.of_a_pair, limits.alignments / std::max<std::size_t>(1, view.targets));
    for (std::size_t index = 0; index < query.hits.size() && view.hits.size() < limits.alignments; ++index) {
        if (query.hits[index].rank_in_pair < of_a_pair) {
            view.hits.push_back(shown(query.with_letters(index), limits.columns));
        }
    }
    return view;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string what_is_left_out(const shown_query& query) {
    const std::size_t targets = query.targets - (query.hits.empty() ? 0 : query.hits.back().rank + 1);
    const std::size_t alignments = query.alignments - query.hits.size();
    if (targets == 0) {
        return alignments == 0 ? "" : counted(alignments, "more alignment");
    }
    return counted(targets, "more target") +
           (alignments > targets ? " and " + counted(alignments, "more alignment") : "");
}

std::size_t strength_of(const shown_hit& hit) {
    return hit.evalue > 1e-3 ? 0 : hit.bits < 80 ? 1 : hit.bits < 200 ? 2 : 3;
}

std::string harmless_text(std::string_view bytes, bool narrow) {
    std::string text;
    while (!bytes.empty()) {
        const std::string_view rest = bytes;
        const char32_t code = take_character(bytes);
        const auto is_in = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
        // Latin, Greek and Cyrillic letters, without the marks that combine.
        const bool is_narrow = is_in(0x20, 0x7e) || is_in(0xae, 0x2ff) || is_in(0xa1, 0xac) || is_in(0x370, 0x482);
        const bool turns_text =
            code == 0x61c || is_in(0x200e, 0x200f) || is_in(0x2028, 0x202e) || is_in(0x2066, 0x2069);
        if (is_narrow || (!narrow && code >= 0xa0 && !turns_text)) {
            text += rest.substr(0, rest.size() - bytes.size());
        } else {
            text += code == '\t' || code == 0xa0 ? ' ' : '?';
        }
    }
    return text;
}

}  // namespace swsearch::io
