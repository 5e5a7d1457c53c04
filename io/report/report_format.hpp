// The formats that list each query's best hits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/search_mode.hpp"

namespace swsearch::io {

/// One sequence's part in a hit. Start, end and the aligned letters are set only if the format needs the alignment.
struct hit_side {
    std::string_view header;
    std::size_t length = 0;    ///< of the whole record, also if only a part of it was searched
    int frame = 1;             ///< as BLAST+ prints it: negative on the minus strand
    std::size_t start = 0;     ///< from 1, and above `end` on the minus strand
    std::size_t end = 0;       ///< inclusive
    std::string aligned{};     ///< upper-case letters and '-'
    std::uint64_t number = 0;  ///< the record's place in the database, or among the queries of this output

    /// The number of the sequence's own letters from start to end.
    [[nodiscard]] std::size_t span() const { return (start < end ? end - start : start - end) + 1; }
};

/// How many of the query's letters are in any alignment of a pair.
struct pair_coverage {
    std::size_t letters = 0;
    std::size_t unique = 0;  ///< in blastn: the same if each letter of the target serves only its best alignment
};

/// In blastn the query is always on its plus strand.
struct hit_row {
    search_mode mode = search_mode::blastp;
    hit_side query;
    hit_side target;
    std::string_view query_letters{};  ///< all of them
    bool is_first = true;              ///< among its query's hits
    bool is_further = false;           ///< whether it follows another alignment of its pair
    int score = 0;
    double bits = 0;
    double evalue = 0;
    std::string positive{};  ///< for each column, '+' if it is a pair that scores above 0, else ' '
    std::size_t rank = 0;    ///< the target's place among the query's
    std::size_t rank_in_pair = 0;
    bool ends_pair = true;
    pair_coverage coverage{};  ///< only if the format needs it
    std::size_t edits = 0;     ///< columns with a gap, or with a letter that the query's does not stand for

    [[nodiscard]] std::size_t length() const { return query.aligned.size(); }
    /// In nucleotides U is T.
    [[nodiscard]] bool identical(std::size_t column) const;
    /// M, I for a letter that only the query has, or D.
    [[nodiscard]] char operation(std::size_t column) const;
    /// What BLAST+ prints between the two sequences.
    [[nodiscard]] std::string midline() const;
};

struct hit_counts {
    explicit hit_counts(const hit_row& hit);

    std::size_t identities = 0;
    std::size_t positives = 0;
    std::size_t gaps = 0;
    std::size_t gap_runs = 0;
};

/// Without clipping. `backwards` starts at the alignment's last column.
[[nodiscard]] std::string cigar(const hit_row& hit, bool backwards = false);

/// The release of BLAST+ whose options and reports swsearch follows.
inline constexpr std::string_view blast_interface_version = "2.17.0+";

struct report_style {
    bool as_blast = false;  ///< with BLAST+'s number formats, default columns and program line
    /// For each query in format 0: how many targets it lists, and how many it shows alignments of.
    std::size_t descriptions = SIZE_MAX;
    std::size_t alignments = SIZE_MAX;
    std::size_t line_length = 60;  ///< of an alignment in format 0
    bool shows_gis = false;        ///< in format 0
};

/// How the search scored, for the formats that state it.
struct report_parameters {
    std::string matrix;  ///< empty if the reward and the penalty take its place
    int reward = 0;
    int penalty = 0;
    int gap_open = 0;
    int gap_extend = 0;
    double evalue_limit = 0;
    bool composition = false;
    int genetic_code = 1;  ///< of the side that is translated
    double lambda = 0;
    double k = 0;
    double entropy = 0;
};

struct report_context {
    search_mode mode;
    std::string version;   ///< swsearch's
    std::string database;  ///< as the user named it
    std::size_t queries;
    /// Of the database. They are not yet known in opening().
    std::uint64_t sequences = 0;
    std::uint64_t residues = 0;
    report_parameters parameters{};
    hit_side first_query{};          ///< of this output, if it has any
    std::size_t psiblast_round = 0;  ///< 0 unless the report is to look like psiblast's
};

struct query_report {
    std::size_t number;  ///< within the output
    std::string_view header;
    std::string_view letters;
    std::span<const hit_row> hits;  ///< one for each alignment, without its letters
    bool is_last = false;
    std::size_t length = letters.size();  ///< of the whole record
    /// Karlin and Altschul's: what is taken from the length of every sequence, and the product of what is left.
    double length_adjustment = 0;
    double search_space = 0;
    std::function<hit_row(std::size_t)> with_letters{};  ///< of one of the hits, by its place among them
};

struct report_needs {
    bool alignments = true;
    bool statistics = true;
    bool targets_first = false;   ///< whether opening() lists the targets
    bool lists_queries = false;   ///< in place of those targets
    bool nucleotides = false;     ///< whether it is for blastn only
    bool distinct_names = false;  ///< whether no two queries, and no two targets with hits, may share an ID
    bool pair_coverage = false;
    bool closes_every_shard = false;  ///< or else only the last, so that they can be concatenated
    bool query_columns = false;       ///< whether each of a query's letters must be a column, and so not translated
    bool distinct_rows = false;  ///< whether an alignment is left out that has the letters and places of an earlier one
    bool whole_queries = false;  ///< whether before_hits() writes all of a query, and append() is not called
};

class report_format {
public:
    report_format() = default;
    report_format(const report_format&) = delete;
    report_format& operator=(const report_format&) = delete;
    virtual ~report_format() = default;

    [[nodiscard]] virtual report_needs needs() const = 0;
    /// Why the format cannot hold that ID; empty if it can.
    [[nodiscard]] virtual std::string query_objection(std::string_view /*id*/) const { return ""; }
    [[nodiscard]] virtual std::string target_objection(std::string_view /*id*/) const { return ""; }

    /// If asked for, `targets` has each target of any hit once, in database order.
    [[nodiscard]] virtual std::string opening(const report_context&, std::span<const hit_side> /*targets*/) const {
        return "";
    }
    [[nodiscard]] virtual std::string before_hits(const report_context&, const query_report&) const { return ""; }
    /// May be called from many threads.
    virtual void append(std::string& /*out*/, const hit_row& /*hit*/) const {}
    [[nodiscard]] virtual std::string after_hits(const report_context&, const query_report&) const { return ""; }
    /// A resumed search may no longer know the database's size here.
    /// Takes a run of what those three gave, and returns what is written. Where runs end depends only on the results.
    [[nodiscard]] virtual std::string sealed(std::string run) const { return run; }
    [[nodiscard]] virtual std::string closing(const report_context&) const { return ""; }
};

/// Formats 6, 7, 10 and 20.
enum class table_kind : std::uint8_t { plain, commented, comma_separated, comma_separated_with_heading };

/// Takes column names between white space, perhaps after `delim=X`; none means `std`.
/// Throws std::invalid_argument for an unknown one.
[[nodiscard]] std::unique_ptr<report_format> tabular_format(std::string_view columns,
                                                            table_kind kind = table_kind::plain,
                                                            const report_style& style = {});
/// Format 0.
[[nodiscard]] std::unique_ptr<report_format> pairwise_format(const report_style& style = {});
/// Format 5.
[[nodiscard]] std::unique_ptr<report_format> blast_xml_format();
/// Format 15.
[[nodiscard]] std::unique_ptr<report_format> blast_json_format();
[[nodiscard]] std::unique_ptr<report_format> sam_format();
/// Format 17, BLAST+'s own SAM. Takes the words after its number, and throws std::invalid_argument for an unknown one.
[[nodiscard]] std::unique_ptr<report_format> blast_sam_format(std::string_view specifiers);
/// Only if there is no objection_to_bam().
[[nodiscard]] std::unique_ptr<report_format> bam_format();
[[nodiscard]] std::unique_ptr<report_format> paf_format();
[[nodiscard]] std::unique_ptr<report_format> jsonl_format();
[[nodiscard]] std::unique_ptr<report_format> a3m_format();
[[nodiscard]] std::unique_ptr<report_format> html_format();

struct terminal_traits {
    std::size_t width;
    bool has_colour;
};

[[nodiscard]] std::unique_ptr<report_format> terminal_format(terminal_traits traits);

/// The line that A3M has for a query, and for a hit.
[[nodiscard]] std::string a3m_row(std::string_view query);
[[nodiscard]] std::string a3m_row(const hit_row& hit);

}  // namespace swsearch::io
