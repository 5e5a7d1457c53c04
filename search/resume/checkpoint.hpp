// The two files that let a search resume: the output so far, and the state. docs/formats.md describes them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "io/bytes/output_file.hpp"
#include "io/packed/file_watch.hpp"
#include "scheduler/clock.hpp"
#include "search/database/database.hpp"
#include "search/request/observer.hpp"
#include "search/resume/fingerprint.hpp"

namespace swsearch {

/// The start of the state file. The search's progress follows.
struct checkpoint_header {
    std::array<char, 8> magic;
    std::uint64_t version;
    std::uint64_t checksum;  ///< of all that follows it
    fingerprint search;
    std::uint64_t output_bytes;
};

/// Takes the whole file. Throws io::error if it is damaged or of a later version.
[[nodiscard]] checkpoint_header read_checkpoint_header(std::string_view bytes, const std::string& path);

class checkpoint {
public:
    /// Makes the folder if need be. Shards may share one. Throws io::error if another search is using the files.
    /// A search in a format of another name does not resume it.
    checkpoint(const std::filesystem::path& folder, portion shard, double interval_seconds, std::string format_name);

    /// Where the search writes. When it is complete, the real output is committed from this.
    [[nodiscard]] io::output_file& output() { return output_; }
    [[nodiscard]] const std::string& name() const { return state_path_; }

    /// Returns what was last saved, and takes the output back to that moment. Throws io::error, changing nothing, if it
    /// is damaged or from another search, and `interrupted` if it is stopped before it can tell. The database must
    /// outlive this.
    [[nodiscard]] std::optional<std::string> resume(const search_plan& plan, const database& targets,
                                                    const io::file_watch& files, const search_hooks& hooks);
    /// Whether resume() has emptied the output, because an earlier release wrote it by other rules.
    [[nodiscard]] bool has_dropped_output() const { return has_dropped_output_; }
    /// Waits for the database's hash, though only briefly once a stop is requested. Returns whether it is known.
    bool await_hash(const std::stop_token& stop) const;  // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] bool is_due() const { return scheduling::seconds(scheduling::clock::now() - saved_at_) >= interval_; }
    /// Whenever this is cut short, the earlier checkpoint remains. Until the database's hash is known, what is saved
    /// holds only for the very same files, and not for copies.
    void save(std::string_view progress, bool is_last);
    void remove();
    /// It holds before the search begins, and after the last save. Safe from any thread.
    [[nodiscard]] bool has_nothing_to_save() const { return has_nothing_to_save_; }

private:
    [[nodiscard]] std::optional<std::string> restore(const search_plan& plan, const search_hooks& hooks);
    [[nodiscard]] std::nullopt_t start_again(const std::string& reason, observer& listener);

    std::string state_path_;
    std::string output_path_;
    io::output_file output_;
    double interval_;
    std::string format_name_;
    scheduling::clock::time_point saved_at_ = scheduling::clock::now();
    bool has_dropped_output_ = false;
    fingerprint search_{};
    std::optional<std::uint64_t> stand_in_;  ///< for the database's hash
    std::atomic<bool> has_nothing_to_save_ = true;
    std::shared_future<std::uint64_t> database_hash_;
    std::jthread hasher_;
};

}  // namespace swsearch
