#pragma once

#include <memory>

#include "align_kernels/traceback/batch_aligner.hpp"

namespace swsearch {

/// Makes an aligner of local alignments serve every fit_rule, as framing.hpp explains. A side that must be whole is all
/// that the pair has of it.
[[nodiscard]] std::unique_ptr<batch_aligner> with_framing(std::unique_ptr<batch_aligner> local);

}  // namespace swsearch
