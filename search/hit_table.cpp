#include "search/hit_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace swsearch {

hit_table::hit_table(const search_options& options, const io::tabular_format& format, const io::sequence_chunk& queries,
                     io::output_file& out, observer& listener)
    : filter_(options.filter),
      queries_(queries),
      listener_(listener),
      statistics_(options.gumbel),
      keeps_residues_(format.needs_alignment()),
      writer_(options, format, out),
      // One hit more than is reported tells whether the limit cut anything.
      states_(queries.size(), {.best = hit_list(std::max(filter_.max_hits, filter_.max_hits + 1))}) {}

std::vector<int> hit_table::floors(const query_batch& batch, std::uint64_t database_residues) {
    const std::scoped_lock lock(mutex_);
    std::vector<int> result;
    for (const std::string_view query : batch.residues) {
        query_state& state = states_[batch.first + result.size()];
        while (statistics_ &&
               statistics_->least_evalue(state.significant, query.size(), database_residues) > filter_.max_evalue) {
            ++state.significant;
        }
        state.best.drop_below(state.significant);
        result.push_back(std::max(state.significant, state.best.floor()));
    }
    return result;
}

void hit_table::take(database_chunk& chunk, const query_batch& batch, std::span<const scored_pair> pairs) {
    const std::scoped_lock lock(mutex_);
    for (const scored_pair& pair : pairs) {
        query_state& state = states_[batch.first + pair.query];
        const hit_rank rank{.score = pair.score, .target = chunk.first + pair.target};
        if (pair.score >= state.significant && state.best.admits(rank)) {
            state.best.add({.rank = rank, .target = keep(chunk, pair.target)});
        }
    }
}

std::shared_ptr<const kept_target> hit_table::keep(database_chunk& chunk, std::size_t index) const {
    chunk.copies.resize(chunk.sequences.size());
    std::shared_ptr<const kept_target> copy = chunk.copies[index].lock();
    if (!copy) {
        const std::string_view residues = chunk.sequences.residues[index];
        copy = std::make_shared<kept_target>(kept_target{.header = std::string(chunk.sequences.headers[index]),
                                                         .length = residues.size(),
                                                         .residues = std::string(keeps_residues_ ? residues : "")});
        chunk.copies[index] = copy;
    }
    return copy;
}

void hit_table::complete(const query_batch& batch, std::uint64_t database_residues) {
    const std::size_t end = batch.first + batch.residues.size();
    for (std::size_t query = batch.first; query < end; ++query) {
        std::vector<hit> hits = std::move(states_[query].best).sorted();
        for (std::size_t place = 0; place < hits.size(); ++place) {
            reported_hit row{.query_header = queries_.headers[query],
                             .query = queries_.residues[query],
                             .target = std::move(hits[place].target),
                             .score = hits[place].rank.score};
            if (statistics_) {
                row.bits = statistics_->bits(row.score);
                row.evalue = statistics_->evalue(row.score, {.query = row.query.size(), .target = row.target->length},
                                                 database_residues);
            }
            if (row.evalue > filter_.max_evalue) {
                continue;
            }
            if (place == filter_.max_hits) {
                ++cut_lists_;
            } else {
                writer_.add(std::move(row));
            }
        }
    }
    if (end < states_.size()) {
        return;
    }
    writer_.flush();
    if (cut_lists_ > 0) {
        listener_.note(fmt::format("the limit of {} hits cut the lists of {} of {} queries; -k raises it",
                                   filter_.max_hits, cut_lists_, states_.size()));
    }
}

}  // namespace swsearch
