#include "search/align/align_task.hpp"

#include <utility>

#include "align_kernels/ladder/scanner.hpp"
#include "scheduler/errors.hpp"

namespace swsearch {

scheduling::per_stage<scheduling::stage_function> align_stages(
    std::function<align_input(const scheduling::context&)> prepare,
    std::function<void(std::vector<pair_alignments>)> take, const std::vector<worker>& workers) {
    using scheduling::context;
    const auto with_aligner = [&workers](auto step) {
        return [&workers, step = std::move(step)](const context& here) {
            try {
                step(*workers[here.where.device].aligners[here.where.slot], here);
            } catch (const scanner_failure& failure) {
                throw scheduling::device_failure(failure.what());
            }
        };
    };
    const auto input = std::make_shared<align_input>();
    return {.download = with_aligner([input, prepare = std::move(prepare)](batch_aligner& own, const context& here) {
                *input = prepare(here);
                own.download({input->queries, input->pairs});
            }),
            .kernel = with_aligner([](batch_aligner& own, const context& here) { own.compute(here.stop); }),
            .readback = with_aligner([input, take = std::move(take)](batch_aligner& own, const context& /*here*/) {
                take(own.readback());
                *input = {};
            })};
}

}  // namespace swsearch
