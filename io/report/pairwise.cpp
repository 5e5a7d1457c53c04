// Alignments for reading, laid out as in BLAST+'s format 0.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "io/deflines.hpp"
#include "io/report/report_text.hpp"
#include "io/residues.hpp"

namespace swsearch::io {
namespace {

std::string with_commas(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string share(std::string_view what, std::size_t count, std::size_t all) {
    const std::size_t percent = count == all ? 100 : std::min<std::size_t>(99, (200 * count + all) / (2 * all));
    return fmt::format("{} = {}/{} ({}%)", what, count, all, percent);
}

/// Cuts between the characters of UTF-8.
std::string shortened(std::string_view title) {
    std::size_t end = 65;
    if (title.size() <= end + 3) {
        return std::string(title);
    }
    while (end > 0 && (static_cast<unsigned char>(title[end]) & 0xc0U) == 0x80U) {
        --end;
    }
    return std::string(title.substr(0, end)) + "...";
}

void replace_phrase(std::string& text, std::string_view phrase, std::string_view other) {
    for (std::size_t at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + other.size())) {
        text.replace(at, phrase.size(), other);
    }
}

/// BioPerl takes these phrases for the report's own anywhere in a line. It reads two spaces in a title as one.
std::string harmless_title(std::string title) {
    std::ranges::replace_if(title, [](char byte) { return byte >= '\t' && byte <= '\r'; }, ' ');
    replace_phrase(title, "CPU time:", "CPU  time:");
    replace_phrase(title, "No hits found", "No  hits found");
    replace_phrase(title, "Sequences producing", "Sequences  producing");
    return title;
}

/// Whether parsers would take a line that starts with this title for the start of a report or of a query.
bool looks_like_a_start(std::string_view title) {
    const std::string word = upper_case(title.substr(0, title.find(' ')));
    return word.find("BLAST") != std::string::npos || title.starts_with("Query=");
}

/// Prints one sequence's lines, and counts its positions.
class ruler {
public:
    ruler(std::string_view label, const hit_side& side, bool translated, std::size_t width)
        : label_(label),
          letters_(side.aligned),
          next_(static_cast<std::int64_t>(side.start)),
          direction_(side.frame < 0 ? -1 : 1),
          stride_(translated ? 3 : 1),
          width_(width) {}

    std::string line(std::size_t first, std::size_t line_columns) {
        const std::string_view part = letters_.substr(first, line_columns);
        const std::int64_t start = next_;
        next_ += direction_ * stride_ * (std::ssize(part) - std::ranges::count(part, '-'));
        if (next_ == start) {
            return fmt::format("{}  {:{}}  {}  \n", label_, "", width_, part);
        }
        return fmt::format("{}  {:<{}}  {}  {}\n", label_, start, width_, part, next_ - direction_);
    }

private:
    std::string_view label_;
    std::string_view letters_;
    std::int64_t next_;
    std::int64_t direction_;
    std::int64_t stride_;
    std::size_t width_;
};

std::string counts_and_frame(const hit_row& hit) {
    const hit_counts counts(hit);
    const std::string identities = share("Identities", counts.identities, hit.length());
    const std::string gaps = share("Gaps", counts.gaps, hit.length());
    if (hit.mode == search_mode::blastn) {
        return fmt::format(" {}, {}\n Strand=Plus/{}\n", identities, gaps, hit.target.frame < 0 ? "Minus" : "Plus");
    }
    const std::string text =
        fmt::format(" {}, {}, {}\n", identities, share("Positives", counts.positives, hit.length()), gaps);
    return hit.mode == search_mode::blastp ? text
                                           : fmt::format("{} Frame = {:+}\n", text, hit.query.frame + hit.target.frame);
}

std::string closing_block(const report_context& context) {
    const report_parameters& used = context.parameters;
    // Megablast states its linear cost as 0.
    const double extend = used.gap_extend > 0 ? used.gap_extend : used.reward / 2.0 - used.penalty;
    return fmt::format(
        "\n\n  Database: {}\n  Number of letters in database: {}\n  Number of sequences in database:  {}\n\n\n\n"
        "Matrix: {}\nGap Penalties: Existence: {}, Extension: {}\n",
        context.database, with_commas(context.residues), with_commas(context.sequences),
        used.matrix.empty() ? fmt::format("blastn matrix {} {}", used.reward, used.penalty) : used.matrix,
        used.gap_open, extend);
}

class pairwise final : public report_format {
public:
    explicit pairwise(const report_style& style) : style_(style) {}

    [[nodiscard]] report_needs needs() const override { return {.alignments = style_.alignments > 0}; }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side>) const override {
        return fmt::format("{}\n\n\nDatabase: {}\n", program_line(context, style_), context.database);
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        const std::string title = title_of(deflines_of(query.header).front());
        // Biopython takes a query's line with this word in it for the start of a report, so one must start there.
        const bool starts_again = style_.as_blast && query.number > 0 && title.find("BLAST") != std::string::npos;
        std::string text = starts_again ? "\n\n" + opening(context, {}) : "";
        if (query.number == 0 || starts_again) {
            // Parsers take all that follows "Database:" for its name, up to this line.
            text += fmt::format("           {} sequences; {} total letters\n\n", with_commas(context.sequences),
                                with_commas(context.residues));
        }
        if (context.psiblast_round > 0) {
            text += fmt::format("Results from round {}\n", context.psiblast_round);
        }
        text += fmt::format("\n\nQuery= {}\n\nLength={}\n", title, query.length);
        if (query.hits.empty()) {
            return text + "\n\n***** No hits found *****\n\n";
        }
        return text + (style_.descriptions > 0 ? description_table(query.hits) : "") + '\n';
    }

    void append(std::string& out, const hit_row& hit) const override {
        if (hit.rank >= style_.alignments) {
            return;
        }
        if (!hit.is_further) {
            out += target_heading(hit.target);
        }
        out += fmt::format("\n Score = {} bits ({}),  Expect = {}\n{}\n", short_bits(hit.bits, style_), hit.score,
                           short_evalue(hit.evalue), counts_and_frame(hit));
        out += alignment_lines(hit, style_.line_length);
    }

    /// The closing block comes here, where the database's size is known even after a resumption.
    [[nodiscard]] std::string after_hits(const report_context& context, const query_report& query) const override {
        if (!style_.as_blast) {
            return "";
        }
        const report_parameters& used = context.parameters;
        return fmt::format(
            "\n\nLambda      K        H\n{:#8.3g} {:#8.3g} {:#8.3g} \n\nEffective search space used: {:.0f}\n{}",
            used.lambda, used.k, used.entropy, query.search_space, query.is_last ? closing_block(context) : "");
    }

private:
    /// Titles are not wrapped as BLAST+ wraps them, because parsers must guess whether a space joins the lines.
    [[nodiscard]] std::string title_of(const defline& entry) const {
        return style_.as_blast ? harmless_title(entry_title(entry, style_)) : entry_title(entry, style_);
    }

    [[nodiscard]] std::string description_table(std::span<const hit_row> hits) const {
        std::string text =
            fmt::format("{:70}Score     E\n{:69}(Bits)  Value\n\n", "", "Sequences producing significant alignments:");
        for (const hit_row& hit : hits) {
            if (!hit.is_further && hit.rank < style_.descriptions) {
                const std::string title = title_of(deflines_of(hit.target.header).front());
                const std::string indent = style_.as_blast && looks_like_a_start(title) ? "  " : "";
                text += fmt::format("{:70}{:7} {}\n", shortened(indent + title), short_bits(hit.bits, style_),
                                    short_evalue(hit.evalue));
            }
        }
        return text;
    }

    [[nodiscard]] std::string target_heading(const hit_side& target) const {
        const std::vector<defline> entries = deflines_of(target.header);
        const std::string first = title_of(entries.front());
        std::string text = fmt::format("\n>{}{}\n", style_.as_blast && looks_like_a_start(first) ? " " : "", first);
        for (const defline& other : std::span(entries).subspan(1)) {
            // Past the first line, BioPerl would take either for the target's length.
            std::string title = title_of(other);
            replace_phrase(title, "Length=", "length=");
            replace_phrase(title, "Length =", "length =");
            text += fmt::format(" {}\n", title);
        }
        return text + fmt::format("Length={}\n", target.length);
    }

    report_style style_;
};

}  // namespace

std::string alignment_lines(const hit_row& hit, std::size_t line_columns) {
    const std::size_t width =
        std::to_string(std::max({hit.query.start, hit.query.end, hit.target.start, hit.target.end})).size();
    ruler query("Query", hit.query, hit.mode == search_mode::blastx, width);
    ruler target("Sbjct", hit.target, hit.mode == search_mode::tblastn, width);
    const std::string midline = hit.midline();
    std::string out;
    for (std::size_t first = 0; first < hit.length(); first += line_columns) {
        out.append(query.line(first, line_columns)).append(width + 9, ' ').append(midline, first, line_columns);
        out.append("\n").append(target.line(first, line_columns)).push_back('\n');
    }
    return out;
}

std::unique_ptr<report_format> pairwise_format(const report_style& style) {
    return std::make_unique<pairwise>(style);
}

}  // namespace swsearch::io
