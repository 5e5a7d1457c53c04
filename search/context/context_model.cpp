// The network is a stack of convolutions along the sequence. The first reads the letters, each further one adds to the
// state what it makes of the state's positive part, and the last gives the odds. Values count in 256ths.
//
// model.bin has little-endian numbers of 32 bits, unless it says otherwise:
//
//     the number of layers, that of decoys, and their length
//     for each layer   its outputs, window and inputs
//                      for each output a factor, in units of 2^-24, and then for each a bias
//                      the weights, in 8 bits, as [output][place in the window][input]
//     the decoys' letters
#include "search/context/context_model.hpp"

#include <algorithm>
#include <cstring>

#include "io/residues.hpp"

asm(".pushsection .rodata\n"
    "swsearch_model_begin: .incbin \"" SWSEARCH_MODEL_PATH
    "\"\n"
    "swsearch_model_end:\n"
    ".popsection");

extern "C" {
// NOLINTBEGIN(modernize-avoid-c-arrays): the assembler's labels
[[gnu::visibility("hidden")]] extern const char swsearch_model_begin[];
[[gnu::visibility("hidden")]] extern const char swsearch_model_end[];
// NOLINTEND(modernize-avoid-c-arrays)
}

namespace swsearch {
namespace {

/// With weights of 8 bits and up to 1,024 of them, no sum then overflows.
constexpr int state_limit = 63 * context_odds_unit;
constexpr unsigned factor_bits = 24;

struct network_layer {
    std::size_t outputs;
    std::size_t window;
    std::size_t inputs;
    std::vector<std::int32_t> factors;
    std::vector<std::int32_t> biases;
    cpu::aligned_vector<std::int16_t> weights;

    /// `values` is [position][input]. Beyond its ends are zeros.
    [[nodiscard]] std::vector<std::int32_t> apply(std::span<const std::int32_t> values,
                                                  const cpu::simd_kernels& simd) const {
        const std::size_t positions = values.size() / inputs;
        const std::size_t rows = divide_up(positions, cpu::product_work::granule) * cpu::product_work::granule;
        cpu::aligned_vector<std::int16_t> padded((rows + window - 1) * inputs);
        std::ranges::transform(values, &padded[window / 2 * inputs], [](std::int32_t value) {
            return static_cast<std::int16_t>(std::clamp(value, 0, state_limit));
        });
        std::vector<std::int32_t> sums(rows * outputs);
        // So many rows stay in the first cache while all weights pass.
        constexpr std::size_t rows_at_once = 64;
        for (std::size_t first = 0; first < rows; first += rows_at_once) {
            simd.multiply({&padded[first * inputs], std::min(rows_at_once, rows - first), inputs, weights.data(),
                           outputs, window * inputs, &sums[first * outputs]});
        }
        sums.resize(positions * outputs);
        for (std::size_t first = 0; first < sums.size(); first += outputs) {
            for (std::size_t output = 0; output < outputs; ++output) {
                const std::int64_t scaled = std::int64_t{sums[first + output]} * factors[output];
                sums[first + output] =
                    biases[output] + static_cast<std::int32_t>((scaled + (1 << (factor_bits - 1))) >> factor_bits);
            }
        }
        return sums;
    }
};

class built_in_model {
public:
    built_in_model() {
        const std::vector<std::int32_t> counts = take<std::int32_t>(3);
        for (int layer = 0; layer < counts[0]; ++layer) {
            const std::vector<std::uint32_t> shape = take<std::uint32_t>(3);
            network_layer& made = layers_.emplace_back(network_layer{
                shape[0], shape[1], shape[2], take<std::int32_t>(shape[0]), take<std::int32_t>(shape[0]), {}});
            const std::vector<std::int8_t> weights = take<std::int8_t>(made.outputs * made.window * made.inputs);
            made.weights.assign(weights.begin(), weights.end());
            reach_ += made.window / 2;
        }
        for (std::size_t first = 0; first < unread_.size(); first += counts[2]) {
            decoys.push_back(unread_.substr(first, counts[2]));
        }
    }

    /// Appends those of the letters from `first` on, up to `count`.
    void add_odds(std::string_view protein, std::size_t first, std::size_t count, const cpu::simd_kernels& simd,
                  std::vector<context_odds>& odds) const {
        const std::size_t before = std::min(first, reach_);
        const std::string_view seen = protein.substr(first - before, before + count + reach_);
        const std::size_t inputs = layers_.front().inputs;
        std::vector<std::int32_t> state(seen.size() * inputs);
        for (std::size_t position = 0; position < seen.size(); ++position) {
            const std::size_t acid = background::amino_acids.find(io::upper(seen[position]));
            state[position * inputs + std::min(acid, background::amino_acids.size())] = context_odds_unit;
        }
        state = layers_.front().apply(state, simd);
        for (const network_layer& layer : std::span(layers_).subspan(1, layers_.size() - 2)) {
            std::ranges::transform(state, layer.apply(state, simd), state.begin(), std::plus{});
        }
        state = layers_.back().apply(state, simd);
        for (std::size_t position = before; position < std::min(seen.size(), before + count); ++position) {
            const std::size_t outputs = layers_.back().outputs;
            std::ranges::transform(std::span(state).subspan(position * outputs, outputs), odds.emplace_back().begin(),
                                   cpu::narrow<std::int16_t>);
        }
    }

    std::vector<std::string_view> decoys;

private:
    template <class value>
    std::vector<value> take(std::size_t count) {
        std::vector<value> values(count);
        const std::string_view bytes = unread_.substr(0, count * sizeof(value));
        std::memcpy(values.data(), bytes.data(), bytes.size());
        unread_.remove_prefix(bytes.size());
        return values;
    }

    std::string_view unread_{swsearch_model_begin, swsearch_model_end};
    std::vector<network_layer> layers_;
    std::size_t reach_ = 0;  ///< the letters to each side that a position's odds depend on
};

const built_in_model& model() {
    static const built_in_model only;
    return only;
}

}  // namespace

std::vector<context_odds> odds_by_context(std::string_view protein, const cpu::simd_kernels& simd) {
    constexpr std::size_t letters_at_once = 2048;
    std::vector<context_odds> odds;
    odds.reserve(protein.size());
    for (std::size_t first = 0; first < protein.size(); first += letters_at_once) {
        model().add_odds(protein, first, letters_at_once, simd, odds);
    }
    return odds;
}

std::span<const std::string_view> decoy_proteins() {
    return model().decoys;
}

}  // namespace swsearch
