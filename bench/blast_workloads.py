"""The workloads in which swsearch takes BLAST+'s place. They need --blastp, whose makeblastdb makes the database."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from heuristics import Blastp, UltraSensitiveDiamond
from programs import TOP
from race import Bench, Row, row
from sequences import count_residues


def blastp_of(bench: Bench) -> list[Blastp]:
    return [peer for peer in bench.cpu_heuristics if isinstance(peer, Blastp)]


def blast_database(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.classic, bench.inputs.large
    for blastp in blastp_of(bench):
        packed = bench.rival(bench.gpu(queries, database, packed_copies=1))
        results = bench.race({"BLAST": bench.gpu(queries, blastp.prebuilt(database))}, {".swdb": packed})
        for timer in ("search_seconds", "process_seconds"):
            yield row("classic × large, from a BLAST database", results["BLAST"], results[".swdb"], timer)


def proteome(bench: Bench) -> Iterator[Row]:
    """blastp would take a quarter of an hour, so it gets 200 of the queries and its time is scaled by the residues."""
    queries, database = bench.inputs.proteome, bench.inputs.large
    sample = bench.inputs.sample(queries, 200)
    for blastp in blastp_of(bench):
        search = bench.gpu(queries, blastp.prebuilt(database), "-outfmt", "6", "-max_target_seqs", str(TOP))
        ours = replace(search, command=("blastp",))
        rivals = {"blastp, scaled from a sample": partial(blastp.search, sample, database)}
        for peer in bench.cpu_heuristics:
            if isinstance(peer, UltraSensitiveDiamond):
                rivals[peer.name] = partial(peer.search, queries, database)
        results = bench.race({"swsearch": ours}, rivals)
        whole, part = count_residues(queries), count_residues(sample)
        results["blastp, scaled from a sample"]["process_seconds"] *= whole / part
        for name in rivals:
            yield row("proteome × large, swsearch blastp", results["swsearch"], results[name] | {"heuristic": True})
