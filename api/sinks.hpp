// Results as the API returns them. This header is private.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "api/contents.hpp"
#include "search/sinks/hit_rows.hpp"
#include "search/sinks/sink.hpp"

namespace swsearch::api {

class hit_sink final : public sink {
public:
    hit_sink(const record_numbers& queries, const record_numbers& targets) : queries_(queries), targets_(targets) {}

    [[nodiscard]] io::report_needs needs() const override { return {}; }
    void begin(std::shared_ptr<const search_plan> plan, bool /*resumes*/) override { plan_ = std::move(plan); }

    void take(std::vector<query_result> results) override {
        for (const query_result& result : results) {
            for (const swsearch::hit& found : result.hits) {
                for (const hsp& aligned : found.alignments) {
                    add(queries_.index_of(result.query), full_row(*plan_, result, found, aligned),
                        targets_.index_of(found.number));
                }
            }
        }
    }

    std::vector<full_hit> hits;

private:
    void add(std::size_t query, io::hit_row row, std::size_t target) {
        const auto segment_of = [](std::size_t index, io::hit_side& side) {
            return segment{index, side.start, side.end, side.frame, std::move(side.aligned)};
        };
        const io::hit_counts counts(row);
        const std::size_t mismatches = row.length() - counts.identities - counts.gaps;
        hits.push_back({{segment_of(query, row.query), segment_of(target, row.target), row.score, row.bits, row.evalue},
                        label_of(row.target.header, row.target.length),
                        counts.identities,
                        counts.positives,
                        mismatches,
                        counts.gap_runs,
                        counts.gaps});
    }

    const record_numbers& queries_;
    const record_numbers& targets_;
    std::shared_ptr<const search_plan> plan_;
};

/// Empty sequences keep their places, with scores of 0.
class matrix_sink final : public score_sink {
public:
    matrix_sink(score_matrix& matrix, const record_numbers& queries, const record_numbers& targets)
        : matrix_(matrix), queries_(queries), targets_(targets) {}

    void begin(std::span<const std::string_view> /*query_headers*/, bool /*resumes*/) override {}

    void write(std::span<const std::string_view> target_headers, std::span<const int> scores) override {
        const std::size_t width = matrix_.queries - queries_.skipped();
        for (std::size_t target = 0; target < target_headers.size(); ++target) {
            const std::size_t row = targets_.index_of(written_++);
            matrix_.targets = std::max(matrix_.targets, row + 1);
            matrix_.scores.resize(matrix_.targets * matrix_.queries);
            for (std::size_t query = 0; query < width; ++query) {
                matrix_.scores[row * matrix_.queries + queries_.index_of(query)] = scores[target * width + query];
            }
        }
    }

private:
    score_matrix& matrix_;
    const record_numbers& queries_;
    const record_numbers& targets_;
    std::size_t written_ = 0;
};

}  // namespace swsearch::api
