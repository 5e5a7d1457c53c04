#include "align_kernels/cuda/pair_plan.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "align_kernels/cuda/staging.hpp"
#include "align_kernels/cuda/sweep_arguments.hpp"

namespace swsearch::cuda {
namespace {

std::vector<std::uint32_t> queries_in(const std::vector<scored_pair>& pairs, std::size_t count) {
    std::vector<bool> seen(count);
    std::vector<std::uint32_t> queries;
    for (const scored_pair& pair : pairs) {
        if (!seen[pair.query]) {
            seen[pair.query] = true;
            queries.push_back(pair.query);
        }
    }
    return queries;
}

}  // namespace

double pair_plan::padded_cells(std::size_t query, std::size_t target) {
    const std::size_t lanes = divide_up(query, pair_rows);
    return static_cast<double>(lanes * pair_rows * (target + std::min<std::size_t>(lanes, warp_lanes)));
}

pair_plan::pair_plan(const pass_input& input, std::vector<scored_pair> pairs)
    : input_(input),
      pairs_(std::move(pairs)),
      queries_(queries_in(pairs_, input.queries.size())),
      table_(input.queries, queries_),
      first_row_(input.queries.size()),
      first_letter_(input.pieces.size(), unused) {
    for (const std::uint32_t query : queries_) {
        first_row_[query] = static_cast<std::uint32_t>(rows_);
        rows_ += divide_up(input.queries[query].size(), pair_rows) * pair_rows;
    }
    // Pairs that share a warp should be equally long, and the longest should start first.
    for (scored_pair& pair : pairs_) {
        pair.score = static_cast<int>(input.pieces[pair.target].size());
    }
    std::ranges::sort(pairs_, std::greater{}, &scored_pair::score);
    listed_.reserve(pairs_.size() + 1);
    std::ranges::for_each(pairs_, [this](const scored_pair& pair) { list(pair); });
    listed_.emplace_back().first_lane = UINT32_MAX;

    offsets memory;
    map_ = {.scores = memory.take(sizeof(std::int32_t) * pairs_.size()),
            .next_job = memory.take(sizeof(std::uint32_t)),
            .columns_done = memory.take(sizeof(std::uint32_t) * jobs_.size()),
            .codes = memory.take(256),
            .table = memory.take(table_kind() == pair_table::lane_bytes ? rows_ * (input.scheme().matrix.letters() + 1)
                                                                        : table_.bytes()),
            .pairs = memory.take(sizeof(listed_pair) * listed_.size()),
            .jobs = memory.take(sizeof(pair_job) * jobs_.size()),
            .rows = memory.take(sizeof(std::uint32_t) * rows_),
            .letters = memory.take(letters_),
            .edges = memory.take(sizeof(pair_edge) * edges_),
            .end = memory.end};
}

/// A pair that does not fit the rest of a job starts the next. So a job waits only for earlier ones of its first pair.
void pair_plan::list(const scored_pair& pair) {
    const std::size_t lanes = divide_up(input_.queries[pair.query].size(), pair_rows);
    const std::size_t letters = input_.pieces[pair.target].size();
    if (lanes_ % warp_lanes + lanes > warp_lanes) {
        lanes_ = jobs_.size() * warp_lanes;
    }
    if (first_letter_[pair.target] == unused) {
        first_letter_[pair.target] = static_cast<std::uint32_t>(std::exchange(letters_, letters_ + letters));
    }
    for (std::size_t left = lanes; left > 0;) {
        if (lanes_ % warp_lanes == 0 && lanes_ == jobs_.size() * warp_lanes) {
            jobs_.push_back({.first_pair = static_cast<std::uint32_t>(listed_.size()), .steps = 0});
        }
        const std::size_t here = std::min<std::size_t>(left, warp_lanes);
        jobs_.back().steps = std::max(jobs_.back().steps, static_cast<std::uint32_t>(letters + here - 1));
        lanes_ += here;
        left -= here;
    }
    listed_.push_back({.first_lane = static_cast<std::uint32_t>(lanes_ - lanes),
                       .lanes = static_cast<std::uint32_t>(lanes),
                       .first_row = first_row_[pair.query],
                       .first_letter = first_letter_[pair.target],
                       .letters = static_cast<std::uint32_t>(letters),
                       .first_edge = static_cast<std::uint32_t>(edges_)});
    edges_ += lanes > warp_lanes ? letters : 0;
}

pair_table pair_plan::table_kind() const {
    if (input_.range.lowest < INT8_MIN || input_.range.highest > INT8_MAX) {
        return pair_table::words;
    }
    return table_.has_own_rows() ? pair_table::lane_bytes : pair_table::matrix_bytes;
}

void pair_plan::write_lane_bytes(std::int8_t* table) const {
    const auto letters = static_cast<std::size_t>(input_.scheme().matrix.letters());
    std::fill_n(table, rows_ * (letters + 1), INT8_MIN);
    for (const std::uint32_t query : queries_) {
        for (std::size_t position = 0; position < input_.queries[query].size(); ++position) {
            const std::size_t row = first_row_[query] + position;
            std::int8_t* const first = table + row / pair_rows * pair_rows * (letters + 1) + row % pair_rows;
            const score_row& scores = input_.queries[query].row(position);
            for (std::size_t code = 0; code < letters; ++code) {
                first[code * pair_rows] = static_cast<std::int8_t>(scores[code]);
            }
        }
    }
}

std::size_t pair_plan::useful_blocks() const {
    // Blocks are half filled, since a warp among few runs faster than in a full block.
    std::size_t steps = 0;
    for (const pair_job& job : jobs_) {
        steps += job.steps;
    }
    return std::min(divide_up(jobs_.size(), pair_warps / 2),
                    divide_up(2 * steps, pair_warps * std::min<std::size_t>(jobs_.front().steps, 4096)));
}

void pair_plan::stage(std::byte* host) const {
    std::memset(host, 0, map_.letters);
    for (int byte = 0; byte < 256; ++byte) {
        at<std::uint8_t>(host, map_.codes)[byte] = input_.scheme().matrix.code(static_cast<char>(byte));
    }
    if (table_kind() == pair_table::lane_bytes) {
        write_lane_bytes(at<std::int8_t>(host, map_.table));
    } else {
        table_.write(at<std::int32_t>(host, map_.table), -input_.scheme().gaps.first(), 0);
    }
    std::ranges::copy(listed_, at<listed_pair>(host, map_.pairs));
    std::ranges::copy(jobs_, at<pair_job>(host, map_.jobs));
    for (const std::uint32_t query : queries_) {
        table_.write_rows(query, 0, SIZE_MAX, at<std::uint32_t>(host, map_.rows) + first_row_[query]);
    }
    for (std::size_t piece = 0; piece < first_letter_.size(); ++piece) {
        if (first_letter_[piece] != unused) {
            std::ranges::copy(input_.pieces[piece], at<char>(host, map_.letters) + first_letter_[piece]);
        }
    }
}

pair_arguments pair_plan::arguments(std::byte* device) const {
    const scoring_scheme& scheme = input_.scheme();
    return {.pairs = at<listed_pair>(device, map_.pairs),
            .jobs = at<pair_job>(device, map_.jobs),
            .rows = at<std::uint32_t>(device, map_.rows),
            .letters = at<std::uint8_t>(device, map_.letters),
            .codes = at<std::uint8_t>(device, map_.codes),
            .table = at<std::int32_t>(device, map_.table),
            .edges = at<pair_edge>(device, map_.edges),
            .next_job = at<std::uint32_t>(device, map_.next_job),
            .columns_done = at<std::uint32_t>(device, map_.columns_done),
            .scores = at<std::int32_t>(device, map_.scores),
            .job_count = static_cast<std::uint32_t>(jobs_.size()),
            .table_pitch = static_cast<std::uint32_t>(table_.pitch()),
            .padding_code = static_cast<std::uint32_t>(scheme.matrix.letters()),
            .open = -scheme.gaps.first(),
            .extend = -scheme.gaps.extend};
}

}  // namespace swsearch::cuda
