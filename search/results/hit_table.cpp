#include "search/results/hit_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/error.hpp"
#include "search/results/saved_hits.hpp"

namespace swsearch {

hit_table::hit_table(const search_options& options, const search_method& method, const io::sequence_chunk& queries,
                     std::size_t queries_of_all_shards, io::output_file& out, observer& listener)
    : filter_(options.filter),
      max_evalue_(filter_.max_evalue.value_or(hit_filter::default_evalue)),
      method_(method),
      format_(*options.report),
      context_{.mode = method.mode,
               .version = SWSEARCH_VERSION,
               .database = fmt::format("{}", fmt::join(options.database_paths, " ")),
               .queries = queries_of_all_shards},
      queries_(queries),
      listener_(listener),
      keeps_residues_(format_.needs().alignments),
      is_last_shard_(options.shard.index + 1 == options.shard.count),
      // One hit more than is reported tells whether the limit cut anything.
      states_(queries.size(),
              {.best = hit_list(std::max(filter_.max_hits, filter_.max_hits + 1)), .passing = filter_.min_score}),
      writer_(method, format_, options.devices, out) {
    for (const std::string_view header : queries.headers) {
        if (const std::string objection = format_.objection(header); !objection.empty()) {
            throw io::error(options.query_path, fmt::format("record '{}': {}", io::id_of(header), objection));
        }
    }
}

void hit_table::begin() {
    if (!format_.needs().targets_first) {
        writer_.add_text(format_.opening(context_, {}));
    }
}

void hit_table::save(scheduling::message_writer& out) {
    writer_.flush();
    const std::scoped_lock lock(mutex_);
    out.put(cut_lists_);
    hit_saver saver(out);
    for (const query_state& state : states_) {
        saver.save(state.best);
    }
}

void hit_table::restore(scheduling::message_reader& in) {
    in.get_into(cut_lists_);
    hit_restorer restorer(in, method_, keeps_residues_);
    for (std::size_t query = 0; query < states_.size(); ++query) {
        restorer.restore(states_[query].best, queries_.residues[query].size());
    }
}

std::vector<int> hit_table::floors(const query_batch& batch, std::uint64_t database_residues) {
    const std::uint64_t residues = filter_.database_residues.value_or(database_residues);
    const std::scoped_lock lock(mutex_);
    std::vector<int> result;
    for (std::size_t query = batch.first; query < batch.first + batch.size; ++query) {
        query_state& state = states_[query];
        const std::size_t length = queries_.residues[query].size();
        // Reads come in their millions, and mostly of one length.
        if (query > batch.first && length == queries_.residues[query - 1].size()) {
            state.passing = states_[query - 1].passing;
        }
        while (method_.significance &&
               method_.significance->least_evalue(state.passing, length, residues) > max_evalue_) {
            ++state.passing;
        }
        state.best.drop_below(state.passing);
        result.push_back(std::max(state.passing, state.best.floor()));
    }
    return result;
}

void hit_table::take(database_chunk& chunk, const query_batch& batch, std::span<const pair_hit> pairs) {
    const std::scoped_lock lock(mutex_);
    for (const pair_hit& pair : pairs) {
        query_state& state = states_[batch.first + pair.query];
        const hit_rank rank{.score = pair.score, .target = chunk.first + pair.target};
        if (pair.score >= state.passing && state.best.admits(rank)) {
            state.best.add({.rank = rank,
                            .target = keep(chunk, pair),
                            .window = pair.window,
                            .query_frame = pair.query_frame,
                            .target_frame = pair.target_frame});
        }
    }
}

/// Of a long target only the window is kept.
std::shared_ptr<const kept_target> hit_table::keep(database_chunk& chunk, const pair_hit& pair) const {
    const std::string_view residues = chunk.sequences.residues[pair.target];
    const auto copy_of = [&](letter_range range) {
        return std::make_shared<const kept_target>(
            kept_target{.header = std::string(chunk.sequences.headers[pair.target]),
                        .length = residues.size(),
                        .first = range.begin,
                        .residues = std::string(range.of(residues))});
    };
    constexpr std::size_t longest_shared = std::size_t{1} << 20U;
    if (keeps_residues_ && residues.size() > longest_shared) {
        return copy_of(method_.targets.source(residues.size(), pair.target_frame, pair.window));
    }
    chunk.copies.resize(chunk.sequences.size());
    std::shared_ptr<const kept_target> copy = chunk.copies[pair.target].lock();
    if (!copy) {
        copy = copy_of({.begin = 0, .end = static_cast<std::uint32_t>(keeps_residues_ ? residues.size() : 0)});
        chunk.copies[pair.target] = copy;
    }
    return copy;
}

std::vector<reported_hit> hit_table::select(const query_batch& batch, std::uint32_t index, database_size database) {
    database.residues = filter_.database_residues.value_or(database.residues);
    const std::size_t query = batch.first + index;
    const auto frames = std::ranges::equal_range(batch.frames, index, {}, &query_frame::query);
    std::vector<hit> hits = std::move(states_[query].best).sorted();
    std::vector<reported_hit> selected;
    selected.reserve(hits.size());
    for (std::size_t place = 0; place < hits.size(); ++place) {
        io::hit_row row = describe(hits[place], queries_.headers[query], queries_.residues[query], method_.mode);
        row.is_first = selected.empty();
        if (const auto& model = method_.significance) {
            row.bits = model->bits(row.score);
            row.evalue = model->evalue(row.score, {.query = row.query.length, .target = row.target.length}, database);
        }
        if (row.evalue > max_evalue_) {
            continue;
        }
        if (place == filter_.max_hits) {
            ++cut_lists_;
            continue;
        }
        const auto frame =
            std::ranges::find(frames, hits[place].query_frame, &query_frame::frame) - batch.frames.begin();
        selected.push_back(
            {.row = std::move(row), .found = std::move(hits[place]), .query_frame = batch.letters[frame]});
    }
    return selected;
}

void hit_table::write(std::size_t query, std::vector<reported_hit> hits) {
    std::vector<io::hit_row> rows(hits.size());
    std::ranges::transform(hits, rows.begin(), &reported_hit::row);
    writer_.add_text(format_.before_hits(
        context_, {.header = queries_.headers[query], .letters = queries_.residues[query], .hits = rows}));
    for (reported_hit& next : hits) {
        writer_.add(std::move(next));
    }
}

void hit_table::complete(const query_batch& batch, database_size database) {
    for (std::uint32_t index = 0; index < batch.size && !format_.needs().targets_first; ++index) {
        write(batch.first + index, select(batch, index, database));
    }
}

void hit_table::write_with_targets_first(const query_batches& batches, database_size database) {
    std::vector<std::vector<reported_hit>> all;
    std::map<std::uint64_t, io::hit_side> by_number;
    for (std::size_t batch = 0; batch < batches.size(); ++batch) {
        for (std::uint32_t index = 0; index < batches[batch].size; ++index) {
            for (const reported_hit& next : all.emplace_back(select(batches[batch], index, database))) {
                by_number.try_emplace(next.found.rank.target, next.row.target);
            }
        }
    }
    std::vector<io::hit_side> targets(by_number.size());
    std::ranges::transform(by_number, targets.begin(), [](const auto& entry) { return entry.second; });
    writer_.add_text(format_.opening(context_, targets));
    for (std::size_t query = 0; query < all.size(); ++query) {
        write(query, std::move(all[query]));
    }
}

void hit_table::finish(const query_batches& batches, database_size database) {
    if (format_.needs().targets_first) {
        write_with_targets_first(batches, database);
    }
    if (is_last_shard_) {
        writer_.add_text(format_.closing(context_));
    }
    writer_.flush();
    if (cut_lists_ > 0) {
        listener_.note(fmt::format("the limit of {} hits cut the lists of {} of {} queries; -k raises it",
                                   filter_.max_hits, cut_lists_, states_.size()));
    }
}

}  // namespace swsearch
