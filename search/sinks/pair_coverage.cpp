#include "search/sinks/pair_coverage.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <vector>

#include "align_kernels/alignment.hpp"

namespace swsearch {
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
