#include "search/scan/saved_candidates.hpp"

#include <algorithm>
#include <stdexcept>

#include "io/residues.hpp"

namespace swsearch {

void candidate_saver::save(const candidate_list& list) {
    out_.put(list.size());
    for (const candidate* next : list.unsorted()) {
        const candidate& found = *next;
        const scored_window& best = found.best;
        out_.put(best.score, found.rank.target, best.window, best.query_frame, best.target_frame);
        if (has_others_) {
            out_.put(best.rows).put_list(found.others);
        }
        const auto [entry, is_new] = numbers_.try_emplace(found.target.get(), numbers_.size());
        out_.put(entry->second);
        if (is_new) {
            save(*found.target);
        }
    }
}

void candidate_saver::save(const kept_target& target) {
    out_.put_list(target.header).put(target.length);
    if (has_others_) {
        out_.put(target.stretches.size());
    }
    for (const auto& [first, residues] : target.stretches) {
        out_.put(first).put_list(residues);
    }
}

void candidate_restorer::restore(candidate_list& list, std::size_t query) {
    const std::size_t query_length = plan_.queries.residues[query].size();
    for (auto left = in_.get<std::uint64_t>(); left > 0; --left) {
        candidate found{};
        scored_window& best = found.best;
        in_.get_into(best.score, found.rank.target, best.window, best.query_frame, best.target_frame);
        if (has_others_) {
            in_.get_into(best.rows);
            found.others = in_.get_list<scored_window>();
        }
        found.target = read_target();
        const auto fits = [&](const scored_window& one) { return is_possible(one, *found.target, query_length); };
        if (best.score == seed_score || !fits(best) || !std::ranges::all_of(found.others, fits)) {
            throw std::out_of_range("a hit does not fit its sequences");
        }
        const pair_lengths lengths = plan_.lengths_of(query, found.target->length, best.query_frame, best.target_frame);
        found.rank = plan_.order.of(best.score, lengths, found.rank.target);
        if (!found.rank.before(list.bar())) {
            throw std::out_of_range("a query has too many hits");
        }
        list.add(std::move(found));
    }
}

std::shared_ptr<const kept_target> candidate_restorer::read_target() {
    const auto number = in_.get<std::uint64_t>();
    if (number == targets_.size()) {
        kept_target target{.header = std::string(in_.get_text()), .length = in_.get<std::size_t>()};
        for (auto left = has_others_ ? in_.get<std::uint64_t>() : 1; left > 0; --left) {
            kept_target::stretch next{.first = in_.get<std::size_t>(), .residues = std::string(in_.get_text())};
            if (target.length > INT32_MAX || next.first > target.length || !io::all_residues(next.residues) ||
                (!target.stretches.empty() && next.first <= target.stretches.back().end())) {
                throw std::out_of_range("a target is no sequence");
            }
            target.stretches.push_back(std::move(next));
        }
        targets_.push_back(std::make_shared<const kept_target>(std::move(target)));
    }
    if (number >= targets_.size()) {
        throw std::out_of_range("a hit has no target");
    }
    return targets_[number];
}

bool candidate_restorer::is_possible(const scored_window& found, const kept_target& target,
                                     std::size_t query_length) const {
    const auto frame_length = [](const frame_set& frames, std::size_t length, int frame) {
        return std::ranges::count(frames.frames(), frame) == 0 ? 0 : frames.frame_length(length, frame);
    };
    const search_method& method = plan_.method;
    if (found.score < seed_score || found.rows.begin >= found.rows.end ||
        found.rows.begin >= frame_length(method.queries, query_length, found.query_frame) ||
        found.window.begin >= found.window.end ||
        found.window.end > frame_length(method.targets, target.length, found.target_frame)) {
        return false;
    }
    return !plan_.aligns ||
           target.holder(method.letters_needed(target.length, found.target_frame, found.window)) != nullptr;
}

}  // namespace swsearch
