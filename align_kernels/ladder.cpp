#include "align_kernels/ladder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "align_kernels/arrangement.hpp"
#include "align_kernels/bound_forecast.hpp"

namespace swsearch {
namespace {

std::vector<pair_grid> grid_for_each_query(const std::vector<scored_pair>& pairs, std::size_t queries) {
    std::vector<pair_grid> grids(pairs.empty() ? 0 : queries);
    for (const scored_pair& pair : pairs) {
        grids[pair.query].pieces.push_back(pair.target);
    }
    for (std::uint32_t query = 0; query < grids.size(); ++query) {
        grids[query].queries = {query};
    }
    std::erase_if(grids, [](const pair_grid& grid) { return grid.pieces.empty(); });
    return grids;
}

class ladder final : public scanner {
public:
    ladder(std::unique_ptr<back_end> kernels, bounding rule)
        : kernels_(std::move(kernels)), rule_(rule), forecast_(kernels_->describe()) {}

    void download(const scan_request& request) override {
        arrangements_ = arrangement::of(request, kernels_->describe().pieces);
        result_ = {};
        load_first_pass(arrangements_.front());
    }

    void compute(const std::stop_token& stop) override {
        for (const arrangement& next : arrangements_) {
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
    [[nodiscard]] pass current_pass(const arrangement& work) const {
        return {work.input(), rungs_[at_], open_, is_first_};
    }

    void load_first_pass(const arrangement& work) {
        rungs_ = kernels_->rungs(work.input());
        const rung& first = rungs_.front();
        at_ = first.bounds && rule_ == bounding::where_it_pays && !forecast_.pays(work.input(), first) ? 1 : 0;
        open_ = {pair_grid::whole(work.input())};
        is_first_ = true;
        kernels_->load(current_pass(work));
    }

    void climb(const arrangement& work, const std::stop_token& stop) {
        const pass_input input = work.input();
        const auto all_cells = static_cast<double>(open_.front().cells(input));
        while (!stop.stop_requested()) {
            const rung step = rungs_[at_];
            pass_result passed = kernels_->run(current_pass(work), stop);
            work.report(passed.settled, result_.pairs);
            const bool too_many = step.bounds && !forecast_.learn(input, step, passed.unsure, all_cells);
            open_ = grid_for_each_query(passed.unsure, input.queries.size());
            for (const pair_grid& grid : open_) {
                result_.rescored_cells += grid.cells(input);
            }
            std::ranges::move(passed.untried, std::back_inserter(open_));
            if (open_.empty()) {
                return;
            }
            // Few pairs are scored again more cheaply in cells that will not overflow.
            at_ += step.bounds && !too_many ? 2 : 1;
            is_first_ = false;
            kernels_->load(current_pass(work));
        }
    }

    std::unique_ptr<back_end> kernels_;
    bounding rule_;
    bound_forecast forecast_;
    std::vector<arrangement> arrangements_;
    scan_result result_;

    // These describe the next pass.
    std::vector<rung> rungs_;
    std::size_t at_ = 0;
    std::vector<pair_grid> open_;
    bool is_first_ = true;
};

}  // namespace

std::unique_ptr<scanner> make_ladder(std::unique_ptr<back_end> kernels, bounding rule) {
    return std::make_unique<ladder>(std::move(kernels), rule);
}

}  // namespace swsearch
