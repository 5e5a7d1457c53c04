// The two files that let a search resume: the output so far, and the state. docs/formats.md describes them.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "io/output_file.hpp"
#include "scheduler/clock.hpp"
#include "search/database/database.hpp"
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

    /// Where the search writes. When it is complete, the real output adopts this.
    [[nodiscard]] io::output_file& output() { return output_; }
    [[nodiscard]] const std::string& name() const { return state_path_; }

    /// Returns what was last saved, and takes the output back to that moment. Throws io::error, changing nothing, if it
    /// is damaged or from another search. The database must outlive this.
    [[nodiscard]] std::optional<std::string> resume(const search_plan& plan, const database& targets,
                                                    observer& listener);
    [[nodiscard]] bool is_due() const { return scheduling::seconds(scheduling::clock::now() - saved_at_) >= interval_; }
    /// Whenever this is cut short, the earlier checkpoint remains.
    void save(std::string_view progress);
    void remove();

private:
    std::string state_path_;
    std::string output_path_;
    io::output_file output_;
    double interval_;
    std::string format_name_;
    scheduling::clock::time_point saved_at_ = scheduling::clock::now();
    std::uint64_t version_ = 0;
    fingerprint search_{};
    std::shared_future<std::uint64_t> database_hash_;
    std::jthread hasher_;
};

}  // namespace swsearch
