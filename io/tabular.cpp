// BLAST+'s table of hits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "io/report_format.hpp"
#include "io/sequences.hpp"
#include "io/text.hpp"

namespace swsearch::io {
namespace {

enum class source : std::uint8_t { scan, statistics, alignment };

/// What a column is written from, and to.
struct line {
    std::string& out;
    const hit_row& hit;
    hit_counts counts;

    void text(std::string_view value) const { out += value; }

    template <class integer>
    void number(integer value) const {
        const fmt::format_int digits(value);
        out.append(digits.data(), digits.size());
    }

    [[nodiscard]] double percent(std::size_t count) const {
        return 100.0 * static_cast<double>(count) / static_cast<double>(hit.length());
    }

    /// A tab in a title would start another column.
    void title(const hit_side& side) const {
        std::ranges::replace_copy(side.header, std::back_inserter(out), '\t', ' ');
    }

    /// BLAST+ rounds, but shows 100 only for the whole sequence.
    void coverage(const hit_side& side) const {
        const double share = 100.0 * static_cast<double>(side.span()) / static_cast<double>(side.length);
        number(static_cast<int>(share < 99 ? share + 0.5 : share));
    }

    void strand() const { text(hit.mode != search_mode::blastn ? "N/A" : hit.target.frame < 0 ? "minus" : "plus"); }

    void btop() const {
        for (std::size_t i = 0; i < hit.length();) {
            const std::size_t start = i;
            while (i < hit.length() && hit.identical(i)) {
                ++i;
            }
            if (i > start) {
                number(i - start);
            } else {
                out += hit.query.aligned[i];
                out += hit.target.aligned[i++];
            }
        }
    }
};

struct column {
    std::string_view name;
    std::string_view label;  ///< in format 7
    source input;
    void (*write)(const line&);
};

constexpr std::string_view standard_columns =
    "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore";

using enum source;
constexpr auto all_columns = std::to_array<column>({
    {"qseqid", "query id", scan, [](auto& l) { l.text(id_of(l.hit.query.header)); }},
    {"sseqid", "subject id", scan, [](auto& l) { l.text(id_of(l.hit.target.header)); }},
    {"qaccver", "query acc.ver", scan, [](auto& l) { l.text(id_of(l.hit.query.header)); }},
    {"saccver", "subject acc.ver", scan, [](auto& l) { l.text(id_of(l.hit.target.header)); }},
    {"qtitle", "query title", scan, [](auto& l) { l.title(l.hit.query); }},
    {"stitle", "subject title", scan, [](auto& l) { l.title(l.hit.target); }},
    {"qlen", "query length", scan, [](auto& l) { l.number(l.hit.query.length); }},
    {"slen", "subject length", scan, [](auto& l) { l.number(l.hit.target.length); }},
    {"qstart", "q. start", alignment, [](auto& l) { l.number(l.hit.query.start); }},
    {"qend", "q. end", alignment, [](auto& l) { l.number(l.hit.query.end); }},
    {"sstart", "s. start", alignment, [](auto& l) { l.number(l.hit.target.start); }},
    {"send", "s. end", alignment, [](auto& l) { l.number(l.hit.target.end); }},
    {"qframe", "query frame", scan, [](auto& l) { l.number(l.hit.query.frame); }},
    {"sframe", "sbjct frame", scan, [](auto& l) { l.number(l.hit.target.frame); }},
    {"sstrand", "subject strand", scan, [](auto& l) { l.strand(); }},
    {"qseq", "query seq", alignment, [](auto& l) { l.text(l.hit.query.aligned); }},
    {"sseq", "subject seq", alignment, [](auto& l) { l.text(l.hit.target.aligned); }},
    {"score", "score", scan, [](auto& l) { l.number(l.hit.score); }},
    {"bitscore", "bit score", statistics, [](auto& l) { l.text(fmt::format("{:.1f}", l.hit.bits)); }},
    {"evalue", "evalue", statistics, [](auto& l) { l.text(fmt::format("{:.2e}", l.hit.evalue)); }},
    {"length", "alignment length", alignment, [](auto& l) { l.number(l.hit.length()); }},
    {"pident", "% identity", alignment, [](auto& l) { l.text(fmt::format("{:.3f}", l.percent(l.counts.identities))); }},
    {"nident", "identical", alignment, [](auto& l) { l.number(l.counts.identities); }},
    {"ppos", "% positives", alignment, [](auto& l) { l.text(fmt::format("{:.2f}", l.percent(l.counts.positives))); }},
    {"positive", "positives", alignment, [](auto& l) { l.number(l.counts.positives); }},
    {"mismatch", "mismatches", alignment,
     [](auto& l) { l.number(l.hit.length() - l.counts.identities - l.counts.gaps); }},
    {"gapopen", "gap opens", alignment, [](auto& l) { l.number(l.counts.gap_runs); }},
    {"gaps", "gaps", alignment, [](auto& l) { l.number(l.counts.gaps); }},
    {"qcovhsp", "% query coverage per hsp", alignment, [](auto& l) { l.coverage(l.hit.query); }},
    {"scovhsp", "% subject coverage per hsp", alignment, [](auto& l) { l.coverage(l.hit.target); }},
    {"btop", "BTOP", alignment, [](auto& l) { l.btop(); }},
    {"cigar", "CIGAR", alignment, [](auto& l) { l.text(cigar(l.hit)); }},
});

const column* find_column(std::string_view name) {
    const auto* found = std::ranges::find(all_columns, name, &column::name);
    if (found == all_columns.end()) {
        std::string known = "std";
        for (const column& next : all_columns) {
            known.append(" ").append(next.name);
        }
        throw std::invalid_argument(fmt::format("there is no column '{}'; the columns are: {}", name, known));
    }
    return found;
}

class tabular final : public report_format {
public:
    tabular(std::string_view names, bool comments) : comments_(comments) {
        for (const std::string& word : split_words(split_words(names).empty() ? "std" : names)) {
            for (const std::string& name : split_words(word == "std" ? standard_columns : word)) {
                columns_.push_back(find_column(name));
            }
        }
    }

    [[nodiscard]] report_needs needs() const override {
        const auto any_from = [this](source input) { return std::ranges::count(columns_, input, &column::input) > 0; };
        return {.alignments = any_from(alignment), .statistics = any_from(statistics)};
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        if (!comments_) {
            return "";
        }
        const std::string program = upper_case(name_of(context.mode));
        std::string text = fmt::format("# {} swsearch-{}\n# Query: {}\n# Database: {}\n", program, context.version,
                                       query.header.empty() ? id_of("") : query.header, context.database);
        if (!query.hits.empty()) {
            for (const column* const& next : columns_) {
                text.append(&next == columns_.data() ? "# Fields: " : ", ").append(next->label);
            }
            text += '\n';
        }
        return text + fmt::format("# {} hits found\n", query.hits.size());
    }

    void append(std::string& out, const hit_row& hit) const override {
        const line row{.out = out, .hit = hit, .counts = hit_counts(hit)};
        for (const column* next : columns_) {
            next->write(row);
            out += '\t';
        }
        out.back() = '\n';
    }

    [[nodiscard]] std::string closing(const report_context& context) const override {
        return comments_ ? fmt::format("# BLAST processed {} queries\n", context.queries) : "";
    }

private:
    bool comments_;
    std::vector<const column*> columns_;
};

}  // namespace

std::unique_ptr<report_format> tabular_format(std::string_view columns, bool comments) {
    return std::make_unique<tabular>(columns, comments);
}

}  // namespace swsearch::io
