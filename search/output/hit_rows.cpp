#include "search/output/hit_rows.hpp"

#include <algorithm>
#include <utility>

#include <iterator>
#include <map>
#include <vector>
#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/traceback/alignment.hpp"
#include "io/deflines.hpp"
#include "io/residues.hpp"

namespace swsearch {
namespace {

void place(io::hit_side& side, letter_range source) {
    const std::size_t before = io::cut_of(side.header).before;
    side.start = before + (side.frame < 0 ? source.end : source.begin + 1);
    side.end = before + (side.frame < 0 ? source.begin + 1 : source.end);
}

/// A frame of the searched part, as one of the whole record.
int frame_in_record(const io::hit_side& side) {
    const io::record_cut cut = io::cut_of(side.header);
    const auto shifted = [](int frame, std::size_t skipped) {
        return 1 + (frame - 1 + static_cast<int>(skipped % 3)) % 3;
    };
    return side.frame < 0 ? -shifted(-side.frame, cut.after) : shifted(side.frame, cut.before);
}

/// `query` and `target` are the letters that the columns cover.
void lay_out(io::hit_row& row, const std::vector<column_run>& columns, std::string_view query, std::string_view target,
             const substitution_matrix& matrix) {
    const auto extend = [](std::string& line, std::string_view& letters, column_run run, char gap_kind) {
        if (run.kind == gap_kind) {
            line.append(run.length, '-');
        } else {
            line += letters.substr(0, run.length);
            letters.remove_prefix(run.length);
        }
    };
    for (const column_run run : columns) {
        const std::size_t start = row.positive.size();
        row.positive.append(run.length, ' ');
        for (std::size_t i = 0; i < run.length && run.kind == alignment::pair; ++i) {
            row.positive[start + i] = matrix.by_letter(query[i], target[i]) > 0 ? '+' : ' ';
        }
        extend(row.query.aligned, query, run, alignment::target_only);
        extend(row.target.aligned, target, run, alignment::query_only);
    }
    for (std::size_t column = 0; column < row.length(); ++column) {
        const char own = io::upper(row.query.aligned[column]);
        const char other = io::upper(row.target.aligned[column]);
        const bool is_covered =
            row.mode == io::search_mode::blastn && own != '-' && other != '-' && covers_base(own, other);
        row.edits += own == other || is_covered ? 0 : 1;
    }
    for (std::string* line : {&row.query.aligned, &row.target.aligned}) {
        std::ranges::transform(*line, line->begin(), [](char letter) { return io::upper(letter); });
    }
}

}  // namespace

io::hit_side query_side(const search_plan& plan, std::size_t query) {
    const std::string_view header = plan.queries.headers[query];
    return {.header = header,
            .length = plan.queries.residues[query].size() + io::cut_of(header).letters(),
            .number = query};
}

io::hit_side target_side(const hit& found) {
    const std::string_view header = found.target->header;
    return {.header = header, .length = found.target->length + io::cut_of(header).letters(), .number = found.number};
}

io::hit_row bare_row(const search_plan& plan, const query_result& result, const hit& found, const hsp& aligned) {
    using enum io::search_mode;
    io::hit_row row{.mode = plan.method.mode,
                    .query = query_side(plan, result.query),
                    .target = target_side(found),
                    .query_letters = plan.queries.residues[result.query],
                    .is_first = &aligned == result.hits.front().alignments.data(),
                    .is_further = &aligned != found.alignments.data(),
                    .score = aligned.score / plan.method.shown.score_unit,
                    .bits = aligned.bits,
                    .evalue = aligned.evalue,
                    .rank = static_cast<std::size_t>(&found - result.hits.data()),
                    .rank_in_pair = static_cast<std::size_t>(&aligned - found.alignments.data()),
                    .ends_pair = &aligned == &found.alignments.back()};
    row.query.frame = aligned.query_frame;
    row.target.frame = aligned.target_frame;
    if (row.mode == blastn) {
        std::swap(row.query.frame, row.target.frame);
    } else if (row.mode != blastp) {
        io::hit_side& translated = row.mode == blastx ? row.query : row.target;
        translated.frame = frame_in_record(translated);
        (row.mode == blastx ? row.target : row.query).frame = 0;
    }
    if (plan.aligns) {
        place(row.query, plan.method.queries.source(row.query_letters.size(), aligned.query_frame, aligned.query));
        place(row.target, plan.method.targets.source(found.target->length, aligned.target_frame, aligned.target));
    }
    return row;
}

io::hit_row full_row(const search_plan& plan, const query_result& result, const hit& found, const hsp& aligned) {
    io::hit_row row = bare_row(plan, result, found, aligned);
    if (!plan.aligns) {
        return row;
    }
    const search_method& method = plan.method;
    const letter_range in_query = method.queries.source(row.query_letters.size(), aligned.query_frame, aligned.query);
    const std::string_view query = in_query.of(row.query_letters);
    const std::string target = found.target->read(method.targets, aligned.target_frame, aligned.target);
    if (method.mode == io::search_mode::blastn && aligned.query_frame < 0) {
        // It was the query that was turned round, but BLAST+ shows the target so.
        lay_out(row, {aligned.columns.rbegin(), aligned.columns.rend()}, query, io::reverse_complement(target),
                method.scheme.matrix);
    } else {
        lay_out(row, aligned.columns, method.queries.read(query, aligned.query_frame), target, method.scheme.matrix);
    }
    return row;
}

namespace {

class covered_letters {
public:
    /// Returns the parts that were not covered before.
    std::vector<letter_range> add(letter_range range) {
        auto next = ends_.upper_bound(range.begin);
        if (next != ends_.begin() && std::prev(next)->second >= range.begin) {
            --next;
        }
        std::vector<letter_range> added;
        letter_range merged = range;
        std::uint32_t from = range.begin;
        for (; next != ends_.end() && next->first <= range.end; next = ends_.erase(next)) {
            if (from < next->first) {
                added.push_back({.begin = from, .end = next->first});
            }
            from = next->second;
            merged = {.begin = std::min(merged.begin, next->first), .end = std::max(merged.end, next->second)};
        }
        if (from < range.end) {
            added.push_back({.begin = from, .end = range.end});
        }
        ends_.emplace(merged.begin, merged.end);
        return added;
    }

    [[nodiscard]] std::size_t count() const {
        std::size_t letters = 0;
        for (const auto& [begin, end] : ends_) {
            letters += end - begin;
        }
        return letters;
    }

private:
    std::map<std::uint32_t, std::uint32_t> ends_;  ///< of ranges that do not touch, by their starts
};

/// The query's letters from the column of the first of those of the target to that of the last.
letter_range query_range_facing(const hsp& aligned, letter_range part) {
    letter_range facing{};
    std::uint32_t query = aligned.query.begin;
    std::uint32_t target = aligned.target.begin;
    for (const column_run run : aligned.columns) {
        const auto query_at = [&](std::uint32_t place) {
            return run.kind == alignment::pair ? query + std::min(place - target, run.length) : query;
        };
        if (target <= part.begin) {
            facing.begin = query_at(part.begin);
        }
        if (target < part.end) {
            facing.end = query_at(part.end);
        }
        query += run.kind == alignment::target_only ? 0 : run.length;
        target += run.kind == alignment::query_only ? 0 : run.length;
    }
    return facing;
}

}  // namespace

io::pair_coverage coverage_of(const search_method& method, std::size_t query_length, const hit& found) {
    covered_letters any;
    covered_letters unique;
    covered_letters of_target;
    for (const hsp& aligned : found.alignments) {
        any.add(method.queries.source(query_length, aligned.query_frame, aligned.query));
        if (method.mode == io::search_mode::blastn) {
            for (const letter_range part : of_target.add(aligned.target)) {
                unique.add(method.queries.source(query_length, aligned.query_frame, query_range_facing(aligned, part)));
            }
        }
    }
    return {.letters = any.count(), .unique = unique.count()};
}

}  // namespace swsearch
