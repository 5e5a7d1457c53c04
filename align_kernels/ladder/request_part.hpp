#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "align_kernels/ladder/scanner.hpp"

namespace swsearch {

/// Some queries of a request against some of its targets, as a request of its own.
class request_part {
public:
    request_part(const scan_request& whole, std::vector<std::uint32_t> queries, std::vector<std::uint32_t> targets);

    /// It views this.
    [[nodiscard]] scan_request request() const;
    /// Turns the part's numbers into those of the whole.
    void renumber(std::span<found_pair> pairs) const;

    bool is_long = false;  ///< on both sides. Its queries then have one floor

private:
    scan_request whole_;
    std::vector<std::uint32_t> query_numbers_;
    std::vector<std::uint32_t> target_numbers_;
    std::vector<profile> queries_;
    std::vector<std::string_view> targets_;
    std::vector<int> floors_;
};

}  // namespace swsearch
