#include "io/report/html_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/report/report_text.hpp"

namespace swsearch::io {
namespace {

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char byte : text) {
        safe += byte == '<'   ? "&lt;"
                : byte == '>' ? "&gt;"
                : byte == '&' ? "&amp;"
                : byte == '"' ? "&quot;"
                              : std::string(1, byte);
    }
    return safe;
}

std::string range_text(shown_range range) {
    return fmt::format("{}–{}", fmt::group_digits(range.start), fmt::group_digits(range.end));
}

/// A line for each of the best targets, with a bar for each of its alignments.
std::string picture_of(const shown_query& query) {
    constexpr std::size_t most_targets = 40;
    constexpr double width = 800;
    constexpr std::size_t top = 22;
    constexpr std::size_t pitch = 8;
    const std::size_t lines = std::min(most_targets, query.hits.back().rank + 1);
    std::string svg =
        fmt::format(R"(<figure><svg viewBox="0 0 {0} {1}" role="img" aria-label="Where the hits lie on the query">)"
                    R"(<text y="11">1</text><text x="{0}" y="11" text-anchor="end">{2}</text>)"
                    R"(<rect y="14" width="{0}" height="3" fill="currentColor"/>)",
                    width, top + lines * pitch, fmt::group_digits(query.length));
    const double scale = width / static_cast<double>(query.length);
    for (const shown_hit& hit : query.hits) {
        if (hit.rank < lines) {
            svg += fmt::format(
                R"(<rect class="s{}" x="{:.1f}" y="{}" width="{:.1f}" height="6"><title>{}: {}</title></rect>)",
                strength_of(hit), scale * static_cast<double>(hit.query.low() - 1), top + hit.rank * pitch,
                std::max(1.0, scale * static_cast<double>(hit.query.high() - hit.query.low() + 1)),
                html_text(hit.title), range_text(hit.query));
        }
    }
    return svg +
           fmt::format(
               R"(</svg><figcaption>Along the query: the best {}. <i class="s3"></i> 200 bits or more <i class="s2"></i> )"
               R"(80 or more <i class="s1"></i> fewer <i class="s0"></i> E-value above 0.001</figcaption></figure>)",
               lines == 1 ? "target" : counted(lines, "target"));
}

/// Each cell has what it sorts by.
std::string row_of(const shown_hit& hit) {
    const auto cell = [](auto key, const std::string& text) {
        return fmt::format(R"(<td data-key="{}">{}</td>)", key, text);
    };
    const std::string letters =
        hit.alignment.empty() ? "This alignment is too long to show here; format 0 has it." : escaped(hit.alignment);
    return fmt::format(R"(<tr><td data-key="{}"><details><summary>{}</summary><pre>{}</pre></details></td>)", hit.rank,
                       html_text(hit.title), letters) +
           cell(fmt::format("{:.2f}", hit.identity), fmt::format("{:.1f}%", hit.identity)) +
           cell(hit.query.high() - hit.query.low(),
                hit.query.percent() == 0 ? "&lt;1%" : fmt::format("{}%", hit.query.percent())) +
           cell(fmt::format("{:.3g}", hit.evalue), short_evalue(hit.evalue)) +
           cell(fmt::format("{:.1f}", hit.bits), short_bits(hit.bits, {})) +
           cell(hit.query.low(), range_text(hit.query)) + cell(hit.target.low(), range_text(hit.target)) + "</tr>\n";
}

}  // namespace

std::string html_text(std::string_view bytes) {
    return escaped(harmless_text(bytes, false));
}

std::string_view html_style() {
    // The colours differ in lightness too, and show on dark pages.
    return R"(<style>
.swsearch section { content-visibility: auto; contain-intrinsic-size: auto 600px; margin-bottom: 2.5em }
.swsearch h2 { font-size: 1.15em; margin: 0; overflow-wrap: anywhere }
.swsearch figure { margin: 1em 0; max-width: 800px }
.swsearch figcaption, .swsearch section > p { opacity: .75; font-size: .9em; margin: .3em 0 }
.swsearch svg { display: block; fill: currentColor; font-size: 11px }
.swsearch i { display: inline-block; width: 1.2em; height: .6em; margin-left: .8em }
.swsearch .s0 { fill: #999; background: #999 }
.swsearch .s1 { fill: #56b4e9; background: #56b4e9 }
.swsearch .s2 { fill: #e69f00; background: #e69f00 }
.swsearch .s3 { fill: #d55e00; background: #d55e00 }
.swsearch table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
.swsearch th, .swsearch td { padding: .2em .6em; text-align: right; vertical-align: top; white-space: nowrap;
    border-bottom: 1px solid #8884 }
.swsearch th:first-child, .swsearch td:first-child { text-align: left; white-space: normal; overflow-wrap: anywhere;
    width: 100% }
.swsearch summary { cursor: pointer }
</style>
)";
}

std::string html_section(const shown_query& query, std::string_view pictures, std::string_view advice) {
    std::string text =
        fmt::format("<section><h2>{}</h2><p>Length {}. ", html_text(query.title), fmt::group_digits(query.length));
    if (query.hits.empty()) {
        return text + "No hits.</p></section>\n";
    }
    text += fmt::format("{} with {}.</p>\n{}{}\n<table><thead><tr>", counted(query.alignments, "alignment"),
                        counted(query.targets, "target"), picture_of(query), pictures);
    for (const char* heading : {"Target", "Identity", "Cover", "E-value", "Bits", "In the query", "In the target"}) {
        text += fmt::format(R"(<th tabindex="0">{}</th>)", heading);
    }
    text += "</tr></thead><tbody>\n";
    for (const shown_hit& hit : query.hits) {
        text += row_of(hit);
    }
    const std::string rest = what_is_left_out(query);
    return text + "</tbody></table>" + (rest.empty() ? "" : fmt::format("<p>Left out: {}. {}</p>", rest, advice)) +
           "</section>\n";
}

}  // namespace swsearch::io
