// Results as the API returns them. This header is private.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "api/contents.hpp"
#include "io/report/columns.hpp"
#include "io/report/score_writer.hpp"
#include "search/output/hit_rows.hpp"
#include "search/select/sink.hpp"

namespace swsearch::api {

struct hit::details {
    std::string query_header;
    std::string target_header;
    io::hit_row row;  ///< it views those two
    io::hit_counts counts;
    io::blast::taxon_names taxa;
};

class hit_sink final : public sink {
public:
    hit_sink(const record_numbers& queries, const record_numbers& targets) : queries_(queries), targets_(targets) {}

    [[nodiscard]] io::report_needs needs() const override { return {}; }
    void begin(std::shared_ptr<const search_plan> plan, bool /*resumes*/) override { plan_ = std::move(plan); }

    void take(std::vector<query_result> results) override {
        for (const query_result& result : results) {
            for (const swsearch::hit& found : result.hits) {
                const auto coverage = coverage_of(plan_->method, plan_->queries.residues[result.query].size(), found);
                for (const hsp& aligned : found.alignments) {
                    io::hit_row row = full_row(*plan_, result, found, aligned);
                    row.coverage = coverage;
                    add(queries_.index_of(result.query), row, targets_.index_of(found.number));
                }
            }
        }
    }

    std::vector<hit> hits;

private:
    void add(std::size_t query, const io::hit_row& row, std::size_t target) {
        const auto kept = std::make_shared<hit::details>(hit::details{
            std::string(row.query.header), std::string(row.target.header), row, io::hit_counts(row), taxa_});
        kept->row.query.header = kept->query_header;
        kept->row.target.header = kept->target_header;
        kept->row.query_letters = {};
        const auto segment_of = [](std::size_t index, const io::hit_side& side) {
            return segment{index, side.start, side.end, side.frame, side.aligned};
        };
        hits.push_back(
            {segment_of(query, row.query), segment_of(target, row.target), row.score, row.bits, row.evalue, kept});
    }

    const record_numbers& queries_;
    const record_numbers& targets_;
    io::blast::taxon_names taxa_;
    std::shared_ptr<const search_plan> plan_;
};

/// Empty sequences keep their places, with scores of 0.
class matrix_sink final : public io::score_writer {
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
