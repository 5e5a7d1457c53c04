#include "tests/support/seqan3_oracle.hpp"

#include <seqan3/alignment/pairwise/align_pairwise.hpp>
#include <seqan3/alphabet/aminoacid/aa27.hpp>
#include <vector>

namespace swsearch::test {
namespace {

/// SeqAn3's own matrices differ from NCBI's current ones, so it is given ours.
struct borrowed_matrix {
    using score_type = int;
    using alphabet_type = seqan3::aa27;

    const substitution_matrix* matrix = nullptr;

    [[nodiscard]] int score(seqan3::aa27 query, seqan3::aa27 target) const {
        return matrix->by_letter(query.to_char(), target.to_char());
    }
};

std::vector<seqan3::aa27> convert(std::string_view letters) {
    std::vector<seqan3::aa27> sequence;
    for (const char letter : letters) {
        sequence.push_back(seqan3::aa27{}.assign_char(letter));
    }
    return sequence;
}

namespace config = seqan3::align_cfg;

int score_by(auto method, const scoring_scheme& scheme, std::string_view query, std::string_view target) {
    const auto first = convert(query);
    const auto second = convert(target);
    const auto settings =
        method | config::scoring_scheme{borrowed_matrix{&scheme.matrix}} | config::output_score{} |
        config::gap_cost_affine{config::open_score{-scheme.gaps.open}, config::extension_score{-scheme.gaps.extend}};
    auto results = seqan3::align_pairwise(std::tie(first, second), settings);
    return (*results.begin()).score();
}

}  // namespace

int seqan3_score(const scoring_scheme& scheme, std::string_view query, std::string_view target) {
    return score_by(config::method_local{}, scheme, query, target);
}

int seqan3_fit_score(const scoring_scheme& scheme, std::string_view query, std::string_view target, aligned_part part) {
    const bool is_query_free = part == aligned_part::target;
    const bool is_target_free = part == aligned_part::query;
    return score_by(config::method_global{config::free_end_gaps_sequence1_leading{is_query_free},
                                          config::free_end_gaps_sequence2_leading{is_target_free},
                                          config::free_end_gaps_sequence1_trailing{is_query_free},
                                          config::free_end_gaps_sequence2_trailing{is_target_free}},
                    scheme, query, target);
}

}  // namespace swsearch::test
