"""Runs the peers that may miss hits, and counts how many they find."""

import os
from pathlib import Path
from typing import Protocol

from programs import TOP, Cudasw, Program, Timing, run_timed

Pair = tuple[str, str]  # the IDs of a query and a target
SIGNIFICANT = 0.001
CORES = len(os.sched_getaffinity(0))


class Heuristic(Protocol):
    name: str

    def search(self, queries: Path, database: Path) -> Timing: ...

    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        """Those that the latest search reported."""


def lowest_evalues(path: Path) -> dict[Pair, float]:
    """Of each pair in a table with the 12 standard columns."""
    lowest: dict[Pair, float] = {}
    for line in path.read_text(errors="replace").splitlines():
        query, target, *_, evalue, _ = line.split("\t")
        lowest[query, target] = min(float(evalue), lowest.get((query, target), float("inf")))
    return lowest


def tabular_pairs(path: Path, highest_evalue: float = float("inf")) -> set[Pair]:
    return {pair for pair, evalue in lowest_evalues(path).items() if evalue <= highest_evalue}


def compare_hits(exact_table: Path, found: set[Pair]) -> dict[str, float | None]:
    """What share of swsearch's significant hits a heuristic also reports."""
    wanted = tabular_pairs(exact_table, SIGNIFICANT)
    return {"significant_hits": len(wanted), "found_share": len(wanted & found) / len(wanted) if wanted else None}


class Libmarv(Cudasw):
    """MMseqs2-GPU's filter alone. It grew out of CUDASW++, but has no --dpx."""

    name = "libmarv Gapless"
    kernel = ("--scanType", "Gapless")

    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        return {(query, target) for query, target, _ in self.hits(queries, database)}


class TabularProgram(Program):
    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        return tabular_pairs(self.result)


class Blastp(TabularProgram):
    name = "blastp"

    def make_command(self, prebuilt: Path, *files: Path) -> list[str | Path]:
        return [self.binary.with_name("makeblastdb"), "-in", *files, "-dbtype", "prot", "-out", prebuilt]

    def search(self, queries: Path, database: Path) -> Timing:
        files: list[str | Path] = ["-query", queries, "-db", self.prebuilt(database), "-out", self.result]
        options = ["-outfmt", "6", "-max_target_seqs", str(TOP), "-num_threads", str(CORES)]
        return run_timed([self.binary, *files, *options], self.log)


class Diamond(TabularProgram):
    name = "DIAMOND"
    sensitivity: tuple[str, ...] = ()

    def make_command(self, prebuilt: Path, *files: Path) -> list[str | Path]:
        return [self.binary, "makedb", "--in", *files, "--db", prebuilt]

    def search(self, queries: Path, database: Path) -> Timing:
        files: list[str | Path] = ["--query", queries, "--db", self.prebuilt(database), "--out", self.result]
        options = ["--max-target-seqs", str(TOP), "--threads", str(CORES), *self.sensitivity]
        return run_timed([self.binary, "blastp", *files, *options], self.log)


class UltraSensitiveDiamond(Diamond):
    name = "DIAMOND --ultra-sensitive"
    sensitivity = ("--ultra-sensitive",)
