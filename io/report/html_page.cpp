// One web page with all queries, which needs no network.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/deflines.hpp"
#include "io/report/html_parts.hpp"
#include "io/report/report_text.hpp"

namespace swsearch::io {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>swsearch</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; max-width: 1100px; margin: 1.5em auto; padding: 0 1em }
h1 { font-size: 1.4em; margin-bottom: 0 }
th { cursor: pointer }
th[aria-sort=ascending]::after { content: " ▲" }
th[aria-sort=descending]::after { content: " ▼" }
.swsearch figure.dots { max-width: 480px }
</style>
<script>
function sortBy(event) {
    const heading = event.target.closest("th");
    if (!heading || (event.type == "keydown" && event.key != "Enter")) return;
    const sign = heading.ariaSort == "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const key = row => Number(row.cells[heading.cellIndex].dataset.key);
    body.append(...[...body.rows].sort((a, b) => sign * (key(a) - key(b))));
}
addEventListener("click", sortBy);
addEventListener("keydown", sortBy);
</script>
)";

/// A line for each alignment of a pair, the query across and the target downwards.
std::string dot_plot(std::span<const hit_row> pair, std::size_t most_lines) {
    constexpr double side = 440;
    const hit_side& query = pair.front().query;
    const hit_side& target = pair.front().target;
    const auto at = [](std::size_t position, const hit_side& of) {
        return side * static_cast<double>(position) / static_cast<double>(of.length);
    };
    std::array<std::string, 2> by_strand;
    for (const hit_row& hit : pair.first(std::min(pair.size(), most_lines))) {
        by_strand[hit.query.frame < 0 || hit.target.frame < 0 ? 1 : 0] +=
            fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", at(hit.query.start, query), at(hit.target.start, target),
                        at(hit.query.end, query), at(hit.target.end, target));
    }
    return fmt::format(
        R"(<figure class="dots"><svg viewBox="-18 -18 462 462" role="img" aria-label="Dot plot"><text y="-6">Query: 1</text>)"
        R"(<text x="{0}" y="-6" text-anchor="end">{1}</text><g transform='rotate(90)'><text y="14">Target: 1</text>)"
        R"(<text x="{0}" y="14" text-anchor="end">{2}</text></g><g fill="none" stroke-width="1.5" stroke-linecap="round">)"
        R"(<rect width="{0}" height="{0}" stroke="#999" stroke-width="1"/><path stroke="#56b4e9" d="{3}"/><path stroke="#d55e00" d="{4}"/></g></svg>)"
        R"(<figcaption>{5} with {6}. <i class="s1"></i> same strand <i class="s3"></i> opposite strand</figcaption></figure>)",
        side, fmt::group_digits(query.length), fmt::group_digits(target.length), by_strand[0], by_strand[1],
        pair.size() > most_lines
            ? fmt::format("The best {} of {}", fmt::group_digits(most_lines), counted(pair.size(), "alignment"))
            : counted(pair.size(), "alignment"),
        html_text(entry_title(deflines_of(target.header).front())));
}

/// Of the best target that is long, and has many significant alignments with a long query.
std::string first_dot_plot(std::span<const hit_row> hits, std::size_t most_lines) {
    constexpr std::size_t long_sequence = 2000;
    constexpr std::size_t many = 4;
    while (!hits.empty()) {
        const std::span pair(hits.begin(), std::ranges::find(hits, true, &hit_row::ends_pair) + 1);
        if (pair.size() >= many && pair[many - 1].evalue <= 1e-3 &&
            std::min(pair[0].query.length, pair[0].target.length) >= long_sequence) {
            return dot_plot(pair, most_lines);
        }
        hits = hits.subspan(pair.size());
    }
    return "";
}

class html_page final : public report_format {
public:
    [[nodiscard]] report_needs needs() const override { return {.whole_queries = true}; }

    [[nodiscard]] std::string opening(const report_context& context, std::span<const hit_side>) const override {
        return fmt::format(
            "{}{}</head><body class=\"swsearch\">\n<h1>{} of {} {} against {}</h1>\n<p>By swsearch {}. A heading sorts "
            "its "
            "table, and a target's name unfolds the alignment.</p>\n",
            page_head, html_style(), name_of(context.mode), fmt::group_digits(context.queries),
            context.queries == 1 ? "query" : "queries", html_text(context.database), context.version);
    }

    [[nodiscard]] std::string before_hits(const report_context& context, const query_report& query) const override {
        // The queries share what a browser handles with ease.
        const std::size_t rows = std::clamp<std::size_t>(5000 / context.queries, 10, 500);
        return html_section(view_of(query, {.alignments = rows, .of_a_pair = 3, .columns = 10'000}),
                            first_dot_plot(query.hits, 40 * rows), "--outfmt 6 lists them all.");
    }

    [[nodiscard]] std::string closing(const report_context&) const override { return "</body></html>\n"; }
};

}  // namespace

std::unique_ptr<report_format> html_format() {
    return std::make_unique<html_page>();
}

}  // namespace swsearch::io
