#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "io/bytes/input_file.hpp"
#include "io/packed/file_watch.hpp"
#include "search/database/file_database.hpp"

namespace swsearch {

/// Packed files that every host can open. One host walks through their tables of lengths, and the host that scans a
/// chunk reads and checks its residues.
class shared_database final : public database {
public:
    explicit shared_database(const std::vector<std::string>& paths) : stream_(paths), watch_(paths) {}
    /// Null unless there are files, and each can be opened and is packed.
    [[nodiscard]] static std::unique_ptr<shared_database> find(const std::vector<std::string>& paths);

    /// Its chunks are in outline.
    [[nodiscard]] std::unique_ptr<io::sequence_reader> open(io::reader_options options) const override;
    [[nodiscard]] std::uint64_t fingerprint(const std::stop_token& stop) const override {
        return stream_.fingerprint(stop);
    }
    [[nodiscard]] std::vector<std::string> files() const override { return stream_.files(); }
    [[nodiscard]] std::shared_ptr<const io::sequence_chunk> checked(
        std::shared_ptr<const io::sequence_chunk> chunk) const override;

    /// Tells the files from others of the same names.
    [[nodiscard]] const std::vector<std::uint64_t>& identity() const { return identity_; }
    /// Safe from any thread. Throws io::error.
    [[nodiscard]] io::sequence_chunk load(std::span<const io::stored_records> runs) const;
    /// Throws io::error if this host's files have been written since they were found.
    void require_unchanged() const { watch_.require_unchanged(); }

private:
    struct loaded_block {
        io::stored_records place;
        std::shared_future<io::sequence_chunk> records;
    };

    [[nodiscard]] std::shared_future<io::sequence_chunk> block_of(const io::stored_records& run) const;

    file_database stream_;
    io::file_watch watch_;
    std::deque<io::input_file> files_;
    std::vector<std::uint64_t> identity_;
    mutable std::mutex mutex_;
    mutable std::deque<loaded_block> latest_;
};

}  // namespace swsearch
