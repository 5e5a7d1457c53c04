// The formats that list each query's best hits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/hit_row.hpp"

namespace swsearch::io {

struct report_context {
    search_mode mode;
    std::string version;   ///< swsearch's
    std::string database;  ///< as the user named it
    std::size_t queries;
    /// Of the database. They are not yet known in opening().
    std::uint64_t sequences = 0;
    std::uint64_t residues = 0;
};

struct query_report {
    std::size_t number;  ///< within the output
    std::string_view header;
    std::string_view letters;
    std::span<const hit_row> hits;  ///< one for each alignment, without its letters
};

struct report_needs {
    bool alignments = true;
    bool statistics = true;
    bool targets_first = false;   ///< whether opening() lists the targets
    bool nucleotides = false;     ///< whether it is for blastn only
    bool distinct_names = false;  ///< whether no two queries, and no two targets with hits, may share an ID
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
    virtual void append(std::string& out, const hit_row& hit) const = 0;
    [[nodiscard]] virtual std::string closing(const report_context&) const { return ""; }
};

/// Formats 6 and, with comments, 7. Takes column names between white space; none means `std`.
/// Throws std::invalid_argument for an unknown one.
[[nodiscard]] std::unique_ptr<report_format> tabular_format(std::string_view columns, bool comments = false);
/// Format 0.
[[nodiscard]] std::unique_ptr<report_format> pairwise_format();
[[nodiscard]] std::unique_ptr<report_format> sam_format();
[[nodiscard]] std::unique_ptr<report_format> paf_format();
[[nodiscard]] std::unique_ptr<report_format> jsonl_format();

}  // namespace swsearch::io
