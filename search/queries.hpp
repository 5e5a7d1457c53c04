#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/sequences.hpp"
#include "search/method.hpp"
#include "search/observer.hpp"

namespace swsearch {

inline constexpr std::size_t longest_query = 10'000'000;
inline constexpr std::size_t most_query_residues = 2'000'000'000;

/// One frame of one query.
struct query_frame {
    std::uint32_t query;  ///< within its batch
    int frame;
};

/// Consecutive queries. A task is one batch against one chunk of the database, or against a part of a long one.
struct query_batch {
    std::size_t first = 0;
    std::size_t size = 0;
    /// Their frames that are not empty, in order.
    std::vector<query_frame> frames;
    std::vector<std::string_view> letters;
    std::size_t letter_count = 0;
    std::size_t overlap = 0;  ///< that pieces of a target need

    /// Repeats each query's value for each of its frames.
    [[nodiscard]] std::vector<int> for_frames(std::span<const int> for_queries) const;
};

/// Reads all queries. Throws io::error for any that pass a limit.
[[nodiscard]] io::sequence_chunk read_queries(const std::string& path, observer& listener);

/// One of some contiguous parts with about equal numbers of residues. It may be empty.
[[nodiscard]] io::sequence_chunk shard_of(const io::sequence_chunk& queries, share shard);

class query_batches {
public:
    /// `queries` must outlive this. Throws io::error for a query whose scores could overflow.
    query_batches(const io::sequence_chunk& queries, const search_method& method, const search_options& options);
    query_batches(const query_batches&) = delete;
    query_batches& operator=(const query_batches&) = delete;
    ~query_batches() = default;

    [[nodiscard]] const query_batch& operator[](std::size_t index) const { return batches_[index]; }
    [[nodiscard]] std::size_t size() const { return batches_.size(); }
    [[nodiscard]] std::size_t letter_count() const { return letter_count_; }

private:
    std::deque<std::string> derived_;  ///< reverse complements and translations
    std::vector<query_batch> batches_;
    std::size_t letter_count_ = 0;
};

}  // namespace swsearch
