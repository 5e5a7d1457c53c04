"""Judges hits between protein domains by their places in SCOP."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import fmean

from hit_tables import Pair
from sequences import read_fasta

Superfamily = tuple[str, ...]  # class, fold and superfamily: ("c", "2", "1") for c.2.1.5

# SCOP keeps these folds apart, but those of one set are thought to be related.
ROSSMANN_LIKE = {("c", fold) for fold in ("2", "3", "4", "5", "27", "28", "30", "31")}
PROPELLERS = {("b", fold) for fold in ("66", "67", "68", "69", "70")}


def read_labels(path: Path) -> dict[str, Superfamily]:
    labels = {}
    for header, _ in read_fasta(path):
        words = header.split()
        if len(words) < 2 or words[1].count(".") < 2:
            raise SystemExit(f"{path}: '>{header}' is not labelled as in '>d1vkya_ e.53.1.1'")
        labels[words[0]] = tuple(words[1].split(".")[:3])
    return labels


def unrelated(one: Superfamily, other: Superfamily) -> bool:
    folds = {one[:2], other[:2]}
    return len(folds) == 2 and not folds <= ROSSMANN_LIKE and not folds <= PROPELLERS


@dataclass(frozen=True)
class Ranking:
    """The pairs of all queries in one list, by E-value. At equal E-values the false ones come first."""

    queries: int
    true: list[float]  # E-values, ascending
    false: list[float]
    clean_share: float  # of a query's relatives, those ahead of its own first false pair; the mean over queries

    def true_pairs(self, false_rate: float) -> int:
        """How many are ahead of the false pair that takes the false pairs a query above that rate."""
        if self.ends_before(false_rate):
            return len(self.true)
        return bisect_left(self.true, self.false[int(false_rate * self.queries)])

    def ends_before(self, false_rate: float) -> bool:
        return len(self.false) <= false_rate * self.queries

    def false_rate(self, evalue: float) -> float:
        """False pairs a query at or below an E-value, which promises to be just that number."""
        return bisect_right(self.false, evalue) / self.queries


def rank(evalues: Mapping[Pair, float], queries: Collection[str], labels: Mapping[str, Superfamily]) -> Ranking:
    """Self hits, and pairs that are neither of one superfamily nor unrelated, are left out."""
    true: dict[str, list[float]] = {query: [] for query in queries}
    false: dict[str, list[float]] = {query: [] for query in queries}
    for (query, target), evalue in evalues.items():
        if query not in true or query == target:
            continue
        if labels[query] == labels[target]:
            true[query].append(evalue)
        elif unrelated(labels[query], labels[target]):
            false[query].append(evalue)

    members, shares = Counter(labels.values()), []
    for query in queries:
        if relatives := members[labels[query]] - 1:
            first_false = min(false[query], default=float("inf"))
            shares.append(sum(evalue < first_false for evalue in true[query]) / relatives)
    return Ranking(len(queries), sorted(chain(*true.values())), sorted(chain(*false.values())), fmean(shares or [0]))
