"""A result in a notebook: for each query a table, whose last column draws where each hit lies on it."""

from html import escape

from ._results import Hit, Query, Result

MOST_QUERIES = 5
MOST_HITS = 20
WIDTH = 240
COLUMNS = {"pident": ".1f", "length": "", "sstart": "", "send": "", "evalue": ".1e", "bitscore": ".1f"}
# By the least bits. They differ in lightness too, and show on dark pages.
COLOURS = ((200, "#d55e00"), (80, "#e69f00"), (50, "#56b4e9"), (float("-inf"), "#999999"))


def bar(hit: Hit) -> str:
    first, last = sorted((hit.qstart, hit.qend))
    colour = next(colour for least, colour in COLOURS if hit.bitscore >= least)
    return (
        f'<svg width="{WIDTH}" height="12" role="img"><title>{first} to {last} of {hit.qlen}</title>'
        f'<rect y="5.5" width="{WIDTH}" height="1" fill="#999999"/>'
        f'<rect x="{WIDTH * (first - 1) / hit.qlen:.1f}" y="2" height="8" fill="{colour}" '
        f'width="{max(1, WIDTH * (last - first + 1) / hit.qlen):.1f}"/></svg>'
    )


def row(hit: Hit) -> str:
    cells = "".join(f"<td>{getattr(hit, name):{form}}</td>" for name, form in COLUMNS.items())
    return f'<tr><td title="{escape(hit.stitle)}">{escape(hit.sseqid)}</td>{cells}<td>{bar(hit)}</td></tr>'


def section(query: Query, hits: list[Hit]) -> str:
    shown = f", the first {MOST_HITS} shown" if len(hits) > MOST_HITS else ""
    caption = f"<p><b>{escape(query.id)}</b>: {len(hits):,} hit{'' if len(hits) == 1 else 's'}{shown}</p>"
    if not hits:
        return caption
    heads = "".join(f"<th>{name}</th>" for name in ("sseqid", *COLUMNS, f"on the query, 1 to {query.length:,}"))
    return (
        f"{caption}<table><thead><tr>{heads}</tr></thead><tbody>{''.join(map(row, hits[:MOST_HITS]))}</tbody></table>"
    )


def as_html(result: Result) -> str:
    groups = result.by_query()
    sections = "".join(section(query, hits) for query, hits in groups[:MOST_QUERIES])
    more = f"<p>{len(groups) - MOST_QUERIES:,} more queries</p>" if len(groups) > MOST_QUERIES else ""
    # These classes keep MathJax from taking a $ in a name for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{sections or "<p>No queries</p>"}{more}</div>'
