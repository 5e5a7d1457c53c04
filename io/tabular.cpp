#include "io/tabular.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "io/sequences.hpp"

namespace swsearch::io {
namespace {

enum class needs : std::uint8_t { nothing, statistics, alignment };

/// A hit with the counts that several columns share.
struct counted_hit {
    const hit_row* row;
    std::size_t length;
    std::size_t identities = 0;
    std::size_t gaps = 0;
    std::size_t gap_runs = 0;

    explicit counted_hit(const hit_row& hit) : row(&hit), length(hit.query.aligned.size()) {
        for (std::size_t i = 0; i < length; ++i) {
            identities += hit.query.aligned[i] == hit.target.aligned[i] ? 1 : 0;
        }
        for (const std::string_view side :
             {std::string_view(hit.query.aligned), std::string_view(hit.target.aligned)}) {
            for (std::size_t i = side.find('-'); i != std::string::npos; i = side.find('-', i + 1)) {
                ++gaps;
                gap_runs += i == 0 || side[i - 1] != '-' ? 1 : 0;
            }
        }
    }

    const hit_row* operator->() const { return row; }
    [[nodiscard]] double percent(std::size_t count) const {
        return 100.0 * static_cast<double>(count) / static_cast<double>(length);
    }
};

void number(std::string& out, std::size_t value) {
    const fmt::format_int digits(value);
    out.append(digits.data(), digits.size());
}

/// A tab in a title would start another column.
void title(std::string& out, std::string_view header) {
    std::ranges::replace_copy(header, std::back_inserter(out), '\t', ' ');
}

/// BLAST+ rounds, but shows 100 only for the whole sequence.
void coverage(std::string& out, const hit_side& side) {
    const double percent = 100.0 * static_cast<double>(side.end - side.start + 1) / static_cast<double>(side.length);
    number(out, static_cast<std::size_t>(percent < 99 ? percent + 0.5 : percent));
}

void btop(std::string& out, const counted_hit& hit) {
    for (std::size_t i = 0; i < hit.length;) {
        const std::size_t start = i;
        while (i < hit.length && hit->query.aligned[i] == hit->target.aligned[i]) {
            ++i;
        }
        if (i > start) {
            number(out, i - start);
        } else {
            out += hit->query.aligned[i];
            out += hit->target.aligned[i++];
        }
    }
}

void cigar(std::string& out, const counted_hit& hit) {
    const auto operation = [&](std::size_t i) {
        return hit->target.aligned[i] == '-' ? 'I' : hit->query.aligned[i] == '-' ? 'D' : 'M';
    };
    for (std::size_t i = 0; i < hit.length;) {
        const std::size_t start = i;
        while (i < hit.length && operation(i) == operation(start)) {
            ++i;
        }
        number(out, i - start);
        out += operation(start);
    }
}

}  // namespace

struct column {
    std::string_view name;
    needs input;
    void (*write)(std::string& out, const counted_hit& hit);
};

namespace {

constexpr std::string_view standard_columns =
    "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore";

using enum needs;
constexpr auto all_columns = std::to_array<column>({
    {"qseqid", nothing, [](auto& out, auto& hit) { out += id_of(hit->query.header); }},
    {"sseqid", nothing, [](auto& out, auto& hit) { out += id_of(hit->target.header); }},
    {"qtitle", nothing, [](auto& out, auto& hit) { title(out, hit->query.header); }},
    {"stitle", nothing, [](auto& out, auto& hit) { title(out, hit->target.header); }},
    {"qlen", nothing, [](auto& out, auto& hit) { number(out, hit->query.length); }},
    {"slen", nothing, [](auto& out, auto& hit) { number(out, hit->target.length); }},
    {"qstart", alignment, [](auto& out, auto& hit) { number(out, hit->query.start); }},
    {"qend", alignment, [](auto& out, auto& hit) { number(out, hit->query.end); }},
    {"sstart", alignment, [](auto& out, auto& hit) { number(out, hit->target.start); }},
    {"send", alignment, [](auto& out, auto& hit) { number(out, hit->target.end); }},
    // These three are what blastp prints for proteins.
    {"qframe", nothing, [](auto& out, auto&) { out += '1'; }},
    {"sframe", nothing, [](auto& out, auto&) { out += '1'; }},
    {"sstrand", nothing, [](auto& out, auto&) { out += "N/A"; }},
    {"qseq", alignment, [](auto& out, auto& hit) { out += hit->query.aligned; }},
    {"sseq", alignment, [](auto& out, auto& hit) { out += hit->target.aligned; }},
    {"score", nothing, [](auto& out, auto& hit) { number(out, hit->score); }},
    {"bitscore", statistics, [](auto& out, auto& hit) { out += fmt::format("{:.1f}", hit->bits); }},
    {"evalue", statistics, [](auto& out, auto& hit) { out += fmt::format("{:.2e}", hit->evalue); }},
    {"length", alignment, [](auto& out, auto& hit) { number(out, hit.length); }},
    {"pident", alignment, [](auto& out, auto& hit) { out += fmt::format("{:.3f}", hit.percent(hit.identities)); }},
    {"nident", alignment, [](auto& out, auto& hit) { number(out, hit.identities); }},
    {"ppos", alignment, [](auto& out, auto& hit) { out += fmt::format("{:.2f}", hit.percent(hit->positives)); }},
    {"positive", alignment, [](auto& out, auto& hit) { number(out, hit->positives); }},
    {"mismatch", alignment, [](auto& out, auto& hit) { number(out, hit.length - hit.identities - hit.gaps); }},
    {"gapopen", alignment, [](auto& out, auto& hit) { number(out, hit.gap_runs); }},
    {"gaps", alignment, [](auto& out, auto& hit) { number(out, hit.gaps); }},
    {"qcovhsp", alignment, [](auto& out, auto& hit) { coverage(out, hit->query); }},
    {"scovhsp", alignment, [](auto& out, auto& hit) { coverage(out, hit->target); }},
    {"btop", alignment, btop},
    {"cigar", alignment, cigar},
});

std::vector<std::string> words(std::string_view text) {
    std::istringstream in{std::string(text)};
    return {std::istream_iterator<std::string>(in), {}};
}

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

}  // namespace

tabular_format::tabular_format(std::string_view names) {
    for (const std::string& word : words(words(names).empty() ? "std" : names)) {
        for (const std::string& name : words(word == "std" ? standard_columns : word)) {
            columns_.push_back(find_column(name));
        }
    }
}

bool tabular_format::needs_alignment() const {
    return std::ranges::find(columns_, alignment, &column::input) != columns_.end();
}

bool tabular_format::needs_statistics() const {
    return std::ranges::find(columns_, statistics, &column::input) != columns_.end();
}

void tabular_format::append(std::string& out, const hit_row& hit) const {
    const counted_hit counted(hit);
    for (const column* next : columns_) {
        next->write(out, counted);
        out += '\t';
    }
    out.back() = '\n';
}

}  // namespace swsearch::io
