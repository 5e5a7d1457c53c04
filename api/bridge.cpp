#include "api/bridge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/error.hpp"
#include "search/options/option_table.hpp"

namespace swsearch::api {

std::optional<scope> scope_of(std::string_view name) {
    const option* row = option_named(name);
    // The two enumerations have one order.
    return row != nullptr && row->scope <= option_scope::search ? std::optional(static_cast<scope>(row->scope))
                                                                : std::nullopt;
}

request settled(request chosen, const named_options& named, scope where) {
    constexpr std::array scope_names{"an engine", "a database", "a search"};
    for (const auto& [name, value] : named) {
        const std::optional<scope> own = scope_of(name);
        if (!own) {
            throw std::invalid_argument(fmt::format("there is no option '{}'", name));
        }
        // The mode chooses between BLAST databases of one name.
        if (own != where && (where != scope::database || name != "mode")) {
            throw std::invalid_argument(
                fmt::format("--{} is an option of {}", name, scope_names.at(static_cast<std::size_t>(*own))));
        }
        option_named(name)->set(chosen, value);
    }
    chosen.settle();
    return chosen;
}

request request_of(const options& chosen) {
    request made;
    // A refusal has the member's name.
    const auto set = [&]<class type>(std::string_view name, std::string_view member, const std::optional<type>& value) {
        if constexpr (std::is_enum_v<type>) {
            if (value) {
                option_named(name)->set(made, option_named(name)->type.choices.at(static_cast<std::size_t>(*value)));
            }
        } else if (value) {
            option_named(name)->set(made, *value, member);
        }
    };
    const auto count = [](std::size_t value) {
        return std::optional(value > INT64_MAX ? option_value("all") : static_cast<std::int64_t>(value));
    };
    const bool limits_evalue = chosen.max_evalue != hit_limits::default_evalue;
    set("mode", "mode", chosen.mode);
    set("matrix", "matrix", chosen.matrix);
    set("gapopen", "gap_open", chosen.gap_open);
    set("gapextend", "gap_extend", chosen.gap_extend);
    set("reward", "reward", chosen.reward);
    set("penalty", "penalty", chosen.penalty);
    set("max-target-seqs", "max_hits",
        chosen.max_hits != hit_limits().max_hits ? count(chosen.max_hits) : std::nullopt);
    set("max-hsps", "max_hsps", chosen.max_hsps ? count(*chosen.max_hsps) : std::nullopt);
    set("evalue", "max_evalue", limits_evalue ? std::optional(chosen.max_evalue) : std::nullopt);
    set("min-score", "min_score", std::optional(std::max(1, chosen.min_score)));
    set("composition", "composition", chosen.composition);
    set("rank", "rank", chosen.rank);
    set("keep-ties", "keep_ties", std::optional(chosen.keep_ties));
    set("min-identity", "min_identity", std::optional(chosen.min_identity));
    set("min-query-cover", "min_query_cover", std::optional(chosen.min_query_cover));
    set("min-target-cover", "min_target_cover", std::optional(chosen.min_target_cover));
    set("plain", "plain", std::optional(chosen.plain));
    return settled(std::move(made), chosen.named, scope::search);
}

device_choice devices_of(hardware devices, std::optional<int> threads, const named_options& named) {
    request made;
    made.devices.keeps_targets = true;
    option_named("devices")->set(made, devices == hardware::cpu ? "cpu" : devices == hardware::gpu ? "gpu" : "auto");
    if (threads) {
        option_named("threads")->set(made, *threads, "threads");
    }
    return settled(std::move(made), named, scope::engine).devices;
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
