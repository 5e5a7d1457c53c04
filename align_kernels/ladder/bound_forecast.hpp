#pragma once

#include <optional>
#include <span>

#include "align_kernels/ladder/pass.hpp"

namespace swsearch {

/// Guesses whether the bound will leave few enough pairs to be worth a pass, from how it fared last time and from a
/// sample of the pairs. A wrong guess costs time and nothing else.
class bound_forecast {
public:
    /// The back end must outlive this.
    explicit bound_forecast(const back_end& kernels) : sampler_(kernels), kernels_(kernels.describe()) {}

    /// False if two good letters reach every floor.
    [[nodiscard]] static bool can_pay(const pass_input& input, const rung& bound);
    [[nodiscard]] bool pays(const pass_input& input, const rung& bound);
    /// Takes the pairs that a pass over `cells` left. Returns whether it paid.
    bool learn(const pass_input& input, const rung& bound, std::span<const scored_pair> unsure, double cells);

private:
    /// The share of the cells that would be left. None if the sample would take too long beside the pass.
    [[nodiscard]] std::optional<double> sample(const pass_input& input, const rung& bound) const;

    const back_end& sampler_;
    back_end::traits kernels_;
    bool has_paid_ = false;  ///< in the latest pass
    int failures_ = 0;       ///< in a row
    int turns_off_ = 0;      ///< requests that go without the bound, after failures that no sample foretold
};

}  // namespace swsearch
