"""The workloads that run on the CPU alone."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from programs import ParasailDna, Swsearch, Timing
from race import BARE, Bench, Row, fastest_exact, row


def one_core(bench: Bench) -> Iterator[Row]:
    files = bench.inputs.classic, bench.inputs.small
    ours = {
        "fastest": bench.cpu(*files, *BARE, "-t", "1"),
        "AVX2": bench.cpu(*files, *BARE, "-t", "1", "--simd", "avx2"),
    }
    results, peers = bench.race_peers(ours, *files, bench.cpu_peers)
    yield row("classic × small, --plain, one core", results["fastest"], fastest_exact(peers)) | {"all": results}
    yield row("classic × small, --plain, one core held to AVX2", results["AVX2"], fastest_exact(peers))


def defaults_one_core(bench: Bench) -> Iterator[Row]:
    for name, database in (("small", bench.inputs.small), ("bacterium", bench.inputs.bacterium)):
        files = bench.inputs.few, database
        results = bench.race(
            {"swsearch": bench.cpu(*files, "-t", "1"), "--plain": bench.cpu(*files, "-t", "1", "--plain")}
        )
        yield row(f"few × {name}, one core", results["swsearch"], results["--plain"], "search_seconds")


def one_core_blastn(bench: Bench) -> Iterator[Row]:
    """parasail searches one strand, so swsearch is held to that."""
    files = bench.inputs.sample(bench.inputs.genes, 4), bench.inputs.genes
    parasail = [ParasailDna(peer.binary, peer.folder) for peer in bench.parasails]
    ours = {"swsearch": bench.cpu(*files, *BARE, "-t", "1", *ParasailDna.scoring)}
    results, peers = bench.race_peers(ours, *files, parasail)
    yield row("4 genes × genes, blastn, --plain, one core", results["swsearch"], fastest_exact(peers))


def lengths(bench: Bench) -> Iterator[Row]:
    for length in (30, 100, 1000, 5000, 35_000):
        files = bench.inputs.query_of(length), bench.inputs.small
        results, peers = bench.race_peers({"swsearch": bench.cpu(*files, *BARE, "-t", "1")}, *files, bench.cpu_peers)
        title = f"{length:,} residues × small, --plain, one core"
        yield row(title, results["swsearch"], fastest_exact(peers)) | {"all": results}


def threads(bench: Bench) -> Iterator[Row]:
    """Linear is what separate one-thread processes reach together, which allows for threads that share a core."""
    files = bench.inputs.classic, bench.inputs.small
    count = len(os.sched_getaffinity(0))

    def alone(number: int) -> Timing:
        folder = bench.ours.folder / f"process{number}"
        folder.mkdir(exist_ok=True)
        return bench.cpu(*files, *BARE, "-t", "1").run(Swsearch(bench.ours.binary, folder))

    def separately() -> Timing:
        with ThreadPoolExecutor(count) as pool:
            timings = list(pool.map(alone, range(count)))
        return replace(timings[0], process_seconds=1 / sum(1 / timing.process_seconds for timing in timings))

    results = bench.race({"swsearch": bench.cpu(*files, *BARE, "-t", str(count))}, {"linear": separately})
    yield row(f"classic × small, --plain, {count} threads", results["swsearch"], results["linear"])


def on_ranks(program: Swsearch | None, count: int) -> Swsearch | None:
    """The swsearch-mpi beside the program, if it was built."""
    if not program or not (binary := program.binary.with_name("swsearch-mpi")).exists():
        return None
    launcher = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", str(count))
    return Swsearch(binary, program.folder, launcher)


def ranks(bench: Bench) -> Iterator[Row]:
    one, two = on_ranks(bench.ours, 1), on_ranks(bench.ours, 2)
    if one and two:
        search = bench.cpu(bench.inputs.classic, bench.inputs.small, *BARE, "-t", "1", "--chunk-size", "1024")
        on_two = replace(bench, ours=two, baseline=on_ranks(bench.baseline, 2))
        results = on_two.race({"2 ranks": search}, {"1 rank": partial(search.run, one)})
        yield row(
            "classic × small, --plain, 2 one-thread ranks", results["2 ranks"], results["1 rank"], "search_seconds"
        )
