#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

/// A reader that makes records in blocks of its own size, from which chunks are cut.
class block_reader : public sequence_reader {
public:
    [[nodiscard]] sequence_chunk next(chunk_limits limits) final {
        sequence_chunk chunk;
        while (!chunk.reaches(limits) && !ended_) {
            if (taken_ < block_.size()) {
                chunk.take_from(block_, taken_, limits);
            } else {
                std::optional<sequence_chunk> made = next_block();
                ended_ = !made;
                block_ = std::move(made).value_or(sequence_chunk());
                taken_ = 0;
                find_non_nucleotide();
            }
        }
        return chunk;
    }

protected:
    /// The share of the latest block that is not yet in a chunk.
    [[nodiscard]] double share_waiting() const {
        return static_cast<double>(block_.size() - taken_) / static_cast<double>(std::max(block_.size(), 1UL));
    }

private:
    /// None at the end. A block may be empty.
    [[nodiscard]] virtual std::optional<sequence_chunk> next_block() = 0;

    void find_non_nucleotide() {
        const auto odd = std::ranges::find_if_not(block_.residues, all_nucleotides);
        if (odd != block_.residues.end()) {
            const std::string id(id_of(block_.headers[odd - block_.residues.begin()]));
            block_.first_non_nucleotide =
                name() + ": record '" + id + "': '" + *std::ranges::find_if_not(*odd, is_nucleotide) + "'";
        }
    }

    sequence_chunk block_;
    std::size_t taken_ = 0;
    bool ended_ = false;
};

}  // namespace swsearch::io
