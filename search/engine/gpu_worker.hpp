// All that the search knows of CUDA. A build without the toolkit links no_gpu_worker.cpp in place of gpu_worker.cpp.
#pragma once

#include <string>

#include "search/engine/workers.hpp"

namespace swsearch {

/// Throws with the reason if there is none.
[[nodiscard]] int count_gpus();

/// Whether there seems to be one that is not hidden from this process, usable or not.
[[nodiscard]] bool has_gpu();

/// Equal for processes of one host that see the same GPUs under the same numbers.
[[nodiscard]] std::string visible_gpus();

/// `sharers` is the number of workers on this GPU. Throws with the reason if it is not usable.
[[nodiscard]] worker open_gpu(int ordinal, int sharers, const device_choice& choice);

}  // namespace swsearch
