#include "search/results/hit_alignment.hpp"

#include <algorithm>
#include <utility>

#include "io/nucleotides.hpp"
#include "io/residues.hpp"

namespace swsearch {
namespace {

letter_range narrowed(std::size_t begin, std::size_t end) {
    return {.begin = static_cast<std::uint32_t>(begin), .end = static_cast<std::uint32_t>(end)};
}

void place(io::hit_side& side, letter_range source) {
    side.start = side.frame < 0 ? source.end : source.begin + 1;
    side.end = side.frame < 0 ? source.begin + 1 : source.end;
}

/// `query` and `target` are the letters that the columns cover.
void lay_out(io::hit_row& row, std::string_view columns, std::string_view query, std::string_view target,
             const substitution_matrix& matrix) {
    row.query.aligned.assign(columns.size(), '-');
    row.target.aligned.assign(columns.size(), '-');
    row.positive.assign(columns.size(), ' ');
    for (std::size_t column = 0, i = 0, j = 0; column < columns.size(); ++column) {
        if (columns[column] == alignment::pair && matrix.by_letter(query[i], target[j]) > 0) {
            row.positive[column] = '+';
        }
        if (columns[column] != alignment::target_only) {
            row.query.aligned[column] = io::upper(query[i++]);
        }
        if (columns[column] != alignment::query_only) {
            row.target.aligned[column] = io::upper(target[j++]);
        }
    }
}

}  // namespace

io::hit_row describe(const hit& found, std::string_view query_header, std::string_view query, io::program mode) {
    io::hit_row row{
        .mode = mode,
        .query = {.header = query_header, .length = query.size(), .frame = found.query_frame},
        .target = {.header = found.target->header, .length = found.target->length, .frame = found.target_frame},
        .query_letters = query,
        .score = found.rank.score};
    if (mode == io::program::blastn) {
        std::swap(row.query.frame, row.target.frame);
    } else if (mode != io::program::blastp) {
        (mode == io::program::blastx ? row.target : row.query).frame = 0;
    }
    return row;
}

io::hit_row align(const reported_hit& reported, const search_method& method, cpu::pair_aligner& aligner) {
    const hit& found = reported.found;
    const kept_target& target = *found.target;
    io::hit_row row = reported.row;
    const letter_range kept = method.targets.source(target.length, found.target_frame, found.window);
    const std::string window = method.targets.read(
        narrowed(kept.begin - target.first, kept.end - target.first).of(target.residues), found.target_frame);

    alignment path = aligner.align(reported.query_frame, window, row.score);
    const letter_range in_frame = narrowed(path.query_begin, path.query_end);
    const letter_range in_window = narrowed(path.target_begin, path.target_end);
    const letter_range in_query = method.queries.source(row.query.length, found.query_frame, in_frame);
    place(row.query, in_query);
    place(row.target,
          method.targets.source(target.length, found.target_frame,
                                narrowed(found.window.begin + in_window.begin, found.window.begin + in_window.end)));
    if (method.mode == io::program::blastn && found.query_frame < 0) {
        // It was the query that was turned round, but BLAST+ shows the target so.
        std::ranges::reverse(path.columns);
        lay_out(row, path.columns, in_query.of(row.query_letters), io::reverse_complement(in_window.of(window)),
                method.scheme.matrix);
    } else {
        lay_out(row, path.columns, in_frame.of(reported.query_frame), in_window.of(window), method.scheme.matrix);
    }
    return row;
}

}  // namespace swsearch
