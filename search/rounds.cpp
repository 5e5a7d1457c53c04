#include "search/rounds.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "align_kernels/traceback/alignment.hpp"
#include "search/engine/engine.hpp"
#include "search/plan/profile_maker.hpp"

namespace swsearch {
namespace {

/// More would cost alignments, and hardly change a profile.
constexpr std::size_t most_included = 10'000;

/// The target's letters on the query's columns.
std::string stacked_row(const hit& found, std::size_t columns, const frame_set& frames) {
    const hsp& aligned = found.alignments.front();
    const std::string letters = found.target->read(frames, aligned.target_frame, aligned.target);
    std::string row(aligned.query.begin, io::stacked_alignment::gap);
    std::size_t used = 0;
    for (const auto [kind, length] : aligned.columns) {
        if (kind == alignment::query_only) {
            row.append(length, io::stacked_alignment::gap);
            continue;
        }
        row.append(letters, used, kind == alignment::pair ? length : 0);
        used += length;
    }
    row.resize(columns, io::stacked_alignment::gap);
    return row;
}

}  // namespace

rounds::rounds(std::shared_ptr<const search_plan> whole, engine& machine, family_observer see_family)
    : whole_(std::move(whole)),
      machine_(machine),
      see_family_(std::move(see_family)),
      families_(whole_->queries.size()),
      open_(families_.size()) {
    std::iota(open_.begin(), open_.end(), 0);
    for (std::size_t query = 0; query < whole_->own_rows.size(); ++query) {
        families_[query].profile = whole_->own_rows[query];
    }
}

std::shared_ptr<const search_plan> rounds::plan(const std::stop_token& stop) const {
    const io::sequence_chunk& all = whole_->queries;
    io::sequence_chunk some;
    some.storage = all.storage;
    std::vector<position_scores> profiles;
    for (std::size_t query = 0; query < all.size(); ++query) {
        if (is_last() || std::ranges::binary_search(open_, query)) {
            some.add(all.headers[query], all.residues[query]);
            profiles.push_back(families_[query].profile);
        }
    }
    const search_settings& asked = whole_->settings;
    const hit_limits inclusion{.max_hits = most_included,
                               .max_evalue = asked.iteration.inclusion_evalue,
                               .database_residues = asked.limits.database_residues,
                               .plain = asked.limits.plain,
                               .max_alignments = 1,
                               .composition = true,
                               .rank = rank_by::evalue,
                               .max_drop = asked.limits.max_drop,
                               .as_blast = asked.limits.as_blast};
    return std::make_shared<const search_plan>(*whole_, std::move(some), std::move(profiles),
                                               is_last() ? asked.limits : inclusion,
                                               is_last() ? whole_->needs : needs(), number_, machine_, stop);
}

void rounds::take(std::vector<query_result> results) {
    machine_.threads().for_each(results.size(), [&](std::size_t index) { include(results[index]); });
}

void rounds::include(const query_result& result) {
    const std::size_t query = open_[result.query];
    family& own = families_[query];
    std::vector<std::uint64_t> members(result.hits.size());
    std::ranges::transform(result.hits, members.begin(), &hit::number);
    std::ranges::sort(members);
    if (std::ranges::includes(own.members, members)) {
        own.has_converged = true;
        return;
    }
    // An alignment that was given stays in every profile.
    io::stacked_alignment stack = whole_->given_family(query);
    for (const hit& found : result.hits) {
        stack.rows.push_back(stacked_row(found, stack.query.size(), whole_->method.targets));
    }
    if (see_family_) {
        see_family_(query, stack, whole_->method);
    }
    position_scores next = make_profile(stack, whole_->contexts[query], whole_->method);
    own.has_converged = !next && !own.profile;
    own.profile = std::move(next);
    own.members = std::move(members);
}

void rounds::finish() {
    std::erase_if(open_, [this](std::size_t query) { return families_[query].has_converged; });
    ++number_;
}

void rounds::save(scheduling::message_writer& out) const {
    out.put(number_).put_list(open_);
    for (const family& own : families_) {
        out.put(std::uint8_t{own.has_converged}).put_list(own.members);
        out.put_list(own.profile ? std::span(*own.profile) : std::span<const score_row>());
    }
}

void rounds::restore(scheduling::message_reader& in) {
    in.get_into(number_);
    open_ = in.get_list<std::size_t>();
    bool fits = number_ >= 1 && number_ <= whole_->settings.iteration.rounds &&
                std::ranges::adjacent_find(open_, std::greater_equal{}) == open_.end() &&
                (open_.empty() || open_.back() < families_.size());
    for (std::size_t query = 0; query < families_.size(); ++query) {
        family& own = families_[query];
        own.has_converged = in.get<std::uint8_t>() != 0;
        own.members = in.get_list<std::uint64_t>();
        std::vector<score_row> rows = in.get_list<score_row>();
        fits = fits && (rows.empty() || rows.size() == whole_->queries.residues[query].size());
        own.profile = rows.empty() ? nullptr : std::make_shared<const std::vector<score_row>>(std::move(rows));
    }
    if (!fits) {
        throw std::out_of_range("its rounds do not fit the queries");
    }
}

}  // namespace swsearch
