#!/usr/bin/env python3
"""Times single queries from Python against a database that stays on the GPUs. The package must be importable."""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import swsearch

from heuristics import ScoringLibmarv
from inputs import Inputs, existing
from programs import TOP, Cudasw
from report import markdown
from sequences import read_fasta, write_fasta

LENGTHS = (144, 375, 1000)
SHORT = 30  # residues, so that many calls take little time


def milliseconds(database: swsearch.Database, query: str, calls: int) -> float:
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        database.search(query, max_target_seqs=TOP)
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def peers_milliseconds(peer: Cudasw, query: str, database: Path, calls: int) -> float:
    peer.search(write_fasta(peer.folder / "copies.fa", ((f"copy{i}", query) for i in range(calls))), database)
    return 1e3 * statistics.median(map(float, re.findall(r"Scan time: (\S+) s", peer.log.read_text())))


def latency(
    database: swsearch.Database, peers: list[Cudasw], inputs: Inputs, length: int, calls: int
) -> dict[str, str]:
    [(_, query)] = read_fasta(inputs.classic_query(length))
    ours = milliseconds(database, query, calls)
    cells = {"Residues": f"{len(query):,}", "Milliseconds": f"{ours:.1f}"}
    for peer in peers:
        theirs = peers_milliseconds(peer, query, inputs.large, calls)
        cells[peer.name] = f"{theirs:.1f} ({theirs / ours:.2f}×)"
    return cells


def host_megabytes() -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1e3


def gpu_mebibytes() -> int:
    """Of all processes on all cards, since in a container nvidia-smi cannot tell which are ours."""
    asked = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return sum(map(int, subprocess.check_output(asked, text=True).split()))


def print_growth(database: swsearch.Database, inputs: Inputs, calls: int, on_gpu: bool) -> None:
    """Allocators and buffers settle in the first tenth of the calls."""
    queries = [residues[:SHORT] for _, residues in read_fasta(inputs.many)]
    for call in range(1, calls + 1):
        database.search(queries[call % len(queries)], mode="blastp", max_target_seqs=TOP)
        if call in (calls // 10, calls // 2, calls):
            cards = f", and the GPUs hold {gpu_mebibytes():,} MiB" if on_gpu else ""
            print(f"After {call:,} calls the process has {host_megabytes():,.0f} MB{cards}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cudasw", type=existing, help="CUDASW++4.0's align, with its makedb beside it")
    parser.add_argument("--libmarv", type=existing, help="align of MMseqs2-GPU's libmarv, with its makedb beside it")
    parser.add_argument("--devices", default="0", help="default 0")
    parser.add_argument("--calls", type=int, default=100, help="for each median (default 100)")
    parser.add_argument("--growth-calls", type=int, default=10_000, help="for watching the memory (default 10,000)")
    Inputs.add_arguments(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="swsearch-bench-") as scratch:
        inputs = Inputs.from_arguments(Path(scratch), arguments)
        binaries = ((Cudasw, arguments.cudasw), (ScoringLibmarv, arguments.libmarv))
        peers = [kind(binary, Path(scratch)) for kind, binary in binaries if binary]
        database = swsearch.Database(inputs.large, devices=arguments.devices, progress=False)
        if arguments.calls > 0:
            print(markdown([latency(database, peers, inputs, n, arguments.calls) for n in LENGTHS], ()), flush=True)
        print_growth(database, inputs, arguments.growth_calls, arguments.devices != "cpu")


if __name__ == "__main__":
    main()
