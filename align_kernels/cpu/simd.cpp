// Highway compiles this file once for each instruction set. Its own dispatch is not used, because that needs its
// shared library and the program is linked statically.
#include "align_kernels/cpu/simd.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "align_kernels/cpu/track_feeder.hpp"
#include "align_kernels/cpu/tuning.hpp"
#include "align_kernels/ladder/bound.hpp"

// Its assertions need that library too.
#define HWY_IS_DEBUG_BUILD 0
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align_kernels/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
// Each of these builds on those before it.
// clang-format off
#include "align_kernels/cpu/cells-inl.hpp"
#include "align_kernels/cpu/step_profile-inl.hpp"
#include "align_kernels/cpu/exact-inl.hpp"
#include "align_kernels/cpu/bound-inl.hpp"
#include "align_kernels/cpu/interleaved-inl.hpp"
#include "align_kernels/cpu/seeds-inl.hpp"
#include "align_kernels/cpu/striped-inl.hpp"
#include "align_kernels/cpu/masked-inl.hpp"
#include "align_kernels/cpu/tile-inl.hpp"
#include "align_kernels/cpu/flood-inl.hpp"
#include "align_kernels/cpu/products-inl.hpp"
// clang-format on

namespace swsearch::cpu::HWY_NAMESPACE {

constexpr simd_kernels kernels(std::string_view name) {
    return {.name = name,
            .vector_bytes = step_profile<std::int8_t>::lanes,
            .step_columns = step_columns,
            .bound8 = interleaved<bound_rows>,
            .exact8 = interleaved<exact_rows8>,
            .exact16 = interleaved<exact_rows16>,
            .seeds = sweep_for_seeds,
            .striped = {striped<std::int8_t>, striped<std::int16_t>, striped<std::int32_t>},
            .masked = {masked<std::int16_t>, masked<std::int32_t>},
            .open_tile = sweep_tile,
            .floods = {flood_tile<std::int8_t>, flood_tile<std::int32_t>},
            .multiply = multiply};
}

}  // namespace swsearch::cpu::HWY_NAMESPACE
#endif

#if HWY_ONCE
namespace swsearch::cpu {

std::vector<simd_kernels> supported_kernels() {
    std::vector<simd_kernels> found;
#if HWY_ARCH_X86
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    if (avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
        found.push_back(N_AVX3::kernels("avx512"));
    }
#if HWY_TARGETS & HWY_AVX2
    if (avx2) {
        found.push_back(N_AVX2::kernels("avx2"));
    }
#endif
#if HWY_TARGETS & HWY_SSE4
    if (__builtin_cpu_supports("sse4.2")) {
        found.push_back(N_SSE4::kernels("sse4"));
    }
#endif
#else
    found.push_back(N_NEON::kernels("neon"));
#endif
    if (found.empty()) {
        throw std::runtime_error("this processor lacks SSE4.2, which swsearch needs");
    }
    return found;
}

}  // namespace swsearch::cpu
#endif
