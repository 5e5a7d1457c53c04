"""The comparisons of the quality benchmark, by their rounds. Each makes a table and a row of the plot."""

from collections.abc import Callable
from dataclasses import dataclass

from hit_tables import Pair


@dataclass(frozen=True)
class Comparison:
    title: str
    spacing: int  # one SCOP domain in so many is a query
    rows: tuple[str, ...]  # keys of CONTENDERS
    decoy_column: str
    decoy_cell: Callable[[set[Pair], int], str]  # from the significant hits of so many reversed proteins


def all_hits(pairs: set[Pair], _decoys: int) -> str:
    return f"{len(pairs):,}"


def share_with_a_hit(pairs: set[Pair], decoys: int) -> str:
    """A profile that takes in one false hit goes on to find its whole family, so pairs would count one error often."""
    return f"{len({query for query, _ in pairs}) / decoys:.1%}"


COMPARISONS = {
    1: Comparison(
        "One round", 10, ("plain", "default", "sensitive", "blastp", "diamond", "ssearch"), "Decoy hits", all_hits
    ),
    3: Comparison(
        "Three rounds", 40, ("iterated", "psiblast", "jackhmmer", "default"), "Decoys with a hit", share_with_a_hit
    ),
}
