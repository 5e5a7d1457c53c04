#include "search/options/option_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>

#include "io/bam_codec.hpp"
#include "search/usage_error.hpp"

namespace swsearch {

std::int64_t parse_integer(std::string_view option, std::string_view text, integer_range range) {
    std::int64_t value = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
    if (status != std::errc{} || end != text.end() || value < range.least || value > range.most) {
        throw usage_error(fmt::format("{}: '{}' is not a whole number {}", option, text,
                                      range.most == INT64_MAX ? fmt::format("of {} or more", range.least)
                                                              : fmt::format("from {} to {}", range.least, range.most)));
    }
    return value;
}

double parse_number(std::string_view option, const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || std::isnan(value) || value < 0) {
        throw usage_error(fmt::format("{}: '{}' is not a number of 0 or more, or inf", option, text));
    }
    return value;
}

portion parse_shard(std::string_view text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos) {
        throw usage_error(fmt::format("--shard: '{}' is not of the form I/N, such as 3/10", text));
    }
    const std::int64_t count = parse_integer("--shard", text.substr(slash + 1), {1, 1'000'000'000});
    const std::int64_t number = parse_integer("--shard", text.substr(0, slash), {1, count});
    return {.index = static_cast<std::size_t>(number - 1), .count = static_cast<std::size_t>(count)};
}

std::size_t parse_memory(const std::string& text) {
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
        throw usage_error(fmt::format("--gpu-memory: '{}' is not a size of 1M or more, such as 512M or 4G", text));
    }
    return static_cast<std::size_t>(bytes);
}

void parse_devices(const std::string& text, device_choice& choice) {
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
            throw usage_error(fmt::format("--devices: '{}' is not auto, gpu, or a list such as 0,1,cpu", text));
        }
        choice.list.push_back(number);
    }
    if (std::ranges::count(choice.list, device_choice::cpu) > 1) {
        throw usage_error("--devices: name the CPU once; --threads sets how many cores it uses");
    }
}

std::shared_ptr<const io::report_format> parse_format(const std::string& text, const io::report_style& style) {
    std::istringstream words(text);
    std::string kind;
    std::string columns;
    std::getline(words >> kind >> std::ws, columns, '\0');
    if (kind == "6" || kind == "7" || kind == "10") {
        using enum io::table_kind;
        try {
            return io::tabular_format(columns, kind == "6" ? plain : kind == "7" ? commented : comma_separated, style);
        } catch (const std::invalid_argument& unknown) {
            throw usage_error(fmt::format("--outfmt: {}", unknown.what()));
        }
    }
    if (kind == "0" && columns.empty()) {
        return io::pairwise_format(style);
    }
    const std::map<std::string, std::unique_ptr<io::report_format> (*)()> others{
        {"5", io::blast_xml_format}, {"15", io::blast_json_format}, {"sam", io::sam_format},
        {"bam", io::bam_format},     {"paf", io::paf_format},       {"jsonl", io::jsonl_format},
        {"a3m", io::a3m_format},     {"scores", nullptr},           {"npy", nullptr}};
    const auto found = others.find(kind);
    if (found == others.end() || !columns.empty()) {
        throw usage_error(
            fmt::format("--outfmt: '{}' is not 6, 7 or 10, with or without columns, or 0, 5, 15, sam, bam, paf, a3m, "
                        "jsonl, scores or npy",
                        text));
    }
    if (kind == "bam" && !io::objection_to_bam().empty()) {
        throw usage_error(fmt::format("--outfmt: {}", io::objection_to_bam()));
    }
    return found->second != nullptr ? found->second() : nullptr;
}

int parse_genetic_code(std::string_view option, const std::string& text) {
    std::string known;
    for (const int number : genetic_code::numbers()) {
        if (text == std::to_string(number)) {
            return number;
        }
        known += fmt::format(" {}", number);
    }
    throw usage_error(fmt::format("{}: '{}' is not one of NCBI's genetic codes:{}", option, text, known));
}

}  // namespace swsearch
