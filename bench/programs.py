"""Runs swsearch and its exact peers, and reads what they report."""

import csv
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from sequences import COMPOSITION, read_fasta

TOP = 10
AMINO_ACIDS = "".join(COMPOSITION)


@dataclass
class Timing:
    process_seconds: float
    processor_seconds: float  # of all its threads
    peak_megabytes: float
    search_seconds: float | None = None  # by the program's own timer
    cells: int | None = None
    device: str | None = None
    rescored_share: float | None = None  # of the cells


def run_timed(words: list[str | Path], log: Path, close_stdin: bool = False) -> Timing:
    with log.open("wb") as out:
        start = time.perf_counter()
        child = subprocess.Popen(
            words, stdout=out, stderr=out, preexec_fn=(lambda: os.close(0)) if close_stdin else None
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, words))} failed:\n{log.read_text(errors='replace')[-2000:]}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


@dataclass
class Program:
    binary: Path
    folder: Path
    launcher: tuple[str, ...] = ()
    made: dict[tuple[Path, ...], Path] = field(default_factory=dict)

    @property
    def result(self) -> Path:
        return self.folder / f"{type(self).__name__}.out"

    @property
    def log(self) -> Path:
        return self.folder / f"{type(self).__name__}.log"

    def prebuilt(self, *files: Path) -> Path:
        """The database in the program's own format. Making it is never timed."""
        if files not in self.made:
            self.made[files] = self.folder / f"{type(self).__name__}{len(self.made)}"
            run_timed(self.make_command(self.made[files], *files), self.log)
        return self.made[files]

    def make_command(self, prebuilt: Path, *files: Path) -> list[str | Path]:
        raise NotImplementedError


class Swsearch(Program):
    def make_command(self, prebuilt: Path, *files: Path) -> list[str | Path]:
        return [self.binary, "makedb", "-i", *files, "-o", prebuilt]

    def search(
        self, queries: Path, database: Path, *options: str, command: tuple[str, ...] = (), query_option: str = "-q"
    ) -> Timing:
        stats = self.folder / "stats.json"
        words: list[str | Path] = [query_option, queries, "-d", database, "-o", self.result, "--stats", stats]
        timing = run_timed([*self.launcher, self.binary, *command, *words, *options], self.log)
        reported = json.loads(stats.read_text())
        timing.search_seconds, timing.cells = reported["search_seconds"], reported["cells"]
        timing.device = " and ".join(device["name"] for device in reported["devices"])
        timing.rescored_share = reported.get("rescored_share")
        return timing


class Peer(Protocol):
    name: str
    scoring: tuple[str, ...]  # the options that make swsearch score as it does
    letters: str  # those that it scores as swsearch does

    def search(self, queries: Path, database: Path) -> Timing: ...

    def hits(self, queries: Path, database: Path) -> Iterator[tuple[str, str, int]]:
        """The latest search's best hits: query ID, target ID and score."""


def first_word(header: str) -> str:
    return header.split()[0]


class Cudasw(Program):
    name = "CUDASW++4.0"
    scoring: tuple[str, ...] = ("--gapopen", "10")  # whatever its options say
    letters = AMINO_ACIDS
    kernel: tuple[str, ...] = ("--dpx",)

    def make_command(self, prebuilt: Path, *files: Path) -> list[str | Path]:
        return [self.binary.with_name("makedb"), *files, prebuilt]

    def search(self, queries: Path, database: Path) -> Timing:
        """The database is on the card before the program's timer starts."""
        files: list[str | Path] = ["--query", queries, "--db", self.prebuilt(database), "--of", self.result]
        options = [*self.kernel, "--uploadFull", "--top", str(TOP), "--tsv", "--verbose"]
        timing = run_timed([self.binary, *files, *options], self.log)
        timing.search_seconds = float(re.findall(r"Total time: (\S+) s", self.log.read_text())[-1])
        return timing

    def hits(self, queries: Path, database: Path) -> Iterator[tuple[str, str, int]]:
        with self.result.open(errors="replace") as table:
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
                yield first_word(row["Query header"]), first_word(row["Reference header"]), int(row["Result score"])


class Parasail(Program):
    name = "parasail"
    scoring: tuple[str, ...] = ()
    letters = AMINO_ACIDS
    algorithm = "sw_striped_profile_avx2_256_sat"
    own_scoring: tuple[str, ...] = ("-o", "12", "-e", "1", "-m", "blosum62")  # its opening includes the first extension

    def search(self, queries: Path, database: Path) -> Timing:
        options = ["-a", self.algorithm, "-x", "-t", "1", *self.own_scoring]
        # It takes an open standard input for a third input file.
        return run_timed([self.binary, *options, "-f", database, "-q", queries, "-g", self.result], self.log, True)

    def hits(self, queries: Path, database: Path) -> Iterator[tuple[str, str, int]]:
        query_ids, target_ids = ([first_word(h) for h, _ in read_fasta(path)] for path in (queries, database))
        found: list[list[tuple[int, int]]] = [[] for _ in query_ids]
        with self.result.open() as table:
            for query, target, _, _, score, *_ in csv.reader(table):
                found[int(query)].append((-int(score), int(target)))
        for query_id, scores in zip(query_ids, found, strict=True):
            yield from ((query_id, target_ids[index], -negated) for negated, index in sorted(scores)[:TOP])


class ParasailDna(Parasail):
    scoring: tuple[str, ...] = ("--strand", "plus")
    letters = "ACGT"
    own_scoring = ("-d", "-M", "2", "-X", "3", "-o", "7", "-e", "2")


class Swipe(Program):
    name = "SWIPE"
    scoring: tuple[str, ...] = ()
    letters = AMINO_ACIDS

    def make_command(self, prebuilt: Path, *files: Path) -> list[str | Path]:
        return ["makeblastdb", "-in", *files, "-dbtype", "prot", "-blastdb_version", "4", "-out", prebuilt]

    def search(self, queries: Path, database: Path) -> Timing:
        options = ["-a", "1", "-v", str(TOP), "-b", "0", "-e", "1e9", "-m", "7"]
        return run_timed(
            [self.binary, "-d", self.prebuilt(database), "-i", queries, "-o", self.result, *options], self.log
        )

    def hits(self, queries: Path, database: Path) -> Iterator[tuple[str, str, int]]:
        # Its XML leaves titles unescaped, so no XML parser takes it.
        pattern = r"<query>(\S+)</query>\s*<name>\S+ ([^\s<]+).*?<score>(\d+)</score>"
        for query, target, score in re.findall(pattern, self.result.read_text(errors="replace"), re.DOTALL):
            yield query, target, int(score)
