"""The workloads. Each times its contenders in turn, so that a change in the machine's load touches them all."""

import os
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from agreement import check_agreement
from inputs import Inputs
from programs import TOP, Parasail, ParasailDna, Peer, Swsearch, Timing
from sequences import read_fasta

Contender = Callable[[], Timing]
Row = dict[str, Any]
SCORES_ALONE = ("--outfmt", "6 qseqid sseqid score")


@dataclass
class Bench:
    inputs: Inputs
    ours: Swsearch
    gpu_peers: list[Peer]
    cpu_peers: list[Peer]
    devices: str
    runs: int

    def gpu(self, queries: Path, database: Path, *options: str) -> Contender:
        return partial(self.ours.search, queries, database, "--devices", self.devices, "-k", str(TOP), *options)

    def cpu(self, queries: Path, *options: str) -> Contender:
        return partial(self.ours.search, queries, self.inputs.small, "--devices", "cpu", "-k", str(TOP), *options)

    def race(self, contenders: dict[str, Contender]) -> dict[str, Row]:
        timings: dict[str, list[Timing]] = {name: [] for name in contenders}
        for _ in range(self.runs):
            for name, contender in contenders.items():
                timings[name].append(contender())
        return {name: summarise(name, runs) for name, runs in timings.items()}

    def race_peers(
        self, contenders: dict[str, Contender], queries: Path, database: Path, on_gpu: bool = True
    ) -> tuple[dict[str, Row], Row | None]:
        """Also returns the fastest peer."""
        peers = self.gpu_peers if on_gpu else self.cpu_peers
        results = self.race(contenders | {peer.name: partial(peer.search, queries, database) for peer in peers})
        for peer in peers:
            devices = self.devices if on_gpu else "cpu"
            results[peer.name]["agreement"] = check_agreement(self.ours, peer, queries, database, devices)
        rivals = [results[peer.name] for peer in peers]
        return results, min(rivals, key=lambda rival: rival["process_seconds"], default=None)


def summarise(name: str, runs: list[Timing]) -> Row:
    summary = {"name": name, **asdict(runs[0]), "runs": [round(run.process_seconds, 3) for run in runs]}
    for key in ("process_seconds", "search_seconds", "peak_megabytes"):
        if summary[key] is not None:
            summary[key] = statistics.median(getattr(run, key) for run in runs)
    return summary


def row(title: str, ours: Row, other: Row | None, timer: str = "process_seconds") -> Row:
    speedup = other[timer] / ours[timer] if other else None
    return {"workload": title, "timer": timer, "ours": ours, "other": other, "speedup": speedup}


def classic(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.classic, bench.inputs.large
    ours = {"swsearch": bench.gpu(queries, database), "default": bench.gpu(queries, database, "-k", "500")}
    ours["half"] = bench.gpu(queries, database, "--gpu-arithmetic", "half")
    results, peer = bench.race_peers(ours, queries, database)
    yield row("classic × large, search time", results["swsearch"], peer, "search_seconds")
    yield row("classic × large, -k 500, search time", results["default"], peer, "search_seconds")
    yield row("classic × large, half precision, search time", results["half"], peer, "search_seconds")


def alignment_cost(bench: Bench, queries: Path, database: Path) -> dict[str, Contender]:
    return {
        "swsearch": bench.gpu(queries, database),
        "aligned": bench.gpu(queries, database, "-k", "500"),
        "scores alone": bench.gpu(queries, database, "-k", "500", *SCORES_ALONE),
    }


def many(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.many, bench.inputs.large
    results, peer = bench.race_peers(alignment_cost(bench, queries, database), queries, database)
    yield row("many × large", results["swsearch"], peer)
    yield row("many × large, -k 500", results["aligned"], results["scores alone"])


def short(bench: Bench) -> Iterator[Row]:
    query, database = bench.inputs.classic_query(144), bench.inputs.large
    ours = {"FASTA": bench.gpu(query, database), ".swdb": bench.gpu(query, bench.ours.prebuilt(database))}
    results, peer = bench.race_peers(ours, query, database)
    yield from (row(f"144 residues × large, from {source}", results[source], peer) for source in ours)


def long(bench: Bench) -> Iterator[Row]:
    for length in (1000, 5478):
        query, database = bench.inputs.classic_query(length), bench.inputs.tenfold
        results, peer = bench.race_peers({"swsearch": bench.gpu(query, bench.ours.prebuilt(database))}, query, database)
        yield row(f"{length:,} residues × 10 large, from .swdb", results["swsearch"], peer)


def all_against_all(bench: Bench) -> Iterator[Row]:
    """The peer would take minutes, so it gets every 24th query and its time is scaled by the residues."""
    database, sample = bench.inputs.small, bench.inputs.small_sample
    results, peer = bench.race_peers(alignment_cost(bench, database, database), sample, database)
    if peer:
        whole, part = (sum(len(residues) for _, residues in read_fasta(path)) for path in (database, sample))
        start_up = peer["process_seconds"] - peer["search_seconds"]
        scaled = start_up + peer["search_seconds"] * whole / part
        peer = peer | {"name": f"{peer['name']}, scaled from a sample", "process_seconds": scaled}
    yield row("small × small", results["swsearch"], peer)
    yield row("small × small, -k 500", results["aligned"], results["scores alone"])


def memory(bench: Bench) -> Iterator[Row]:
    search = partial(bench.gpu, bench.inputs.classic, bench.inputs.tenfold, "-k", "500")
    results = bench.race({"limited": search("--gpu-memory", "512M"), "no limit": search()})
    yield row("classic × 10 large, -k 500, --gpu-memory 512M", results["limited"], results["no limit"])


def nucleotides(bench: Bench) -> Iterator[Row]:
    """No GPU peer searches nucleotides."""
    inputs = bench.inputs
    searches = {
        "500 genes × genes, blastn": bench.gpu(inputs.sample(inputs.genes, 500), inputs.genes),
        "100 of many × chromosome, tblastn": bench.gpu(inputs.sample(inputs.many, 100), inputs.chromosome),
    }
    for title, result in bench.race(searches).items():
        yield row(f"{title}, search time", result, None, "search_seconds")


def one_core_blastn(bench: Bench) -> Iterator[Row]:
    """parasail searches one strand, so swsearch is held to that."""
    queries, database = bench.inputs.sample(bench.inputs.genes, 4), bench.inputs.genes
    peers: list[Peer] = [
        ParasailDna(peer.binary, peer.folder) for peer in bench.cpu_peers if isinstance(peer, Parasail)
    ]
    ours = partial(
        bench.ours.search, queries, database, "--devices", "cpu", "-k", str(TOP), "-t", "1", *ParasailDna.scoring
    )
    results, peer = replace(bench, cpu_peers=peers).race_peers({"swsearch": ours}, queries, database, on_gpu=False)
    yield row("4 genes × genes, blastn, one core", results["swsearch"], peer)


def one_core(bench: Bench) -> Iterator[Row]:
    queries = bench.inputs.classic
    ours = {"fastest": bench.cpu(queries, "-t", "1"), "AVX2": bench.cpu(queries, "-t", "1", "--simd", "avx2")}
    results, peer = bench.race_peers(ours, queries, bench.inputs.small, on_gpu=False)
    yield row("classic × small, one core", results["fastest"], peer) | {"all": results}
    yield row("classic × small, one core held to AVX2", results["AVX2"], peer)


def lengths(bench: Bench) -> Iterator[Row]:
    for length in (30, 100, 1000, 5000, 35_000):
        query = bench.inputs.query_of(length)
        results, peer = bench.race_peers({"swsearch": bench.cpu(query, "-t", "1")}, query, bench.inputs.small, False)
        yield row(f"{length:,} residues × small, one core", results["swsearch"], peer) | {"all": results}


def threads(bench: Bench) -> Iterator[Row]:
    """Linear is what separate one-thread processes reach together, which allows for threads that share a core."""
    queries, database = bench.inputs.classic, bench.inputs.small
    count = len(os.sched_getaffinity(0))

    def alone(number: int) -> Timing:
        folder = bench.ours.folder / f"process{number}"
        folder.mkdir(exist_ok=True)
        return Swsearch(bench.ours.binary, folder).search(
            queries, database, "--devices", "cpu", "-k", str(TOP), "-t", "1"
        )

    def separately() -> Timing:
        with ThreadPoolExecutor(count) as pool:
            timings = list(pool.map(alone, range(count)))
        return replace(timings[0], process_seconds=1 / sum(1 / timing.process_seconds for timing in timings))

    results = bench.race({"swsearch": bench.cpu(queries, "-t", str(count)), "linear": separately})
    yield row(f"classic × small, {count} threads", results["swsearch"], results["linear"])


def ranks(bench: Bench) -> Iterator[Row]:
    """Left out if swsearch-mpi was not built."""
    binary = bench.ours.binary.with_name("swsearch-mpi")

    def on(count: int) -> Contender:
        launcher = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", str(count))
        ours = Swsearch(binary, bench.ours.folder, launcher)
        return replace(bench, ours=ours).cpu(bench.inputs.classic, "-t", "1", "--chunk-size", "1024")

    if binary.exists():
        results = bench.race({"2 ranks": on(2), "1 rank": on(1)})
        yield row(
            "classic × small, 2 one-thread ranks, search time", results["2 ranks"], results["1 rank"], "search_seconds"
        )


def checkpoints(bench: Bench) -> Iterator[Row]:
    """They are saved a hundred times as often as by default."""
    search = partial(bench.gpu, bench.inputs.many, bench.inputs.large, "-k", "500")
    saving = ("--checkpoint", str(bench.ours.folder / "checkpoint"), "--checkpoint-interval", "3")
    results = bench.race({"swsearch": search(*saving), "none": search()})
    yield row("many × large, -k 500, a checkpoint every 3 s", results["swsearch"], results["none"])


WORKLOADS = {
    workload.__name__: workload
    for workload in (
        classic,
        many,
        short,
        long,
        all_against_all,
        memory,
        nucleotides,
        one_core,
        one_core_blastn,
        lengths,
        threads,
        ranks,
        checkpoints,
    )
}
