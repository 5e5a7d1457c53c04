// Lists of candidates in a checkpoint. A target that many lists share is stored once, with its first candidate.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "scheduler/message.hpp"
#include "search/query/method.hpp"
#include "search/scan/candidate_list.hpp"

namespace swsearch {

class candidate_saver {
public:
    explicit candidate_saver(scheduling::message_writer& out) : out_(out) {}

    void save(const candidate_list& list);

private:
    scheduling::message_writer& out_;
    std::unordered_map<const kept_target*, std::uint64_t> numbers_;
};

class candidate_restorer {
public:
    candidate_restorer(scheduling::message_reader& in, const search_method& method, bool has_residues)
        : in_(in), method_(method), has_residues_(has_residues) {}

    /// Throws std::out_of_range for a candidate that cannot be.
    void restore(candidate_list& list, std::size_t query_length);

private:
    [[nodiscard]] std::shared_ptr<const kept_target> read_target();
    [[nodiscard]] bool is_possible(const candidate& found, std::size_t query_length) const;

    scheduling::message_reader& in_;
    const search_method& method_;
    bool has_residues_;
    std::vector<std::shared_ptr<const kept_target>> targets_;
};

}  // namespace swsearch
