#include "search/hit_writer.hpp"

#include <algorithm>
#include <utility>

#include "align_kernels/parallel.hpp"
#include "search/workers.hpp"

namespace swsearch {
namespace {

/// Bounds the text in memory, since a line can hold both sequences.
constexpr std::size_t most_waiting_letters = std::size_t{1} << 27U;
constexpr std::size_t most_waiting_hits = std::size_t{1} << 17U;
/// Hits go to threads in runs of about this many cells, within which a query's profile is reused.
constexpr double run_cells = 2e7;
/// What a line costs apart from its alignment, in cells.
constexpr double line_cells = 1e4;

struct run {
    std::span<const reported_hit> rows;
    double cells;
    std::string text{};
};

char upper(char letter) {
    return letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

void lay_out(io::hit_row& row, const alignment& path, std::string_view query, std::string_view target,
             const substitution_matrix& matrix) {
    row.query.start = path.query_begin + 1;
    row.query.end = path.query_end;
    row.target.start = path.target_begin + 1;
    row.target.end = path.target_end;
    row.query.aligned.reserve(path.columns.size());
    row.target.aligned.reserve(path.columns.size());
    std::size_t i = path.query_begin;
    std::size_t j = path.target_begin;
    for (const char column : path.columns) {
        if (column == alignment::pair && matrix.by_letter(query[i], target[j]) > 0) {
            ++row.positives;
        }
        row.query.aligned += column == alignment::target_only ? '-' : upper(query[i++]);
        row.target.aligned += column == alignment::query_only ? '-' : upper(target[j++]);
    }
}

}  // namespace

hit_writer::hit_writer(const search_options& options, const io::tabular_format& format, io::output_file& out)
    : scheme_(options.scheme),
      format_(format),
      aligns_(format.needs_alignment()),
      out_(out),
      simd_(choose_simd(options.devices.simd)),
      threads_(options.devices.threads) {}

void hit_writer::add(reported_hit row) {
    waiting_letters_ +=
        row.query_header.size() + row.target->header.size() + std::min(row.query.size(), row.target->length);
    waiting_.push_back(std::move(row));
    if (waiting_.size() >= most_waiting_hits || waiting_letters_ >= most_waiting_letters) {
        flush();
    }
}

void hit_writer::flush() {
    std::vector<run> runs;
    for (const reported_hit& row : waiting_) {
        const double cells = line_cells + static_cast<double>(row.query.size() * row.target->residues.size());
        if (runs.empty() || runs.back().cells + cells > run_cells) {
            runs.push_back({.rows = {&row, 0}, .cells = 0});
        }
        runs.back().rows = {runs.back().rows.data(), runs.back().rows.size() + 1};
        runs.back().cells += cells;
    }
    std::vector<run*> longest_first(runs.size());
    std::ranges::transform(runs, longest_first.begin(), [](run& next) { return &next; });
    std::ranges::sort(longest_first, std::greater{}, &run::cells);
    parallel_for(
        runs.size(), threads_, [this] { return cpu::pair_aligner(scheme_, simd_); },
        [&](cpu::pair_aligner& aligner, std::size_t index) {
            for (const reported_hit& row : longest_first[index]->rows) {
                describe(longest_first[index]->text, row, aligner);
            }
        });

    std::string text;
    for (const run& next : runs) {
        text += next.text;
    }
    out_.write(text);
    waiting_.clear();
    waiting_letters_ = 0;
}

void hit_writer::describe(std::string& out, const reported_hit& row, cpu::pair_aligner& aligner) const {
    io::hit_row line{.query = {.header = row.query_header, .length = row.query.size()},
                     .target = {.header = row.target->header, .length = row.target->length},
                     .score = row.score,
                     .bits = row.bits,
                     .evalue = row.evalue};
    if (aligns_) {
        const std::string_view target = row.target->residues;
        lay_out(line, aligner.align(row.query, target, row.score), row.query, target, scheme_.matrix);
    }
    format_.append(out, line);
}

}  // namespace swsearch
