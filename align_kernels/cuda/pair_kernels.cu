// Exact scores, in 32 bits, for a list of scattered pairs. A lane holds 16 rows of one pair and takes one target letter
// in each step, one step behind the lane above. A *job* is the 32 lanes of a warp:
//
//     job 0   [ a long pair, rows 0 to 511                                ] ─ edges, through global memory ─┐
//     job 1   [ its other rows ][ a short pair ][ another ][    unused    ] ◀───────────────────────────────┘
//
// Warps take jobs in order, so the one that a job waits for is always running.
#include <array>

#include "align_kernels/cuda/cells.cuh"
#include "align_kernels/cuda/kernels.hpp"

namespace swsearch::cuda {
namespace {

using cells = int32_cells;

/// Columns between two words from a job to the next.
constexpr unsigned edge_stride = 32;

// Each of three classes finds the scores for one kind of pair_table. A lane calls begin() for each job, and then adds
// the scores of a column(), given as a code_offset(), to the diagonals.

/// The matrix as [row][code / 4][lane][code % 4] in shared memory, so that lanes never meet in a bank.
class matrix_bytes {
public:
    __device__ explicit matrix_bytes(const pair_arguments& in) {
        __shared__ std::array<std::int8_t, 32 * 32 * warp_lanes> shared;
        for (unsigned i = threadIdx.x; i < shared.size(); i += blockDim.x) {
            const unsigned code = std::min(i / (4 * warp_lanes) % 8 * 4 + i % 4, in.padding_code);
            shared[i] =
                static_cast<std::int8_t>(std::max(-128, in.table[code * in.table_pitch + i / (32 * warp_lanes)]));
        }
        table_ = shared.data();
    }

    __device__ void begin(const pair_arguments& in, unsigned first_row) {
        for (int row = 0; row < pair_rows; ++row) {
            rows_[row] = in.rows[first_row + row] * 32 * warp_lanes + threadIdx.x % warp_lanes * 4;
        }
    }
    [[nodiscard]] __device__ static unsigned code_offset(unsigned code) { return code / 4 * 4 * warp_lanes + code % 4; }
    [[nodiscard]] __device__ static unsigned column(unsigned offset) { return offset; }
    [[nodiscard]] __device__ reg match(reg diagonal, unsigned column, int row) const {
        return diagonal + table_[rows_[row] + column];
    }

private:
    const std::int8_t* table_;
    std::array<unsigned, pair_rows> rows_;
};

/// One load brings a lane's scores for a letter.
class lane_bytes {
public:
    __device__ explicit lane_bytes(const pair_arguments& /*in*/) {}

    __device__ void begin(const pair_arguments& in, unsigned first_row) {
        static_assert(pair_rows == sizeof(int4));
        scores_ = reinterpret_cast<const int4*>(in.table) + first_row / pair_rows * (in.padding_code + 1);
    }
    [[nodiscard]] __device__ static unsigned code_offset(unsigned code) { return code; }
    [[nodiscard]] __device__ int4 column(unsigned offset) const { return __ldg(scores_ + offset); }
    [[nodiscard]] __device__ static reg match(reg diagonal, int4 column, int row) {
        const int word = row < 4 ? column.x : row < 8 ? column.y : row < 12 ? column.z : column.w;
        return __dp4a(word, 1 << (8 * (row % 4)), cells::number(diagonal));
    }

private:
    const int4* scores_;
};

/// The row_table where it is.
class table_words {
public:
    __device__ explicit table_words(const pair_arguments& in) : table_(in.table), pitch_(in.table_pitch) {}

    __device__ void begin(const pair_arguments& in, unsigned first_row) {
        for (int row = 0; row < pair_rows; ++row) {
            rows_[row] = in.rows[first_row + row];
        }
    }
    [[nodiscard]] __device__ unsigned code_offset(unsigned code) const { return code * pitch_; }
    [[nodiscard]] __device__ static unsigned column(unsigned offset) { return offset; }
    [[nodiscard]] __device__ reg match(reg diagonal, unsigned column, int row) const {
        return diagonal + __ldg(table_ + (rows_[row] + column));
    }

private:
    const std::int32_t* table_;
    unsigned pitch_;
    std::array<unsigned, pair_rows> rows_;
};

/// The way from the job above into a job's first lane, and from its last lane to the job below. One array serves both,
/// since a job writes each column after it has read it.
struct job_link {
    pair_edge* edges;
    volatile std::uint32_t* done;  ///< this job's count, with that of the job above just before it
    unsigned letters;

    [[nodiscard]] __device__ int2 read(unsigned column) const {
        if (column >= letters) {
            return {0, 0};
        }
        if (column % edge_stride == 0) {
            while (done[-1] < std::min(letters, column + edge_stride)) {
                __nanosleep(200);
            }
            __threadfence();
        }
        return __ldcg(reinterpret_cast<const int2*>(edges + column));
    }

    __device__ void write(unsigned column, int2 edge) const {
        if (column < letters) {
            edges[column] = {.h = edge.x, .f = edge.y};
            if (column % edge_stride == edge_stride - 1 || column + 1 == letters) {
                __threadfence();
                *done = column + 1;
            }
        }
    }
};

/// `code_offsets` has an entry for each byte, and then one for padding.
template <class scores>
__device__ void run_job(const pair_arguments& in, scores table, const unsigned* code_offsets, unsigned job) {
    const unsigned lane = threadIdx.x % warp_lanes;
    unsigned index = in.jobs[job].first_pair;
    while (in.pairs[index + 1].first_lane <= job * warp_lanes + lane) {
        ++index;
    }
    const listed_pair pair = in.pairs[index];
    const unsigned place = job * warp_lanes + lane - pair.first_lane;
    const bool is_used = place < pair.lanes;
    const bool reads = lane == 0 && place > 0;
    const bool writes = lane == warp_lanes - 1 && place + 1 < pair.lanes;
    const job_link link{
        .edges = in.edges + pair.first_edge, .done = in.columns_done + job, .letters = is_used ? pair.letters : 0};

    // A lane that is not used meets only padding, whatever its rows are.
    table.begin(in, is_used ? pair.first_row + place * pair_rows : 0);
    // Columns before the target's start wrap round to large numbers, and are padding like those after its end.
    const auto letter_at = [&](unsigned column) {
        return column < link.letters ? __ldg(in.letters + pair.first_letter + column) : 256;
    };
    std::array<reg, pair_rows> h{};
    std::array<reg, pair_rows> e{};
    reg best = 0;
    reg corner = 0;
    reg f = 0;
    unsigned column = 0U - std::min(place, lane);
    int letter = letter_at(column);
    int2 edge = reads ? link.read(0) : int2{0, 0};
    const bool follows = lane > 0 && place > 0;
#pragma unroll 1
    for (unsigned left = in.jobs[job].steps; left > 0; --left, ++column) {
        const auto own_scores = table.column(code_offsets[letter]);
        letter = letter_at(column + 1);
        const reg h_above = __shfl_up_sync(all_lanes, h.back(), 1);
        const reg f_above = __shfl_up_sync(all_lanes, f, 1);
        reg diagonal = corner;
        corner = follows ? h_above : edge.x;
        f = follows ? f_above : edge.y;
        if (reads) {
            edge = link.read(column + 1);
        }
        reg held = 0;
        for (int row = 0; row < pair_rows; ++row) {
            const reg sum = table.match(diagonal, own_scores, row);
            diagonal = h[row];
            h[row] = cells::cell(e[row], f, sum);
            const reg opened = cells::add(h[row], in.open);
            e[row] = cells::gap(e[row], in.extend, opened);
            f = cells::gap(f, in.extend, opened);
            best = row % 2 == 0 ? best : cells::best(best, sum, held);
            held = sum;
        }
        if (writes) {
            link.write(column, {cells::number(h.back()), cells::number(f)});
        }
    }
    if (is_used) {
        atomicMax(in.scores + index, cells::number(best));
    }
}

template <class scores>
__global__ void __launch_bounds__(pair_warps* warp_lanes, 1) score_pairs(const pair_arguments in) {
    __shared__ std::array<unsigned, 257> code_offsets;
    const scores table(in);
    if (threadIdx.x < code_offsets.size()) {
        code_offsets[threadIdx.x] = table.code_offset(threadIdx.x < 256 ? in.codes[threadIdx.x] : in.padding_code);
    }
    __syncthreads();
    while (true) {
        const unsigned job = __shfl_sync(all_lanes, threadIdx.x % warp_lanes == 0 ? atomicAdd(in.next_job, 1) : 0, 0);
        if (job >= in.job_count) {
            return;
        }
        run_job(in, table, code_offsets.data(), job);
    }
}

}  // namespace

const void* pair_kernel(pair_table kind) {
    return reinterpret_cast<const void*>(kind == pair_table::matrix_bytes ? score_pairs<matrix_bytes>
                                         : kind == pair_table::lane_bytes ? score_pairs<lane_bytes>
                                                                          : score_pairs<table_words>);
}

}  // namespace swsearch::cuda
