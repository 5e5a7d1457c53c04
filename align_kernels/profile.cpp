#include "align_kernels/profile.hpp"

namespace swsearch {

profile::profile(const scoring_scheme& scheme, std::string_view letters) : scheme_(&scheme), letters_(letters) {
    for (const char letter : letters) {
        perfect_score_ += scheme.matrix.gain(letter);
    }
}

}  // namespace swsearch
