"""The workloads that search with profiles."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from heuristics import CORES
from iterated_peers import ROUNDS
from race import BEST, Bench, Row, Search, row, row_for_each
from sequences import count_residues


def scaled_from_sample(peer: Row, sample: Path, queries: Path) -> Row:
    """A few queries leave cores idle, so the time is the processor's, shared evenly among the cores."""
    seconds = peer["processor_seconds"] / CORES * count_residues(queries) / count_residues(sample)
    return peer | {"name": f"{peer['name']}, scaled from a sample", "process_seconds": seconds}


def iterations(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.few, bench.inputs.large
    sample = bench.inputs.sample(queries, bench.iterated_sample) if bench.iterated_sample else queries
    ours = {"swsearch": bench.gpu(queries, database, "--iterations", str(ROUNDS))}
    results, peers = bench.race_peers(ours, sample, database, [], bench.iterated_peers)
    if sample != queries:
        # The share of our hits that they find would count the queries that they were not given.
        peers = [scaled_from_sample(peer, sample, queries) | {"found_share": None} for peer in peers]
    yield from row_for_each("few × large, three rounds", results["swsearch"], peers)


def deep_alignments(bench: Bench) -> Iterator[Row]:
    options = ("--iterations", str(ROUNDS), "-e", "1e-3", "-k", "10000", "--outfmt", "a3m")
    search = bench.gpu(bench.inputs.few, bench.inputs.large, *options)
    yield bench.alone("few × large, three rounds, -e 1e-3 -k 10000, A3M", search)


def profile_cost(bench: Bench, title: str, with_matrix: Search, aligning: Search) -> Iterator[Row]:
    """The profiles come from the hits of the aligning search, which is not timed."""
    replace(aligning, options=(*aligning.options, "--outfmt", "a3m")).run(bench.ours)
    alignments = bench.ours.result.replace(bench.ours.folder / "profiles.a3m")
    with_profiles = replace(with_matrix, queries=alignments, query_option="--profile")
    results = bench.race({"profiles": with_profiles, "a matrix": with_matrix})
    for timer in ("search_seconds", "process_seconds"):
        yield row(title, results["profiles"], results["a matrix"], timer)


def profiles(bench: Bench) -> Iterator[Row]:
    words = bench.inputs.few, bench.inputs.large
    yield from profile_cost(bench, "few × large, profiles", bench.gpu(*words, *BEST), bench.gpu(*words))


def profiles_one_core(bench: Bench) -> Iterator[Row]:
    words = bench.inputs.few, bench.inputs.small
    with_matrix, aligning = bench.cpu(*words, *BEST, "-t", "1"), bench.cpu(*words)
    yield from profile_cost(bench, "few × small, profiles, one core", with_matrix, aligning)
