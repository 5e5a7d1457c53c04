// Each query's best few hits, for a person at a terminal.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/report/report_text.hpp"
#include "io/report/view.hpp"

namespace swsearch::io {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";
/// By strength_of.
constexpr std::array<std::string_view, 4> bar_colours{faint, "36", "33", "32"};

/// Cut or padded to that many columns.
std::string fitted(std::string_view title, std::size_t columns) {
    const std::string text = harmless_text(title, true);
    const auto characters =
        std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U; });
    return std::cmp_less_equal(characters, columns) ? fmt::format("{:{}}", text, columns)
                                                    : fmt::format("{:.{}}...", text, columns - 3);
}

std::string without_padding(std::string text) {
    return text.erase(text.find_last_not_of(' ') + 1);
}

class terminal final : public report_format {
public:
    explicit terminal(terminal_traits traits)
        : width_(std::clamp<std::size_t>(traits.width, 40, 160)), has_colour_(traits.has_colour) {}

    [[nodiscard]] report_needs needs() const override { return {.whole_queries = true}; }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        constexpr std::size_t few_queries = 5;
        const shown_query view =
            view_of(query, {.alignments = context.queries <= few_queries ? 10U : 3U, .of_a_pair = 2, .columns = 0});
        const std::string size =
            fmt::format(" ({} {})", fmt::group_digits(view.length), has_nucleotide_queries(context.mode) ? "nt" : "aa");
        std::string text = painted(without_padding(fitted(view.title, width_ - size.size())), bold) + size + '\n';
        text += view.hits.empty() ? "  No hits\n" : table(view, has_nucleotide_targets(context.mode));
        if (const std::string rest = what_is_left_out(view); !rest.empty()) {
            const std::string advice = "; to see them, add -o hits.tsv";
            const bool fits = 2 + rest.size() + advice.size() <= width_;
            text += painted(without_padding(fitted("  " + rest + (fits ? advice : ""), width_)), faint) + '\n';
            text += fits ? "" : painted("  To see them, add -o hits.tsv", faint) + '\n';
        }
        return text + '\n';
    }

private:
    [[nodiscard]] std::string painted(const std::string& text, std::string_view code) const {
        return has_colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
    }

    [[nodiscard]] std::string bar(const shown_hit& hit, std::size_t columns) const {
        const std::size_t begin = (hit.query.low() - 1) * columns / hit.query.length;
        const std::size_t end =
            std::max(begin + 1, (hit.query.high() * columns + hit.query.length / 2) / hit.query.length);
        return painted(std::string(begin, '.'), faint) +
               painted(std::string(end - begin, '='), bar_colours[strength_of(hit)]) +
               painted(std::string(columns - end, '.'), faint);
    }

    [[nodiscard]] std::string table(const shown_query& view, bool needs_places) const {
        constexpr std::string_view place_heading = "In the target";
        constexpr std::size_t number_columns = 24;
        const auto place_of = [](const shown_hit& hit) {
            return fmt::format("{}-{}", hit.target.start, hit.target.end);
        };
        std::size_t place_columns = place_heading.size();
        for (const shown_hit& hit : view.hits) {
            place_columns = std::max(place_columns, place_of(hit).size());
        }
        // A narrow terminal does without the places, and then without the bars.
        place_columns = width_ >= (needs_places ? 76U : 120U) ? place_columns + 2 : 0;
        const std::size_t bar_columns = width_ < 60 ? 0 : std::max<std::size_t>(12, width_ / 6);
        const std::size_t title_columns =
            width_ - 2 - number_columns - place_columns - (bar_columns > 0 ? bar_columns + 2 : 0);
        const auto line = [&](std::string_view title, const std::array<std::string, 3>& numbers, std::string_view place,
                              const std::string& picture) {
            return fmt::format("  {}{:>9}{:>6}{:>9}{:>{}}{}", fitted(title, title_columns), numbers[0], numbers[1],
                               numbers[2], place_columns > 0 ? place : "", place_columns,
                               bar_columns > 0 ? "  " + picture : "");
        };
        std::string text =
            painted(line("Target", {"Identity", "Cover", "E-value"}, place_heading, "On the query"), faint) + '\n';
        for (const shown_hit& hit : view.hits) {
            const bool is_further = &hit != view.hits.data() && (&hit)[-1].rank == hit.rank;
            const std::size_t cover = hit.query.percent();
            text += line(is_further ? "  also" : hit.title,
                         {fmt::format("{}%", static_cast<int>(hit.identity)),
                          cover == 0 ? "<1%" : fmt::format("{}%", cover), short_evalue(hit.evalue)},
                         place_of(hit), bar_columns > 0 ? bar(hit, bar_columns) : "") +
                    '\n';
        }
        return text;
    }

    std::size_t width_;
    bool has_colour_;
};

}  // namespace

std::unique_ptr<report_format> terminal_format(terminal_traits traits) {
    return std::make_unique<terminal>(traits);
}

}  // namespace swsearch::io
