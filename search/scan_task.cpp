#include "search/scan_task.hpp"

#include "scheduler/errors.hpp"

namespace swsearch {

scheduling::per_stage<scheduling::stage_function> scan_stages(const std::shared_ptr<scan_state>& scan,
                                                              const std::vector<worker>& workers) {
    using scheduling::context;
    const auto with_scanner = [scan, &workers](auto step) {
        return [scan, &workers, step](const context& here) {
            // Sequences too short for a codon leave nothing to scan.
            if (scan->input.queries.empty() || scan->input.targets.empty()) {
                return;
            }
            try {
                step(*workers[here.where.device].scanners[here.where.slot], *scan, here);
            } catch (const scanner_failure& failure) {
                throw scheduling::device_failure(failure.what());
            }
        };
    };
    const auto download = with_scanner([](scanner& engine, const scan_state& state, const context&) {
        engine.download({state.input.queries, state.input.targets, state.input.floors});
    });
    return {
        .download =
            [scan, download](const context& here) {
                scan->input = scan->prepare(here);
                download(here);
            },
        .kernel = with_scanner([](scanner& engine, scan_state&, const context& here) { engine.compute(here.stop); }),
        .readback = with_scanner([](scanner& engine, scan_state& state, const context&) {
            state.pairs = engine.readback();
            state.input = {};
        })};
}

}  // namespace swsearch
