// Where the scores of finished tasks go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "align_kernels/scanner.hpp"
#include "io/sequences.hpp"
#include "scheduler/message.hpp"
#include "search/queries.hpp"

namespace swsearch {

/// A pair's best score over all frames, and where it is.
struct pair_hit {
    std::uint32_t query;   ///< within the batch
    std::uint32_t target;  ///< within the chunk
    int score;
    std::int8_t query_frame;
    std::int8_t target_frame;
    letter_range window;  ///< of the target's frame
};

/// A copy of a target that outlives its chunk.
struct kept_target {
    std::string header;
    std::size_t length;
    std::size_t first;     ///< the position of the first residue kept
    std::string residues;  ///< only those that will be aligned
};

struct database_chunk {
    io::sequence_chunk sequences;
    std::uint64_t first;  ///< the number of targets before it
    /// The copies that hit lists hold, so that all queries share one. Only callbacks use this.
    std::vector<std::weak_ptr<const kept_target>> copies{};
};

class collector {
public:
    /// What a collector asks of the pipeline.
    struct demands {
        bool in_order;                ///< take() must come chunk by chunk, and batch by batch in each
        std::size_t chunk_sequences;  ///< at most
    };

    collector() = default;
    collector(const collector&) = delete;
    collector& operator=(const collector&) = delete;
    virtual ~collector() = default;

    [[nodiscard]] virtual demands needs() const = 0;

    /// One of these two comes first. restore() takes what save() wrote, and throws std::out_of_range for other bytes.
    virtual void begin() = 0;
    virtual void restore(scheduling::message_reader& /*in*/) {}
    /// Also brings the output up to date.
    virtual void save(scheduling::message_writer& /*out*/) {}

    /// For each query of the batch, a score below which no pair can reach the output, given that the database has at
    /// least `database_residues`. May be called from any thread.
    [[nodiscard]] virtual std::vector<int> floors(const query_batch& batch, std::uint64_t database_residues) = 0;

    virtual void take(database_chunk& chunk, const query_batch& batch, std::span<const pair_hit> pairs) = 0;

    /// Called for each batch in turn, once the database has ended and all the batch's tasks are in.
    virtual void complete(const query_batch& /*batch*/, database_size /*database*/) {}
    virtual void finish(const query_batches& batches, database_size database) = 0;
};

}  // namespace swsearch
