#include "api/bridge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/error.hpp"
#include "search/options/option_table.hpp"
#include "search/options/tasks.hpp"
#include "search/usage_error.hpp"

namespace swsearch::api {
namespace {

constexpr std::array scope_names{"an engine", "a database", "a search"};

struct known_option {
    const option_entry* entry;
    scope where;
};

std::optional<known_option> option_named(std::string_view name) {
    for (const option_group& group : option_groups()) {
        for (const option_entry& entry : group.entries) {
            const std::string_view names = entry.names;
            // The two enumerations have one order.
            if (group.scope <= option_scope::search && names.substr(names.rfind("--") + 2) == name) {
                return known_option{&entry, static_cast<scope>(group.scope)};
            }
        }
    }
    return std::nullopt;
}

void set_words(search_words& words, const named_options& named, scope where) {
    for (const auto& [name, value] : named) {
        const std::optional<known_option> known = option_named(name);
        if (!known) {
            throw std::invalid_argument(fmt::format("there is no option '{}'", name));
        }
        // The mode chooses between BLAST databases of one name.
        if (known->where != where && (where != scope::database || name != "mode")) {
            throw std::invalid_argument(
                fmt::format("--{} is an option of {}", name, scope_names.at(static_cast<std::size_t>(known->where))));
        }
        if (const auto* text = std::get_if<std::string search_words::*>(&known->entry->word)) {
            words.** text = value;
        } else if (const bool is_on = value == "true" || value == "1"; is_on || value == "false" || value == "0") {
            if (const auto* flag = std::get_if<bool search_words::*>(&known->entry->word)) {
                words.** flag = is_on;
            } else {
                words.*std::get<std::optional<bool> search_words::*>(known->entry->word) = is_on;
            }
        } else {
            throw std::invalid_argument(fmt::format("--{}: '{}' is not true or false", name, value));
        }
    }
}

/// Empty if there is no value. Members are checked here, so that a refusal has their own names.
std::string within(std::string_view name, std::optional<int> value, integer_range range) {
    if (value && (value < range.least || value > range.most)) {
        throw std::invalid_argument(fmt::format("{} must be from {} to {}", name, range.least, range.most));
    }
    return value ? std::to_string(*value) : "";
}

std::string count_word(std::string_view name, std::size_t count) {
    if (count == 0) {
        throw std::invalid_argument(fmt::format("{} must be at least 1", name));
    }
    return count > INT64_MAX ? "all" : std::to_string(count);
}

}  // namespace

std::optional<scope> scope_of(std::string_view name) {
    const std::optional<known_option> known = option_named(name);
    return known ? std::optional(known->where) : std::nullopt;
}

search_words words_of(const named_options& named, scope where) {
    search_words words;
    set_words(words, named, where);
    return words;
}

search_settings settings_of(const options& chosen) {
    search_words words;
    if (chosen.mode) {
        within("mode", static_cast<int>(*chosen.mode), {0, 3});
        words.mode = io::name_of(static_cast<io::search_mode>(*chosen.mode));
    }
    words.matrix = chosen.matrix.value_or("");
    words.gap_open = within("gap_open", chosen.gap_open, allowed::gap_open);
    words.gap_extend = within("gap_extend", chosen.gap_extend, allowed::gap_extend);
    words.reward = within("reward", chosen.reward, allowed::reward);
    words.penalty = within("penalty", chosen.penalty, allowed::penalty);
    words.max_hits = count_word("max_hits", chosen.max_hits);
    words.evalue = fmt::format("{}", chosen.max_evalue);
    words.min_score = std::to_string(std::max(1, chosen.min_score));
    words.max_alignments = chosen.max_hsps ? count_word("max_hsps", *chosen.max_hsps) : "";
    words.max_drop = chosen.max_drop ? fmt::format("{}", *chosen.max_drop) : "";
    words.plain = chosen.plain;
    words.composition = chosen.composition;
    words.rank = !chosen.rank ? "" : chosen.rank == hit_order::evalue ? "evalue" : "score";
    words.keep_ties = chosen.keep_ties;
    words.min_identity = fmt::format("{}", chosen.min_identity);
    words.min_query_cover = fmt::format("{}", chosen.min_query_cover);
    words.min_target_cover = fmt::format("{}", chosen.min_target_cover);
    set_words(words, chosen.named, scope::search);
    apply_task(words);
    return read_settings(words);
}

device_choice devices_of(hardware devices, std::optional<int> threads) {
    within("devices", static_cast<int>(devices), {0, 2});
    search_words words;
    words.devices = devices == hardware::cpu ? "cpu" : devices == hardware::gpu ? "gpu" : "auto";
    words.threads = within("threads", threads, allowed::threads);
    return read_devices(words);
}

void rethrow_as_promised(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw stopped("the search was stopped");
    }
    try {
        throw;
    } catch (const std::invalid_argument&) {
        throw;
    } catch (const usage_error& refusal) {
        throw std::invalid_argument(refusal.what());
    } catch (const io::error& failure) {
        throw file_error(failure.what(), failure.code);
    } catch (const std::runtime_error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw out_of_memory("out of memory");
    } catch (const std::exception& failure) {
        throw std::runtime_error(failure.what());
    }
}

}  // namespace swsearch::api
