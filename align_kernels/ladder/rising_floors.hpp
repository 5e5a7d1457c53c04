#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "align_kernels/ladder/arrangement.hpp"

namespace swsearch {

/// A request that wants only each query's best few targets has floors that rise: once that many have exact scores, the
/// lowest of them is a floor too. And a target's best piece so far is a floor for its others. So the pairs with the
/// highest bounds are scored first, and few others are left.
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
    [[nodiscard]] bool wants_every_piece() const { return work_.input().wanted == work_.input().pieces.size(); }
    /// Notes the highest value of each pair whose target is cut, and returns for each query the lowest value among its
    /// `wanted` best targets, or 0.
    std::vector<int> rank(const std::vector<scored_pair>& pairs, std::size_t wanted);
    /// What rank() last noted for the pair's target, or 0.
    [[nodiscard]] int best_piece(const scored_pair& pair) const;

    const arrangement& work_;
    std::vector<int> floors_;
    std::unordered_map<std::uint64_t, int> best_pieces_;  ///< by query and target
    std::vector<scored_pair> held_;
    int slack_ = 0;  ///< of their values
};

}  // namespace swsearch
