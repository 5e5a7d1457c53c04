#include "io/report/report_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/deflines.hpp"
#include "io/residues.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

std::string_view blast_program(const report_context& context) {
    return context.psiblast_round > 0 ? "psiblast" : name_of(context.mode);
}

std::string blast_version(std::string_view program) {
    return fmt::format("{} {}", upper_case(program), blast_interface_version);
}

std::string program_line(const report_context& context, const report_style& style) {
    // Older releases of BLAST had a date in brackets there, so parsers allow for it.
    return style.as_blast ? fmt::format("{} [swsearch-{}]", blast_version(blast_program(context)), context.version)
                          : fmt::format("{} swsearch-{}", upper_case(name_of(context.mode)), context.version);
}

std::string program_reference(const report_context& context) {
    return fmt::format("swsearch {}, an exact Smith-Waterman search with the interface of BLAST+", context.version);
}

std::string short_evalue(double evalue) {
    if (evalue < 1e-180) {
        return "0.0";
    }
    if (evalue < 0.0009) {
        return fmt::format("{:.0e}", evalue);
    }
    return fmt::format("{:.{}f}", evalue, evalue < 0.1 ? 3 : evalue < 1 ? 2 : evalue < 10 ? 1 : 0);
}

std::string short_bits(double bits, const report_style& style) {
    if (style.as_blast && bits > 99999) {
        return fmt::format("{:.3e}", bits);
    }
    return bits > 99.9 ? std::to_string(static_cast<std::int64_t>(bits)) : fmt::format("{:.1f}", bits);
}

std::string spaced_title(std::string_view title) {
    std::string spaced(title);
    std::ranges::replace(spaced, '\x01', ' ');
    return spaced;
}

std::string record_title(std::string_view header) {
    const std::string_view line = header_line(header);
    return spaced_title(line.empty() ? id_of(line) : line);
}

std::string entry_title(const defline& entry, const report_style& style) {
    if (!entry.has_parsed_id) {
        return record_title(entry.title);
    }
    const std::string_view id = style.shows_gis && entry.id.starts_with("gi|") ? entry.id : entry.accession_version;
    return fmt::format("{}{}{}", id, entry.title.empty() ? "" : " ", spaced_title(entry.title));
}

query_name::query_name(std::size_t number, std::string_view header) {
    const defline entry = deflines_of(header).front();
    id = entry.has_parsed_id ? std::string(entry.accession_version) : fmt::format("Query_{}", number + 1);
    title = entry.has_parsed_id ? spaced_title(entry.title) : record_title(header);
}

std::vector<target_description> descriptions_of(const hit_row& hit) {
    std::vector<target_description> all;
    for (const defline& entry : deflines_of(hit.target.header)) {
        if (entry.stored_id.empty()) {
            all.push_back({.id = std::string(entry.id),
                           .accession = fmt::format("Subject_{}", hit.target.number + 1),
                           .title = record_title(entry.title)});
            continue;
        }
        // These formats leave the database's tag out of the accession of a general ID, gnl|tag|name.
        const std::string_view id = entry.stored_id;
        all.push_back(
            {.id = std::string(id),
             .accession = std::string(id.starts_with("gnl|") ? id.substr(id.find('|', 4) + 1) : entry.accession),
             .title = spaced_title(entry.title),
             .taxon = entry.taxon.value_or(0),
             .is_stored = true});
    }
    return all;
}

stated_range::stated_range(search_mode mode, const hit_side& side)
    : from(mode == search_mode::blastn ? side.start : std::min(side.start, side.end)),
      to(mode == search_mode::blastn ? side.end : std::max(side.start, side.end)),
      frame(mode == search_mode::blastp ? 0 : side.frame) {}

}  // namespace swsearch::io
