// BLAST+'s format 15: one JSON document, with a report for each query. It is written in pieces as results come.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/characters.hpp"
#include "io/report/report_text.hpp"

namespace swsearch::io {
namespace {

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const character next = first_character(text);
        if (next.code < ' ') {
            quoted += fmt::format("\\u{:04x}", static_cast<unsigned>(next.code));
        } else {
            quoted += next.code == '"' || next.code == '\\' ? "\\" : "";
            quoted += next.is_utf8() ? text.substr(0, next.bytes) : "\ufffd";
        }
        text.remove_prefix(next.bytes);
    }
    return quoted + '"';
}

/// Writes a value to a line, starting anywhere in the document.
class json_piece {
public:
    /// `depth` objects and arrays are open, and with `follows` the innermost already has a value.
    json_piece(std::string& out, std::size_t depth, bool follows) : out_(out), depth_(depth), follows_(follows) {}

    /// In an array there are no keys.
    void open(std::string_view key, char bracket) {
        plain(key, bracket);
        ++depth_;
        follows_ = false;
    }
    void close(std::string_view brackets) {
        for (const char bracket : brackets) {
            out_.append("\n").append(2 * --depth_, ' ').push_back(bracket);
        }
        follows_ = true;
    }

    template <class value_type>
    void plain(std::string_view key, const value_type& value) {
        out_.append(follows_ ? ",\n" : "\n").append(2 * depth_, ' ');
        if (!key.empty()) {
            out_.append("\"").append(key).append("\": ");
        }
        out_ += fmt::format("{}", value);
        follows_ = true;
    }
    /// JSON has no infinity.
    void real(std::string_view key, double value) {
        plain(key, fmt::format("{:g}", std::min(value, std::numeric_limits<double>::max())));
    }
    void text(std::string_view key, std::string_view value) { plain(key, json_string(value)); }

private:
    std::string& out_;
    std::size_t depth_;
    bool follows_;
};

/// The depths of the elements of the three arrays that grow piece by piece.
constexpr std::size_t json_report_depth = 1;
constexpr std::size_t json_hit_depth = json_report_depth + 5;
constexpr std::size_t json_alignment_depth = json_hit_depth + 2;

void add_json_parameters(json_piece& json, const report_context& context) {
    const report_parameters& parameters = context.parameters;
    const bool nucleotides = context.mode == search_mode::blastn;
    json.open("params", '{');
    if (!parameters.matrix.empty()) {
        json.text("matrix", parameters.matrix);
    }
    json.real("expect", parameters.evalue_limit);
    if (nucleotides) {
        json.plain("sc_match", parameters.reward);
        json.plain("sc_mismatch", parameters.penalty);
    }
    json.plain("gap_open", parameters.gap_open);
    json.plain("gap_extend", parameters.gap_extend);
    json.text("filter", "F");
    if (!nucleotides && parameters.composition) {
        json.plain("cbs", 1);
    }
    if (!nucleotides && context.mode != search_mode::blastp) {
        json.plain(context.mode == search_mode::blastx ? "query_gencode" : "db_gencode", parameters.genetic_code);
    }
    json.close("}");
}

void open_json_hit(json_piece& json, const hit_row& hit) {
    json.open("", '{');
    json.plain("num", hit.rank + 1);
    json.open("description", '[');
    for (const target_description& entry : descriptions_of(hit)) {
        json.open("", '{');
        json.text("id", entry.id);
        if (entry.is_stored) {
            json.text("accession", entry.accession);
        }
        json.text("title", entry.title);
        if (entry.taxon != 0) {
            json.plain("taxid", entry.taxon);
        }
        json.close("}");
    }
    json.close("]");
    json.plain("len", hit.target.length);
    json.open("hsps", '[');
}

void add_json_range(json_piece& json, const std::string& prefix, search_mode mode, const hit_side& side) {
    const stated_range range(mode, side);
    json.plain(prefix + "_from", range.from);
    json.plain(prefix + "_to", range.to);
    if (mode == search_mode::blastn) {
        json.text(prefix + "_strand", range.frame < 0 ? "Minus" : "Plus");
    } else if (range.frame != 0) {
        json.plain(prefix + "_frame", range.frame);
    }
}

void add_json_alignment(json_piece& json, const hit_row& hit) {
    const hit_counts counts(hit);
    json.open("", '{');
    json.plain("num", hit.rank_in_pair + 1);
    json.real("bit_score", hit.bits);
    json.plain("score", hit.score);
    json.real("evalue", hit.evalue);
    json.plain("identity", counts.identities);
    if (hit.mode != search_mode::blastn) {
        json.plain("positive", counts.positives);
    }
    add_json_range(json, "query", hit.mode, hit.query);
    add_json_range(json, "hit", hit.mode, hit.target);
    json.plain("align_len", hit.length());
    json.plain("gaps", counts.gaps);
    json.plain("qseq", '"' + hit.query.aligned + '"');
    json.plain("hseq", '"' + hit.target.aligned + '"');
    json.plain("midline", '"' + hit.midline() + '"');
    json.close("}");
}

class blast_json final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {.closes_every_shard = true}; }

    [[nodiscard]] std::string opening(const report_context&, std::span<const hit_side>) const override {
        return "{\n\"BlastOutput2\": [";
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        std::string out;
        json_piece json(out, json_report_depth, query.number > 0);
        json.open("", '{');
        json.open("report", '{');
        json.text("program", name_of(context.mode));
        json.text("version", blast_version(name_of(context.mode)));
        json.text("reference", program_reference(context));
        json.open("search_target", '{');
        json.text("db", context.database);
        json.close("}");
        add_json_parameters(json, context);
        json.open("results", '{');
        json.open("search", '{');
        const query_name name(query.number, query.header);
        json.text("query_id", name.id);
        json.text("query_title", name.title);
        json.plain("query_len", query.length);
        json.open("hits", '[');
        return out;
    }

    void append(std::string& out, const hit_row& hit) const override {
        json_piece json(out, hit.is_further ? json_alignment_depth : json_hit_depth, !hit.is_first);
        if (!hit.is_further) {
            open_json_hit(json, hit);
        }
        add_json_alignment(json, hit);
        if (hit.ends_pair) {
            json.close("]}");
        }
    }

    [[nodiscard]] std::string after_hits(const report_context& context, const query_report& query) const override {
        std::string out;
        json_piece json(out, json_hit_depth, !query.hits.empty());
        json.close("]");
        json.open("stat", '{');
        json.plain("db_num", context.sequences);
        json.plain("db_len", context.residues);
        json.plain("hsp_len", fmt::format("{:.0f}", query.length_adjustment));
        json.plain("eff_space", fmt::format("{:.0f}", query.search_space));
        json.real("kappa", context.parameters.k);
        json.real("lambda", context.parameters.lambda);
        json.plain("entropy", fmt::format("{:.2g}", context.parameters.entropy));
        json.close("}");
        if (query.hits.empty()) {
            json.text("message", "No hits found");
        }
        json.close("}}}}");
        return out;
    }

    [[nodiscard]] std::string closing(const report_context&) const override { return "\n]\n}\n"; }
};

}  // namespace

std::unique_ptr<report_format> blast_json_format() {
    return std::make_unique<blast_json>();
}

}  // namespace swsearch::io
