// SAM and PAF. Both read an alignment along the target's plus strand.
#include <fmt/format.h>

#include <algorithm>

#include "io/nucleotides.hpp"
#include "io/report_format.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

bool on_minus(const hit_row& hit) {
    return hit.target.frame < 0;
}

/// BAM has no U, X or I.
char sam_letter(char any_case) {
    const char letter = upper(any_case);
    return letter == 'U' ? 'T' : letter == 'X' || letter == 'I' ? 'N' : letter;
}

bool is_graphic(char byte) {
    return byte > ' ' && byte <= '~';
}

/// As samtools counts it: N matches nothing, not even N.
std::size_t edit_distance(const hit_row& hit) {
    std::size_t distance = 0;
    for (std::size_t i = 0; i < hit.length(); ++i) {
        distance += !hit.identical(i) || sam_letter(hit.query.aligned[i]) == 'N' ? 1 : 0;
    }
    return distance;
}

std::string sam_letters(std::string letters) {
    std::ranges::transform(letters, letters.begin(), sam_letter);
    return letters;
}

std::string soft_clip(std::size_t length) {
    return length == 0 ? "" : fmt::format("{}S", length);
}

class sam final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override {
        return {.statistics = false, .targets_first = true, .nucleotides = true, .distinct_names = true};
    }

    [[nodiscard]] std::string query_objection(std::string_view id) const override {
        return id.size() > 254 || id.find('@') != std::string_view::npos || !std::ranges::all_of(id, is_graphic)
                   ? "SAM allows a query's name no '@', nothing but printable ASCII, and at most 254 characters"
                   : "";
    }

    [[nodiscard]] std::string target_objection(std::string_view id) const override {
        constexpr std::string_view forbidden = R"(\,"'`()[]{}<>)";
        return id.find_first_of(forbidden) != std::string_view::npos || id.starts_with('*') || id.starts_with('=') ||
                       !std::ranges::all_of(id, is_graphic)
                   ? fmt::format(
                         "SAM allows a target's name only printable ASCII, none of {}, and no * or = at its start",
                         forbidden)
                   : "";
    }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side> targets) const override {
        std::string text = "@HD\tVN:1.6\tSO:unsorted\tGO:query\n";
        for (const hit_side& target : targets) {
            text += fmt::format("@SQ\tSN:{}\tLN:{}\n", id_of(target.header), target.length);
        }
        return text + fmt::format("@PG\tID:swsearch\tPN:swsearch\tVN:{}\n", context.version);
    }

    [[nodiscard]] std::string before_hits(const report_context&, const query_report& query) const override {
        if (!query.hits.empty()) {
            return "";
        }
        return fmt::format("{}\t4\t*\t0\t0\t*\t*\t0\t0\t{}\t*\n", id_of(query.header),
                           sam_letters(std::string(query.letters)));
    }

    void append(std::string& out, const hit_row& hit) const override {
        constexpr int reversed = 16;
        constexpr int secondary = 256;
        const bool minus = on_minus(hit);
        const std::size_t before = hit.query.start - 1;
        const std::size_t after = hit.query.length - hit.query.end;
        out += fmt::format("{}\t{}\t{}\t{}\t255\t{}{}{}\t*\t0\t0\t{}\t*\tAS:i:{}\tNM:i:{}\n", id_of(hit.query.header),
                           (minus ? reversed : 0) + (hit.is_first ? 0 : secondary), id_of(hit.target.header),
                           std::min(hit.target.start, hit.target.end), soft_clip(minus ? after : before),
                           cigar(hit, minus), soft_clip(minus ? before : after),
                           sam_letters(minus ? reverse_complement(hit.query_letters) : std::string(hit.query_letters)),
                           hit.score, edit_distance(hit));
    }
};

class paf final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {.statistics = false, .nucleotides = true}; }

    void append(std::string& out, const hit_row& hit) const override {
        const std::size_t distance = edit_distance(hit);
        out += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t255\tNM:i:{}\tAS:i:{}\ttp:A:{}\tcg:Z:{}\n",
                           id_of(hit.query.header), hit.query.length, hit.query.start - 1, hit.query.end,
                           on_minus(hit) ? '-' : '+', id_of(hit.target.header), hit.target.length,
                           std::min(hit.target.start, hit.target.end) - 1, std::max(hit.target.start, hit.target.end),
                           hit.length() - distance, hit.length(), distance, hit.score, hit.is_first ? 'P' : 'S',
                           cigar(hit, on_minus(hit)));
    }
};

}  // namespace

std::unique_ptr<report_format> sam_format() {
    return std::make_unique<sam>();
}

std::unique_ptr<report_format> paf_format() {
    return std::make_unique<paf>();
}

}  // namespace swsearch::io
