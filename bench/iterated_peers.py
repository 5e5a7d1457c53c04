"""Runs the peers that search in rounds."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from heuristics import CORES, Blastp
from hit_tables import Pair, Reader, read_hmmer, read_last_rounds
from programs import Program, Timing, run_timed
from sequences import read_fasta, write_fasta

ROUNDS = 3


class IteratedPeer(Program):
    """Its threads share one query's round and wait between rounds, so it is fastest with a process for each query."""

    name: str
    read: Reader

    def command(self, query: Path, database: Path, table: Path, threads: int) -> list[str | Path]:
        raise NotImplementedError

    def search(self, queries: Path, database: Path) -> Timing:
        """A core takes the longest query that is left. One that is more than a core's share gets more threads."""
        records = sorted(read_fasta(queries), key=lambda record: -len(record[1]))
        share = sum(len(residues) for _, residues in records) / CORES
        tables = [self.folder / f"{self.name}{number}.tsv" for number in range(len(records))]
        commands = [
            self.command(
                write_fasta(table.with_suffix(".fa"), [record]), database, table, math.ceil(len(record[1]) / share)
            )
            for record, table in zip(records, tables, strict=True)
        ]
        start = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            timings = list(pool.map(run_timed, commands, (table.with_suffix(".log") for table in tables)))
        seconds = time.perf_counter() - start
        self.result.write_bytes(b"".join(table.read_bytes() for table in tables))
        processor_seconds = sum(timing.processor_seconds for timing in timings)
        return Timing(seconds, processor_seconds, max(timing.peak_megabytes for timing in timings))

    def pairs(self, queries: Path, database: Path) -> set[Pair]:
        return set(self.read(self.result))


class Psiblast(IteratedPeer, Blastp):
    name = "psiblast"
    read = staticmethod(read_last_rounds)

    def command(self, query: Path, database: Path, table: Path, threads: int) -> list[str | Path]:
        options = ["-outfmt", "7", "-num_iterations", str(ROUNDS), "-num_threads", str(threads)]
        return [self.binary, "-query", query, "-db", self.prebuilt(database), "-out", table, *options]


class Jackhmmer(IteratedPeer):
    name = "jackhmmer"
    read = staticmethod(read_hmmer)

    def command(self, query: Path, database: Path, table: Path, threads: int) -> list[str | Path]:
        options = ["-N", str(ROUNDS), "--cpu", str(threads), "--noali", "-o", "/dev/null"]
        return [self.binary, *options, "--tblout", table, query, database]
