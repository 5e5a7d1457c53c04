#include "io/blast/entry_lists.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <utility>

#include "io/blast/stored_file.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io::blast {
namespace {

/// Calls use(word, is_first) for the words of each line, without quotes. A # starts a comment, and of a FASTA header
/// only the ID counts.
void for_each_listed(std::string_view text, auto use) {
    text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
        const bool is_header = line.starts_with('>');
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t>")));
        bool is_first = true;
        for (const std::string& word : split_words(is_header && !line.empty() ? id_of(line) : line)) {
            if (word.starts_with('#')) {
                break;
            }
            use(word, std::exchange(is_first, false));
        }
    }
}

/// What lies between commas and semicolons, without quotes and brackets around it.
std::vector<std::string_view> items_in(std::string_view word) {
    constexpr std::string_view around = "\"'[]";
    std::vector<std::string_view> items;
    while (!word.empty()) {
        std::string_view item = word.substr(0, word.find_first_of(",;"));
        word.remove_prefix(std::min(word.size(), item.size() + 1));
        item = item.substr(0, item.find_last_not_of(around) + 1);
        if (!item.empty()) {
            items.push_back(item.substr(item.find_first_not_of(around)));
        }
    }
    return items;
}

std::string lower_case_of(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char byte) {
        return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    });
    return lower;
}

/// The binary form has four bytes of ones, a count, and the numbers.
std::vector<std::uint64_t> listed_numbers(std::string_view bytes, std::string_view path) {
    std::vector<std::uint64_t> numbers;
    if (bytes.starts_with("\xff\xff\xff\xff")) {
        field_reader fields{bytes.substr(4), path};
        if (const std::uint64_t count = fields.big(4); 4 * count != fields.rest.size()) {
            refuse_damaged(path, "its size does not fit its count");
        }
        while (!fields.rest.empty()) {
            numbers.push_back(fields.big(4));
        }
        return numbers;
    }
    for_each_listed(bytes, [&](std::string_view word, bool /*is_first*/) {
        for (const std::string_view item : items_in(word)) {
            const auto [end, failure] = std::from_chars(item.data(), item.data() + item.size(), numbers.emplace_back());
            if (failure != std::errc() || end != item.data() + item.size()) {
                throw error(path, "item " + std::to_string(numbers.size()) + " of the list is not a number");
            }
        }
    });
    return numbers;
}

std::vector<std::uint32_t> listed_taxa(std::string_view bytes, std::string_view path) {
    std::vector<std::uint32_t> taxa;
    for (const std::uint64_t taxon : listed_numbers(bytes, path)) {
        if (std::in_range<std::uint32_t>(taxon)) {
            taxa.push_back(taxon);
        }
    }
    return taxa;
}

/// What BLAST+ takes for the accession and version of an ID with bars. Any other is returned as it is.
std::string accession_in(std::string_view id) {
    std::array<std::string_view, 6> parts{};
    std::string_view rest = id;
    for (std::string_view& part : parts) {
        part = rest.substr(0, rest.find('|'));
        rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    }
    const std::size_t start = parts[0] == "gi" ? 2 : 0;
    const std::string_view tag = parts[start];
    const std::string first(parts[start + 1]);
    const std::string second(parts[start + 2]);
    constexpr auto plain_tags = std::to_array<std::string_view>(
        {"lcl", "gb", "emb", "dbj", "ref", "sp", "tr", "pir", "prf", "tpg", "tpe", "tpd", "gpp", "nat"});
    if (first.empty() && second.empty()) {
        return std::string(id);
    }
    if (std::ranges::find(plain_tags, tag) != plain_tags.end() || (tag == "pdb" && second.empty())) {
        return first.empty() ? second : first;
    }
    if (tag == "gnl" || tag == "pdb") {
        return first + (tag == "gnl" ? ':' : '_') += second;
    }
    return std::string(id);
}

/// Only what looks like an accession has a version: contig.2 is not a version of contig.
std::string_view without_version(std::string_view id) {
    const std::size_t dot = id.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    const bool has_version = dot > 0 && dot < id.size() && dot + 1 < id.size() && id[dot] == '.' && id.front() > '9' &&
                             id[dot - 1] <= '9' && id.find_first_not_of("0123456789", dot + 1) == std::string::npos;
    return has_version ? id.substr(0, dot) : id;
}

}  // namespace

void id_list::add(std::string_view id) {
    keys_.emplace_back(id, items_.size());
    if (id.find('|') != std::string_view::npos) {
        keys_.emplace_back(accession_in(id), items_.size());
    }
    has_lower_case_item_ = has_lower_case_item_ || (lower_case_of(id) == id && upper_case(id) != id);
    items_.emplace_back(id);
}

void id_list::add_word(std::string_view word) {
    const std::vector<std::string_view> parts = items_in(word);
    has_crowded_line_ = has_crowded_line_ || parts.size() > 1;
    for (const std::string_view part : parts) {
        // The marks may also belong to an ID.
        if (part != word) {
            keys_.emplace_back(word, items_.size());
        }
        add(part);
    }
}

id_list id_list::of_ids(std::string_view bytes, std::string_view path) {
    id_list list;
    if (bytes.starts_with('\0')) {
        field_reader fields{bytes.substr(1), path};
        if (fields.little(8) != bytes.size()) {
            refuse_damaged(path, "it does not have the size that it states");
        }
        const std::uint64_t count = fields.little(8);
        // A title and a date, and then perhaps the date and the volumes of a database.
        fields.bytes(fields.little(4));
        fields.bytes(fields.little(1));
        if (fields.little(8) != 0) {
            fields.bytes(fields.little(1));
            fields.bytes(fields.little(4));
        }
        for (std::uint64_t i = 0; i < count; ++i) {
            const std::uint64_t length = fields.little(1);
            list.add(fields.bytes(length == 255 ? fields.little(4) : length));
        }
    } else if (bytes.find('\0') != std::string_view::npos) {
        throw error(path, "it is not a list of IDs: it has binary data");
    } else {
        for_each_listed(bytes, [&](std::string_view word, bool is_first) {
            list.has_crowded_line_ = list.has_crowded_line_ || !is_first;
            list.add_word(word);
        });
    }
    std::ranges::sort(list.keys_);
    return list;
}

id_list id_list::of_gis(std::string_view bytes, std::string_view path) {
    id_list list;
    for (const std::uint64_t gi : listed_numbers(bytes, path)) {
        list.keys_.emplace_back("gi|" + std::to_string(gi), list.items_.size());
        list.items_.push_back(std::to_string(gi));
    }
    std::ranges::sort(list.keys_);
    return list;
}

bool id_list::has(const defline& entry, item_flags* matched) const {
    bool is_listed = false;
    const auto look_up = [&](std::string_view id) {
        const auto key_of = [](const auto& key) { return std::string_view(key.first); };
        for (const auto& [key, item] : std::ranges::equal_range(keys_, id, {}, key_of)) {
            is_listed = true;
            if (matched != nullptr) {
                (*matched)[item] = true;
            }
        }
    };
    const std::string accession = entry.has_parsed_id ? std::string(entry.accession_version) : accession_in(entry.id);
    const std::string_view gi = entry.id.starts_with("gi|") ? entry.id.substr(0, entry.id.find('|', 3)) : entry.id;
    for (const std::string_view id : {entry.id, gi, std::string_view(accession),
                                      entry.has_parsed_id ? entry.accession : without_version(accession)}) {
        look_up(id);
        if (has_lower_case_item_) {
            look_up(lower_case_of(id));
        }
    }
    return is_listed;
}

taxon_list::taxon_list(std::vector<std::uint32_t> taxa) : items_(std::move(taxa)) {
    std::ranges::sort(items_);
    items_.erase(std::ranges::unique(items_).begin(), items_.end());
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
        members_.push_back({items_[item], item});
    }
}

taxon_list::taxon_list(std::string_view bytes, std::string_view path) : taxon_list(listed_taxa(bytes, path)) {}

void taxon_list::add_descendants(const std::string& taxonomy_path) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(taxonomy_path.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> tree(opened, sqlite3_close);
    const auto require = [&](bool holds) {
        if (!holds) {
            throw error(taxonomy_path, std::string("cannot read the taxonomy: ") + sqlite3_errmsg(opened));
        }
    };
    sqlite3_stmt* prepared = nullptr;
    require(status == SQLITE_OK &&
            sqlite3_prepare_v2(opened,
                               "WITH RECURSIVE below(taxon) AS (VALUES(?) UNION SELECT taxid FROM TaxidInfo, below "
                               "WHERE parent = taxon) SELECT taxon FROM below",
                               -1, &prepared, nullptr) == SQLITE_OK);
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> query(prepared, sqlite3_finalize);
    members_.clear();
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
        sqlite3_bind_int64(prepared, 1, items_[item]);
        while (sqlite3_step(prepared) == SQLITE_ROW) {
            members_.push_back({static_cast<std::uint32_t>(sqlite3_column_int64(prepared, 0)), item});
        }
        require(sqlite3_reset(prepared) == SQLITE_OK);
    }
    std::ranges::sort(members_);
}

std::size_t taxon_list::count_in(std::span<const std::uint32_t> taxa, item_flags* matched) const {
    return std::ranges::count_if(taxa, [&](std::uint32_t taxon) {
        const auto own = std::ranges::equal_range(members_, taxon, {}, [](const auto& member) { return member[0]; });
        if (matched != nullptr) {
            std::ranges::for_each(own, [&](const auto& member) { (*matched)[member[1]] = true; });
        }
        return !own.empty();
    });
}

}  // namespace swsearch::io::blast
