#include "search/resume/checkpoint.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "io/bytes/input_file.hpp"
#include "io/error.hpp"
#include "io/hash.hpp"
#include "scheduler/message.hpp"
#include "search/resume/fingerprint.hpp"

namespace swsearch {
namespace {

constexpr std::array magic = std::to_array({'\x89', 's', 'w', 'c', 'k', 'p', 't', '\x1a'});
constexpr std::uint64_t latest_version = 5;
/// The upper half of a stand-in for the database's hash. The lower half comes from the files' identity.
constexpr std::uint64_t stand_in_mark = 0x66696c65;

std::string path_in(const std::filesystem::path& folder, portion shard, std::string_view ending) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        throw io::error(folder.native(), "cannot make the folder: " + failure.message());
    }
    return folder / fmt::format("shard-{}-of-{}.{}", shard.index + 1, shard.count, ending);
}

}  // namespace

checkpoint_header read_checkpoint_header(std::string_view bytes, const std::string& path) {
    const auto found = bytes.size() < sizeof(checkpoint_header)
                           ? checkpoint_header{}
                           : scheduling::message_reader(bytes).get<checkpoint_header>();
    if (found.magic == magic && found.version > latest_version) {
        throw io::error(path, fmt::format("this checkpoint has format version {}, and this swsearch reads up to "
                                          "version {}: it is damaged or needs a newer swsearch",
                                          found.version, latest_version));
    }
    if (found.magic != magic || found.version == 0 ||
        found.checksum != io::hash(bytes.substr(offsetof(checkpoint_header, search)))) {
        throw io::error(path, "the checkpoint is damaged; remove it to start again");
    }
    return found;
}

checkpoint::checkpoint(const std::filesystem::path& folder, portion shard, double interval_seconds,
                       std::string format_name)
    : state_path_(path_in(folder, shard, "state")),
      output_path_(path_in(folder, shard, "output")),
      output_(io::output_file::resumable{output_path_}),
      interval_(interval_seconds),
      format_name_(std::move(format_name)) {}

std::optional<std::string> checkpoint::resume(const search_plan& plan, const database& targets,
                                              const io::file_watch& files, const search_hooks& hooks) {
    search_ = fingerprint_of(plan, format_name_);
    if (const std::optional<std::uint64_t> identity = files.identity()) {
        stand_in_ = stand_in_mark << 32U | (*identity ^ targets.selection()) >> 32U;
    }
    // A fresh search need not wait for this.
    std::packaged_task<std::uint64_t(std::stop_token)> hashing(
        [&targets](const std::stop_token& stop) { return targets.fingerprint(stop); });
    database_hash_ = hashing.get_future();
    hasher_ = std::jthread(std::move(hashing));
    has_nothing_to_save_ = false;
    return restore(plan, hooks);
}

std::optional<std::string> checkpoint::restore(const search_plan& plan, const search_hooks& hooks) {
    if (!std::filesystem::exists(state_path_)) {
        output_.truncate(0);
        return std::nullopt;
    }

    io::input_file file(state_path_);
    std::string bytes(file.size().value_or(0), '\0');
    bytes.resize(file.read(bytes));
    const checkpoint_header saved = read_checkpoint_header(bytes, state_path_);
    const auto require = [&](bool same, std::string_view what) {
        if (!same) {
            throw io::error(state_path_, fmt::format("this checkpoint is of a search with {}; run that search, or "
                                                     "remove the checkpoint to start again",
                                                     what));
        }
    };
    const auto [expected, valid] = saved.version == latest_version
                                       ? earlier_search{.search = search_, .valid = still_valid::all}
                                       : as_earlier_search(plan, format_name_, saved.version, saved.search);
    require(saved.search.queries == expected.queries, "other queries");
    require(saved.search.scoring == expected.scoring, "another mode or scoring");
    require(saved.search.output == expected.output, "another --outfmt, other limits on hits or other rounds");
    if (saved.search.database != stand_in_) {
        if (!await_hash(hooks.interrupt)) {
            throw interrupted("progress is saved in " + state_path_ + " as before, and the same command resumes");
        }
        const bool is_same = saved.search.database == database_hash_.get();
        if (!is_same && saved.search.database >> 32U == stand_in_mark) {
            return start_again(state_path_ + " was saved before the database was hashed, and for other files",
                               hooks.listener);
        }
        require(is_same, "another database");
    }
    if (valid == still_valid::nothing) {
        return start_again(state_path_ + " is from an earlier release, which chose these hits by other rules",
                           hooks.listener);
    }
    if (std::filesystem::file_size(output_path_) < saved.output_bytes) {
        return start_again(output_path_ + " has lost what was saved in it", hooks.listener);
    }
    has_dropped_output_ = valid == still_valid::candidates;
    output_.truncate(has_dropped_output_ ? 0 : saved.output_bytes);
    return bytes.erase(0, sizeof saved);
}

std::nullopt_t checkpoint::start_again(const std::string& reason, observer& listener) {
    listener.warn(reason + ", so the search starts again");
    std::filesystem::remove(state_path_);
    output_.truncate(0);
    return std::nullopt;
}

bool checkpoint::await_hash(const std::stop_token& stop) const {
    using namespace std::chrono_literals;
    while (database_hash_.wait_for(250ms) != std::future_status::ready) {
        if (stop.stop_requested()) {
            return false;
        }
    }
    return true;
}

void checkpoint::save(std::string_view progress, bool is_last) {
    const bool is_hashed = database_hash_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    search_.database = is_hashed || !stand_in_ ? database_hash_.get() : *stand_in_;
    const std::string checked = scheduling::message_writer().put(search_, output_.sync()).take().append(progress);
    const std::string fresh_path = state_path_ + ".new";
    io::output_file fresh(io::output_file::resumable{fresh_path});
    fresh.truncate(0);
    fresh.write(scheduling::message_writer().put(magic, latest_version, io::hash(checked)).take());
    fresh.write(checked);
    fresh.sync();
    std::filesystem::rename(fresh_path, state_path_);
    io::sync_name(state_path_);
    saved_at_ = scheduling::clock::now();
    has_nothing_to_save_ = is_last;
}

void checkpoint::remove() {
    // The result is out, so the process must be left to end with that status.
    has_nothing_to_save_ = false;
    for (const std::string& path : {state_path_, state_path_ + ".new", output_path_}) {
        std::filesystem::remove(path);
    }
}

}  // namespace swsearch
