// Alignments for reading, laid out as in BLAST+'s format 0.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "io/report_format.hpp"
#include "io/text.hpp"

namespace swsearch::io {
namespace {

constexpr std::size_t line_columns = 60;

std::string short_evalue(double evalue) {
    if (evalue < 1e-180) {
        return "0.0";
    }
    if (evalue < 0.0009) {
        return fmt::format("{:.0e}", evalue);
    }
    return fmt::format("{:.{}f}", evalue, evalue < 0.1 ? 3 : evalue < 1 ? 2 : evalue < 10 ? 1 : 0);
}

std::string short_bits(double bits) {
    return bits > 99.9 ? std::to_string(static_cast<std::int64_t>(bits)) : fmt::format("{:.1f}", bits);
}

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

    std::string line(std::size_t first) {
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

class pairwise final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {}; }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side>) const override {
        const std::string program = upper_case(name_of(context.mode));
        return fmt::format("{} swsearch-{}\n\n\nDatabase: {}\n", program, context.version, context.database);
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        // Parsers take all that follows "Database:" for its name, up to this line.
        std::string text = query.number > 0
                               ? ""
                               : fmt::format("           {} sequences; {} total letters\n\n",
                                             with_commas(context.sequences), with_commas(context.residues));
        text += fmt::format("\n\nQuery= {}\n\nLength={}\n", query.header, query.letters.size());
        if (query.hits.empty()) {
            return text + "\n\n***** No hits found *****\n\n";
        }
        text +=
            fmt::format("{:70}Score     E\n{:69}(Bits)  Value\n\n", "", "Sequences producing significant alignments:");
        for (const hit_row& hit : query.hits) {
            if (!hit.is_further) {
                text += fmt::format("{:70}{:8}{}\n", shortened(hit.target.header), short_bits(hit.bits),
                                    short_evalue(hit.evalue));
            }
        }
        return text + '\n';
    }

    void append(std::string& out, const hit_row& hit) const override {
        if (!hit.is_further) {
            out += fmt::format("\n>{}\nLength={}\n", hit.target.header, hit.target.length);
        }
        out += fmt::format("\n Score = {} bits ({}),  Expect = {}\n{}\n", short_bits(hit.bits), hit.score,
                           short_evalue(hit.evalue), counts_and_frame(hit));
        const std::size_t width =
            std::to_string(std::max({hit.query.start, hit.query.end, hit.target.start, hit.target.end})).size();
        ruler query("Query", hit.query, hit.mode == search_mode::blastx, width);
        ruler target("Sbjct", hit.target, hit.mode == search_mode::tblastn, width);
        for (std::size_t first = 0; first < hit.length(); first += line_columns) {
            out.append(query.line(first)).append(width + 9, ' ');
            for (std::size_t i = first; i < std::min(first + line_columns, hit.length()); ++i) {
                if (hit.mode == search_mode::blastn) {
                    out += hit.identical(i) ? '|' : ' ';
                } else {
                    out += hit.identical(i) ? hit.query.aligned[i] : hit.positive[i];
                }
            }
            out.append("\n").append(target.line(first)).push_back('\n');
        }
    }
};

}  // namespace

std::unique_ptr<report_format> pairwise_format() {
    return std::make_unique<pairwise>();
}

}  // namespace swsearch::io
