#include "io/blast/entry_lists.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <utility>

#include "io/blast/stored_file.hpp"
#include "io/error.hpp"
#include "io/sequences.hpp"

namespace swsearch::io::blast {
namespace {

/// Each line's first word. Lines that start with # are comments.
void for_each_listed(std::string_view text, auto use) {
    text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t>")));
        if (!line.empty() && line.front() != '#') {
            use(id_of(line));
        }
    }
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
    for_each_listed(bytes, [&](std::string_view word) {
        const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
        if (failure != std::errc() || end != word.data() + word.size()) {
            throw error(path, "item " + std::to_string(numbers.size()) + " of the list is not a number");
        }
    });
    return numbers;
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
    keys_.emplace_back(id);
    if (id.find('|') != std::string_view::npos) {
        keys_.push_back(accession_in(id));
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
        for_each_listed(bytes, [&](std::string_view id) { list.add(id); });
    }
    std::ranges::sort(list.keys_);
    return list;
}

id_list id_list::of_gis(std::string_view bytes, std::string_view path) {
    id_list list;
    for (const std::uint64_t gi : listed_numbers(bytes, path)) {
        list.keys_.push_back("gi|" + std::to_string(gi));
    }
    std::ranges::sort(list.keys_);
    return list;
}

bool id_list::has(const defline& entry) const {
    const auto is_key = [this](std::string_view id) {
        return std::binary_search(keys_.begin(), keys_.end(), id, std::less<>());
    };
    if (is_key(entry.id) || (entry.id.starts_with("gi|") && is_key(entry.id.substr(0, entry.id.find('|', 3))))) {
        return true;
    }
    if (entry.has_parsed_id) {
        return is_key(entry.accession_version) || is_key(entry.accession);
    }
    const std::string accession = accession_in(entry.id);
    return is_key(accession) || is_key(without_version(accession));
}

taxon_list::taxon_list(std::vector<std::uint32_t> taxa) : taxa_(std::move(taxa)) {
    std::ranges::sort(taxa_);
}

taxon_list::taxon_list(std::string_view bytes, std::string_view path) {
    for (const std::uint64_t taxon : listed_numbers(bytes, path)) {
        if (std::in_range<std::uint32_t>(taxon)) {
            taxa_.push_back(taxon);
        }
    }
    std::ranges::sort(taxa_);
}

bool taxon_list::has_taxon(const defline& entry, bool listed) const {
    std::uint32_t taxon = entry.taxon.value_or(0);
    for (std::string_view rest = entry.further_taxa; std::ranges::binary_search(taxa_, taxon) != listed;) {
        if (rest.empty()) {
            return false;
        }
        rest.remove_prefix(std::from_chars(rest.data() + 1, rest.data() + rest.size(), taxon).ptr - rest.data());
    }
    return true;
}

}  // namespace swsearch::io::blast
