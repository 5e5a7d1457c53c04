#include "align_kernels/ladder/word_rung.hpp"

#include <algorithm>
#include <utility>

#include "align_kernels/ladder/surroundings.hpp"
#include "align_kernels/ladder/tuning.hpp"
#include "align_kernels/scoring/words.hpp"

namespace swsearch {
namespace {

double cells_of_request(const scan_request& request) {
    double rows = 0;
    double columns = 0;
    std::ranges::for_each(request.queries, [&](const profile& query) { rows += static_cast<double>(query.size()); });
    std::ranges::for_each(request.targets, [&](std::string_view one) { columns += static_cast<double>(one.size()); });
    return rows * columns;
}

}  // namespace

std::optional<std::vector<found_pair>> windows_around_words(const scan_request& request, double speed,
                                                            const std::stop_token& stop) {
    struct query_state {
        std::size_t latest = 0;  ///< of its windows, if it has any
        std::size_t targets = 0;
    };
    std::vector<query_state> states(request.queries.size());
    std::vector<found_pair> windows;
    double spare_cells = cells_of_request(request) / speed;
    const auto take = [&](const word_match& word) {
        found_pair around{{.query = word.query, .target = word.target, .score = 0},
                          {word.in_target, word.in_target + word.length},
                          {word.in_query, word.in_query + word.length}};
        widen_by_span(around, request);
        query_state& own = states[word.query];
        if (own.targets > 0 && absorb(windows[own.latest], around)) {
            return true;
        }
        own.targets += own.targets == 0 || windows[own.latest].target != word.target ? 1 : 0;
        own.latest = windows.size();
        windows.push_back(around);
        if (own.targets > tuning::targets_aligned_anyway) {
            const auto letters = static_cast<double>(std::min(around.window.size(), around.rows.size()));
            spare_cells -= tuning::cells_for_a_pair + tuning::cells_for_a_worded_letter * letters;
        }
        return spare_cells >= 0;
    };
    request.words->find(request.targets, take, stop);
    if (spare_cells < 0) {
        return std::nullopt;
    }

    std::vector<found_pair> joined = joined_surroundings(std::move(windows), request);
    std::erase_if(joined, [&](const found_pair& one) { return one.score < request.floors[one.query]; });
    return joined;
}

}  // namespace swsearch
