#include "search/ranking.hpp"

#include <algorithm>
#include <ranges>

namespace swsearch {
namespace {

constexpr database_size any_database{.sequences = 1, .residues = std::uint64_t{1} << 30U};

}  // namespace

ranking::ranking(const hit_rules& rules, const search_method& method) {
    // In blastn the target's length does not enter the E-value.
    if (rules.ranks_by_evalue && method.significance && (rules.composition || method.mode != io::search_mode::blastn)) {
        model_ = &*method.significance;
    }
}

hit_rank ranking::of(discounted_score score, pair_lengths lengths, std::uint64_t target) const {
    if (follows_scores()) {
        return {.evalue = 0, .score = static_cast<double>(score.raw), .target = target};
    }
    return {.evalue = model_->evalue(score, lengths, any_database), .score = score.fair(), .target = target};
}

int ranking::floor(const hit_rank& bar, std::size_t query_length, int known) const {
    if (bar.evalue == 0) {
        return std::max(known, static_cast<int>(bar.score));
    }
    const auto is_behind = [&](int score) {
        return model_->least_evalue(score, query_length, any_database) > bar.evalue;
    };
    if (follows_scores() || !is_behind(known)) {
        return known;
    }
    return *std::ranges::partition_point(std::views::iota(known, std::numeric_limits<int>::max()), is_behind);
}

}  // namespace swsearch
