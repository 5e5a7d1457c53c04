#include "api/swsearch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <tuple>

#include "io/residues.hpp"
#include "search/cores.hpp"
#include "search/queries.hpp"
#include "search/search.hpp"
#include "search/usage_error.hpp"

namespace swsearch::api {
namespace {

/// Each record's header is its index.
io::sequence_chunk chunk_of(std::span<const std::string_view> sequences, std::string_view kind, std::size_t longest) {
    const auto headers = std::make_shared<std::deque<std::string>>();
    io::sequence_chunk chunk;
    chunk.storage.push_back(headers);
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        const std::string_view letters = sequences[index];
        if (letters.size() > longest) {
            throw std::invalid_argument(
                fmt::format("{} {} is longer than the limit of {} residues", kind, index, longest));
        }
        if (!io::all_residues(letters)) {
            throw std::invalid_argument(
                fmt::format("{} {}: byte {} is neither a letter nor '*'", kind, index,
                            std::ranges::find_if_not(letters, io::is_residue) - letters.begin()));
        }
        if (chunk.first_non_nucleotide.empty() && !io::all_nucleotides(letters)) {
            chunk.first_non_nucleotide =
                fmt::format("{} {}: '{}'", kind, index, *std::ranges::find_if_not(letters, io::is_nucleotide));
        }
        if (!letters.empty()) {
            chunk.add(headers->emplace_back(std::to_string(index)), letters);
        }
    }
    return chunk;
}

/// Keeps the hits, and has nothing to write.
class hit_keeper final : public io::report_format {
public:
    explicit hit_keeper(std::vector<hit>& hits) : hits_(hits) {}

    [[nodiscard]] demands needs() const override { return {}; }

    void append(std::string& /*out*/, const io::hit_row& row) const override {
        const auto segment_of = [](const io::hit_side& side) {
            return segment{std::stoul(std::string(side.header)), side.start, side.end, side.frame, side.aligned};
        };
        hit found{segment_of(row.query), segment_of(row.target), row.score, row.bits, row.evalue};
        const std::scoped_lock lock(mutex_);
        hits_.push_back(std::move(found));
    }

private:
    std::vector<hit>& hits_;
    mutable std::mutex mutex_;
};

std::optional<int> within(std::string_view name, std::optional<int> value, int least, int most) {
    if (value && (value < least || value > most)) {
        throw std::invalid_argument(fmt::format("{} must be from {} to {}", name, least, most));
    }
    return value;
}

search_options translate(const options& chosen) {
    if (chosen.max_hits == 0 || std::isnan(chosen.max_evalue) || chosen.max_evalue < 0) {
        throw std::invalid_argument("max_hits must be at least 1, and max_evalue at least 0");
    }
    constexpr int largest = gap_costs::largest;
    search_options full;
    full.query_path = "the queries";
    if (chosen.mode) {
        using enum io::program;
        full.scoring.mode = std::array{blastp, blastn, blastx, tblastn}.at(static_cast<std::size_t>(*chosen.mode));
    }
    full.scoring.matrix = chosen.matrix;
    full.scoring.gap_open = within("gap_open", chosen.gap_open, 0, largest);
    full.scoring.gap_extend = within("gap_extend", chosen.gap_extend, 1, largest);
    full.scoring.reward = within("reward", chosen.reward, 1, largest);
    full.scoring.penalty = within("penalty", chosen.penalty, -largest, -1);
    full.filter = {
        .max_hits = chosen.max_hits, .max_evalue = chosen.max_evalue, .min_score = std::max(1, chosen.min_score)};
    using enum device_choice::rule;
    full.devices.choose = std::array{automatic, all_gpus, listed}.at(static_cast<std::size_t>(chosen.devices));
    full.devices.list = {device_choice::cpu};
    full.devices.threads = within("threads", chosen.threads, 1, device_choice::most_threads).value_or(allowed_cores());
    return full;
}

}  // namespace

std::vector<hit> search(std::span<const std::string_view> queries, std::span<const std::string_view> targets,
                        const options& chosen) try {
    std::vector<hit> hits;
    search_options full = translate(chosen);
    const io::sequence_chunk query_chunk = chunk_of(queries, "query", longest_query);
    const io::sequence_chunk target_chunk = chunk_of(targets, "target", io::longest_sequence);
    if (query_chunk.residue_count > most_query_residues) {
        throw std::invalid_argument("the queries together pass the limit of 2 billion residues");
    }
    if (query_chunk.size() == 0 || target_chunk.size() == 0) {
        return hits;
    }
    full.queries = &query_chunk;
    full.database = &target_chunk;
    full.report = std::make_shared<hit_keeper>(hits);
    io::output_file nowhere("/dev/null");
    warning_observer listener(chosen.warn ? chosen.warn : [](const std::string&) {});
    (void)swsearch::search(full, nowhere, listener);
    std::ranges::sort(hits, {},
                      [](const hit& found) { return std::tuple(found.query.index, -found.score, found.target.index); });
    return hits;
} catch (const usage_error& refusal) {
    throw std::invalid_argument(refusal.what());
}

}  // namespace swsearch::api
