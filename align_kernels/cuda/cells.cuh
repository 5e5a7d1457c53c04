// The arithmetic of the recurrence, for each way of keeping scores in a 32-bit register.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

namespace swsearch::cuda {

using reg = std::uint32_t;

inline constexpr unsigned all_lanes = 0xffffffff;

__device__ inline reg blend(reg mask, reg where_set, reg where_clear) {
    return (where_set & mask) | (where_clear & ~mask);
}

/// Two 16-bit integers, on the DPX instructions of sm_90 and later. A sum past 32767 wraps.
struct int16_cells {
    static constexpr int halves = 2;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
    static constexpr bool compiled = false;
#else
    static constexpr bool compiled = true;
#endif

    static __host__ __device__ reg encode(int value) { return static_cast<std::uint16_t>(value) * 0x10001U; }
    static __device__ int decode(reg cells, int half) { return static_cast<int>((cells >> (16 * half)) & 0xffff); }
    static __device__ reg add(reg a, reg b) { return __vadd2(a, b); }
    static __device__ reg match(reg diagonal, reg score) { return __vadd2(diagonal, score); }
    // With the sum as the last operand it stays on the multiply pipe; otherwise ptxas spends an ALU slot on it.
    static __device__ reg cell(reg e, reg f, reg matched) { return __vimax3_s16x2_relu(e, f, matched); }
    static __device__ reg gap(reg run, reg extend, reg opened) { return __viaddmax_s16x2(run, extend, opened); }
    static __device__ reg best(reg a, reg b, reg c) { return __vimax3_s16x2(a, b, c); }
    static __device__ reg lower(reg a, reg b) { return __vmins2(a, b); }
    /// The H of the bound: a pair, the end of a gap, or zero.
    static __device__ reg close(reg run, reg open, reg matched) { return __viaddmax_s16x2_relu(run, open, matched); }
};

/// Two half-precision numbers, which count exactly up to 2048. For cards without DPX.
struct half_cells {
    static constexpr int halves = 2;
    static constexpr bool compiled = true;

    static __host__ __device__ __half2 number(reg cells) {
        __half2_raw raw;
        std::memcpy(&raw, &cells, sizeof cells);
        return raw;
    }
    static __host__ __device__ reg bits(__half2_raw raw) {
        reg cells = 0;
        std::memcpy(&cells, &raw, sizeof cells);
        return cells;
    }
    static __device__ reg larger(reg a, reg b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
        return bits(__hmax2(number(a), number(b)));
#else
        // Before sm_80 there is no maximum of halves, and CUDA's stand-in goes through single precision.
        return blend(__hgt2_mask(number(a), number(b)), a, b);
#endif
    }

    static __host__ __device__ reg encode(int value) { return bits(__float2half2_rn(static_cast<float>(value))); }
    static __device__ int decode(reg cells, int half) { return __half2int_rn(__ushort_as_half(cells >> (16 * half))); }
    static __device__ reg add(reg a, reg b) { return bits(__hadd2(number(a), number(b))); }
    static __device__ reg match(reg diagonal, reg score) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
        return bits(__hfma2_relu(number(diagonal), number(encode(1)), number(score)));
#else
        return larger(add(diagonal, score), 0);
#endif
    }
    static __device__ reg cell(reg e, reg f, reg matched) { return larger(larger(e, matched), f); }
    static __device__ reg gap(reg run, reg extend, reg opened) { return larger(add(run, extend), opened); }
    static __device__ reg best(reg a, reg b, reg c) { return larger(a, larger(b, c)); }
    static __device__ reg lower(reg a, reg b) { return blend(__hlt2_mask(number(a), number(b)), a, b); }
    static __device__ reg close(reg run, reg open, reg matched) { return larger(add(run, open), matched); }
};

/// One 32-bit integer: exact for every score that a search admits.
struct int32_cells {
    static constexpr int halves = 1;
    static constexpr bool compiled = true;

    static __device__ int number(reg cells) { return static_cast<int>(cells); }

    static __host__ __device__ reg encode(int value) { return value; }
    static __device__ int decode(reg cells, int /*half*/) { return number(cells); }
    static __device__ reg add(reg a, reg b) { return a + b; }
    static __device__ reg match(reg diagonal, reg score) { return diagonal + score; }
    static __device__ reg cell(reg e, reg f, reg matched) {
        return __vimax3_s32_relu(number(e), number(f), number(matched));
    }
    static __device__ reg gap(reg run, reg extend, reg opened) {
        return __viaddmax_s32(number(run), number(extend), number(opened));
    }
    static __device__ reg best(reg a, reg b, reg c) { return __vimax3_s32(number(a), number(b), number(c)); }
};

}  // namespace swsearch::cuda
