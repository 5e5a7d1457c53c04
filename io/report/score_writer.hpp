// The formats that hold every pair's score.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "io/bytes/output_file.hpp"

namespace swsearch::io {

class score_writer {
public:
    score_writer() = default;
    score_writer(const score_writer&) = delete;
    score_writer& operator=(const score_writer&) = delete;
    virtual ~score_writer() = default;

    /// The headers must outlive the search. With `resumes`, the output already has its start.
    virtual void begin(std::span<const std::string_view> query_headers, bool resumes) = 0;
    /// `scores` is [target][query].
    virtual void write(std::span<const std::string_view> target_headers, std::span<const int> scores) = 0;
    virtual void finish(std::uint64_t /*targets*/) {}
};

/// A line for each pair. The file must outlive the writer.
[[nodiscard]] std::unique_ptr<score_writer> score_lines(output_file& out);
/// NumPy's format: int32, targets × queries.
[[nodiscard]] std::unique_ptr<score_writer> score_matrix(output_file& out);

}  // namespace swsearch::io
