#include "align_kernels/ladder/ladder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "align_kernels/ladder/arrangement.hpp"
#include "align_kernels/ladder/bound_forecast.hpp"
#include "align_kernels/ladder/framing_scanner.hpp"
#include "align_kernels/ladder/rising_floors.hpp"
#include "align_kernels/ladder/seed_rung.hpp"
#include "align_kernels/ladder/surroundings.hpp"
#include "align_kernels/ladder/tuning.hpp"
#include "align_kernels/ladder/word_rung.hpp"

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
        request_ = request;
        result_ = {};
        parts_ = set_long_pairs_apart(request);
        if (request.words == nullptr && parts_.empty()) {
            arrange();
        }
    }

    void compute(const std::stop_token& stop) override {
        if (!parts_.empty()) {
            std::ranges::for_each(parts_, [&](const request_part& part) { serve(part, stop); });
        } else if (request_.words == nullptr) {
            score_all(stop);
        } else if (auto windows = windows_around_words(request_, kernels_->describe().speed, stop)) {
            result_.pairs = std::move(*windows);
        } else {
            arrange();
            score_all(stop);
            // What counts in a window also depends on the words around it.
            std::ranges::for_each(result_.pairs, [this](found_pair& pair) { widen_by_span(pair, request_); });
        }
    }

    scan_result readback() override {
        arrangements_.clear();
        parts_.clear();
        request_ = {};
        return std::exchange(result_, {});
    }

private:
    void serve(const request_part& part, const std::stop_token& stop) {
        const std::size_t known = result_.pairs.size();
        request_ = part.request();
        if (!part.is_long || !serve_by_seeds(request_, *kernels_, result_.pairs, stop)) {
            arrange();
            score_all(stop);
        }
        part.renumber(std::span(result_.pairs).subspan(known));
    }

    void arrange() {
        back_end::traits kernels = kernels_->describe();
        kernels.pieces.is_kept = kernels.keeps_pieces && request_.lasting;
        arrangements_ = arrangement::of(request_, kernels.pieces);
        load_first_pass(arrangements_.front());
    }

    void score_all(const std::stop_token& stop) {
        for (arrangement& next : arrangements_) {
            if (&next != arrangements_.data()) {
                load_first_pass(next);
            }
            pair_grid unrelated = take_unrelated(next.input(), stop);
            climb(next, stop, true);
            if (!unrelated.queries.empty()) {
                first_ = 0;
                all_ = std::move(unrelated);
                kernels_->load({next.input(), rungs_[first_], {&all_, 1}, true});
                climb(next, stop, false);
            }
        }
    }

    void load_first_pass(const arrangement& work) {
        const pass_input input = work.input();
        rungs_ = kernels_->rungs(input);
        const rung& lowest = rungs_.front();
        first_ = lowest.bounds && rule_ == bounding::where_it_pays && !forecast_.pays(input, lowest) ? 1 : 0;
        all_ = pair_grid::whole(input);
        kernels_->load({input, rungs_[first_], {&all_, 1}, true});
    }

    /// The bound may pay for some queries though not for all, as for the other strands of genes that are searched
    /// against their relatives. A sample of the pieces tells which, and those leave the first pass.
    pair_grid take_unrelated(const pass_input& input, const std::stop_token& stop) {
        pair_grid unrelated{.queries = {}, .pieces = all_.pieces};
        if (first_ == 0 || input.queries.size() < 2 ||
            input.pieces.size() < tuning::probed_pieces * tuning::least_probe_spacing ||
            !bound_forecast::can_pay(input, rungs_.front()) ||
            static_cast<double>(all_.cells(input)) < tuning::least_probed_cells * kernels_->describe().speed) {
            return unrelated;
        }
        pair_grid sample{.queries = all_.queries, .pieces = {}};
        for (std::size_t index = 0; index < tuning::probed_pieces; ++index) {
            sample.pieces.push_back(all_.pieces[index * all_.pieces.size() / tuning::probed_pieces]);
        }
        const pass probe{input, rungs_.front(), {&sample, 1}, false};
        kernels_->load(probe);
        pass_result result = kernels_->run(probe, stop);
        result.unsure.insert(result.unsure.end(), result.settled.begin(), result.settled.end());
        result.unsure.insert(result.unsure.end(), result.located.begin(), result.located.end());
        std::vector<double> high(input.queries.size());
        for (const scored_pair& pair : result.unsure) {
            high[pair.query] += 1.0 / tuning::probed_pieces;
        }
        const auto is_unrelated = [&, most = kernels_->describe().most_rescored](std::uint32_t query) {
            return high[query] <= most;
        };
        if (!std::ranges::all_of(all_.queries, is_unrelated)) {
            std::ranges::copy_if(all_.queries, std::back_inserter(unrelated.queries), is_unrelated);
            std::erase_if(all_.queries, is_unrelated);
        } else {
            first_ = 0;
        }
        kernels_->load({input, rungs_[first_], {&all_, 1}, true});
        return unrelated;
    }

    /// What the bound does for only some of the queries tells the forecast nothing.
    void climb(arrangement& work, const std::stop_token& stop, bool is_forecast) {
        const rung& first = rungs_[first_];
        pass_result result = kernels_->run({work.input(), first, {&all_, 1}, true}, stop);
        work.cut_around(result, first, *kernels_);
        rising_floors floors(work);
        std::size_t next = first_ + 1;
        if (first.bounds) {
            result.unsure = floors.leaders(std::move(result.unsure), first);
            // Few pairs are scored again more cheaply in cells that will not overflow.
            next += !is_forecast || forecast_.learn(work.input(), first, result.unsure,
                                                    static_cast<double>(all_.cells(work.input())))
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
    std::vector<request_part> parts_;  ///< if the request has pairs of long sequences
    scan_request request_;             ///< or the part that is being served
    std::vector<arrangement> arrangements_;
    scan_result result_;

    // These are for the arrangement that is loaded.
    std::vector<rung> rungs_;
    std::size_t first_ = 0;
    pair_grid all_;
};

}  // namespace

std::unique_ptr<scanner> make_ladder(std::unique_ptr<back_end> kernels, bounding rule) {
    return with_framing(std::make_unique<ladder>(std::move(kernels), rule));
}

}  // namespace swsearch
