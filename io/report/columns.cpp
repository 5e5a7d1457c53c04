#include "io/report/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "io/deflines.hpp"
#include "io/report/report_text.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

constexpr const char* not_available = "N/A";

column_type whole_column(auto get) {
    return {"int", [=](const column_input& in) { return column_value(static_cast<std::int64_t>(get(in))); }};
}

column_type text_column(auto get) {
    return {"str", [=](const column_input& in) { return column_value(std::string(get(in))); }};
}

column_type real_column(auto get, auto show) {
    return {"float", [=](const column_input& in) { return column_value(get(in)); },
            [=](const column_input& in, const report_style& style) { return show(get(in), style); }};
}

/// Of the alignment's length.
column_type percent_column(std::size_t hit_counts::* count, int decimals) {
    return real_column(
        [=](const column_input& in) {
            return 100.0 * static_cast<double>(in.counts.*count) / static_cast<double>(in.hit.length());
        },
        [=](double value, const report_style& /*style*/) { return fmt::format("{:.{}f}", value, decimals); });
}

/// Something of the first of a sequence's entries or, if there is text to put between them, of each.
column_type entry_column(hit_side hit_row::* side, auto get, std::string_view between = {}) {
    return text_column([=](const column_input& in) {
        const std::vector<defline> entries = deflines_of((in.hit.*side).header);
        std::string text(std::invoke(get, entries.front()));
        for (const defline& entry : std::span(entries).subspan(between.empty() ? entries.size() : 1)) {
            text.append(between).append(std::invoke(get, entry));
        }
        return text;
    });
}

column_type title_column(hit_side hit_row::* side, std::string_view between = {}) {
    column_type type = entry_column(side, [](const defline& entry) { return spaced_title(entry.title); }, between);
    const auto in_table = [](const defline& entry) {
        std::string title = entry.has_parsed_id && entry.title.empty() ? not_available : spaced_title(entry.title);
        std::ranges::replace(title, '\t', ' ');
        return title;
    };
    type.shown = [titles = entry_column(side, in_table, between).value](const column_input& in, const report_style&) {
        return std::get<std::string>(titles(in));
    };
    return type;
}

std::string_view gi_of(const defline& entry) {
    return entry.has_parsed_id && entry.id.starts_with("gi|") ? entry.id.substr(3, entry.id.find('|', 3) - 3) : "0";
}

std::string taxon_of(const defline& entry) {
    return entry.taxon.value_or(0) != 0 ? std::to_string(entry.taxon.value_or(0)) : not_available;
}

/// The target's, in ascending order and each once.
std::vector<std::uint32_t> taxa_of(const hit_row& hit) {
    std::vector<std::uint32_t> found;
    for (const defline& entry : deflines_of(hit.target.header)) {
        std::ranges::copy(entry.taxa(), std::back_inserter(found));
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

std::string taxon_numbers(const column_input& in) {
    std::string numbers;
    for (const std::uint32_t taxon : taxa_of(in.hit)) {
        numbers.append(numbers.empty() ? "" : ";").append(std::to_string(taxon));
    }
    return numbers.empty() ? not_available : numbers;
}

/// That of the target's first taxon or, with `of_all`, those of all.
column_type taxon_name_column(blast::taxon_name kind, bool of_all) {
    return text_column([=](const column_input& in) {
        std::vector<std::string> names;
        for (const std::uint32_t taxon :
             of_all ? taxa_of(in.hit) : std::vector{deflines_of(in.hit.target.header).front().taxon.value_or(0)}) {
            const std::string name = in.taxa != nullptr ? in.taxa->of(taxon, kind) : "";
            names.push_back(name.empty() ? not_available : name);
        }
        // BLAST+ lists the wider groups once each, in alphabetical order.
        if (kind >= blast::taxon_name::blast) {
            std::ranges::sort(names);
            names.erase(std::ranges::unique(names).begin(), names.end());
        }
        const bool knows_any = std::ranges::count(names, not_available) < std::ssize(names);
        return knows_any ? fmt::format("{}", fmt::join(names, ";")) : not_available;
    });
}

/// BLAST+ pads them even in a table.
std::string shown_bits(double bits, const report_style& style) {
    return style.as_blast ? fmt::format("{:>{}}", short_bits(bits, style), bits > 99.9 ? 3 : 4)
                          : fmt::format("{:.1f}", bits);
}

std::string shown_evalue(double evalue, const report_style& style) {
    return style.as_blast && (evalue < 1e-180 || evalue >= 0.0009) ? short_evalue(evalue)
                                                                   : fmt::format("{:.2e}", evalue);
}

std::size_t searched_length(const hit_side& side) {
    return side.length - cut_of(side.header).letters();
}

/// BLAST+ rounds, but shows 100 only for the whole sequence.
int percent_covered(std::size_t letters, const hit_side& side) {
    const double share = 100.0 * static_cast<double>(letters) / static_cast<double>(searched_length(side));
    return static_cast<int>(share < 99 ? share + 0.5 : share);
}

column_type unique_coverage_column() {
    return {"int | str", [](const column_input& in) {
                return in.hit.mode == search_mode::blastn
                           ? column_value(std::int64_t{percent_covered(in.hit.coverage.unique, in.hit.query)})
                           : column_value(not_available);
            }};
}

const char* strand_of(const column_input& in) {
    return in.hit.mode != search_mode::blastn ? not_available : in.hit.target.frame < 0 ? "minus" : "plus";
}

std::string btop_of(const column_input& in) {
    std::string text;
    for (std::size_t i = 0; i < in.hit.length();) {
        const std::size_t start = i;
        while (i < in.hit.length() && in.hit.identical(i)) {
            ++i;
        }
        if (i > start) {
            text += std::to_string(i - start);
        } else {
            text += in.hit.query.aligned[i];
            text += in.hit.target.aligned[i++];
        }
    }
    return text;
}

}  // namespace

const std::vector<column>& all_columns() {
    using enum column_source;
    using enum blast::taxon_name;
    constexpr auto query = &hit_row::query;
    constexpr auto target = &hit_row::target;
    constexpr bool in_jsonl = true;
    // clang-format off
    static const std::vector<column> all{
        {"qseqid", "query id", scan, entry_column(query, &defline::id), "The query's ID", in_jsonl},
        {"qtitle", "query title", scan, title_column(query),
         "Its whole header; in a BLAST database made with `-parse_seqids`, without the ID", in_jsonl},
        {"qlen", "query length", scan, whole_column([](auto& in) { return searched_length(in.hit.query); }),
         "Its length", in_jsonl},
        {"qstart", "q. start", alignment, whole_column([](auto& in) { return in.hit.query.start; }),
         "Where the alignment starts, from 1, in the input's own letters; above the end on a minus strand", in_jsonl},
        {"qend", "q. end", alignment, whole_column([](auto& in) { return in.hit.query.end; }),
         "Where it ends, inclusive", in_jsonl},
        {"qframe", "query frame", scan, whole_column([](auto& in) { return in.hit.query.frame; }),
         "The frame or strand, as in BLAST+", in_jsonl},
        {"qseq", "query seq", alignment, text_column([](auto& in) { return in.hit.query.aligned; }),
         "The aligned letters in upper case, with `-` for gaps", in_jsonl},
        {"sseqid", "subject id", scan, entry_column(target, &defline::id), "The same seven of the target", in_jsonl},
        {"stitle", "subject title", scan, title_column(target), "", in_jsonl},
        {"slen", "subject length", scan, whole_column([](auto& in) { return in.hit.target.length; }), "", in_jsonl},
        {"sstart", "s. start", alignment, whole_column([](auto& in) { return in.hit.target.start; }), "", in_jsonl},
        {"send", "s. end", alignment, whole_column([](auto& in) { return in.hit.target.end; }), "", in_jsonl},
        {"sframe", "sbjct frame", scan, whole_column([](auto& in) { return in.hit.target.frame; }), "", in_jsonl},
        {"sseq", "subject seq", alignment, text_column([](auto& in) { return in.hit.target.aligned; }), "", in_jsonl},
        {"score", "score", scan, whole_column([](auto& in) { return in.hit.score; }), "The raw score", in_jsonl},
        {"bitscore", "bit score", statistics, real_column([](auto& in) { return in.hit.bits; }, shown_bits),
         "Bits (`%.1f`)", in_jsonl},
        {"evalue", "evalue", statistics, real_column([](auto& in) { return in.hit.evalue; }, shown_evalue),
         "The E-value (`%.2e`)", in_jsonl},
        {"length", "alignment length", alignment, whole_column([](auto& in) { return in.hit.length(); }),
         "Columns in the alignment", in_jsonl},
        {"pident", "% identity", alignment, percent_column(&hit_counts::identities, 3),
         "Pairs of equal letters, as a percentage of the columns (`%.3f`) and as a count", in_jsonl},
        {"nident", "identical", alignment, whole_column([](auto& in) { return in.counts.identities; }), "", in_jsonl},
        {"positive", "positives", alignment, whole_column([](auto& in) { return in.counts.positives; }),
         "Pairs that score above 0, as a count and as a percentage (`%.2f`)", in_jsonl},
        {"ppos", "% positives", alignment, percent_column(&hit_counts::positives, 2), ""},
        {"mismatch", "mismatches", alignment,
         whole_column([](auto& in) { return in.hit.length() - in.counts.identities - in.counts.gaps; }),
         "Pairs of unequal letters", in_jsonl},
        {"gapopen", "gap opens", alignment, whole_column([](auto& in) { return in.counts.gap_runs; }),
         "Gaps, and columns in gaps", in_jsonl},
        {"gaps", "gaps", alignment, whole_column([](auto& in) { return in.counts.gaps; }), "", in_jsonl},
        {"edits", "edits", alignment, whole_column([](auto& in) { return in.hit.edits; }),
         "Mismatches and columns in gaps. In blastn an ambiguity code in the query matches each of its bases"},
        {"cigar", "CIGAR", alignment, text_column([](auto& in) { return cigar(in.hit); }),
         "`M`, `I` (letters only in the query) and `D` (only in the target), without clipping", in_jsonl},
        {"btop", "BTOP", alignment, text_column(btop_of), "BLAST's traceback operations"},
        {"frames", "query/sbjct frames", scan,
         text_column([](auto& in) { return fmt::format("{}/{}", in.hit.query.frame, in.hit.target.frame); }),
         "Both frames"},
        {"sstrand", "subject strand", scan, text_column(strand_of),
         "In blastn `plus` or `minus`: it is the target that is shown on the minus strand"},
        {"qcovhsp", "% query coverage per hsp", alignment,
         whole_column([](auto& in) { return percent_covered(in.hit.query.span(), in.hit.query); }),
         "Percentage of the sequence that is aligned; 100 only for all of it"},
        {"scovhsp", "% subject coverage per hsp", alignment,
         whole_column([](auto& in) { return percent_covered(in.hit.target.span(), in.hit.target); }), ""},
        {"qcovs", "% query coverage per subject", whole_pair,
         whole_column([](auto& in) { return percent_covered(in.hit.coverage.letters, in.hit.query); }),
         "Percentage of the query that is in any reported alignment of the pair"},
        {"qcovus", "% query coverage per uniq subject", whole_pair, unique_coverage_column(),
         "For blastn: the same if each base of the target counts only in its best alignment"},
        {"qacc", "query acc.", scan, entry_column(query, &defline::accession),
         "Accessions without and with their versions in a BLAST database made with `-parse_seqids`; elsewhere the IDs"},
        {"sacc", "subject acc.", scan, entry_column(target, &defline::accession), ""},
        {"qaccver", "query acc.ver", scan, entry_column(query, &defline::accession_version), ""},
        {"saccver", "subject acc.ver", scan, entry_column(target, &defline::accession_version), ""},
        {"qgi", "query gi", scan, entry_column(query, gi_of), "The GI number in such a database, or 0"},
        {"sgi", "subject gi", scan, entry_column(target, gi_of), ""},
        {"sallseqid", "subject ids", scan, entry_column(target, &defline::id, ";"),
         "Of all entries that share the target's sequence in a BLAST database, between `;`, or titles between `<>`"},
        {"sallacc", "subject accs.", scan, entry_column(target, &defline::accession, ";"), ""},
        {"sallgi", "subject gis", scan, entry_column(target, gi_of, ";"), ""},
        {"salltitles", "subject titles", scan, title_column(target, "<>"), ""},
        {"staxid", "subject tax id", scan, entry_column(target, taxon_of),
         "The taxon of the first entry, and those of all; `N/A` outside BLAST databases"},
        {"staxids", "subject tax ids", scan, text_column(taxon_numbers), ""},
        {"ssciname", "subject sci name", taxon_files, taxon_name_column(scientific, false),
         "Their names, if NCBI's `taxdb` is in the current folder or on `$BLASTDB`; else `N/A`"},
        {"sscinames", "subject sci names", taxon_files, taxon_name_column(scientific, true), ""},
        {"scomname", "subject com names", taxon_files, taxon_name_column(common, false),
         "From there too, their common names, BLAST's names for their groups, and their kingdoms"},
        {"scomnames", "subject com names", taxon_files, taxon_name_column(common, true), ""},
        {"sblastname", "subject blast name", taxon_files, taxon_name_column(blast, false), ""},
        {"sblastnames", "subject blast names", taxon_files, taxon_name_column(blast, true), ""},
        {"sskingdom", "subject super kingdom", taxon_files, taxon_name_column(kingdom, false), ""},
        {"sskingdoms", "subject super kingdoms", taxon_files, taxon_name_column(kingdom, true), ""},
    };
    // clang-format on
    return all;
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of what a std::function owns

const column& column_named(std::string_view name) {
    const auto found = std::ranges::find(all_columns(), name, &column::name);
    if (found == all_columns().end()) {
        std::string known = "std";
        for (const column& next : all_columns()) {
            known.append(" ").append(next.name);
        }
        throw std::invalid_argument(fmt::format("there is no column '{}'; the columns are: {}", name, known));
    }
    return *found;
}

std::vector<std::string> standard_columns(const report_style& style) {
    return split_words(std::string(style.as_blast ? "qaccver saccver" : "qseqid sseqid") +
                       " pident length mismatch gapopen qstart qend sstart send evalue bitscore");
}

}  // namespace swsearch::io
