#include "search/options/option_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "io/bytes/line_reader.hpp"
#include "io/residues.hpp"

namespace swsearch {
namespace {

[[noreturn]] void refuse_value(std::string_view option, const option_value& value, std::string_view wanted) {
    throw usage_error(fmt::format("{}: '{}' is not {}", option, text_of(value), wanted));
}

/// NaN if it is none.
double as_number(const option_value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        char* end = nullptr;
        const double number = std::strtod(text->c_str(), &end);
        return text->empty() || *end != '\0' ? NAN : number;
    }
    const auto* whole = std::get_if<std::int64_t>(&value);
    const auto* number = std::get_if<double>(&value);
    return whole != nullptr ? static_cast<double>(*whole) : number != nullptr ? *number : NAN;
}

}  // namespace

std::string text_of(const option_value& value) {
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::int64_t whole_value(std::string_view option, const option_value& value, integer_range range) {
    const auto* given = std::get_if<std::int64_t>(&value);
    std::int64_t whole = given != nullptr ? *given : 0;
    bool is_whole = given != nullptr;
    if (const auto* text = std::get_if<std::string>(&value)) {
        const auto [end, status] = std::from_chars(text->data(), text->data() + text->size(), whole);
        is_whole = status == std::errc{} && *end == '\0';
    }
    if (!is_whole || whole < range.least || whole > range.most) {
        refuse_value(option, value,
                     range.most == INT64_MAX ? fmt::format("a whole number of {} or more", range.least)
                                             : fmt::format("a whole number from {} to {}", range.least, range.most));
    }
    return whole;
}

double number_value(std::string_view option, const option_value& value, double most) {
    const double number = as_number(value);
    if (std::isnan(number) || number < 0 || number > most) {
        refuse_value(option, value, std::isinf(most) ? "a number of 0 or more, or inf" : "a percentage from 0 to 100");
    }
    return number;
}

bool flag_value(std::string_view option, const option_value& value) {
    const std::string text = ' ' + io::upper_case(text_of(value)) + ' ';
    const bool is_on = std::string_view(" TRUE T YES Y 1 ").find(text) != std::string_view::npos;
    if (!is_on && std::string_view(" FALSE F NO N 0 ").find(text) == std::string_view::npos) {
        refuse_value(option, value, "true or false");
    }
    return is_on;
}

std::size_t choice_value(std::string_view option, const option_value& value, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, text_of(value));
    if (found == choices.end()) {
        refuse_value(option, value, fmt::format("one of {}", fmt::join(choices, ", ")));
    }
    return found - choices.begin();
}

int genetic_code_value(std::string_view option, const option_value& value) {
    std::string known;
    for (const int number : genetic_code::numbers()) {
        if (as_number(value) == number) {
            return number;
        }
        known += fmt::format(" {}", number);
    }
    refuse_value(option, value, "one of NCBI's genetic codes:" + known);
}

portion shard_value(std::string_view option, const option_value& value) {
    const std::string text = text_of(value);
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos) {
        refuse_value(option, value, "of the form I/N, such as 3/10");
    }
    const std::int64_t count = whole_value(option, text.substr(slash + 1), {1, 1'000'000'000});
    const std::int64_t number = whole_value(option, text.substr(0, slash), {1, count});
    return {.index = static_cast<std::size_t>(number - 1), .count = static_cast<std::size_t>(count)};
}

letter_range range_value(std::string_view option, const option_value& value) {
    const std::string text = text_of(value);
    const std::size_t dash = text.find('-');
    if (dash == std::string_view::npos) {
        refuse_value(option, value, "of the form FROM-TO, such as 101-200");
    }
    const std::int64_t first = whole_value(option, text.substr(0, dash), {1, INT32_MAX});
    const std::int64_t last = whole_value(option, text.substr(dash + 1), {first, INT32_MAX});
    return {.begin = static_cast<std::uint32_t>(first - 1), .end = static_cast<std::uint32_t>(last)};
}

double small_share_value(std::string_view option, const option_value& value) {
    const double number = as_number(value);
    if (std::isnan(number) || number <= 0 || number >= 0.5) {
        refuse_value(option, value, "a number above 0 and below 0.5");
    }
    return number;
}

std::size_t memory_value(std::string_view option, const option_value& value) {
    const std::string text = text_of(value);
    char* end = nullptr;
    double bytes = std::strtod(text.c_str(), &end);
    std::string_view unit = end;
    if (const std::size_t power = std::string_view("KMGT").find(static_cast<char>(std::toupper(*end)));
        power != std::string_view::npos) {
        bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
        unit.remove_prefix(unit.substr(1).starts_with('i') ? 2 : 1);
    }
    const bool in_range = bytes >= 0x1p20 && bytes < 0x1p60;
    if (!in_range || (!unit.empty() && unit != "B" && unit != "b")) {
        refuse_value(option, value, "a size of 1M or more, such as 512M or 4G");
    }
    return static_cast<std::size_t>(bytes);
}

void set_devices(device_choice& choice, const option_value& value) {
    const std::string text = text_of(value);
    choice.list.clear();
    using enum device_choice::rule;
    choice.choose = text == "auto" ? automatic : text == "gpu" ? all_gpus : listed;
    if (choice.choose != listed) {
        return;
    }
    std::istringstream entries(text + ',');
    for (std::string entry; std::getline(entries, entry, ',');) {
        int number = device_choice::cpu;
        const auto [end, status] = std::from_chars(entry.data(), entry.data() + entry.size(), number);
        if (entry != "cpu" && (status != std::errc{} || *end != '\0' || number < 0)) {
            refuse_value("--devices", value, "auto, gpu, or a list such as 0,1,cpu");
        }
        choice.list.push_back(number);
    }
    if (std::ranges::count(choice.list, device_choice::cpu) > 1) {
        throw usage_error("--devices: name the CPU once; --threads sets how many cores it uses");
    }
}

void add_taxa(std::vector<std::uint32_t>& taxa, std::string_view option, std::string text, bool is_path) {
    const std::string source(is_path ? std::exchange(text, "") : option);
    if (is_path) {
        io::input_file file(source);
        for (io::line_reader lines(file); lines.advance();) {
            lines.skip(lines.text().starts_with(io::byte_order_mark) ? io::byte_order_mark.size() : 0);
            text.append(lines.text()).append(lines.ends_line() ? "\n" : "");
        }
        for (std::size_t comment = 0; (comment = text.find('#', comment)) != std::string::npos;) {
            text.erase(comment, text.find('\n', comment) - comment);
        }
    }
    std::ranges::replace_if(text, [](char byte) { return byte == ',' || byte == '"' || byte == '\''; }, ' ');
    for (const std::string& word : io::split_words(text)) {
        taxa.push_back(whole_value(source, word, {0, INT32_MAX}));
    }
}

}  // namespace swsearch
