#include "search/scan/candidate_table.hpp"

#include <algorithm>

#include "search/resume/saved_candidates.hpp"

namespace swsearch {

candidate_table::candidate_table(const search_plan& plan) : plan_(plan) {
    states_.assign(plan.queries.size(), {.best = candidate_list(candidate_table::needs().best_targets),
                                         .passing = plan.settings.limits.min_score});
}

collector::demands candidate_table::needs() const {
    // One more than is reported tells whether the limit cut anything.
    const std::size_t most = plan_.settings.limits.max_hits;
    return {.in_order = false, .chunk_sequences = SIZE_MAX, .best_targets = std::max(most, most + 1)};
}

std::vector<int> candidate_table::floors(const query_batch& batch, const chunk_stream& chunks) {
    const hit_limits& limits = plan_.settings.limits;
    const std::optional<statistics>& model = plan_.method.significance;
    const bool is_whole = chunks.total_chunks().has_value();
    database_size size = chunks.size();
    size.residues = limits.database_residues.value_or(size.residues);
    const auto fails = [&](int score, std::size_t length) {
        return model && model->least_evalue(score, length, size, is_whole) > limits.evalue_limit();
    };
    const std::scoped_lock lock(mutex_);
    std::vector<int> result;
    for (std::size_t query = batch.first; query < batch.first + batch.size; ++query) {
        query_state& state = states_[query];
        const std::size_t length = plan_.queries.residues[query].size();
        // Reads come in their millions, and mostly of one length.
        if (query > batch.first && length == plan_.queries.residues[query - 1].size()) {
            state.passing = states_[query - 1].passing;
        }
        while (fails(state.passing, length)) {
            ++state.passing;
        }
        state.best.drop_below(state.passing);
        result.push_back(std::max(state.passing, state.best.floor()));
    }
    return result;
}

void candidate_table::take(database_chunk& chunk, const query_batch& batch, std::span<const framed_pair> pairs) {
    const std::scoped_lock lock(mutex_);
    for (const framed_pair& pair : pairs) {
        query_state& state = states_[batch.first + pair.query];
        const candidate_rank rank{.score = pair.score, .target = chunk.first + pair.target};
        if (pair.score >= state.passing && state.best.admits(rank)) {
            state.best.add({.rank = rank,
                            .target = keep(chunk, pair),
                            .window = pair.window,
                            .query_frame = pair.query_frame,
                            .target_frame = pair.target_frame,
                            .rows = pair.rows});
        }
    }
}

/// Of a long target only the window is kept.
std::shared_ptr<const kept_target> candidate_table::keep(database_chunk& chunk, const framed_pair& pair) const {
    const std::string_view residues = chunk.sequences.residues[pair.target];
    const auto copy_of = [&](letter_range range) {
        return std::make_shared<const kept_target>(
            kept_target{.header = std::string(chunk.sequences.headers[pair.target]),
                        .length = residues.size(),
                        .first = range.begin,
                        .residues = std::string(range.of(residues))});
    };
    constexpr std::size_t longest_shared = std::size_t{1} << 20U;
    const bool aligns = plan_.needs->alignments;
    if (aligns && residues.size() > longest_shared) {
        return copy_of(plan_.method.targets.source(residues.size(), pair.target_frame, pair.window));
    }
    chunk.copies.resize(chunk.sequences.size());
    std::shared_ptr<const kept_target> copy = chunk.copies[pair.target].lock();
    if (!copy) {
        copy = copy_of({.begin = 0, .end = static_cast<std::uint32_t>(aligns ? residues.size() : 0)});
        chunk.copies[pair.target] = copy;
    }
    return copy;
}

void candidate_table::save(scheduling::message_writer& out) {
    const std::scoped_lock lock(mutex_);
    out.put(cut_lists_);
    candidate_saver saver(out);
    for (const query_state& state : states_) {
        saver.save(state.best);
    }
}

void candidate_table::restore(scheduling::message_reader& in) {
    in.get_into(cut_lists_);
    candidate_restorer restorer(in, plan_.method, plan_.needs->alignments);
    for (std::size_t query = 0; query < states_.size(); ++query) {
        restorer.restore(states_[query].best, plan_.queries.residues[query].size());
    }
}

void candidate_table::retire(const query_batch& batch, std::size_t cut_lists) {
    cut_lists_ += cut_lists;
    for (query_state& state : std::span(states_).subspan(batch.first, batch.size)) {
        state.best.release();
    }
}

}  // namespace swsearch
