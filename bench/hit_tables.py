"""Reads the tables of hits that programs print. Each reader gives every pair's lowest E-value."""

from collections.abc import Callable, Iterable
from pathlib import Path

Pair = tuple[str, str]  # the IDs of a query and a target
Evalues = dict[Pair, float]
Reader = Callable[[Path], Evalues]


def lines_of(path: Path) -> list[str]:
    return path.read_text(errors="replace").splitlines()


def lowest_evalues(rows: Iterable[str]) -> Evalues:
    lowest: Evalues = {}
    for row in rows:
        query, target, *_, evalue, _ = row.split("\t")
        lowest[query, target] = min(float(evalue), lowest.get((query, target), float("inf")))
    return lowest


def read_standard(path: Path) -> Evalues:
    """The 12 standard columns."""
    return lowest_evalues(lines_of(path))


def read_last_rounds(path: Path) -> Evalues:
    """psiblast's -outfmt 7, which lists every round. Only a query's last one counts, even if that has no hits."""
    rounds: list[list[str]] = []  # for each query, the rows of its latest round
    for line in lines_of(path):
        if line == "# Iteration: 1":
            rounds.append([])
        elif line.startswith("# Iteration:"):
            rounds[-1].clear()
        elif "\t" in line and not line.startswith("#"):
            rounds[-1].append(line)
    return lowest_evalues(row for rows in rounds for row in rows)


def read_hmmer(path: Path) -> Evalues:
    """HMMER's --tblout, which has the last round alone, and a row for each pair. E-values are the full sequence's."""
    rows = (line.split() for line in lines_of(path) if not line.startswith("#"))
    return {(query, target): float(evalue) for target, _, query, _, evalue, *_ in rows}


def pairs_within(evalues: Evalues, highest: float) -> set[Pair]:
    return {pair for pair, evalue in evalues.items() if evalue <= highest}
