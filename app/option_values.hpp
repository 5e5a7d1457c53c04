// Reads the values of options. Each function throws usage_error for a bad one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "search/options.hpp"

namespace swsearch::app {

struct integer_range {
    std::int64_t least;
    std::int64_t most = INT64_MAX;
};

/// In decimal, whatever zeros lead it.
[[nodiscard]] std::int64_t parse_integer(std::string_view option, std::string_view text, integer_range range);
/// Not negative, and possibly infinite.
[[nodiscard]] double parse_number(std::string_view option, const std::string& text);
/// I/N, with I from 1.
[[nodiscard]] share parse_shard(std::string_view text);
/// Bytes, or with K, M, G or T for a power of 1024.
[[nodiscard]] std::size_t parse_memory(const std::string& text);
/// Sets the rule and the list.
void parse_devices(const std::string& text, device_choice& choice);
/// Sets the report, or how all scores are written.
void parse_format(const std::string& text, search_options& options);
[[nodiscard]] int parse_genetic_code(std::string_view option, const std::string& text);

}  // namespace swsearch::app
