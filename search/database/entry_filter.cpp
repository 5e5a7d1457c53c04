#include "search/database/entry_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/blast/stored_file.hpp"
#include "io/block_reader.hpp"
#include "io/bytes/input_file.hpp"
#include "io/characters.hpp"
#include "io/error.hpp"
#include "io/hash.hpp"

namespace swsearch {
namespace {

constexpr std::string_view taxonomy_name = "taxonomy4blast.sqlite3";

/// Empty if there is none.
std::string find_taxonomy(const std::vector<std::string>& database_files) {
    std::vector<std::string> places = io::blast::places_of(std::string(taxonomy_name));
    for (const std::string& file : database_files) {
        places.push_back(std::filesystem::path(file).replace_filename(taxonomy_name));
    }
    const auto found = std::ranges::find_if(places, io::blast::is_file);
    return found == places.end() ? "" : *found;
}

template <class value>
std::string_view bytes_of_list(const std::vector<value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(value)};
}

}  // namespace

class entry_filter::reader final : public io::block_reader {
public:
    reader(const entry_filter& filter, std::unique_ptr<io::sequence_reader> source, io::reader_options options)
        : filter_(filter), source_(std::move(source)), options_(std::move(options)) {
        for (const auto& given : filter.taxa_) {
            matched_taxa_.emplace_back(given.listed.items().size());
        }
        for (const auto& given : filter.ids_) {
            matched_ids_.emplace_back(given.listed.items().size());
        }
    }

    [[nodiscard]] std::optional<double> progress() const override { return source_->progress(); }
    [[nodiscard]] const std::string& name() const override { return source_->name(); }

private:
    /// What passes is copied, or a few records would keep all of their chunks in memory.
    std::optional<io::sequence_chunk> next_block() override {
        if (options_.stop.stop_requested()) {
            throw io::error(name(), "reading was abandoned");
        }
        const io::sequence_chunk all = source_->next({});
        if (all.size() == 0) {
            account_for_lists();
            return std::nullopt;
        }
        const auto text = std::make_shared<std::string>();
        std::vector<std::pair<std::size_t, std::size_t>> sizes;
        for (std::size_t record = 0; record < all.size(); ++record) {
            if (const std::size_t start = text->size(); append_passing(*text, all.headers[record])) {
                sizes.emplace_back(text->size() - start, all.residues[record].size());
                *text += all.residues[record];
            }
        }
        io::sequence_chunk kept;
        kept.storage.push_back(text);
        for (const char* next = text->data(); const auto& [header, residues] : sizes) {
            kept.add({next, header}, {next + header, residues});
            next += header + residues;
        }
        records_ += all.size();
        any_passed_ = any_passed_ || kept.size() > 0;
        return kept;
    }

    /// False if no entry passes.
    bool append_passing(std::string& text, std::string_view header) {
        io::deflines_of(header, entries_);
        if (!filter_.taxa_.empty() && !entries_.front().taxon) {
            throw io::error(name(), "only a BLAST database has taxa to choose by, and record '" +
                                        std::string(io::id_of(header)) + "' is not from one");
        }
        any_taxon_ = any_taxon_ || std::ranges::any_of(entries_, [](const auto& entry) { return entry.taxon > 0U; });
        const bool is_whole = std::erase_if(entries_, [&](const auto& entry) { return !passes(entry); }) == 0;
        if (is_whole) {
            text += header;
        } else if (!entries_.empty()) {
            io::append_header(text, entries_);
        }
        return !entries_.empty();
    }

    /// Every list sees the entry, so that each knows which of its items have matched.
    bool passes(const io::defline& entry) {
        bool has_passed = true;
        const std::vector<std::uint32_t> taxa = filter_.taxa_.empty() ? std::vector<std::uint32_t>() : entry.taxa();
        for (std::size_t list = 0; list < filter_.taxa_.size(); ++list) {
            const std::size_t listed = filter_.taxa_[list].listed.count_in(taxa, &matched_taxa_[list]);
            has_passed = has_passed && (filter_.taxa_[list].is_wanted ? listed > 0 : listed < taxa.size());
        }
        for (std::size_t list = 0; list < filter_.ids_.size(); ++list) {
            const bool is_listed = filter_.ids_[list].listed.has(entry, &matched_ids_[list]);
            has_passed = has_passed && is_listed == filter_.ids_[list].is_wanted;
        }
        return has_passed;
    }

    void account_for_lists() const {
        if (records_ == 0) {
            return;
        }
        if (!filter_.taxa_.empty() && !any_taxon_) {
            throw io::error(name(), "the database has no taxa to choose by; makeblastdb takes them from -taxid_map");
        }
        const std::string advice =
            filter_.lacks_taxonomy_
                ? fmt::format(" (a taxon includes those below it only if NCBI's {} is beside the database)",
                              taxonomy_name)
                : "";
        if (!any_passed_) {
            throw io::error(name(), fmt::format("the lists of taxa or IDs leave none of the database's {} sequences{}",
                                                records_, advice));
        }
        for (std::size_t list = 0; list < filter_.taxa_.size(); ++list) {
            const io::blast::item_flags& matched = matched_taxa_[list];
            const bool none_matched = std::ranges::count(matched, true) == 0;
            for (std::size_t item = 0; item < matched.size(); ++item) {
                const std::uint32_t taxon = filter_.taxa_[list].listed.items()[item];
                if (!matched[item] && (none_matched || std::ranges::count(filter_.named_taxa_, taxon) > 0)) {
                    throw io::error(name(), fmt::format("no sequence has the taxon {}{}", taxon, advice));
                }
            }
            warn_of_unmatched(filter_.taxa_[list], matched, advice);
        }
        for (std::size_t list = 0; list < filter_.ids_.size(); ++list) {
            warn_of_unmatched(filter_.ids_[list], matched_ids_[list], "");
        }
    }

    template <class list>
    void warn_of_unmatched(const given_list<list>& given, const io::blast::item_flags& matched,
                           const std::string& advice) const {
        if (const auto first = std::ranges::find(matched, false); first != matched.end()) {
            options_.warn(fmt::format("{}: {} of its {} items match nothing in {}, such as '{}'{}", given.name,
                                      std::ranges::count(matched, false), matched.size(), name(),
                                      io::printable(fmt::to_string(given.listed.items()[first - matched.begin()])),
                                      advice));
        }
    }

    const entry_filter& filter_;
    std::unique_ptr<io::sequence_reader> source_;
    io::reader_options options_;
    std::vector<io::defline> entries_;
    std::vector<io::blast::item_flags> matched_taxa_;  ///< for each list
    std::vector<io::blast::item_flags> matched_ids_;
    std::uint64_t records_ = 0;
    bool any_passed_ = false;
    bool any_taxon_ = false;
};

entry_filter::entry_filter(const target_filter& wanted, const std::vector<std::string>& database_files)
    : named_taxa_(wanted.named_taxa) {
    const bool expands = (wanted.taxa || !wanted.unwanted_taxa.empty()) && !wanted.keeps_to_listed_taxa;
    const std::string taxonomy = expands ? find_taxonomy(database_files) : "";
    lacks_taxonomy_ = expands && taxonomy.empty();
    if (wanted.taxa) {
        add_taxa(*wanted.taxa, true, taxonomy);
    }
    if (!wanted.unwanted_taxa.empty()) {
        add_taxa(wanted.unwanted_taxa, false, taxonomy);
    }
    add_ids(wanted.id_list, true, false);
    add_ids(wanted.unwanted_id_list, false, false);
    add_ids(wanted.gi_list, true, true);
    add_ids(wanted.unwanted_gi_list, false, true);
}

/// A checkpoint holds the hash, in which each list has a number of its own.
void entry_filter::add_taxa(const std::vector<std::uint32_t>& taxa, bool are_wanted, const std::string& taxonomy) {
    hash_ = io::hash(bytes_of_list(taxa), hash_ + (are_wanted ? 1 : 2));
    io::blast::taxon_list listed(taxa);
    if (!taxonomy.empty()) {
        listed.add_descendants(files_.emplace_back(taxonomy));
    }
    if (listed.members().size() > listed.items().size()) {
        hash_ = io::hash(bytes_of_list(listed.members()), hash_);
    }
    taxa_.push_back({std::move(listed), are_wanted, are_wanted ? "--taxidlist" : "--negative-taxidlist"});
}

void entry_filter::add_ids(const std::string& name, bool are_wanted, bool are_gis) {
    if (name.empty()) {
        return;
    }
    const std::vector<std::string> places = io::blast::places_of(name);
    const auto found = std::ranges::find_if(places, io::blast::is_file);
    io::input_file file(files_.emplace_back(found == places.end() ? name : *found));
    std::string bytes;
    std::string block(std::size_t{1} << 16U, '\0');
    while (const std::size_t count = file.read(block)) {
        bytes.append(block, 0, count);
    }
    io::blast::id_list listed = (are_gis ? io::blast::id_list::of_gis : io::blast::id_list::of_ids)(bytes, file.name());
    // Version 0.2.0 took only the first item of a line, so its checkpoints are of other targets.
    hash_ = io::hash(bytes, hash_ + (are_wanted ? 3 : 4) + (are_gis ? 2 : 0) + (listed.has_crowded_line() ? 4 : 0));
    ids_.push_back({std::move(listed), are_wanted, file.name()});
}

std::unique_ptr<io::sequence_reader> entry_filter::apply(std::unique_ptr<io::sequence_reader> source,
                                                         io::reader_options options) const {
    return std::make_unique<reader>(*this, std::move(source), std::move(options));
}

}  // namespace swsearch
