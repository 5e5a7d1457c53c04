#include "search/hosts/shared_database.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/error.hpp"
#include "io/packed/packed_reader.hpp"

namespace swsearch {

std::unique_ptr<shared_database> shared_database::find(const std::vector<std::string>& paths) try {
    auto opened = std::make_unique<shared_database>(paths);
    for (const std::string& path : paths) {
        // Opening a pipe would take it from its real reader.
        std::error_code unknown;
        if (path == "-" || !std::filesystem::is_regular_file(path, unknown) ||
            !io::is_packed_database(opened->files_.emplace_back(path))) {
            return nullptr;
        }
        opened->identity_.push_back(io::packed_identity(opened->files_.back()));
    }
    return paths.empty() ? nullptr : std::move(opened);
} catch (const io::error&) {
    return nullptr;
}

std::unique_ptr<io::sequence_reader> shared_database::open(io::reader_options options) const {
    options.outline = true;
    return stream_.open(std::move(options));
}

std::shared_ptr<const io::sequence_chunk> shared_database::checked(
    std::shared_ptr<const io::sequence_chunk> chunk) const {
    return std::make_shared<const io::sequence_chunk>(load(chunk->unchecked));
}

/// Neighbouring chunks, and the tasks of one chunk, need the same blocks.
std::shared_future<io::sequence_chunk> shared_database::block_of(const io::stored_records& run) const {
    constexpr std::size_t kept_blocks = 24;
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(latest_, [&](const loaded_block& block) {
        return block.place.file == run.file && block.place.block == run.block;
    });
    if (found != latest_.end()) {
        return found->records;
    }
    if (latest_.size() == kept_blocks) {
        latest_.pop_front();
    }
    const auto load = [&file = files_.at(run.file), run] { return io::load_packed_block(file, run); };
    return latest_.emplace_back(run, std::async(std::launch::deferred, load)).records;
}

io::sequence_chunk shared_database::load(std::span<const io::stored_records> runs) const {
    io::sequence_chunk chunk;
    for (const io::stored_records& run : runs) {
        std::size_t next = run.first;
        chunk.take_from(block_of(run).get(), next, {.sequences = chunk.size() + run.count, .bytes = SIZE_MAX});
    }
    return chunk;
}

}  // namespace swsearch
