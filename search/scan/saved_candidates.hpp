// Lists of candidates in a checkpoint. A target that many lists share is stored once, with its first candidate. Lesser
// windows, and the stretches that hold them, are stored only for a search that needs every window.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "scheduler/message.hpp"
#include "search/plan/search_plan.hpp"
#include "search/scan/candidate_list.hpp"

namespace swsearch {

class candidate_saver {
public:
    candidate_saver(scheduling::message_writer& out, const search_plan& plan)
        : out_(out), has_others_(plan.rules.need_every_window()) {}

    void save(const candidate_list& list);

private:
    void save(const kept_target& target);

    scheduling::message_writer& out_;
    bool has_others_;
    std::unordered_map<const kept_target*, std::uint64_t> numbers_;
};

class candidate_restorer {
public:
    candidate_restorer(scheduling::message_reader& in, const search_plan& plan)
        : in_(in), plan_(plan), has_others_(plan.rules.need_every_window()) {}

    /// Throws std::out_of_range for a candidate that cannot be.
    void restore(candidate_list& list, std::size_t query);

private:
    [[nodiscard]] std::shared_ptr<const kept_target> read_target();
    [[nodiscard]] bool is_possible(const scored_window& found, const kept_target& target,
                                   std::size_t query_length) const;

    scheduling::message_reader& in_;
    const search_plan& plan_;
    bool has_others_;
    std::vector<std::shared_ptr<const kept_target>> targets_;
};

}  // namespace swsearch
