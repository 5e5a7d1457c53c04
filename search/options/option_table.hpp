// Every option of a search. The command line, the API, a checkpoint's fingerprint and the manuals' lists follow from
// it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "search/options/option_values.hpp"
#include "search/options/request.hpp"

namespace swsearch {

/// What values an option takes, and which member of a request holds them. That member's first value is the default.
struct option_type {
    std::string value;  ///< as the help shows it, such as N or FILE...; empty for a flag
    std::string python;
    std::function<void(request&, std::string_view name, const option_value&)> set;
    /// Empty for a member that is not set. Null if the member has no text.
    std::function<std::string(request&)> get{};
    std::vector<std::string> choices{};  ///< for completion
};

enum class option_effect : std::uint8_t {
    no_change,  ///< of the result
    by_value,   ///< so a checkpoint holds a hash of the value
    by_inputs,  ///< it changes the result through the sequences, the scores or the format, which are hashed themselves
};

/// What an option belongs to. The API has the first three.
enum class option_scope : std::uint8_t { engine, database, search, program, blast_commands };

struct option {
    std::string_view names;  ///< between commas, the long one last; one after ! turns a flag off
    option_type type;
    option_effect effect;
    std::string_view help;
    std::string_view blast{};  ///< BLAST+'s spelling, if it has the option
    std::string_view usual{};  ///< the default, where that is not the member's value
    // The table fills these in from the option's section.
    std::string_view section{};
    option_scope scope{};

    /// The long one, without its dashes.
    [[nodiscard]] std::string_view name() const { return names.substr(names.rfind("--") + 2); }
    /// Empty if there is none to show.
    [[nodiscard]] std::string shown_default() const;
    /// Throws usage_error, which calls the option `shown_name` if that is given.
    void set(request& chosen, const option_value& value, std::string_view shown_name = {}) const;
};

[[nodiscard]] const std::vector<option>& all_options();
/// Null if there is none of that long name.
[[nodiscard]] const option* option_named(std::string_view name);

/// The names and values of the options that change the result by their values. Those at their defaults are left out, so
/// that a later option leaves the text of earlier searches as it is.
[[nodiscard]] std::string values_that_matter(const search_settings& settings);

}  // namespace swsearch
