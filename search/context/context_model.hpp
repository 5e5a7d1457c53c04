// The model of --sensitive: a small network that reads a residue with its neighbours, and tells what remote relatives
// have in its place. train.py makes it, and docs/profiles.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/cpu/simd.hpp"
#include "search/statistics/background.hpp"

namespace swsearch {

/// For each of background::amino_acids, the logarithm of its odds.
using context_odds = std::array<std::int16_t, background::amino_acids.size()>;
/// Those of e.
inline constexpr int context_odds_unit = 256;

/// It runs in integers, so every instruction set gives the same.
[[nodiscard]] std::vector<context_odds> odds_by_context(std::string_view protein, const cpu::simd_kernels& simd);

/// Made-up sequences of one length, which look like proteins and are related to none.
[[nodiscard]] std::span<const std::string_view> decoy_proteins();

}  // namespace swsearch
