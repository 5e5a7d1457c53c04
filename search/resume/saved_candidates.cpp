#include "search/resume/saved_candidates.hpp"

#include <algorithm>
#include <stdexcept>

#include "io/residues.hpp"

namespace swsearch {

void candidate_saver::save(const candidate_list& list) {
    out_.put(list.unsorted().size());
    for (const candidate& found : list.unsorted()) {
        out_.put(found.rank.score, found.rank.target, found.window, found.query_frame, found.target_frame);
        const auto [entry, is_new] = numbers_.try_emplace(found.target.get(), numbers_.size());
        out_.put(entry->second);
        if (is_new) {
            const kept_target& target = *found.target;
            out_.put_list(target.header).put(target.length, target.first).put_list(target.residues);
        }
    }
}

void candidate_restorer::restore(candidate_list& list, std::size_t query_length) {
    for (auto left = in_.get<std::uint64_t>(); left > 0; --left) {
        candidate found{};
        in_.get_into(found.rank.score, found.rank.target, found.window, found.query_frame, found.target_frame);
        found.target = read_target();
        if (!is_possible(found, query_length) || !list.admits(found.rank)) {
            throw std::out_of_range("a hit does not fit its sequences");
        }
        list.add(std::move(found));
    }
}

std::shared_ptr<const kept_target> candidate_restorer::read_target() {
    const auto number = in_.get<std::uint64_t>();
    if (number == targets_.size()) {
        kept_target target{.header = std::string(in_.get_text()),
                           .length = in_.get<std::size_t>(),
                           .first = in_.get<std::size_t>(),
                           .residues = std::string(in_.get_text())};
        if (target.length > INT32_MAX || !io::all_residues(target.residues)) {
            throw std::out_of_range("a target is no sequence");
        }
        targets_.push_back(std::make_shared<const kept_target>(std::move(target)));
    }
    if (number >= targets_.size()) {
        throw std::out_of_range("a hit has no target");
    }
    return targets_[number];
}

bool candidate_restorer::is_possible(const candidate& found, std::size_t query_length) const {
    const auto frame_length = [](const frame_set& frames, std::size_t length, int frame) {
        return std::ranges::count(frames.frames(), frame) == 0 ? 0 : frames.frame_length(length, frame);
    };
    const kept_target& target = *found.target;
    if (found.rank.score < 1 || frame_length(method_.queries, query_length, found.query_frame) == 0 ||
        found.window.begin >= found.window.end ||
        found.window.end > frame_length(method_.targets, target.length, found.target_frame)) {
        return false;
    }
    const letter_range source = method_.targets.source(target.length, found.target_frame, found.window);
    return !has_residues_ || (target.first <= source.begin && source.end - target.first <= target.residues.size());
}

}  // namespace swsearch
