// SAM and PAF. Both read an alignment along the target's plus strand.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "io/nucleotides.hpp"
#include "io/report_format.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

bool on_minus(const hit_row& hit) {
    return hit.target.frame < 0;
}

/// As samtools counts it: N matches nothing, not even N.
std::size_t edit_distance(const hit_row& hit) {
    std::size_t distance = 0;
    for (std::size_t i = 0; i < hit.length(); ++i) {
        distance += !hit.identical(i) || hit.query.aligned[i] == 'N' || hit.query.aligned[i] == 'X' ? 1 : 0;
    }
    return distance;
}

/// BAM has neither U nor X.
std::string sam_letters(std::string letters) {
    for (char& letter : letters) {
        letter = upper(letter) == 'U' ? 'T' : upper(letter) == 'X' ? 'N' : upper(letter);
    }
    return letters;
}

std::string soft_clip(std::size_t length) {
    return length == 0 ? "" : fmt::format("{}S", length);
}

class sam final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override {
        return {.statistics = false, .targets_first = true, .nucleotides = true};
    }

    [[nodiscard]] std::string objection(std::string_view query_header) const override {
        const std::string_view id = id_of(query_header);
        return id.size() > 254 || id.starts_with('@')
                   ? "SAM allows no name that starts with '@' or has over 254 characters"
                   : "";
    }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side> targets) const override {
        std::string text = "@HD\tVN:1.6\tSO:unsorted\tGO:query\n";
        std::map<std::string_view, std::size_t> lengths;
        for (const hit_side& target : targets) {
            const auto [entry, is_new] = lengths.emplace(id_of(target.header), target.length);
            if (is_new) {
                text += fmt::format("@SQ\tSN:{}\tLN:{}\n", entry->first, target.length);
            } else if (entry->second != target.length) {
                throw std::runtime_error(
                    fmt::format("{}: two different targets are named '{}', and SAM cannot tell them apart",
                                context.database, entry->first));
            }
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
