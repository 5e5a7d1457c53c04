#include "search/database/entry_filter.hpp"

#include <algorithm>
#include <utility>

#include "io/blast/stored_file.hpp"
#include "io/block_reader.hpp"
#include "io/bytes/input_file.hpp"
#include "io/error.hpp"
#include "io/hash.hpp"

namespace swsearch {
namespace {

class filtered_reader final : public io::block_reader {
public:
    filtered_reader(const entry_filter& filter, std::unique_ptr<io::sequence_reader> source, std::stop_token stop)
        : filter_(filter), source_(std::move(source)), stop_(std::move(stop)) {}

    [[nodiscard]] std::optional<double> progress() const override { return source_->progress(); }
    [[nodiscard]] const std::string& name() const override { return source_->name(); }

private:
    /// What passes is copied, or a few records would keep all of their chunks in memory.
    std::optional<io::sequence_chunk> next_block() override {
        if (stop_.stop_requested()) {
            throw io::error(name(), "reading was abandoned");
        }
        const io::sequence_chunk all = source_->next({});
        if (all.size() == 0) {
            require_something_left();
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
        if (filter_.needs_taxa() && !entries_.front().taxon) {
            throw io::error(name(), "only a BLAST database has taxa to choose by, and record '" +
                                        std::string(io::id_of(header)) + "' is not from one");
        }
        any_taxon_ = any_taxon_ || std::ranges::any_of(entries_, [](const auto& entry) { return entry.taxon > 0U; });
        const bool is_whole = std::erase_if(entries_, [&](const auto& entry) { return !filter_.passes(entry); }) == 0;
        if (is_whole) {
            text += header;
        } else if (!entries_.empty()) {
            io::append_header(text, entries_);
        }
        return !entries_.empty();
    }

    void require_something_left() const {
        if (records_ > 0 && filter_.needs_taxa() && !any_taxon_) {
            throw io::error(name(), "the database has no taxa to choose by; makeblastdb takes them from -taxid_map");
        }
        if (records_ > 0 && !any_passed_) {
            throw io::error(name(), "the lists of taxa or IDs leave none of the database's " +
                                        std::to_string(records_) + " sequences" +
                                        (filter_.needs_taxa() ? " (a taxon does not include those below it)" : ""));
        }
    }

    const entry_filter& filter_;
    std::unique_ptr<io::sequence_reader> source_;
    std::stop_token stop_;
    std::vector<io::defline> entries_;
    std::uint64_t records_ = 0;
    bool any_passed_ = false;
    bool any_taxon_ = false;
};

}  // namespace

entry_filter::entry_filter(const target_filter& wanted) {
    if (wanted.taxa) {
        taxa_ = take_taxa(*wanted.taxa, 1);
    }
    if (!wanted.unwanted_taxa.empty()) {
        unwanted_taxa_ = take_taxa(wanted.unwanted_taxa, 2);
    }
    if (!wanted.id_list.empty()) {
        ids_ = read_ids(wanted.id_list, 3);
    }
    if (!wanted.unwanted_id_list.empty()) {
        unwanted_ids_ = read_ids(wanted.unwanted_id_list, 4);
    }
}

io::blast::taxon_list entry_filter::take_taxa(const std::vector<std::uint32_t>& taxa, std::uint64_t role) {
    hash_ = io::hash({reinterpret_cast<const char*>(taxa.data()), taxa.size() * sizeof(std::uint32_t)}, hash_ + role);
    return io::blast::taxon_list(taxa);
}

io::blast::id_list entry_filter::read_ids(const std::string& name, std::uint64_t role) {
    const std::vector<std::string> places = io::blast::places_of(name);
    const auto found = std::ranges::find_if(places, io::blast::is_file);
    io::input_file file(files_.emplace_back(found == places.end() ? name : *found));
    std::string bytes;
    std::string block(std::size_t{1} << 16U, '\0');
    while (const std::size_t count = file.read(block)) {
        bytes.append(block, 0, count);
    }
    hash_ = io::hash(bytes, hash_ + role);
    return io::blast::id_list::of_ids(bytes, file.name());
}

bool entry_filter::passes(const io::defline& entry) const {
    return (!taxa_ || taxa_->has(entry)) && (!unwanted_taxa_ || unwanted_taxa_->lacks(entry)) &&
           (!ids_ || ids_->has(entry)) && (!unwanted_ids_ || !unwanted_ids_->has(entry));
}

std::unique_ptr<io::sequence_reader> entry_filter::apply(std::unique_ptr<io::sequence_reader> source,
                                                         std::stop_token stop) const {
    return std::make_unique<filtered_reader>(*this, std::move(source), std::move(stop));
}

}  // namespace swsearch
