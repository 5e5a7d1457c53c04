#include "search/select/measures.hpp"

#include <algorithm>
#include <string>

#include "io/residues.hpp"

namespace swsearch {
namespace {

/// As the column pident has it.
double percent_identity(const hsp& aligned, const aligned_sequences& pair) {
    const search_method& method = pair.method;
    const std::string_view query = aligned.query.of(pair.batch.profile_of({pair.query, aligned.query_frame}).letters());
    const std::string target = pair.target.read(method.targets, aligned.target_frame, aligned.target);
    const auto plain = [nucleotides = method.mode == io::search_mode::blastn](char letter) {
        return nucleotides && io::upper(letter) == 'U' ? 'T' : io::upper(letter);
    };
    std::size_t in_query = 0;
    std::size_t in_target = 0;
    std::size_t identities = 0;
    std::size_t columns = 0;
    for (const auto [kind, length] : aligned.columns) {
        for (std::size_t step = 0; step < length && kind == alignment::pair; ++step) {
            identities += plain(query[in_query + step]) == plain(target[in_target + step]) ? 1 : 0;
        }
        in_query += kind == alignment::target_only ? 0 : length;
        in_target += kind == alignment::query_only ? 0 : length;
        columns += length;
    }
    return 100.0 * static_cast<double>(identities) / static_cast<double>(columns);
}

double percent_covered(const frame_set& frames, std::size_t length, int frame, letter_range range) {
    return 100.0 * static_cast<double>(frames.source(length, frame, range).size()) / static_cast<double>(length);
}

bool is_softly_masked(const hsp& aligned, const aligned_sequences& pair) {
    const auto is_lower_case = [](std::string_view letters) {
        return std::ranges::all_of(letters, [](char letter) { return letter >= 'a'; });
    };
    const search_method& method = pair.method;
    const letter_range in_query = method.queries.source(pair.query_letters.size(), aligned.query_frame, aligned.query);
    return is_lower_case(in_query.of(pair.query_letters)) ||
           is_lower_case(pair.target.stored(method.targets, aligned.target_frame, aligned.target));
}

}  // namespace

double discount_of(const hsp& aligned, const aligned_sequences& pair) {
    const search_method& method = pair.method;
    const letter_range seen = method.with_flanks(pair.target.length, aligned.target_frame, aligned.target);
    const alignment path =
        path_of(aligned.query, {aligned.target.begin - seen.begin, aligned.target.end - seen.begin}, aligned.columns);
    const profile& query = pair.batch.profile_of({pair.query, aligned.query_frame});
    const std::string letters = pair.target.read(method.targets, aligned.target_frame, seen);
    return aligned.score - method.composition.value().fair_score(query, letters, path, aligned.score, pair.own_odds);
}

bool has_wanted_shape(const hsp& aligned, const aligned_sequences& pair, const hit_limits& limits) {
    if (!limits.has_shape_limits()) {
        return true;
    }
    const search_method& method = pair.method;
    return percent_covered(method.queries, pair.query_letters.size(), aligned.query_frame, aligned.query) >=
               limits.min_query_cover &&
           percent_covered(method.targets, pair.target.length, aligned.target_frame, aligned.target) >=
               limits.min_target_cover &&
           (limits.soft_masking != true || !is_softly_masked(aligned, pair)) &&
           (limits.min_identity == 0 || percent_identity(aligned, pair) >= limits.min_identity);
}

}  // namespace swsearch
