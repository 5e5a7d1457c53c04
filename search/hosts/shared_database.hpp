#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "io/sequences.hpp"

namespace swsearch {

/// Packed files that every host can open. One host walks through their tables of lengths, and the host that scans a
/// chunk reads and checks its residues.
class shared_database {
public:
    /// Null unless every file can be opened and is packed.
    [[nodiscard]] static std::unique_ptr<shared_database> open(const std::vector<std::string>& paths);

    /// Tells the files from others of the same names.
    [[nodiscard]] const std::vector<std::uint64_t>& identity() const { return identity_; }
    /// Safe from any thread. Throws io::error.
    [[nodiscard]] io::sequence_chunk load(std::span<const io::stored_records> runs);

private:
    struct loaded_block {
        io::stored_records place;
        std::shared_future<io::sequence_chunk> records;
    };

    [[nodiscard]] std::shared_future<io::sequence_chunk> block_of(const io::stored_records& run);

    std::deque<io::input_file> files_;
    std::vector<std::uint64_t> identity_;
    std::mutex mutex_;
    std::deque<loaded_block> latest_;
};

}  // namespace swsearch
