"""A result in a notebook: the sections of the program's web page, for the first few queries."""

from . import _core
from ._results import Hit, Query, Result

MOST_QUERIES = 5
MOST_HITS = 20
MOST_COLUMNS = 10_000


def section(query: Query, hits: list[Hit]) -> str:
    ranks = {target: rank for rank, target in enumerate(dict.fromkeys(hit.target_index for hit in hits))}
    shown = [
        (
            ranks[hit.target_index],
            hit.stitle if hit.stitle.startswith(hit.sseqid) else f"{hit.sseqid} {hit.stitle}",
            (hit.qstart, hit.qend, query.length),
            (hit.sstart, hit.send, hit.slen),
            hit.pident,
            hit.bitscore,
            hit.evalue,
            hit.alignment if hit.length <= MOST_COLUMNS else "",
        )
        for hit in hits[:MOST_HITS]
    ]
    return _core.html_section(query.title or query.id, query.length, len(ranks), len(hits), shown)


def as_html(result: Result) -> str:
    groups = result.by_query()
    sections = "".join(section(query, hits) for query, hits in groups[:MOST_QUERIES])
    more = f"<p>{len(groups) - MOST_QUERIES:,} more queries</p>" if len(groups) > MOST_QUERIES else ""
    # The last two classes keep MathJax from taking a $ in a name for a formula.
    classes = "swsearch tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{_core.html_style}{sections or "<p>No queries</p>"}{more}</div>'
