#pragma once

#include <vector>

#include "align_kernels/arrangement.hpp"

namespace swsearch {

/// A request that wants only each query's best few targets has floors that rise: once that many have exact scores, the
/// lowest of them is a floor too. So the pairs with the highest bounds are scored first, and few others are left.
class rising_floors {
public:
    /// The arrangement must outlive this.
    explicit rising_floors(const arrangement& work);

    /// The arrangement's, with the floors as they stand.
    [[nodiscard]] pass_input input() const;

    /// Takes what a bound has left. Returns the pairs that are likely to be among the best, and holds the others.
    [[nodiscard]] std::vector<scored_pair> leaders(std::vector<scored_pair> unsure, const rung& bound);
    /// Takes all exact scores so far, and drops those that are now too low.
    void raise(std::vector<scored_pair>& settled);
    /// Gives up the pairs that are held, as far as they may still reach their floor.
    [[nodiscard]] std::vector<scored_pair> followers();

private:
    const arrangement& work_;
    std::vector<int> floors_;
    std::vector<scored_pair> held_;
    int slack_ = 0;  ///< of their values
};

}  // namespace swsearch
