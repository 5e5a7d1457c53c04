// The rounds of an iterated search. All but the last give their hits to this, and only to make the next profiles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "search/resume/progress_keeper.hpp"
#include "search/select/sink.hpp"

namespace swsearch {

/// A query converges in the round that includes no new target. It keeps that round's profile, and sits out until the
/// last round, which so repeats its result. No result need be held, and no limit on the report changes a profile.
class rounds final : public sink, public saved_state {
public:
    /// `whole` is the search as it was asked for. The engine must outlive this.
    rounds(std::shared_ptr<const search_plan> whole, engine& machine, family_observer see_family);

    /// From 1.
    [[nodiscard]] std::size_t number() const { return number_; }
    [[nodiscard]] bool is_last() const { return number_ == whole_->settings.iteration.rounds || open_.empty(); }
    /// The plan of the current round. Only the last round searches every query and applies the user's limits.
    [[nodiscard]] std::shared_ptr<const search_plan> plan(const std::stop_token& stop) const;

    [[nodiscard]] io::report_needs needs() const override { return {}; }
    void begin(std::shared_ptr<const search_plan> /*plan*/, bool /*resumes*/) override {}
    void take(std::vector<query_result> results) override;
    /// Moves on to the next round.
    void finish() override;

    void save(scheduling::message_writer& out) const override;
    void restore(scheduling::message_reader& in) override;

private:
    struct family {
        position_scores profile{};             ///< for the next round, once the query has had its result
        std::vector<std::uint64_t> members{};  ///< the targets in it, in order
        bool has_converged = false;
    };

    void include(const query_result& result);

    std::shared_ptr<const search_plan> whole_;
    engine& machine_;
    family_observer see_family_;
    std::size_t number_ = 1;
    std::vector<family> families_;
    std::vector<std::size_t> open_;  ///< the queries that had not converged when this round began
};

}  // namespace swsearch
