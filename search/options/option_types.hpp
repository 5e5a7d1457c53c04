// The types that rows of the table of options have. Each takes a member of some part of a request.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <type_traits>
#include <utility>

#include "search/options/option_table.hpp"

namespace swsearch::option_types {

template <class value>
std::optional<value> as_optional(const value& held) {
    return held;
}

template <class value>
std::optional<value> as_optional(const std::optional<value>& held) {
    return held;
}

/// read(name, value) gives the member's value, and show() its text.
template <class type, class part, class reader, class writer>
option_type bind_member(type part::* member, const std::string& shown, const std::string& python, const reader& read,
                        const writer& show) {
    using value = decltype(as_optional(std::declval<type>()))::value_type;
    return {
        .value = shown,
        .python = python,
        .set = [=](request& chosen, std::string_view name,
                   const option_value& given) { chosen.part<part>().*member = static_cast<value>(read(name, given)); },
        .get =
            [=](request& chosen) {
                const std::optional<value> held = as_optional(chosen.part<part>().*member);
                return held ? std::string(show(*held)) : "";
            }};
}

inline constexpr auto printed = [](const auto& value) { return fmt::format("{}", value); };

option_type flag(auto member) {
    return bind_member(member, "", "bool", flag_value, [](bool is_on) { return is_on ? "on" : "off"; });
}

option_type whole(auto member, integer_range range) {
    const auto read = [=](std::string_view name, const option_value& given) { return whole_value(name, given, range); };
    return bind_member(member, "N", "int", read, printed);
}

/// 1 or more, or all.
option_type count(auto member) {
    const auto read = [](std::string_view name, const option_value& given) -> std::size_t {
        return given == option_value("all") ? hit_limits::unlimited : whole_value(name, given, {1});
    };
    return bind_member(member, "N", R"(int | Literal["all"])", read, printed);
}

option_type number(auto member, const std::string& shown, double most = INFINITY) {
    const auto read = [=](std::string_view name, const option_value& given) { return number_value(name, given, most); };
    return bind_member(member, shown, "float", read, printed);
}

/// The names are in the order of the member's enumeration.
option_type choice(auto member, const std::string& shown, const std::vector<std::string>& names) {
    const auto read = [=](std::string_view name, const option_value& given) {
        return choice_value(name, given, names);
    };
    option_type made = bind_member(member, shown, fmt::format("Literal[\"{}\"]", fmt::join(names, "\", \"")), read,
                                   [=](auto value) { return names.at(static_cast<std::size_t>(value)); });
    made.choices = names;
    return made;
}

option_type text(auto member, const std::string& shown, std::vector<std::string> suggestions = {}) {
    const auto read = [](std::string_view /*name*/, const option_value& given) { return text_of(given); };
    option_type made = bind_member(member, shown, "str", read, printed);
    made.choices = std::move(suggestions);
    return made;
}

/// The value names a file that the search reads, and that no output may replace.
inline option_type input(option_type type) {
    type.python = "Path";
    type.set = [set = type.set](request& chosen, std::string_view name, const option_value& given) {
        chosen.side_inputs.push_back(text_of(given));
        set(chosen, name, given);
    };
    return type;
}

template <class part>
option_type files(std::vector<std::string> part::* member) {
    return {"FILE...", "", [=](request& chosen, std::string_view /*name*/, const option_value& given) {
                (chosen.part<part>().*member).push_back(text_of(given));
            }};
}

}  // namespace swsearch::option_types
