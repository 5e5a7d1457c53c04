#include "search/hit_writer.hpp"

#include <algorithm>
#include <utility>

#include "search/workers.hpp"

namespace swsearch {
namespace {

constexpr std::size_t most_pending_bytes = std::size_t{192} << 20U;
constexpr std::size_t write_bytes = std::size_t{1} << 18U;
/// A few milliseconds of work.
constexpr double run_cells = 2e7;
/// What a line costs apart from its alignment.
constexpr double line_cells = 1e4;
constexpr std::size_t line_bytes = 128;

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
      pool_(options.devices.threads,
            [this, simd = choose_simd(options.devices.simd)] { return cpu::pair_aligner(scheme_, simd); }) {}

void hit_writer::add(reported_hit row) {
    const double cells = line_cells + static_cast<double>(row.query.size() * row.target->residues.size());
    if (open_run_.cells + cells > run_cells) {
        start_run();
    }
    open_run_.cells += cells;
    open_run_.bytes += line_bytes + row.query_header.size() + row.target->header.size() +
                       std::min(row.query.size(), row.target->residues.size());
    open_run_.rows.push_back(std::move(row));
}

void hit_writer::flush() {
    start_run();
    write_until(0);
}

void hit_writer::start_run() {
    if (open_run_.rows.empty()) {
        return;
    }
    run started = std::exchange(open_run_, {});
    auto work = [this, rows = std::move(started.rows)](cpu::pair_aligner& aligner) {
        std::string text;
        for (const reported_hit& row : rows) {
            describe(text, row, aligner);
        }
        return text;
    };
    // A long pair goes ahead of the queue, so that it does not finish last.
    pending_.push_back({.text = pool_.submit(std::move(work), started.cells > run_cells), .bytes = started.bytes});
    pending_bytes_ += started.bytes;
    if (pending_bytes_ > most_pending_bytes) {
        write_until(most_pending_bytes - write_bytes);
    }
}

void hit_writer::write_until(std::size_t pending_bytes) {
    std::string text;
    while (pending_bytes_ > pending_bytes) {
        text += pending_.front().text.get();
        pending_bytes_ -= pending_.front().bytes;
        pending_.pop_front();
        if (text.size() >= write_bytes || pending_bytes_ <= pending_bytes) {
            out_.write(std::exchange(text, {}));
        }
    }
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
