// Reads the values of options. Each function throws usage_error for a bad one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/report_format.hpp"
#include "search/engine/device_choice.hpp"
#include "search/settings.hpp"

namespace swsearch {

/// In decimal, whatever zeros lead it.
[[nodiscard]] std::int64_t parse_integer(std::string_view option, std::string_view text, integer_range range);
/// Not negative, and possibly infinite.
[[nodiscard]] double parse_number(std::string_view option, const std::string& text);
/// I/N, with I from 1.
[[nodiscard]] portion parse_shard(std::string_view text);
/// Bytes, or with K, M, G or T for a power of 1024.
[[nodiscard]] std::size_t parse_memory(const std::string& text);
/// Sets the rule and the list.
void parse_devices(const std::string& text, device_choice& choice);
/// Null for the formats that hold every score.
[[nodiscard]] std::shared_ptr<const io::report_format> parse_format(const std::string& text,
                                                                    const io::report_style& style = {});
[[nodiscard]] int parse_genetic_code(std::string_view option, const std::string& text);

}  // namespace swsearch
