#include "align_kernels/ladder/ladder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "align_kernels/ladder/arrangement.hpp"
#include "align_kernels/ladder/bound_forecast.hpp"
#include "align_kernels/ladder/rising_floors.hpp"

namespace swsearch {
namespace {

std::vector<pair_grid> grid_for_each_query(const std::vector<scored_pair>& pairs, std::size_t queries) {
    std::vector<pair_grid> grids(pairs.empty() ? 0 : queries);
    for (const scored_pair& pair : pairs) {
        grids[pair.query].pieces.push_back(pair.target);
    }
    for (std::uint32_t query = 0; query < grids.size(); ++query) {
        grids[query].queries.push_back(query);
    }
    std::erase_if(grids, [](const pair_grid& grid) { return grid.pieces.empty(); });
    return grids;
}

class ladder final : public scanner {
public:
    ladder(std::unique_ptr<back_end> kernels, bounding rule)
        : kernels_(std::move(kernels)), rule_(rule), forecast_(*kernels_) {}

    void download(const scan_request& request) override {
        back_end::traits kernels = kernels_->describe();
        kernels.pieces.is_kept = kernels.keeps_pieces && request.lasting;
        arrangements_ = arrangement::of(request, kernels.pieces);
        result_ = {};
        load_first_pass(arrangements_.front());
    }

    void compute(const std::stop_token& stop) override {
        for (arrangement& next : arrangements_) {
            if (&next != arrangements_.data()) {
                load_first_pass(next);
            }
            climb(next, stop);
        }
    }

    scan_result readback() override {
        arrangements_.clear();
        return std::exchange(result_, {});
    }

private:
    void load_first_pass(const arrangement& work) {
        const pass_input input = work.input();
        rungs_ = kernels_->rungs(input);
        const rung& lowest = rungs_.front();
        first_ = lowest.bounds && rule_ == bounding::where_it_pays && !forecast_.pays(input, lowest) ? 1 : 0;
        all_ = pair_grid::whole(input);
        kernels_->load({input, rungs_[first_], {&all_, 1}, true});
    }

    void climb(arrangement& work, const std::stop_token& stop) {
        const rung& first = rungs_[first_];
        pass_result result = kernels_->run({work.input(), first, {&all_, 1}, true}, stop);
        work.cut_around(std::move(result.located), first, result.unsure);
        rising_floors floors(work);
        std::size_t next = first_ + 1;
        if (first.bounds) {
            result.unsure = floors.leaders(std::move(result.unsure), first);
            // Few pairs are scored again more cheaply in cells that will not overflow.
            next += forecast_.learn(work.input(), first, result.unsure, static_cast<double>(all_.cells(work.input())))
                        ? 1
                        : 0;
        }
        settle(floors.input(), next, result, stop);
        floors.raise(result.settled);
        result.unsure = floors.followers();
        settle(floors.input(), next, result, stop);
        work.report(result.settled, result_.pairs);
    }

    /// Takes what `result` has not settled up the rungs from `at`.
    void settle(const pass_input& input, std::size_t at, pass_result& result, const std::stop_token& stop) {
        for (; !(result.unsure.empty() && result.untried.empty()) && !stop.stop_requested(); ++at) {
            std::vector<pair_grid> open = grid_for_each_query(result.unsure, input.queries.size());
            for (const pair_grid& grid : open) {
                result_.rescored_cells += grid.cells(input);
            }
            std::ranges::move(result.untried, std::back_inserter(open));
            const pass work{input, rungs_[at], open, false};
            kernels_->load(work);
            pass_result passed = kernels_->run(work, stop);
            result.settled.insert(result.settled.end(), passed.settled.begin(), passed.settled.end());
            result.unsure = std::move(passed.unsure);
            result.untried = std::move(passed.untried);
        }
    }

    std::unique_ptr<back_end> kernels_;
    bounding rule_;
    bound_forecast forecast_;
    std::vector<arrangement> arrangements_;
    scan_result result_;

    // These are for the arrangement that is loaded.
    std::vector<rung> rungs_;
    std::size_t first_ = 0;
    pair_grid all_;
};

}  // namespace

std::unique_ptr<scanner> make_ladder(std::unique_ptr<back_end> kernels, bounding rule) {
    return std::make_unique<ladder>(std::move(kernels), rule);
}

}  // namespace swsearch
