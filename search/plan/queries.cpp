#include "search/plan/queries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "search/database/file_database.hpp"

namespace swsearch {
namespace {

/// Long enough that no ordinary peptide has only those letters.
bool is_plain_dna(std::string_view residues) {
    constexpr std::size_t shortest = 15;
    const std::string_view start = residues.substr(0, 100);
    return start.size() >= shortest && start.find_first_not_of("ACGTUNacgtun") == std::string_view::npos;
}

/// An input that cannot be told takes the kind of the other.
io::search_mode infer_mode(letter_kind query, letter_kind target, bool are_plain_dna) {
    using enum letter_kind;
    if (query == nucleotide) {
        return target == protein ? io::search_mode::blastx : io::search_mode::blastn;
    }
    if (target == nucleotide) {
        return query == protein ? io::search_mode::tblastn : io::search_mode::blastn;
    }
    return query == unsure && target == unsure && are_plain_dna ? io::search_mode::blastn : io::search_mode::blastp;
}

}  // namespace

void require_within(const io::sequence_chunk& queries, std::size_t most_residues, const std::string& name) {
    if (queries.residue_count > most_residues) {
        throw io::error(name, fmt::format("the queries together pass the limit of {}",
                                          most_residues == most_profile_positions ? "100 million residues for profiles"
                                                                                  : "2 billion residues"));
    }
}

void query_set::add(io::stacked_alignment alignment) {
    const auto& kept = alignments.emplace_back(std::make_shared<const io::stacked_alignment>(std::move(alignment)));
    records.add(kept->header, kept->query);
    records.storage.push_back(kept);
}

query_set read_queries(const std::vector<std::string>& paths, observer& listener, std::size_t most_residues,
                       const record_edits& edits) {
    // They outlive any watch on their files, so they are copied.
    return read_queries_of(file_database(paths, false, edits), listener, most_residues);
}

query_set read_queries_of(const database& source, observer& listener, std::size_t most_residues) {
    const auto reader =
        source.open({.longest = longest_query, .warn = [&](const std::string& message) { listener.warn(message); }});
    io::sequence_chunk all;
    for (io::sequence_chunk chunk; (chunk = reader->next({})).size() > 0;) {
        all.append(chunk);
        require_within(all, most_residues, reader->name());
    }
    if (all.size() == 0) {
        listener.warn(reader->name() + ": there are no queries, so the result is empty");
    }
    return {.name = reader->name(), .records = std::move(all)};
}

query_set read_aligned_queries(const std::vector<std::string>& paths, observer& listener, const std::string* contents) {
    query_set all{.name = fmt::format("{}", fmt::join(paths, ", ")), .records = {}};
    const io::reader_options options{.longest = longest_query,
                                     .warn = [&](const std::string& message) { listener.warn(message); },
                                     .contents = contents};
    for (const std::string& path : paths) {
        const std::size_t before = all.records.size();
        io::read_alignments(path, options, [&](io::stacked_alignment next) {
            all.add(std::move(next));
            require_within(all.records, most_profile_positions, all.name);
        });
        if (all.records.size() == before) {
            listener.warn(path + ": the file has no alignments");
        }
    }
    return all;
}

query_set shard_of(const query_set& queries, portion shard) {
    if (shard.count == 1) {
        return queries;
    }
    const io::sequence_chunk& all = queries.records;
    query_set chosen{.name = queries.name, .records = {}};
    chosen.records.storage = all.storage;
    std::uint64_t before = 0;
    for (std::size_t query = 0; query < all.size(); before += all.residues[query++].size()) {
        // A query goes where its middle falls.
        if ((2 * before + all.residues[query].size()) * shard.count / (2 * all.residue_count) == shard.index) {
            chosen.records.add(all.headers[query], all.residues[query]);
            if (!queries.alignments.empty()) {
                chosen.alignments.push_back(queries.alignments[query]);
            }
        }
    }
    return chosen;
}

io::search_mode settle_mode(std::optional<io::search_mode> given, const io::sequence_chunk& queries,
                            const database_sample& database, observer& listener) {
    const kind_verdict query = kind_of(queries);
    const kind_verdict target = database.kind;
    const io::search_mode mode =
        given.value_or(infer_mode(query.kind, target.kind, std::ranges::any_of(database.residues, is_plain_dna)));
    const auto check = [&](std::string_view input, const auto& records, kind_verdict found, bool as_nucleotides) {
        if (!given && !records.residues.empty() && (found.is_close || found.kind == letter_kind::unsure)) {
            listener.warn(fmt::format("the {} could be protein or nucleotides, and {} takes {}; --mode settles it",
                                      input, io::name_of(mode), as_nucleotides ? "nucleotides" : "protein"));
        } else if (!as_nucleotides && (!given || found.is_surely(letter_kind::nucleotide))) {
            if (const auto odd = std::ranges::find_if(records.residues, is_plain_dna); odd != records.residues.end()) {
                listener.warn(fmt::format("'{}' in the {} looks like nucleotides, but {} searches it as protein",
                                          io::id_of(records.headers[odd - records.residues.begin()]), input,
                                          io::name_of(mode)));
            }
        }
    };
    check("queries", queries, query, has_nucleotide_queries(mode));
    check("database", database, target, has_nucleotide_targets(mode));
    if (!given) {
        listener.note(fmt::format("the inputs look like a {} search; --mode chooses another", io::name_of(mode)));
    }
    return mode;
}

void require_nucleotides(const io::sequence_chunk& chunk, io::search_mode mode) {
    if (!chunk.first_non_nucleotide.empty()) {
        throw io::error(chunk.first_non_nucleotide + " is not a nucleotide code",
                        fmt::format("{} needs nucleotides here (--mode chooses another search)", io::name_of(mode)));
    }
}

}  // namespace swsearch
