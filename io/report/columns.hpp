// Every column of a hit. The table formats, JSONL, C++ and Python all take theirs from here.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/blast/taxon_names.hpp"
#include "io/report/report_format.hpp"

namespace swsearch::io {

using column_value = std::variant<std::int64_t, double, std::string>;

/// What a hit's columns are made from.
struct column_input {
    const hit_row& hit;
    hit_counts counts;
    const blast::taxon_names* taxa;  ///< may be null
};

/// How a column gets its value.
struct column_type {
    std::string_view python;
    std::function<column_value(const column_input&)> value;
    /// For a table, where that does not show the value as it is.
    std::function<std::string(const column_input&, const report_style&)> shown{};
};

/// What the search must provide for a column.
enum class column_source : std::uint8_t { scan, statistics, alignment, whole_pair, taxon_files };

struct column {
    std::string_view name;
    std::string_view label;  ///< in format 7
    column_source input;
    column_type type;
    std::string_view help;
    bool is_in_jsonl = false;
};

[[nodiscard]] const std::vector<column>& all_columns();
/// Throws std::invalid_argument, which lists the names, if there is none.
[[nodiscard]] const column& column_named(std::string_view name);
/// The names that `std` stands for.
[[nodiscard]] std::vector<std::string> standard_columns(const report_style& style = {});

}  // namespace swsearch::io
