#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "align_kernels/scoring/fit.hpp"
#include "align_kernels/scoring/profile.hpp"
#include "io/sequences.hpp"
#include "search/plan/method.hpp"

namespace swsearch {

/// A protein query's own rows. Null if it scores by the matrix.
using position_scores = std::shared_ptr<const std::vector<score_row>>;

/// One frame of one query.
struct query_frame {
    std::uint32_t query;  ///< within its batch
    int frame;
};

/// Consecutive queries, which meet each chunk of the database together.
struct query_batch {
    std::size_t number = 0;
    std::size_t first = 0;  ///< the number of queries before it
    std::size_t size = 0;
    /// Their frames that are not empty, in order, and the profile of each.
    std::vector<query_frame> frames{};
    std::vector<profile> profiles{};
    std::size_t letter_count = 0;
    std::size_t overlap = 0;  ///< that the parts of a target need

    /// Repeats each query's value for each of its frames.
    [[nodiscard]] std::vector<int> for_frames(std::span<const int> for_queries) const;
    /// The frame must have letters.
    [[nodiscard]] const profile& profile_of(query_frame wanted) const;
};

enum class batch_sizes : std::uint8_t {
    even,
    smaller_last,  ///< where there is much to align, since GPUs idle during the last batch's selection
    for_words,     ///< large, since each batch reads all targets however few its words are
};

class query_batches {
public:
    /// `own_rows` is empty, or has an entry for each query. These two and `method` must outlive this. Throws io::error,
    /// under `name`, for a query whose scores could overflow, or that would fit anywhere.
    query_batches(const io::sequence_chunk& queries, std::span<const position_scores> own_rows, const std::string& name,
                  const search_method& method, fit_rule fit, batch_sizes sizes);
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
