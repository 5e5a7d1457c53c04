#include "search/scan/scan_task.hpp"

#include <utility>

#include "scheduler/errors.hpp"

namespace swsearch {
namespace {

struct scan_state {
    scan_steps steps;
    scan_input input{};

    template <class function>
    void use_scanner(const scheduling::context& here, function step) const {
        // Sequences too short for a codon leave nothing to scan.
        if (input.queries.empty() || input.targets.views().empty()) {
            return;
        }
        try {
            step(steps.scanner_at(here.where));
        } catch (const scanner_failure& failure) {
            throw scheduling::device_failure(failure.what());
        }
    }
};

}  // namespace

scheduling::per_stage<scheduling::stage_function> scan_stages(scan_steps steps) {
    using scheduling::context;
    const auto state = std::make_shared<scan_state>(scan_state{.steps = std::move(steps)});
    const auto download = [state](const context& here) {
        const scan_input& input = state->input = state->steps.prepare(here);
        state->use_scanner(here, [&](scanner& own) {
            own.download({.queries = input.queries,
                          .targets = input.targets.views(),
                          .floors = input.floors,
                          .wanted = input.goal.wanted,
                          .lasting = input.lasting,
                          .words = input.words.get(),
                          .takes_seeds = input.goal.takes_seeds,
                          .fit = input.goal.fit,
                          .scores_fits = input.goal.scores_fits});
        });
    };
    const auto kernel = [state](const context& here) {
        state->use_scanner(here, [&](scanner& own) { own.compute(here.stop); });
    };
    const auto readback = [state](const context& here) {
        state->use_scanner(here, [&](scanner& own) { state->steps.take(own.readback()); });
        state->input = {};
    };
    return {.download = download, .kernel = kernel, .readback = readback};
}

}  // namespace swsearch
