"""Runs the peers that may miss hits, and counts how many they find."""

import os
from pathlib import Path
from typing import Protocol

from hit_tables import Pair, pairs_within, read_standard
from programs import TOP, Cudasw, Program, Timing, run_timed

SIGNIFICANT = 0.001
CORES = len(os.sched_getaffinity(0))


class Heuristic(Protocol):
    name: str

    def search(self, queries: Path, database: Path) -> Timing: ...

    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        """Those that the latest search reported."""


def compare_hits(exact_table: Path, found: set[Pair]) -> dict[str, float | None]:
    """What share of swsearch's significant hits a heuristic also reports."""
    wanted = pairs_within(read_standard(exact_table), SIGNIFICANT)
    return {"significant_hits": len(wanted), "found_share": len(wanted & found) / len(wanted) if wanted else None}


class Libmarv(Cudasw):
    """MMseqs2-GPU's filter alone. It grew out of CUDASW++, but has no --dpx."""

    name = "libmarv Gapless"
    kernel = ("--scanType", "Gapless")

    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        return {(query, target) for query, target, _ in self.hits(queries, database)}


class ScoringLibmarv(Libmarv):
    """The filter, and then exact scores for the best that it lets through."""

    name = "libmarv Gapless+SW"
    kernel = ("--scanType", "Gapless+SW_Endpos")


class TabularProgram(Program):
    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        return set(read_standard(self.result))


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
