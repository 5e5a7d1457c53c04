// BLAST+'s format 5. Some parsers go by its lines and indentation, so these are BLAST+'s too.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/characters.hpp"
#include "io/report/report_text.hpp"

namespace swsearch::io {
namespace {

/// XML 1.0 has no way to write the others, not even by number.
bool is_allowed_in_xml(character found) {
    if (found.code < ' ') {
        return found.code == '\t' || found.code == '\n' || found.code == '\r';
    }
    return found.is_utf8() && found.code != 0xfffe && found.code != 0xffff;
}

std::string xml_text(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const character next = first_character(text);
        constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#13;"};
        if (const std::size_t entity = std::u32string_view(U"&<>\"'\r").find(next.code); entity < entities.size()) {
            escaped += entities.at(entity);
        } else {
            escaped += is_allowed_in_xml(next) ? text.substr(0, next.bytes) : "\ufffd";
        }
        text.remove_prefix(next.bytes);
    }
    return escaped;
}

/// Writes the children of one element, whose name starts theirs.
struct xml_fields {
    std::string& out;
    std::size_t indent;
    std::string_view parent;

    /// For what needs no escaping.
    template <class value_type>
    void plain(std::string_view name, const value_type& value) const {
        out += fmt::format("{0:{1}}<{2}_{3}>{4}</{2}_{3}>\n", "", indent, parent, name, value);
    }
    void real(std::string_view name, double value) const { plain(name, fmt::format("{:g}", value)); }
    void text(std::string_view name, std::string_view value) const { plain(name, xml_text(value)); }

    void query(std::size_t number, std::string_view header, std::size_t length) const {
        const query_name name(number, header);
        text("query-ID", name.id);
        text("query-def", name.title);
        plain("query-len", length);
    }
};

void append_xml_parameters(std::string& out, const report_context& context) {
    const report_parameters& parameters = context.parameters;
    out += "  <BlastOutput_param>\n    <Parameters>\n";
    const xml_fields fields{out, 6, "Parameters"};
    if (!parameters.matrix.empty()) {
        fields.text("matrix", parameters.matrix);
    }
    fields.real("expect", std::min(parameters.evalue_limit, std::numeric_limits<double>::max()));
    if (context.mode == search_mode::blastn) {
        fields.plain("sc-match", parameters.reward);
        fields.plain("sc-mismatch", parameters.penalty);
    }
    fields.plain("gap-open", parameters.gap_open);
    fields.plain("gap-extend", parameters.gap_extend);
    fields.text("filter", "F");
    out += "    </Parameters>\n  </BlastOutput_param>\n";
}

void open_xml_hit(std::string& out, const hit_row& hit) {
    const std::vector<target_description> entries = descriptions_of(hit);
    std::string titles = entries.front().title.empty() ? "No definition line" : entries.front().title;
    for (const target_description& other : std::span(entries).subspan(1)) {
        titles += fmt::format(" >{} {}", other.id, other.title);
    }
    out += "<Hit>\n";
    const xml_fields fields{out, 2, "Hit"};
    fields.plain("num", hit.rank + 1);
    fields.text("id", entries.front().id);
    fields.text("def", titles);
    fields.text("accession", entries.front().accession);
    fields.plain("len", hit.target.length);
    out += "  <Hit_hsps>\n";
}

void append_xml_alignment(std::string& out, const hit_row& hit) {
    const hit_counts counts(hit);
    const stated_range query(hit.mode, hit.query);
    const stated_range target(hit.mode, hit.target);
    out += "    <Hsp>\n";
    const xml_fields fields{out, 6, "Hsp"};
    fields.plain("num", hit.rank_in_pair + 1);
    fields.real("bit-score", hit.bits);
    fields.plain("score", hit.score);
    fields.real("evalue", hit.evalue);
    fields.plain("query-from", query.from);
    fields.plain("query-to", query.to);
    fields.plain("hit-from", target.from);
    fields.plain("hit-to", target.to);
    fields.plain("query-frame", query.frame);
    fields.plain("hit-frame", target.frame);
    fields.plain("identity", counts.identities);
    fields.plain("positive", hit.mode == search_mode::blastn ? counts.identities : counts.positives);
    fields.plain("gaps", counts.gaps);
    fields.plain("align-len", hit.length());
    fields.plain("qseq", hit.query.aligned);
    fields.plain("hseq", hit.target.aligned);
    fields.plain("midline", hit.midline());
    out += "    </Hsp>\n";
}

class blast_xml final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {.closes_every_shard = true}; }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side>) const override {
        std::string out =
            "<?xml version=\"1.0\"?>\n"
            "<!DOCTYPE BlastOutput PUBLIC \"-//NCBI//NCBI BlastOutput/EN\" "
            "\"http://www.ncbi.nlm.nih.gov/dtd/NCBI_BlastOutput.dtd\">\n"
            "<BlastOutput>\n";
        const xml_fields fields{out, 2, "BlastOutput"};
        fields.text("program", blast_program(context));
        fields.text("version", blast_version(blast_program(context)));
        fields.text("reference", program_reference(context));
        fields.text("db", context.database);
        fields.query(0, context.first_query.header, context.first_query.length);
        append_xml_parameters(out, context);
        return out + "<BlastOutput_iterations>\n";
    }

    [[nodiscard]] std::string before_hits(const report_context&, const query_report& query) const override {
        std::string out = "<Iteration>\n";
        const xml_fields fields{out, 2, "Iteration"};
        fields.plain("iter-num", query.number + 1);
        fields.query(query.number, query.header, query.length);
        return out + "<Iteration_hits>\n";
    }

    void append(std::string& out, const hit_row& hit) const override {
        if (!hit.is_further) {
            open_xml_hit(out, hit);
        }
        append_xml_alignment(out, hit);
        if (hit.ends_pair) {
            out += "  </Hit_hsps>\n</Hit>\n";
        }
    }

    [[nodiscard]] std::string after_hits(const report_context& context, const query_report& query) const override {
        std::string out = "</Iteration_hits>\n  <Iteration_stat>\n    <Statistics>\n";
        const xml_fields fields{out, 6, "Statistics"};
        fields.plain("db-num", context.sequences);
        fields.plain("db-len", context.residues);
        fields.plain("hsp-len", fmt::format("{:.0f}", query.length_adjustment));
        fields.plain("eff-space", fmt::format("{:.0f}", query.search_space));
        fields.real("kappa", context.parameters.k);
        fields.real("lambda", context.parameters.lambda);
        fields.plain("entropy", fmt::format("{:.2g}", context.parameters.entropy));
        out += "    </Statistics>\n  </Iteration_stat>\n";
        if (query.hits.empty()) {
            out += "  <Iteration_message>No hits found</Iteration_message>\n";
        }
        return out + "</Iteration>\n";
    }

    [[nodiscard]] std::string closing(const report_context&) const override {
        return "</BlastOutput_iterations>\n</BlastOutput>\n\n";
    }
};

}  // namespace

std::unique_ptr<report_format> blast_xml_format() {
    return std::make_unique<blast_xml>();
}

}  // namespace swsearch::io
