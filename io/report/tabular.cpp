// The formats that are a line of columns for each hit: BLAST+'s table, and JSONL.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "io/report/columns.hpp"
#include "io/report/report_text.hpp"
#include "io/residues.hpp"

namespace swsearch::io {
namespace {

/// Quotes the field at the end of the text if RFC 4180 asks for that.
void quote_field(std::string& out, std::size_t start, std::string_view delimiter) {
    if (out.find(delimiter, start) == std::string::npos && out.find_first_of("\"\r\n", start) == std::string::npos) {
        return;
    }
    std::string quoted = "\"";
    for (const char byte : std::string_view(out).substr(start)) {
        quoted.append(byte == '"' ? 2 : 1, byte);
    }
    out.erase(start).append(quoted).push_back('"');
}

/// A spreadsheet would run a field that starts so. It takes one that starts with an apostrophe for text.
void disarm_formula(std::string& out, std::size_t start) {
    if (start < out.size() && std::string_view("=+-@").find(out[start]) != std::string_view::npos) {
        out.insert(start, 1, '\'');
    }
}

class tabular final : public report_format {
public:
    tabular(std::string_view names, table_kind kind, const report_style& style)
        : comments_(kind == table_kind::commented),
          has_heading_(kind == table_kind::comma_separated_with_heading),
          is_for_spreadsheets_(kind >= table_kind::comma_separated),
          style_(style),
          delimiter_(is_for_spreadsheets_ ? "," : "\t") {
        std::vector<std::string> words = split_words(names);
        if (constexpr std::string_view key = "delim="; !words.empty() && words.front().starts_with(key)) {
            if (words.front() != key) {
                delimiter_ = words.front().substr(key.size());
            }
            words.erase(words.begin());
        }
        if (words.empty()) {
            words.emplace_back("std");
        }
        for (const std::string& word : words) {
            for (const std::string& name : word == "std" ? standard_columns(style) : std::vector{word}) {
                add_column(&column_named(name));
            }
        }
        if (any_from(column_source::taxon_files)) {
            taxa_.emplace();
        }
    }

    [[nodiscard]] report_needs needs() const override {
        return {.alignments = any_from(column_source::alignment) || any_from(column_source::whole_pair),
                .statistics = any_from(column_source::statistics),
                .pair_coverage = any_from(column_source::whole_pair)};
    }

    [[nodiscard]] std::string opening(const report_context&, std::span<const hit_side>) const override {
        std::string text;
        for (const column* const& next : has_heading_ ? std::span(columns_) : std::span<const column* const>()) {
            text.append(next->name).append(&next == &columns_.back() ? "\n" : delimiter_);
        }
        return text;
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        if (!comments_) {
            return "";
        }
        const std::string round =
            context.psiblast_round > 0 ? fmt::format("# Iteration: {}\n", context.psiblast_round) : "";
        std::string text = fmt::format("# {}\n{}# Query: {}\n# Database: {}\n", program_line(context, style_), round,
                                       entry_title(deflines_of(query.header).front()), context.database);
        if (!query.hits.empty()) {
            for (const column* const& next : columns_) {
                text.append(&next == columns_.data() ? "# Fields: " : ", ").append(next->label);
            }
            text += '\n';
        }
        return text + fmt::format("# {} hits found\n", query.hits.size());
    }

    void append(std::string& out, const hit_row& hit) const override {
        const column_input input{.hit = hit, .counts = hit_counts(hit), .taxa = taxa_ ? &*taxa_ : nullptr};
        const bool quotes = delimiter_ != "\t";
        for (const column* next : columns_) {
            const std::size_t start = out.size();
            if (next->type.shown) {
                out += next->type.shown(input, style_);
            } else if (const column_value value = next->type.value(input);
                       std::holds_alternative<std::int64_t>(value)) {
                out += fmt::format_int(std::get<std::int64_t>(value)).c_str();
            } else {
                out += std::get<std::string>(value);
            }
            if (is_for_spreadsheets_ && next->type.python == "str" && next->name != "frames") {
                disarm_formula(out, start);
            }
            if (quotes) {
                quote_field(out, start, delimiter_);
            }
            out += delimiter_;
        }
        out.resize(out.size() - delimiter_.size());
        out += '\n';
    }

    [[nodiscard]] std::string closing(const report_context& context) const override {
        return comments_ ? fmt::format("# BLAST processed {} queries\n", context.queries) : "";
    }

private:
    /// BLAST+ prints a column once however often it is named, and pipelines count on the places of those after it.
    void add_column(const column* next) {
        if (!style_.as_blast || std::ranges::count(columns_, next) == 0) {
            columns_.push_back(next);
        }
    }

    [[nodiscard]] bool any_from(column_source input) const {
        return std::ranges::count(columns_, input, &column::input) > 0;
    }

    bool comments_;
    bool has_heading_;
    bool is_for_spreadsheets_;
    report_style style_;
    std::string delimiter_;
    std::optional<blast::taxon_names> taxa_;
    std::vector<const column*> columns_;
};

class jsonl final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {}; }

    void append(std::string& out, const hit_row& hit) const override {
        const column_input input{.hit = hit, .counts = hit_counts(hit), .taxa = nullptr};
        nlohmann::ordered_json object;
        for (const column& next : all_columns()) {
            if (next.is_in_jsonl) {
                std::visit([&](auto value) { object[std::string(next.name)] = std::move(value); },
                           next.type.value(input));
            }
        }
        out.append(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)).push_back('\n');
    }
};

}  // namespace

std::unique_ptr<report_format> jsonl_format() {
    return std::make_unique<jsonl>();
}

std::unique_ptr<report_format> tabular_format(std::string_view columns, table_kind kind, const report_style& style) {
    return std::make_unique<tabular>(columns, kind, style);
}

}  // namespace swsearch::io
