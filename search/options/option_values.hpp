// An option's value, checked and made into what the search takes. Each function throws usage_error, under `option`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "search/request/settings.hpp"

namespace swsearch {

/// Text from a command line, or a value from a program.
using option_value = std::variant<bool, std::int64_t, double, std::string>;

/// Both ends are included.
struct integer_range {
    std::int64_t least;
    std::int64_t most = INT64_MAX;
};

[[nodiscard]] std::string text_of(const option_value& value);

std::int64_t whole_value(std::string_view option, const option_value& value, integer_range range);
/// From 0 to `most`, which is 100 for a percentage, or infinity.
[[nodiscard]] double number_value(std::string_view option, const option_value& value, double most);
[[nodiscard]] bool flag_value(std::string_view option, const option_value& value);
/// Returns its place among the choices.
std::size_t choice_value(std::string_view option, const option_value& value, const std::vector<std::string>& choices);
[[nodiscard]] int genetic_code_value(std::string_view option, const option_value& value);
[[nodiscard]] portion shard_value(std::string_view option, const option_value& value);
/// FROM-TO, counted from 1 with both ends included.
[[nodiscard]] letter_range range_value(std::string_view option, const option_value& value);
/// Above 0 and below a half.
[[nodiscard]] double small_share_value(std::string_view option, const option_value& value);
[[nodiscard]] std::size_t memory_value(std::string_view option, const option_value& value);
void set_devices(device_choice& choice, const option_value& value);
/// Numbers between commas or white space: the text itself, or those in the file that it names.
void add_taxa(std::vector<std::uint32_t>& taxa, std::string_view option, std::string text, bool is_path);

}  // namespace swsearch
