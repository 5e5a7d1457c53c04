#include "api/swsearch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "api/records.hpp"
#include "io/deflines.hpp"
#include "io/error.hpp"
#include "search/database/file_database.hpp"
#include "search/database/loaded_database.hpp"
#include "search/engine/cores.hpp"
#include "search/refine/hit_rows.hpp"
#include "search/search.hpp"
#include "search/usage_error.hpp"

namespace swsearch::api {
namespace {

/// Gives the exception that is being handled the type that the header promises.
[[noreturn]] void rethrow_as_promised() {
    try {
        throw;
    } catch (const std::invalid_argument&) {
        throw;
    } catch (const usage_error& refusal) {
        throw std::invalid_argument(refusal.what());
    } catch (const std::runtime_error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw std::runtime_error("out of memory");
    } catch (const std::exception& failure) {
        throw std::runtime_error(failure.what());
    }
}

std::optional<int> within(std::string_view name, std::optional<int> value, integer_range range) {
    if (value && (value < range.least || value > range.most)) {
        throw std::invalid_argument(fmt::format("{} must be from {} to {}", name, range.least, range.most));
    }
    return value;
}

double percentage(std::string_view name, double value) {
    if (std::isnan(value) || value < 0 || value > 100) {
        throw std::invalid_argument(fmt::format("{} must be from 0 to 100", name));
    }
    return value;
}

search_settings settings_of(const options& chosen) {
    if (chosen.max_hits == 0 || chosen.max_hsps == 0 || std::isnan(chosen.max_evalue) || chosen.max_evalue < 0) {
        throw std::invalid_argument("max_hits and max_hsps must be at least 1, and max_evalue at least 0");
    }
    search_settings settings;
    if (chosen.mode) {
        // The two enumerations have one order.
        settings.scoring.mode = static_cast<io::search_mode>(*within("mode", static_cast<int>(*chosen.mode), {0, 3}));
    }
    settings.scoring.matrix = chosen.matrix;
    settings.scoring.gap_open = within("gap_open", chosen.gap_open, allowed::gap_open);
    settings.scoring.gap_extend = within("gap_extend", chosen.gap_extend, allowed::gap_extend);
    settings.scoring.reward = within("reward", chosen.reward, allowed::reward);
    settings.scoring.penalty = within("penalty", chosen.penalty, allowed::penalty);
    settings.limits = {.max_hits = chosen.max_hits,
                       .max_evalue = chosen.max_evalue,
                       .min_score = std::max(1, chosen.min_score),
                       .max_alignments = chosen.max_hsps,
                       .composition = chosen.composition,
                       .keep_ties = chosen.keep_ties,
                       .min_identity = percentage("min_identity", chosen.min_identity),
                       .min_query_cover = percentage("min_query_cover", chosen.min_query_cover),
                       .min_target_cover = percentage("min_target_cover", chosen.min_target_cover)};
    if (chosen.rank) {
        settings.limits.rank = chosen.rank == hit_order::evalue ? rank_by::evalue : rank_by::score;
    }
    return settings;
}

device_choice choice_of(hardware devices, std::optional<int> threads) {
    using enum device_choice::rule;
    within("devices", static_cast<int>(devices), {0, 2});
    return {.choose = devices == hardware::cpu   ? listed
                      : devices == hardware::gpu ? all_gpus
                                                 : automatic,
            .list = {device_choice::cpu},
            .threads = within("threads", threads, allowed::threads).value_or(allowed_cores())};
}

warning_observer listener_for(const warning_handler& warn) {
    return warning_observer(warn ? warn : [](const std::string&) {});
}

class hit_sink final : public sink {
public:
    hit_sink(const record_numbers& queries, const record_numbers& targets) : queries_(queries), targets_(targets) {}

    [[nodiscard]] io::report_needs needs() const override { return {}; }
    void begin(std::shared_ptr<const search_plan> plan, bool /*resumes*/) override { plan_ = std::move(plan); }

    void take(std::vector<query_result> results) override {
        const auto segment_of = [](std::size_t index, io::hit_side& side) {
            return segment{index, side.start, side.end, side.frame, std::move(side.aligned)};
        };
        for (const query_result& result : results) {
            for (const swsearch::hit& found : result.hits) {
                for (const hsp& aligned : found.alignments) {
                    io::hit_row row = full_row(*plan_, result, found, aligned);
                    hits.push_back({segment_of(queries_.index_of(result.query), row.query),
                                    segment_of(targets_.index_of(found.number), row.target), row.score, row.bits,
                                    row.evalue});
                }
            }
        }
    }

    std::vector<hit> hits;

private:
    const record_numbers& queries_;
    const record_numbers& targets_;
    std::shared_ptr<const search_plan> plan_;
};

}  // namespace

struct database::contents {
    template <class... arguments>
    explicit contents(record_numbers skipped, arguments&&... given)
        : numbers(std::move(skipped)), targets(std::forward<arguments>(given)...) {}

    record_numbers numbers;
    loaded_database targets;
    bool has_headers = false;
};

database database::view(std::span<const std::string_view> sequences) try {
    auto [records, numbers] = view_records(sequences, "target", io::longest_sequence);
    return database(std::make_shared<const contents>(std::move(numbers), std::move(records)));
} catch (...) {
    rethrow_as_promised();
}

database database::own(std::vector<std::string> sequences) try {
    const auto owned = std::make_shared<const std::vector<std::string>>(std::move(sequences));
    const std::vector<std::string_view> views(owned->begin(), owned->end());
    auto [records, numbers] = view_records(views, "target", io::longest_sequence);
    records.storage.push_back(owned);
    return database(std::make_shared<const contents>(std::move(numbers), std::move(records)));
} catch (...) {
    rethrow_as_promised();
}

database database::load(const std::vector<std::string>& paths, const warning_handler& warn) try {
    if (paths.empty()) {
        throw std::invalid_argument("a database needs a file");
    }
    warning_observer listener = listener_for(warn);
    const auto loaded =
        std::make_shared<contents>(record_numbers(), file_database(database_choice{.names = paths}), listener);
    loaded->has_headers = true;
    return database(loaded);
} catch (...) {
    rethrow_as_promised();
}

std::size_t database::size() const {
    return contents_->numbers.skipped() + contents_->targets.records().size();
}

std::string_view database::header(std::size_t index) const {
    if (index >= size()) {
        throw std::invalid_argument(fmt::format("there is no target {} among {}", index, size()));
    }
    return contents_->has_headers ? io::header_line(contents_->targets.records().headers[index]) : "";
}

struct engine::hardware_state : swsearch::engine {
    using swsearch::engine::engine;
};

engine::engine(hardware devices, std::optional<int> threads) try
    : state_(std::make_shared<hardware_state>(choice_of(devices, threads))) {
} catch (...) {
    rethrow_as_promised();
}

std::vector<hit> engine::search(std::span<const std::string_view> queries, const database& targets,
                                const options& chosen) const try {
    const search_settings settings = settings_of(chosen);
    auto [records, numbers] = view_records(queries, "query", longest_query);
    if (records.residue_count > most_query_residues) {
        throw std::invalid_argument("the queries together pass the limit of 2 billion residues");
    }
    const database::contents& contents = *targets.contents_;
    if (records.size() == 0 || contents.targets.records().size() == 0) {
        return {};
    }
    warning_observer listener = listener_for(chosen.warn);
    hit_sink out(numbers, contents.numbers);
    swsearch::search(*state_, contents.targets, {"the queries", std::move(records)}, settings, out, {listener});
    return std::move(out.hits);
} catch (const io::error& refusal) {
    // All is in memory by now, so the cause is a sequence or the matrix.
    throw std::invalid_argument(refusal.what());
} catch (...) {
    rethrow_as_promised();
}

std::vector<hit> search(std::span<const std::string_view> queries, std::span<const std::string_view> targets,
                        const options& chosen) {
    return engine(chosen.devices, chosen.threads).search(queries, database::view(targets), chosen);
}

}  // namespace swsearch::api
