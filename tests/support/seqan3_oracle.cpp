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

}  // namespace

int seqan3_score(const scoring_scheme& scheme, std::string_view query, std::string_view target) {
    namespace config = seqan3::align_cfg;
    const auto first = convert(query);
    const auto second = convert(target);
    const auto settings =
        config::method_local{} | config::scoring_scheme{borrowed_matrix{&scheme.matrix}} | config::output_score{} |
        config::gap_cost_affine{config::open_score{-scheme.gaps.open}, config::extension_score{-scheme.gaps.extend}};
    auto results = seqan3::align_pairwise(std::tie(first, second), settings);
    return (*results.begin()).score();
}

}  // namespace swsearch::test
