// What the views for people show of a query's result: that for terminals, the web page, and Python's notebooks.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/report/report_format.hpp"

namespace swsearch::io {

/// As in hit_side: from 1, and with the start above the end on a minus strand.
struct shown_range {
    std::size_t start;
    std::size_t end;
    std::size_t length;  ///< of the whole sequence

    [[nodiscard]] std::size_t low() const { return start < end ? start : end; }
    [[nodiscard]] std::size_t high() const { return start < end ? end : start; }
    /// 100 only for all of it.
    [[nodiscard]] std::size_t percent() const { return 100 * (high() - low() + 1) / length; }
};

struct shown_hit {
    std::size_t rank;  ///< of its target
    std::string title;
    shown_range query;
    shown_range target;
    double identity;  ///< in percent
    double bits;
    double evalue;
    std::string alignment{};  ///< as lines of text; empty if it is left out
};

struct shown_query {
    std::string title;
    std::size_t length;
    std::size_t targets;     ///< in the result
    std::size_t alignments;  ///< the same
    std::vector<shown_hit> hits{};
};

struct view_limits {
    std::size_t alignments;  ///< in all
    std::size_t of_a_pair;   ///< unless fewer targets leave room for more
    std::size_t columns;     ///< of an alignment whose letters are shown
};

/// The best hits, within the limits.
[[nodiscard]] shown_query view_of(const query_report& query, view_limits limits);

/// Such as "3 targets".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// Such as "12 more targets and 3 more alignments"; empty if all are shown.
[[nodiscard]] std::string what_is_left_out(const shown_query& query);
/// 0 for a hit that chance gives easily, then 1 and 2 for stronger ones, and 3 for a close match.
[[nodiscard]] std::size_t strength_of(const shown_hit& hit);
/// Valid UTF-8 that steers no display. With `narrow`, every character is one column wide.
[[nodiscard]] std::string harmless_text(std::string_view bytes, bool narrow);

}  // namespace swsearch::io
