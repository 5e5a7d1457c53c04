#include "search/scan/target_copies.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace swsearch {
namespace {

constexpr std::size_t longest_shared = std::size_t{1} << 20U;

/// In order, and apart.
std::vector<letter_range> ranges_needed(const candidate& found, std::size_t length, const search_method& method) {
    std::vector<letter_range> all{method.letters_needed(length, found.best.target_frame, found.best.window)};
    for (const scored_window& other : found.others) {
        all.push_back(method.letters_needed(length, other.target_frame, other.window));
    }
    std::ranges::sort(all, {}, &letter_range::begin);
    std::vector<letter_range> joined;
    for (const letter_range next : all) {
        if (joined.empty() || joined.back().end < next.begin) {
            joined.push_back(next);
        }
        joined.back().end = std::max(joined.back().end, next.end);
    }
    return joined;
}

}  // namespace

std::shared_ptr<const kept_target> copy_target(database_chunk& chunk, std::uint32_t target, const candidate& found,
                                               const search_plan& plan) {
    const std::string_view residues = chunk.sequences->residues[target];
    auto& [whole, spent] = chunk.copies[target];
    if (std::shared_ptr<const kept_target> shared = whole.lock()) {
        return shared;
    }
    // The lesser windows of many queries can add up to far more than the target.
    const bool is_own = plan.aligns && residues.size() > longest_shared && spent < residues.size();
    const letter_range all{.begin = 0, .end = static_cast<std::uint32_t>(plan.aligns ? residues.size() : 0)};
    kept_target made{.header = std::string(chunk.sequences->headers[target]), .length = residues.size()};
    for (const letter_range range : is_own ? ranges_needed(found, residues.size(), plan.method) : std::vector{all}) {
        made.stretches.push_back({.first = range.begin, .residues = std::string(range.of(residues))});
        spent += found.others.empty() ? 0 : range.size();
    }
    auto copy = std::make_shared<const kept_target>(std::move(made));
    if (!is_own) {
        whole = copy;
    }
    return copy;
}

}  // namespace swsearch
