// Aligning as the stages of a task, on whichever worker takes it.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scheduler/task.hpp"
#include "search/engine/workers.hpp"
#include "search/plan/batches.hpp"

namespace swsearch {

/// What a batch_aligner reads, and what keeps that valid.
struct align_input {
    std::span<const profile> queries{};
    std::vector<pair_to_align> pairs{};
    std::deque<std::string> letters{};  ///< of the targets that had to be translated
    std::shared_ptr<const void> storage{};
};

/// What a task does: some regions of one batch.
struct align_job {
    const query_batch& batch;
    std::function<align_input()> prepare;
    std::function<void(std::vector<pair_alignments>)> take;
};

/// `prepare` is called in the download, and `take` in the readback. The workers must outlive the stages.
[[nodiscard]] scheduling::per_stage<scheduling::stage_function> align_stages(
    std::function<align_input(const scheduling::context&)> prepare,
    std::function<void(std::vector<pair_alignments>)> take, const std::vector<worker>& workers);

}  // namespace swsearch
