#include "align_kernels/cuda/align_plan.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

#include "align_kernels/cuda/staging.hpp"
#include "align_kernels/cuda/tuning.hpp"

namespace swsearch::cuda {
namespace {

constexpr std::uint32_t not_listed = UINT32_MAX;
constexpr std::size_t table_row_bytes = 32;
/// The inputs and the output may take one of so many shares of the memory, and so may a single pair.
constexpr std::size_t memory_shares = 4;

std::size_t cells_of(const aligned_pair& pair) {
    const pair_layout layout(pair);
    return layout.strips * layout.height() * (pair.letters + warp_lanes * layout.blocks_across);
}

std::uint32_t clamped(std::size_t number) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(number, UINT32_MAX));
}

}  // namespace

bool suits_kernel(const profile& query, int score, const alignment_rules& rules) {
    return rules.word == 0 && score <= INT16_MAX && query.range().lowest > INT8_MIN &&
           query.range().highest <= INT8_MAX;
}

align_plan::align_plan(const align_request& request, std::size_t first, align_limits limits)
    : request_(request),
      end_(first),
      warps_(std::min<std::size_t>(most_align_warps, limits.shared_bytes / align_warp_bytes(matrix().letters()))),
      first_row_(request.queries.size(), not_listed) {
    const auto listed_bytes = [this] {
        return table_rows_ * table_row_bytes + (rows_ + output_words_) * sizeof(std::uint32_t) + letters_ +
               entries_.size() * (sizeof(aligned_pair) + sizeof(std::uint64_t) + 1);
    };
    while (end_ < request.pairs.size() && (end_ == first || listed_bytes() < limits.memory_bytes / memory_shares / 2)) {
        list(static_cast<std::uint32_t>(end_++), limits);
    }
    output_words_ += std::min<std::size_t>(most_alignments * 64, limits.memory_bytes / 64);

    std::ranges::sort(entries_, std::greater{}, [](const entry& one) { return std::tuple(one.needs_team, one.bytes); });
    team_pairs_ = std::ranges::count(entries_, true, &entry::needs_team);
    offsets memory;
    map_ = {.counters = memory.take(sizeof(align_counters)),
            .declined = memory.take(entries_.size()),
            .codes = memory.take(256),
            .table = memory.take(table_rows_ * table_row_bytes),
            .pairs = memory.take(entries_.size() * sizeof(aligned_pair)),
            .rows = memory.take(rows_ * sizeof(std::uint32_t)),
            .letters = memory.take(letters_),
            .offsets = memory.take(entries_.size() * sizeof(std::uint64_t)),
            .output = memory.take(output_words_ * sizeof(std::uint32_t)),
            .workers = memory.end,
            .end = memory.end};
    if (!entries_.empty()) {
        hire_workers(limits, limits.memory_bytes - map_.workers);
    }
}

void align_plan::list(std::uint32_t index, const align_limits& limits) {
    const pair_to_align& asked = request_.pairs[index];
    const profile& query = request_.queries[asked.query];
    const bool is_new = first_row_[asked.query] == not_listed;
    const aligned_pair pair{.first_row = (is_new ? clamped(rows_) : first_row_[asked.query]) + asked.rows.begin,
                            .rows = clamped(asked.rows.size()),
                            .first_letter = clamped(letters_),
                            .letters = clamped(asked.target.size()),
                            .least_score = asked.rules.least_score,
                            .max_drop = asked.rules.max_drop,
                            .most = clamped(asked.rules.most),
                            .longest_boxed = clamped(asked.rules.longest_boxed),
                            .frame = asked.rules.frame};
    const pair_layout layout(pair);
    const std::size_t query_bytes =
        query.size() * (sizeof(std::uint32_t) + (query.has_own_rows() ? table_row_bytes : 0));
    if (warps_ == 0 || !asked.seeds.empty() || !suits_kernel(query, asked.score, asked.rules) ||
        layout.end + query_bytes > limits.memory_bytes / memory_shares) {
        return;
    }
    if (is_new) {
        first_row_[asked.query] = clamped(std::exchange(rows_, rows_ + query.size()));
        table_rows_ += query.has_own_rows() ? query.size() : 0;
        queries_.push_back(asked.query);
    }
    letters_ += pair.letters;
    output_words_ += 4 * head_words + std::min(pair.rows, pair.letters) / 4;
    entries_.push_back({.pair = pair,
                        .index = index,
                        .bytes = divide_up(layout.end, 256) * 256,
                        .needs_team = layout.strips > 2 && cells_of(pair) >= limits.team_cells});
}

void align_plan::hire_workers(const align_limits& limits, std::size_t room) {
    // A block holds its multiprocessor until its last warp ends, so there are no more workers than the largest pair
    // leaves work for.
    const auto hire = [&](std::span<const entry> kind, std::size_t most, std::size_t bytes) {
        std::size_t cells = 0;
        for (const entry& one : kind) {
            cells += cells_of(one.pair);
        }
        std::size_t hired = 0;
        const std::size_t useful =
            kind.empty() ? 0 : divide_up(tuning::workers_per_largest * cells, cells_of(kind.front().pair));
        for (; hired < std::min({kind.size(), most, std::max(useful, warps_)}) &&
               map_.end + kind[hired].bytes <= map_.workers + bytes;
             ++hired) {
            offsets_.push_back(std::exchange(map_.end, map_.end + kind[hired].bytes) - map_.workers);
        }
        return hired;
    };
    const std::span<const entry> all(entries_);
    teams_ = hire(all.first(team_pairs_), limits.multiprocessors, team_pairs_ == all.size() ? room : room / 2);
    single_warps_ = hire(all.subspan(team_pairs_), limits.multiprocessors * warps_, room);
}

void align_plan::stage(std::byte* host) const {
    std::memset(host, 0, map_.pairs);
    *at<align_counters>(host, map_.counters) = {.next_pair = {clamped(teams_), clamped(team_pairs_ + single_warps_)},
                                                .words_taken = 0,
                                                .words_valid = clamped(output_words_)};
    for (int byte = 0; byte < 256; ++byte) {
        at<std::uint8_t>(host, map_.codes)[byte] = matrix().code(static_cast<char>(byte));
    }
    auto* const table = at<std::int8_t>(host, map_.table);
    std::fill_n(table, table_row_bytes, INT8_MIN);
    std::uint32_t table_rows = 1;
    const auto add_row = [&](const score_row& scores) {
        std::ranges::transform(scores, table + table_rows * table_row_bytes,
                               [](int score) { return static_cast<std::int8_t>(score); });
        return table_rows++;
    };
    for (int code = 0; code < matrix().letters(); ++code) {
        add_row(matrix().row(code));
    }
    for (const std::uint32_t index : queries_) {
        const profile& query = request_.queries[index];
        std::uint32_t* const rows = at<std::uint32_t>(host, map_.rows) + first_row_[index];
        for (std::size_t position = 0; position < query.size(); ++position) {
            rows[position] =
                query.has_own_rows() ? add_row(query.row(position)) : 1 + matrix().code(query.letters()[position]);
        }
    }
    std::ranges::transform(entries_, at<aligned_pair>(host, map_.pairs), &entry::pair);
    for (const entry& one : entries_) {
        std::ranges::copy(request_.pairs[one.index].target, at<char>(host, map_.letters) + one.pair.first_letter);
    }
    std::ranges::copy(offsets_, at<std::uint64_t>(host, map_.offsets));
}

align_arguments align_plan::arguments(std::byte* device) const {
    const gap_costs gaps = request_.queries.front().scheme().gaps;
    return {.pairs = at<aligned_pair>(device, map_.pairs),
            .rows = at<std::uint32_t>(device, map_.rows),
            .table = at<std::uint32_t>(device, map_.table),
            .letters = at<std::uint8_t>(device, map_.letters),
            .codes = at<std::uint8_t>(device, map_.codes),
            .offsets = at<std::uint64_t>(device, map_.offsets),
            .memory = device + map_.workers,
            .counters = at<align_counters>(device, map_.counters),
            .declined = at<std::uint8_t>(device, map_.declined),
            .output = at<std::uint32_t>(device, map_.output),
            .output_words = clamped(output_words_),
            .team_pairs = clamped(team_pairs_),
            .all_pairs = clamped(entries_.size()),
            .teams = clamped(teams_),
            .single_warps = clamped(single_warps_),
            .letter_count = static_cast<std::uint32_t>(matrix().letters()),
            .open = gaps.open,
            .extend = gaps.extend};
}

void align_plan::read(std::span<const std::byte> start, std::span<const std::uint32_t> output,
                      std::span<pair_alignments> found) const {
    for (std::size_t pair = 0; pair < entries_.size(); ++pair) {
        if (start[map_.declined + pair] == std::byte{0} && (entries_[pair].needs_team ? teams_ : single_warps_) > 0) {
            found[entries_[pair].index].emplace();
        }
    }
    constexpr std::array kinds{alignment::pair, alignment::query_only, alignment::target_only};
    for (alignment_head head{}; !output.empty(); output = output.subspan(head_words + head.runs)) {
        std::memcpy(&head, output.data(), sizeof head);
        pair_alignments& own = found[entries_[head.pair].index];
        if (!own) {
            continue;
        }
        const std::span<const std::uint32_t> starts = output.subspan(head_words, head.runs);
        std::vector<column_run> runs(head.runs);
        for (std::size_t run = 0; run < runs.size(); ++run) {
            const std::uint32_t end = run + 1 < runs.size() ? starts[run + 1] / 4 : head.columns;
            runs[run] = {.kind = kinds.at(starts[run] % 4), .length = end - starts[run] / 4};
        }
        own->push_back(
            {head.score, {head.query_begin, head.query_end}, {head.target_begin, head.target_end}, std::move(runs)});
    }
}

}  // namespace swsearch::cuda
