// BLAST+'s table of hits, format 6.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch::io {

/// One sequence's part in a hit. Only `header` and `length` are set unless a column needs the alignment.
struct hit_side {
    std::string_view header;
    std::size_t length = 0;
    std::size_t start = 0;  ///< from 1
    std::size_t end = 0;    ///< inclusive
    std::string aligned{};  ///< upper-case letters and '-'
};

struct hit_row {
    hit_side query;
    hit_side target;
    int score = 0;
    double bits = 0;
    double evalue = 0;
    std::size_t positives = 0;  ///< pairs that score above 0
};

struct column;

class tabular_format {
public:
    /// Takes column names between white space; none means `std`. Throws std::invalid_argument for an unknown one.
    explicit tabular_format(std::string_view names = "");

    [[nodiscard]] bool needs_alignment() const;
    [[nodiscard]] bool needs_statistics() const;

    /// Appends one line.
    void append(std::string& out, const hit_row& hit) const;

private:
    std::vector<const column*> columns_;
};

}  // namespace swsearch::io
