// BLAST+'s table of hits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <vector>

#include "io/blast/taxon_names.hpp"
#include "io/deflines.hpp"
#include "io/report_text.hpp"
#include "io/sequences.hpp"
#include "io/text.hpp"

namespace swsearch::io {
namespace {

enum class source : std::uint8_t { scan, statistics, alignment, whole_pair, taxon_files };

constexpr std::string_view not_available = "N/A";

/// What a column is written from, and to.
struct line {
    std::string& out;
    const hit_row& hit;
    hit_counts counts;
    const report_style& style;
    const std::optional<blast::taxon_names>& taxa;

    void text(std::string_view value) const { out += value; }

    template <class integer>
    void number(integer value) const {
        const fmt::format_int digits(value);
        out.append(digits.data(), digits.size());
    }

    [[nodiscard]] double percent(std::size_t count) const {
        return 100.0 * static_cast<double>(count) / static_cast<double>(hit.length());
    }

    [[nodiscard]] defline query() const { return deflines_of(hit.query.header).front(); }
    [[nodiscard]] defline target() const { return deflines_of(hit.target.header).front(); }

    /// Writes something of each of the target's entries.
    template <class writer>
    void each_entry(std::string_view between, writer write) const {
        for (const defline& entry : deflines_of(hit.target.header)) {
            write(entry);
            text(between);
        }
        out.resize(out.size() - between.size());
    }

    /// A tab in a title would start another column.
    void title(const defline& entry) const {
        if (entry.has_parsed_id && entry.title.empty()) {
            text(not_available);
        }
        std::ranges::replace_copy(spaced_title(entry.title), std::back_inserter(out), '\t', ' ');
    }

    void gi(const defline& entry) const {
        const bool has_one = entry.has_parsed_id && entry.id.starts_with("gi|");
        text(has_one ? entry.id.substr(3, entry.id.find('|', 3) - 3) : "0");
    }

    /// The target's, in ascending order and each once.
    [[nodiscard]] std::vector<std::uint32_t> all_taxa() const {
        std::vector<std::uint32_t> found;
        for (const defline& entry : deflines_of(hit.target.header)) {
            if (entry.taxon) {
                found.push_back(*entry.taxon);
            }
        }
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        return found;
    }

    void first_taxon() const {
        const std::uint32_t taxon = target().taxon.value_or(0);
        text(taxon != 0 ? std::to_string(taxon) : not_available);
    }

    void taxon_numbers() const {
        std::string numbers;
        for (const std::uint32_t taxon : all_taxa()) {
            numbers.append(numbers.empty() ? "" : ";").append(std::to_string(taxon));
        }
        text(numbers.empty() ? not_available : numbers);
    }

    void scientific_names(const std::vector<std::uint32_t>& chosen) const {
        std::string names;
        bool knows_any = false;
        for (const std::uint32_t taxon : chosen) {
            const std::string name = taxa ? taxa->scientific(taxon) : "";
            knows_any = knows_any || !name.empty();
            names.append(names.empty() ? "" : ";").append(name.empty() ? not_available : name);
        }
        text(knows_any ? names : not_available);
    }

    /// BLAST+ pads them even in a table.
    void bits() const {
        text(style.as_blast ? fmt::format("{:>{}}", short_bits(hit.bits, style), hit.bits > 99.9 ? 3 : 4)
                            : fmt::format("{:.1f}", hit.bits));
    }

    void evalue() const {
        const bool is_short = style.as_blast && (hit.evalue < 1e-180 || hit.evalue >= 0.0009);
        text(is_short ? short_evalue(hit.evalue) : fmt::format("{:.2e}", hit.evalue));
    }

    /// BLAST+ rounds, but shows 100 only for the whole sequence.
    void coverage(std::size_t letters, const hit_side& side) const {
        const double share = 100.0 * static_cast<double>(letters) / static_cast<double>(side.length);
        number(static_cast<int>(share < 99 ? share + 0.5 : share));
    }

    void unique_coverage() const {
        if (hit.mode == search_mode::blastn) {
            coverage(hit.coverage.unique, hit.query);
        } else {
            text(not_available);
        }
    }

    void strand() const {
        text(hit.mode != search_mode::blastn ? not_available : hit.target.frame < 0 ? "minus" : "plus");
    }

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

std::string standard_columns(const report_style& style) {
    return std::string(style.as_blast ? "qaccver saccver" : "qseqid sseqid") +
           " pident length mismatch gapopen qstart qend sstart send evalue bitscore";
}

using enum source;
constexpr auto all_columns = std::to_array<column>({
    {"qseqid", "query id", scan, [](auto& l) { l.text(id_of(header_line(l.hit.query.header))); }},
    {"sseqid", "subject id", scan, [](auto& l) { l.text(id_of(header_line(l.hit.target.header))); }},
    {"qacc", "query acc.", scan, [](auto& l) { l.text(l.query().accession); }},
    {"sacc", "subject acc.", scan, [](auto& l) { l.text(l.target().accession); }},
    {"qaccver", "query acc.ver", scan, [](auto& l) { l.text(l.query().accession_version); }},
    {"saccver", "subject acc.ver", scan, [](auto& l) { l.text(l.target().accession_version); }},
    {"qgi", "query gi", scan, [](auto& l) { l.gi(l.query()); }},
    {"sgi", "subject gi", scan, [](auto& l) { l.gi(l.target()); }},
    {"qtitle", "query title", scan, [](auto& l) { l.title(l.query()); }},
    {"stitle", "subject title", scan, [](auto& l) { l.title(l.target()); }},
    {"sallseqid", "subject ids", scan, [](auto& l) { l.each_entry(";", [&](auto& e) { l.text(e.id); }); }},
    {"sallacc", "subject accs.", scan, [](auto& l) { l.each_entry(";", [&](auto& e) { l.text(e.accession); }); }},
    {"sallgi", "subject gis", scan, [](auto& l) { l.each_entry(";", [&](auto& e) { l.gi(e); }); }},
    {"salltitles", "subject titles", scan, [](auto& l) { l.each_entry("<>", [&](auto& e) { l.title(e); }); }},
    {"staxid", "subject tax id", scan, [](auto& l) { l.first_taxon(); }},
    {"staxids", "subject tax ids", scan, [](auto& l) { l.taxon_numbers(); }},
    {"ssciname", "subject sci name", taxon_files, [](auto& l) { l.scientific_names({l.target().taxon.value_or(0)}); }},
    {"sscinames", "subject sci names", taxon_files, [](auto& l) { l.scientific_names(l.all_taxa()); }},
    {"qlen", "query length", scan, [](auto& l) { l.number(l.hit.query.length); }},
    {"slen", "subject length", scan, [](auto& l) { l.number(l.hit.target.length); }},
    {"qstart", "q. start", alignment, [](auto& l) { l.number(l.hit.query.start); }},
    {"qend", "q. end", alignment, [](auto& l) { l.number(l.hit.query.end); }},
    {"sstart", "s. start", alignment, [](auto& l) { l.number(l.hit.target.start); }},
    {"send", "s. end", alignment, [](auto& l) { l.number(l.hit.target.end); }},
    {"qframe", "query frame", scan, [](auto& l) { l.number(l.hit.query.frame); }},
    {"sframe", "sbjct frame", scan, [](auto& l) { l.number(l.hit.target.frame); }},
    {"frames", "query/sbjct frames", scan,
     [](auto& l) { l.text(fmt::format("{}/{}", l.hit.query.frame, l.hit.target.frame)); }},
    {"sstrand", "subject strand", scan, [](auto& l) { l.strand(); }},
    {"qseq", "query seq", alignment, [](auto& l) { l.text(l.hit.query.aligned); }},
    {"sseq", "subject seq", alignment, [](auto& l) { l.text(l.hit.target.aligned); }},
    {"score", "score", scan, [](auto& l) { l.number(l.hit.score); }},
    {"bitscore", "bit score", statistics, [](auto& l) { l.bits(); }},
    {"evalue", "evalue", statistics, [](auto& l) { l.evalue(); }},
    {"length", "alignment length", alignment, [](auto& l) { l.number(l.hit.length()); }},
    {"pident", "% identity", alignment, [](auto& l) { l.text(fmt::format("{:.3f}", l.percent(l.counts.identities))); }},
    {"nident", "identical", alignment, [](auto& l) { l.number(l.counts.identities); }},
    {"ppos", "% positives", alignment, [](auto& l) { l.text(fmt::format("{:.2f}", l.percent(l.counts.positives))); }},
    {"positive", "positives", alignment, [](auto& l) { l.number(l.counts.positives); }},
    {"mismatch", "mismatches", alignment,
     [](auto& l) { l.number(l.hit.length() - l.counts.identities - l.counts.gaps); }},
    {"gapopen", "gap opens", alignment, [](auto& l) { l.number(l.counts.gap_runs); }},
    {"gaps", "gaps", alignment, [](auto& l) { l.number(l.counts.gaps); }},
    {"qcovhsp", "% query coverage per hsp", alignment, [](auto& l) { l.coverage(l.hit.query.span(), l.hit.query); }},
    {"scovhsp", "% subject coverage per hsp", alignment,
     [](auto& l) { l.coverage(l.hit.target.span(), l.hit.target); }},
    {"qcovs", "% query coverage per subject", whole_pair,
     [](auto& l) { l.coverage(l.hit.coverage.letters, l.hit.query); }},
    {"qcovus", "% query coverage per uniq subject", whole_pair, [](auto& l) { l.unique_coverage(); }},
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

/// Quotes the field at the end of the text if RFC 4180 asks for that.
void quote_field(std::string& out, std::size_t start, std::string_view delimiter) {
    if (out.find(delimiter, start) == std::string::npos && out.find_first_of("\"\r\n", start) == std::string::npos) {
        return;
    }
    std::string quoted = "\"";
    for (const char byte : std::string_view(out).substr(start)) {
        quoted.append(byte == '"' ? 2 : 1, byte);
    }
    out.erase(start).append(quoted).push_back('"');
}

class tabular final : public report_format {
public:
    tabular(std::string_view names, table_kind kind, const report_style& style)
        : comments_(kind == table_kind::commented),
          style_(style),
          delimiter_(kind == table_kind::comma_separated ? "," : "\t") {
        std::vector<std::string> words = split_words(names);
        if (constexpr std::string_view key = "delim="; !words.empty() && words.front().starts_with(key)) {
            if (words.front() != key) {
                delimiter_ = words.front().substr(key.size());
            }
            words.erase(words.begin());
        }
        if (words.empty()) {
            words.emplace_back("std");
        }
        for (const std::string& word : words) {
            for (const std::string& name : split_words(word == "std" ? standard_columns(style) : word)) {
                add_column(find_column(name));
            }
        }
        if (any_from(taxon_files)) {
            taxa_.emplace();
        }
    }

    [[nodiscard]] report_needs needs() const override {
        return {.alignments = any_from(alignment) || any_from(whole_pair),
                .statistics = any_from(statistics),
                .pair_coverage = any_from(whole_pair)};
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        if (!comments_) {
            return "";
        }
        std::string text = fmt::format("# {}\n# Query: {}\n# Database: {}\n", program_line(context, style_),
                                       record_title(query.header), context.database);
        if (!query.hits.empty()) {
            for (const column* const& next : columns_) {
                text.append(&next == columns_.data() ? "# Fields: " : ", ").append(next->label);
            }
            text += '\n';
        }
        return text + fmt::format("# {} hits found\n", query.hits.size());
    }

    void append(std::string& out, const hit_row& hit) const override {
        const line row{.out = out, .hit = hit, .counts = hit_counts(hit), .style = style_, .taxa = taxa_};
        const bool quotes = delimiter_ != "\t";
        for (const column* next : columns_) {
            const std::size_t start = out.size();
            next->write(row);
            if (quotes) {
                quote_field(out, start, delimiter_);
            }
            out += delimiter_;
        }
        out.resize(out.size() - delimiter_.size());
        out += '\n';
    }

    [[nodiscard]] std::string closing(const report_context& context) const override {
        return comments_ ? fmt::format("# BLAST processed {} queries\n", context.queries) : "";
    }

private:
    /// BLAST+ prints a column once however often it is named, and pipelines count on the places of those after it.
    void add_column(const column* next) {
        if (!style_.as_blast || std::ranges::count(columns_, next) == 0) {
            columns_.push_back(next);
        }
    }

    [[nodiscard]] bool any_from(source input) const { return std::ranges::count(columns_, input, &column::input) > 0; }

    bool comments_;
    report_style style_;
    std::string delimiter_;
    std::optional<blast::taxon_names> taxa_;
    std::vector<const column*> columns_;
};

}  // namespace

std::unique_ptr<report_format> tabular_format(std::string_view columns, table_kind kind, const report_style& style) {
    return std::make_unique<tabular>(columns, kind, style);
}

}  // namespace swsearch::io
