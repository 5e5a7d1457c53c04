#include "search/results/hit_writer.hpp"

#include <algorithm>
#include <utility>

#include "search/workers.hpp"

namespace swsearch {
namespace {

constexpr std::size_t most_pending_bytes = std::size_t{256} << 20U;
constexpr std::size_t write_bytes = std::size_t{1} << 18U;
/// A few milliseconds of work.
constexpr double run_cells = 2e7;
/// What a line costs apart from its alignment.
constexpr double line_cells = 1e4;

}  // namespace

hit_writer::hit_writer(const search_method& method, const io::report_format& format, const device_choice& devices,
                       io::output_file& out)
    : method_(method),
      format_(format),
      aligns_(format.needs().alignments),
      out_(out),
      pool_(devices.threads,
            [this, simd = choose_simd(devices.simd)] { return cpu::pair_aligner(method_.scheme, simd); }) {}

void hit_writer::add_text(std::string text) {
    if (!text.empty()) {
        make_room(line_cells, text.size());
        open_run_.items.emplace_back(std::move(text));
    }
}

void hit_writer::add(reported_hit row) {
    const std::size_t rows = aligns_ ? row.query_frame.size() : 0;
    const std::size_t columns = row.found.window.end - row.found.window.begin;
    make_room(line_cells + static_cast<double>(rows * columns),
              row.row.query.header.size() + row.row.target.header.size() + rows);
    open_run_.items.emplace_back(std::move(row));
}

void hit_writer::make_room(double cells, std::size_t bytes) {
    if (open_run_.cells + cells > run_cells) {
        start_run();
    }
    open_run_.cells += cells;
    open_run_.bytes += sizeof(reported_hit) + bytes;
}

void hit_writer::flush() {
    start_run();
    write_until(0);
}

void hit_writer::start_run() {
    if (open_run_.items.empty()) {
        return;
    }
    run started = std::exchange(open_run_, {});
    auto work = [this, items = std::move(started.items)](cpu::pair_aligner& aligner) {
        std::string text;
        for (const auto& item : items) {
            if (const auto* hit = std::get_if<reported_hit>(&item)) {
                format_.append(text, aligns_ ? align(*hit, method_, aligner) : hit->row);
            } else {
                text += std::get<std::string>(item);
            }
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

}  // namespace swsearch
