#include "search/checkpoint.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/error.hpp"
#include "io/hash.hpp"
#include "io/input_file.hpp"
#include "scheduler/message.hpp"

namespace swsearch {
namespace {

constexpr std::string_view magic = "\x89swckpt\x1a";
constexpr std::uint64_t version = 1;

/// After the magic bytes. The progress follows.
struct header {
    std::uint64_t version;
    std::uint64_t checksum;  ///< of all that follows it
    fingerprint search;
    std::uint64_t output_bytes;
};

constexpr std::size_t unchecked_bytes = magic.size() + offsetof(header, search);

std::string path_in(const std::filesystem::path& folder, share shard, std::string_view ending) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        throw io::error(folder.native(), "cannot make the folder: " + failure.message());
    }
    return folder / fmt::format("shard-{}-of-{}.{}", shard.index + 1, shard.count, ending);
}

header read_header(std::string_view bytes, const std::string& path) {
    if (bytes.size() >= magic.size() + sizeof(header) && bytes.starts_with(magic)) {
        const auto found = scheduling::message_reader(bytes.substr(magic.size())).get<header>();
        if (found.version > version) {
            throw io::error(path, fmt::format("this checkpoint has format version {}, and this swsearch reads up to "
                                              "version {}: it is damaged or needs a newer swsearch",
                                              found.version, version));
        }
        if (found.version == version && found.checksum == io::hash(bytes.substr(unchecked_bytes))) {
            return found;
        }
    }
    throw io::error(path, "the checkpoint is damaged; remove it to start again");
}

}  // namespace

checkpoint::checkpoint(const std::filesystem::path& folder, share shard, double interval_seconds)
    : state_path_(path_in(folder, shard, "state")),
      output_path_(path_in(folder, shard, "output")),
      output_(io::output_file::lasting{output_path_}),
      interval_(interval_seconds) {}

std::optional<std::string> checkpoint::resume(fingerprint search, const std::vector<std::string>& database,
                                              observer& listener) {
    search_ = search;
    // A fresh search need not wait for this.
    std::packaged_task<std::uint64_t(std::stop_token)> hashing(
        [database](const std::stop_token& stop) { return hash_files(database, stop); });
    database_hash_ = hashing.get_future();
    hasher_ = std::jthread(std::move(hashing));
    if (!std::filesystem::exists(state_path_)) {
        output_.truncate(0);
        return std::nullopt;
    }

    io::input_file file(state_path_);
    std::string bytes(file.size().value_or(0), '\0');
    bytes.resize(file.read(bytes));
    const header saved = read_header(bytes, state_path_);
    const auto require = [&](bool same, std::string_view what) {
        if (!same) {
            throw io::error(state_path_, fmt::format("this checkpoint is of a search with {}; run that search, or "
                                                     "remove the checkpoint to start again",
                                                     what));
        }
    };
    require(saved.search.queries == search.queries, "other queries");
    require(saved.search.scoring == search.scoring, "another mode or scoring");
    require(saved.search.output == search.output, "another --outfmt or other limits on hits");
    require(saved.search.database == database_hash_.get(), "another database");
    if (std::filesystem::file_size(output_path_) < saved.output_bytes) {
        listener.warn(output_path_ + " has lost what was saved in it, so the search starts again");
        std::filesystem::remove(state_path_);
        output_.truncate(0);
        return std::nullopt;
    }
    output_.truncate(saved.output_bytes);
    return bytes.erase(0, magic.size() + sizeof(header));
}

void checkpoint::save(std::string_view progress) {
    search_.database = database_hash_.get();
    const std::string checked = scheduling::message_writer().put(search_, output_.sync()).take().append(progress);
    const std::string fresh_path = state_path_ + ".new";
    io::output_file fresh(io::output_file::lasting{fresh_path});
    fresh.truncate(0);
    fresh.write(std::string(magic) + scheduling::message_writer().put(version, io::hash(checked)).take());
    fresh.write(checked);
    fresh.sync();
    std::filesystem::rename(fresh_path, state_path_);
    saved_at_ = scheduling::clock::now();
}

void checkpoint::remove() {
    for (const std::string& path : {state_path_, state_path_ + ".new", output_path_}) {
        std::filesystem::remove(path);
    }
}

}  // namespace swsearch
