#include "search/hosts/remote_tasks.hpp"

#include <deque>
#include <memory>
#include <mutex>
#include <utility>

#include "align_kernels/scoring/matrices.hpp"
#include "align_kernels/scoring/words.hpp"
#include "scheduler/message.hpp"
#include "search/align/align_task.hpp"
#include "search/plan/queries.hpp"
#include "search/plan/search_plan.hpp"
#include "search/scan/scan_task.hpp"

namespace swsearch {
namespace {

using scheduling::message_reader;
using scheduling::message_writer;

scheduling::region as_region(message_writer& message) {
    const auto bytes = std::make_shared<const std::string>(message.take());
    return scheduling::array<const char>(*bytes, bytes).whole();
}

message_reader read_region(std::span<const std::byte> bytes) {
    return message_reader({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

scheduling::region batch_region(const search_plan& plan, const query_batch& batch) {
    message_writer message;
    const scoring_choice& choice = plan.settings.scoring;
    message.put(plan.method.mode, plan.method.scheme, choice.strand, choice.database_code);
    for (const profile& query : batch.profiles) {
        message.put_list(query.letters());
        message.put_list(query.has_own_rows() ? std::span(&query.row(0), query.size()) : std::span<const score_row>());
    }
    return as_region(message);
}

/// It views the region.
struct received_batch {
    explicit received_batch(message_reader message) {
        message.get_into(mode, scheme, choice.strand, choice.database_code);
        while (!message.at_end()) {
            const std::string_view letters = message.get_text();
            profiles.emplace_back(scheme, letters, own_rows.emplace_back(message.get_list<score_row>()));
        }
    }

    io::search_mode mode{};
    scoring_scheme scheme{.matrix = nucleotide_matrix({}), .gaps = {}};
    scoring_choice choice;
    std::deque<std::vector<score_row>> own_rows;
    std::vector<profile> profiles;
};

scheduling::region chunk_region(const io::sequence_chunk& chunk) {
    message_writer message;
    message.reserve(chunk.size() * sizeof(std::uint64_t) + chunk.residue_count);
    for (const std::string_view letters : chunk.residues) {
        message.put_list(letters);
    }
    return as_region(message);
}

io::sequence_chunk received_chunk(message_reader message) {
    io::sequence_chunk chunk;
    while (!message.at_end()) {
        chunk.add("", message.get_text());
    }
    return chunk;
}

enum class task_kind : std::uint8_t { scan, align };

std::string alignments_as_text(const std::vector<pair_alignments>& found) {
    message_writer message;
    for (const pair_alignments& pair : found) {
        message.put(pair.has_value(), pair ? pair->size() : 0);
        for (const traced_alignment& one : pair ? std::span(*pair) : std::span<const traced_alignment>()) {
            message.put(one.score, one.query, one.target).put_list(one.columns);
        }
    }
    return message.take();
}

std::vector<pair_alignments> alignments_in(message_reader message) {
    std::vector<pair_alignments> found;
    while (!message.at_end()) {
        const bool is_aligned = message.get<bool>();
        std::vector<traced_alignment> all(message.get<std::size_t>());
        for (traced_alignment& one : all) {
            message.get_into(one.score, one.query, one.target);
            one.columns = message.get_list<column_run>();
        }
        found.push_back(is_aligned ? pair_alignments(std::move(all)) : std::nullopt);
    }
    return found;
}

class network_describer final : public task_describer {
public:
    explicit network_describer(const search_plan& plan) : plan_(plan) {}

    void describe(scheduling::task& task, const align_job& job) override {
        task.regions = {access_to(job.batch)};
        task.describe = [prepare = job.prepare] {
            message_writer message;
            message.put(task_kind::align);
            for (const align_input input = prepare(); const pair_to_align& pair : input.pairs) {
                message.put(pair.query, pair.rows, pair.score, pair.is_exact, pair.rules).put_list(pair.target);
                message.put_list(pair.seeds);
            }
            return message.take();
        };
        task.take_answer = [take = job.take](std::string_view answer) { take(alignments_in(message_reader(answer))); };
    }

    void describe(scheduling::task& task, const scan_job& job) override {
        task.regions = {access_to(job.batch)};
        if (database_chunk& chunk = *job.chunk; chunk.sequences->unchecked.empty()) {
            if (!chunk.region) {
                chunk.region = chunk_region(*chunk.sequences);
            }
            task.regions.push_back(scheduling::reads_on_host(*chunk.region));
        }
        task.describe = [job] {
            message_writer message;
            message.put(task_kind::scan, job.goal).put_list(job.floors()).put_list(job.chunk->sequences->unchecked);
            return message.put(job.part.is_whole).put_list(job.part.segments).take();
        };
        task.take_answer = [take = job.take](std::string_view answer) {
            message_reader message(answer);
            take({.pairs = message.get_list<found_pair>(), .rescored_cells = message.get<std::uint64_t>()});
        };
    }

private:
    scheduling::access access_to(const query_batch& batch) {
        const std::scoped_lock lock(mutex_);
        while (batches_.size() <= batch.number) {
            batches_.push_back(batch_region(plan_, plan_.batches[batches_.size()]));
        }
        return scheduling::reads_on_host(batches_[batch.number]);
    }

    const search_plan& plan_;
    std::mutex mutex_;
    std::vector<scheduling::region> batches_;
};

scheduling::relayed_task rebuild_alignment(std::string_view description, const std::vector<worker>& workers) {
    const auto prepare = [text = std::make_shared<const std::string>(description)](const scheduling::context& here) {
        const auto batch = std::make_shared<const received_batch>(read_region(here.regions[0]));
        align_input input{.queries = batch->profiles, .storage = batch};
        for (message_reader message(*text); !message.at_end();) {
            pair_to_align& pair = input.pairs.emplace_back();
            message.get_into(pair.query, pair.rows, pair.score, pair.is_exact, pair.rules);
            pair.target = message.get_text();
            pair.seeds = message.get_list<box>();
        }
        return input;
    };
    const auto answer = std::make_shared<std::string>();
    const auto take = [answer](const std::vector<pair_alignments>& found) { *answer = alignments_as_text(found); };
    return {.stages = align_stages(prepare, take, workers), .answer = [answer] { return std::move(*answer); }};
}

scheduling::relayed_task rebuild_scan(std::string_view description, const shared_database* shared,
                                      const std::vector<worker>& workers) {
    const auto prepare = [text = std::string(description), shared](const scheduling::context& here) {
        message_reader message(text);
        const auto goal = message.get<scan_goal>();
        std::vector<int> floors = message.get_list<int>();
        const auto stored = message.get_list<io::stored_records>();
        const chunk_part part{.is_whole = message.get<bool>(), .segments = message.get_list<chunk_part::segment>()};
        const auto batch = std::make_shared<const received_batch>(read_region(here.regions[0]));
        const auto chunk = std::make_shared<const io::sequence_chunk>(
            stored.empty() ? received_chunk(read_region(here.regions[1])) : shared->load(stored));
        require_targets(*chunk, batch->mode);
        return scan_input{
            .queries = batch->profiles,
            .floors = std::move(floors),
            .goal = goal,
            .words = goal.word > 0 && !batch->profiles.empty()
                         ? std::make_shared<const word_index>(batch->profiles, goal.word, chunk->residue_count)
                         : nullptr,
            .targets = part.read(chunk->residues, target_frames(batch->mode, batch->choice)),
            .storage = {batch, chunk}};
    };
    const auto found = std::make_shared<scan_result>();
    const auto take = [found, shared](const scan_result& result) {
        // The master cannot see a change to this host's own copy.
        if (shared != nullptr) {
            shared->require_unchanged();
        }
        *found = result;
    };
    const auto scanner_at = [&workers](scheduling::placement where) -> scanner& {
        return *workers[where.device].scanners[where.slot];
    };
    return {.stages = scan_stages({.prepare = prepare, .take = take, .scanner_at = scanner_at}),
            .answer = [found] { return message_writer().put_list(found->pairs).put(found->rescored_cells).take(); }};
}

}  // namespace

std::unique_ptr<task_describer> make_describer(const search_plan& plan) {
    return std::make_unique<network_describer>(plan);
}

scheduling::relayed_task rebuild_task(std::string_view description, const shared_database* shared,
                                      const std::vector<worker>& workers) {
    const std::string_view rest = description.substr(sizeof(task_kind));
    return message_reader(description).get<task_kind>() == task_kind::scan ? rebuild_scan(rest, shared, workers)
                                                                           : rebuild_alignment(rest, workers);
}

}  // namespace swsearch
