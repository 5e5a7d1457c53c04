// The `scores` format: a line for every pair.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/output_file.hpp"

namespace swsearch::io {

class score_writer {
public:
    /// The headers must outlive this.
    score_writer(output_file& out, std::span<const std::string_view> query_headers);

    /// `scores` is [target][query].
    void write(std::span<const std::string_view> target_headers, std::span<const int> scores);

private:
    output_file& out_;
    std::vector<std::string_view> query_ids_;
    std::string text_;
};

}  // namespace swsearch::io
