#include "io/deflines.hpp"

#include <algorithm>
#include <charconv>

#include "io/sequences.hpp"

// After the first line each entry has a line of fields, between tabs. Packed files and checkpoints store this.
//
//     with parsed IDs:  +taxon  stored ID  accession.version  accession  ID  title
//     without:          -taxon  stored ID  title
//
// The first entry has its ID and title on the first line instead. An empty stored ID or accession.version is the ID,
// and an empty accession is the accession.version. Further taxa follow the first, after commas.
//
// The header of a record that is searched only in part ends with the line: =letters before  letters after

namespace swsearch::io {
namespace {

/// Takes the text before the first separator, and that.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

defline plain_defline(std::string_view title) {
    const std::string_view id = id_of(title);
    return {.id = id, .accession = id, .accession_version = id, .title = title, .taxon = {}, .stored_id = {}};
}

defline decode_defline(std::string_view fields, std::optional<std::string_view> first_line) {
    const bool is_parsed = fields.starts_with('+');
    const std::string_view digits = take_until(fields, '\t').substr(1);
    std::uint32_t taxon = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), taxon);
    const std::string_view stored_id = take_until(fields, '\t');
    defline entry = plain_defline(first_line.value_or(fields));
    if (is_parsed) {
        const std::string_view versioned = take_until(fields, '\t');
        const std::string_view accession = take_until(fields, '\t');
        entry.title = first_line.value_or(fields);
        entry.id = take_until(entry.title, first_line ? ' ' : '\t');
        entry.accession_version = versioned.empty() ? entry.id : versioned;
        entry.accession = accession.empty() ? entry.accession_version : accession;
    }
    entry.taxon = taxon;
    entry.further_taxa = digits.substr(std::min(digits.find(','), digits.size()));
    entry.has_parsed_id = is_parsed;
    entry.stored_id = stored_id.empty() ? entry.id : stored_id;
    return entry;
}

}  // namespace

std::vector<std::uint32_t> defline::taxa() const {
    std::vector<std::uint32_t> all;
    if (taxon) {
        all.push_back(*taxon);
    }
    for (std::string_view rest = further_taxa; !rest.empty();) {
        rest.remove_prefix(std::from_chars(rest.data() + 1, rest.data() + rest.size(), all.emplace_back()).ptr -
                           rest.data());
    }
    return all;
}

std::vector<defline> deflines_of(std::string_view header) {
    std::vector<defline> entries;
    deflines_of(header, entries);
    return entries;
}

void deflines_of(std::string_view header, std::vector<defline>& entries) {
    entries.clear();
    const std::string_view first_line = take_until(header, '\n');
    while (header.starts_with('+') || header.starts_with('-')) {
        entries.push_back(
            decode_defline(take_until(header, '\n'), entries.empty() ? std::optional(first_line) : std::nullopt));
    }
    if (entries.empty()) {
        entries.push_back(plain_defline(first_line));
    }
}

void append_header(std::string& text, std::span<const defline> entries) {
    // Room is made once: appending field by field would take most of the time in which a database is read.
    constexpr std::size_t most_digits = 10;
    constexpr std::size_t most_marks = 8;
    std::size_t room = 0;
    for (const defline& entry : entries) {
        room += entry.id.size() + entry.accession.size() + entry.accession_version.size() + entry.title.size() +
                entry.stored_id.size() + entry.further_taxa.size() + most_digits + most_marks;
    }
    text.resize(text.size() + room);
    char* out = text.data() + text.size() - room;
    const auto put = [&out](std::string_view part) { out = std::copy(part.begin(), part.end(), out); };
    const auto put_field = [&](std::string_view field, std::string_view implied = {}) {
        *out++ = '\t';
        if (field != implied) {
            put(field);
        }
    };

    const defline& first = entries.front();
    if (first.has_parsed_id) {
        put(first.id);
        out = std::fill_n(out, first.title.empty() ? 0 : 1, ' ');
    }
    put(first.title);
    for (const defline& entry : entries) {
        *out++ = '\n';
        *out++ = entry.has_parsed_id ? '+' : '-';
        out = std::to_chars(out, out + most_digits, entry.taxon.value_or(0)).ptr;
        put(entry.further_taxa);
        put_field(entry.stored_id, entry.id);
        if (entry.has_parsed_id) {
            put_field(entry.accession_version, entry.id);
            put_field(entry.accession, entry.accession_version);
        }
        if (&entry != &first) {
            if (entry.has_parsed_id) {
                put_field(entry.id);
            }
            put_field(entry.title);
        }
    }
    text.resize(out - text.data());
}

void append_cut(std::string& text, record_cut cut) {
    text.append("\n=").append(std::to_string(cut.before)).append("\t").append(std::to_string(cut.after));
}

record_cut cut_of(std::string_view header) {
    record_cut cut;
    if (const std::size_t mark = header.find("\n="); mark != std::string_view::npos) {
        header.remove_prefix(mark + 2);
        for (std::size_t* count : {&cut.before, &cut.after}) {
            const std::string_view digits = take_until(header, '\t');
            std::from_chars(digits.data(), digits.data() + digits.size(), *count);
        }
    }
    return cut;
}

}  // namespace swsearch::io
