//                                               align
//                                      regions   ▲ │  alignments
//                                                │ ▼
//     database ─ chunks ─▶ scan ─ candidates ─▶ select ─ a result for each query ─▶ sink
//                           ▲                                      │
//                           └────────── the next profiles ─────────┘
#include "search/search.hpp"

#include <chrono>
#include <memory>
#include <optional>

#include "search/resume/progress_keeper.hpp"
#include "search/rounds.hpp"
#include "search/scan/candidate_table.hpp"
#include "search/scan/collector.hpp"
#include "search/scan/scan.hpp"
#include "search/select/selector.hpp"

namespace swsearch {
namespace {

using namespace std::chrono_literals;

/// Saving a checkpoint takes a whole plan, so such a search stops only once it has one.
std::stop_token stop_while_planning(const search_hooks& hooks) {
    return hooks.saved == nullptr ? hooks.interrupt : std::stop_token();
}

/// What the rounds of one search share.
class search_run {
public:
    search_run(engine& machine, const database& targets, const query_set& queries, const search_settings& settings,
               std::optional<io::report_needs> needs, const search_hooks& hooks)
        : machine_(machine),
          targets_(targets),
          hooks_(hooks),
          files_(targets.files()),
          chunks_(std::in_place, targets, hooks.listener),
          plan_(std::make_shared<const search_plan>(queries, chunks_->sample(), settings, needs, machine,
                                                    hooks.listener, stop_while_planning(hooks))),
          rounds_(settings.iteration.rounds > 1 ? std::make_unique<rounds>(plan_, machine, hooks.see_family) : nullptr),
          keeper_(*plan_, targets, files_, rounds_.get(), hooks) {}

    /// Runs all rounds but the last.
    void make_profiles() {
        for (std::size_t query = 0; hooks_.see_family && query < plan_->queries.size(); ++query) {
            hooks_.see_family(query, plan_->given_family(query), plan_->method);
        }
        while (rounds_) {
            plan_ = rounds_->plan(stop_while_planning(hooks_));
            hooks_.listener.begin_round(rounds_->number(), plan_->settings.iteration.rounds, plan_->queries.size());
            if (rounds_->is_last()) {
                return;
            }
            find_hits(*rounds_, false);
            chunks_.emplace(targets_, muted_);
        }
    }

    void find_hits(sink& out, bool is_last) {
        candidate_table candidates(*plan_);
        keeper_.begin_round(*plan_, candidates, [&] { out.flush(); });
        out.begin(plan_, keeper_.resumes());

        // A batch's hits are selected as soon as it has met the whole database, while the devices go on with the next.
        device_turn devices = turn_for(candidates);
        selector select(*plan_, *chunks_, candidates, keeper_, devices, out, hooks_.interrupt);
        const scan_summary scanned = scan(devices, *chunks_, *plan_, candidates, keeper_, hooks_,
                                          [&](const query_batch& batch) { select.follow_scan(batch); });
        while (select.advance(50ms)) {
            keeper_.attend();
        }
        add_round(scanned, devices);
        if (is_last) {
            keeper_.finish();
        }
        out.finish();
        select.note_omissions(is_last ? hooks_.listener : muted_);
    }

    void find_scores(io::score_writer& out) {
        score_table scores(plan_->queries.size(), plan_->method.shown.score_unit, out);
        keeper_.begin_round(*plan_, scores, [] {});
        out.begin(plan_->queries.headers, keeper_.resumes());
        device_turn devices = turn_for(scores);
        add_round(scan(devices, *chunks_, *plan_, scores, keeper_, hooks_, [](const query_batch&) {}), devices);
        keeper_.finish();
        out.finish(chunks_->size().sequences);
    }

    [[nodiscard]] search_summary summary() const { return summarise(*plan_, chunks_->size(), scanned_); }

private:
    [[nodiscard]] device_turn turn_for(const collector& results) const {
        return {machine_,
                {.order = plan_->settings.order,
                 .wait_tasks = plan_->settings.wait_tasks,
                 .callbacks_in_order = results.needs().in_order,
                 .warn = [this](const std::string& message) { hooks_.listener.warn(message); },
                 .trace = hooks_.trace},
                machine_.remote() == nullptr ? nullptr : machine_.remote()->describer_for(*plan_)};
    }

    void add_round(scan_summary scanned, device_turn& devices) {
        scanned.devices = devices.tasks().usage();
        scanned_ += scanned;
    }

    engine& machine_;
    const database& targets_;
    const search_hooks& hooks_;
    warning_observer muted_;  ///< hears what another round tells the user
    io::file_watch files_;
    std::optional<chunk_stream> chunks_;
    std::shared_ptr<const search_plan> plan_;  ///< of this round
    std::unique_ptr<rounds> rounds_;           ///< null if there is only one
    progress_keeper keeper_;
    scan_summary scanned_;
};

}  // namespace

search_summary search(engine& machine, const database& targets, const query_set& queries,
                      const search_settings& settings, sink& out, const search_hooks& hooks) {
    search_run run(machine, targets, queries, settings, out.needs(), hooks);
    run.make_profiles();
    run.find_hits(out, true);
    return run.summary();
}

search_summary score_all(engine& machine, const database& targets, const query_set& queries,
                         const search_settings& settings, io::score_writer& out, const search_hooks& hooks) {
    search_run run(machine, targets, queries, settings, std::nullopt, hooks);
    run.make_profiles();
    run.find_scores(out);
    return run.summary();
}

}  // namespace swsearch
