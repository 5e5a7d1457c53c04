"""The workloads that run on the devices of --devices."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from programs import TOP
from race import Bench, Row, Search, fastest_exact, row, row_for_each
from sequences import count_residues


def classic(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.classic, bench.inputs.large
    ours = {
        "swsearch": bench.gpu(queries, database),
        "default": bench.gpu(queries, database, top=500),
        "half": bench.gpu(queries, database, "--gpu-arithmetic", "half"),
    }
    results, peers = bench.race_peers(ours, queries, database, bench.gpu_peers, bench.gpu_heuristics)
    yield from row_for_each("classic × large", results["swsearch"], peers, "search_seconds")
    yield row("classic × large, -k 500", results["default"], fastest_exact(peers), "search_seconds")
    yield row("classic × large, half precision", results["half"], fastest_exact(peers), "search_seconds")


def gzip(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    plain = bench.rival(bench.gpu(inputs.classic, inputs.large))
    results = bench.race({"gzip": bench.gpu(inputs.classic, inputs.large_gzip)}, {"plain": plain})
    yield row("classic × large, from gzip", results["gzip"], results["plain"], "search_seconds")


def alone(bench: Bench, title: str, search: Search, timer: str = "search_seconds") -> Row:
    return row(title, bench.race({"swsearch": search})["swsearch"], None, timer)


def all_scores(bench: Bench) -> Iterator[Row]:
    search = Search(bench.inputs.classic, bench.inputs.large, ("--devices", bench.devices, "--outfmt", "scores"))
    yield alone(bench, "classic × large, --outfmt scores", search)


def many(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.many, bench.inputs.large
    ours = {"swsearch": bench.gpu(queries, database)}
    results, peers = bench.race_peers(ours, queries, database, bench.gpu_peers, bench.gpu_heuristics)
    yield from row_for_each("many × large", results["swsearch"], peers)


def alignment_cost(bench: Bench, title: str, queries: Path, database: Path) -> Row:
    scores = bench.rival(bench.gpu(queries, database, "--outfmt", "6 qseqid sseqid score", top=500))
    results = bench.race({"aligned": bench.gpu(queries, database, top=500)}, {"scores alone": scores})
    return row(f"{title}, -k 500", results["aligned"], results["scores alone"])


def many_500(bench: Bench) -> Iterator[Row]:
    yield alignment_cost(bench, "many × large", bench.inputs.many, bench.inputs.large)


def option_cost(bench: Bench, title: str, search: Search, *options: str) -> Row:
    """The search with the options runs as a rival, since a baseline may not know them."""
    extended = bench.rival(replace(search, options=(*search.options, *options)))
    results = bench.race({"without": search}, {"with": extended})
    return row(f"{title}, {' '.join(options)}", results["with"], results["without"])


def many_thorough(bench: Bench) -> Iterator[Row]:
    for top in (TOP, 500):
        search = bench.gpu(bench.inputs.many, bench.inputs.large, top=top)
        yield option_cost(bench, f"many × large, -k {top}", search, "--plain")


def copies(bench: Bench) -> Iterator[Row]:
    yield option_cost(bench, "gene × planted", bench.gpu(bench.inputs.gene, bench.inputs.planted), "--plain")


def short(bench: Bench) -> Iterator[Row]:
    query, database = bench.inputs.classic_query(144), bench.inputs.large
    ours = {"FASTA": bench.gpu(query, database), ".swdb": bench.gpu(query, database, packed_copies=1)}
    results, peers = bench.race_peers(ours, query, database, bench.gpu_peers)
    yield from (row(f"144 residues × large, from {source}", results[source], fastest_exact(peers)) for source in ours)


def one_query(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.classic_query(375), bench.inputs.large, packed_copies=10)
    yield alone(bench, "375 residues × 10 large, from .swdb", search)


def long(bench: Bench) -> Iterator[Row]:
    for length in (1000, 5478):
        query = bench.inputs.classic_query(length)
        ours = {"swsearch": bench.gpu(query, bench.inputs.large, packed_copies=10)}
        if bench.gpu_peers:
            results, peers = bench.race_peers(ours, query, bench.inputs.tenfold, bench.gpu_peers)
        else:
            results, peers = bench.race(ours), []
        yield row(f"{length:,} residues × 10 large, from .swdb", results["swsearch"], fastest_exact(peers))


def all_against_all(bench: Bench) -> Iterator[Row]:
    """The peer would take minutes, so it gets every 24th query and its time is scaled by the residues."""
    database, sample = bench.inputs.small, bench.inputs.small_sample
    results, peers = bench.race_peers({"swsearch": bench.gpu(database, database)}, sample, database, bench.gpu_peers)
    if peer := fastest_exact(peers):
        whole, part = count_residues(database), count_residues(sample)
        start_up, scaled = peer["process_seconds"] - peer["search_seconds"], peer["search_seconds"] * whole / part
        peer["name"] += ", scaled from a sample"
        peer |= {"process_seconds": start_up + scaled, "search_seconds": scaled}
    yield row("small × small", results["swsearch"], peer)
    yield row("small × small", results["swsearch"], peer, "search_seconds")


def all_against_all_500(bench: Bench) -> Iterator[Row]:
    yield alignment_cost(bench, "small × small", bench.inputs.small, bench.inputs.small)


def peptides(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.peptides, bench.inputs.large, "--matrix", "PAM30", "-e", "1000")
    yield alone(bench, "peptides × large, PAM30, -e 1000", search)


def reads(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.reads, bench.inputs.genome, top=1)
    yield alone(bench, "reads × genome, -k 1", search, "process_seconds")


def heuristics(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.many, bench.inputs.small
    ours = {"GPU": bench.gpu(queries, database), "all cores": bench.cpu(queries, database)}
    results, peers = bench.race_peers(ours, queries, database, [], bench.cpu_heuristics)
    for where in ours:
        yield from row_for_each(f"many × small, {where}", results[where], peers)


def memory(bench: Bench) -> Iterator[Row]:
    files = bench.inputs.classic, bench.inputs.tenfold
    limited = bench.gpu(*files, "--gpu-memory", "512M", top=500)
    results = bench.race({"limited": limited}, {"no limit": bench.rival(bench.gpu(*files, top=500))})
    yield row("classic × 10 large, -k 500, --gpu-memory 512M", results["limited"], results["no limit"])


def nucleotides(bench: Bench) -> Iterator[Row]:
    """No GPU peer searches nucleotides. The baseline runs no tblastn, since version 0.1.0 has other E-values there."""
    genes, proteins = bench.inputs.sample(bench.inputs.genes, 500), bench.inputs.sample(bench.inputs.many, 100)
    yield alone(bench, "500 genes × genes, blastn", bench.gpu(genes, bench.inputs.genes))
    translated = bench.gpu(proteins, bench.inputs.chromosome)
    yield alone(replace(bench, baseline=None), "100 of many × chromosome, tblastn", translated)


def checkpoints(bench: Bench) -> Iterator[Row]:
    """They are saved a hundred times as often as by default."""
    files = bench.inputs.many, bench.inputs.large
    saving = ("--checkpoint", str(bench.ours.folder / "checkpoint"), "--checkpoint-interval", "3")
    without = bench.rival(bench.gpu(*files, top=500))
    results = bench.race({"swsearch": bench.gpu(*files, *saving, top=500)}, {"none": without})
    yield row("many × large, -k 500, a checkpoint every 3 s", results["swsearch"], results["none"])
