"""The workloads that run on the devices of --devices. They have swsearch's defaults unless their titles say more."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from race import BARE, BEST, Bench, Row, Search, fastest_exact, row, row_for_each


def against_gpu_peers(bench: Bench, title: str, queries: Path, options: Mapping[str, tuple[str, ...]]) -> Iterator[Row]:
    """`options` has what each of our searches adds to the title, and to the command."""
    ours = {name: bench.gpu(queries, bench.inputs.large, *words) for name, words in options.items()}
    results, peers = bench.race_peers(ours, queries, bench.inputs.large, bench.gpu_peers, bench.gpu_heuristics)
    for name in ours:
        yield from row_for_each(title + name, results[name], peers, "search_seconds")


def classic(bench: Bench) -> Iterator[Row]:
    yield from against_gpu_peers(bench, "classic × large", bench.inputs.classic, {", --plain -k 10": BARE, "": ()})


def many(bench: Bench) -> Iterator[Row]:
    options = {", -k 10": BEST, "": (), ", --plain -k 10": BARE}
    yield from against_gpu_peers(bench, "many × large", bench.inputs.many, options)


def as_blastp(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.many, bench.inputs.large, "-outfmt", "6")
    yield bench.alone("many × large, swsearch blastp", replace(search, command=("blastp",)))


def gzip(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    unpacked = bench.rival(bench.gpu(inputs.classic, inputs.large))
    results = bench.race({"gzip": bench.gpu(inputs.classic, inputs.large_gzip)}, {"FASTA": unpacked})
    yield row("classic × large, from gzip", results["gzip"], results["FASTA"], "search_seconds")


def half_precision(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.classic, bench.inputs.large, *BARE, "--gpu-arithmetic", "half")
    yield bench.alone("classic × large, --plain -k 10, half precision", search)


def all_scores(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.classic, bench.inputs.large, "--outfmt", "scores")
    yield bench.alone("classic × large, --outfmt scores", search)


def copies(bench: Bench) -> Iterator[Row]:
    yield bench.alone("gene × planted", bench.gpu(bench.inputs.gene, bench.inputs.planted))


def short(bench: Bench) -> Iterator[Row]:
    query, database = bench.inputs.classic_query(144), bench.inputs.large
    ours = {"FASTA": bench.gpu(query, database), ".swdb": bench.gpu(query, database, packed_copies=1)}
    results, peers = bench.race_peers(ours, query, database, bench.gpu_peers)
    yield from (row(f"144 residues × large, from {source}", results[source], fastest_exact(peers)) for source in ours)


def one_query(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.classic_query(375), bench.inputs.large, packed_copies=10)
    yield bench.alone("375 residues × 10 large, from .swdb", search)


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
    yield bench.alone("head × head", bench.gpu(bench.inputs.head_of_large, bench.inputs.head_of_large))


def peptides(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.peptides, bench.inputs.large, *BEST, "--matrix", "PAM30", "-e", "1000")
    yield bench.alone("peptides × large, -k 10, PAM30, -e 1000", search)


def reads(bench: Bench) -> Iterator[Row]:
    search = bench.gpu(bench.inputs.reads, bench.inputs.genome, "-k", "1")
    yield bench.alone("reads × genome, -k 1", search, "process_seconds")


def heuristics(bench: Bench) -> Iterator[Row]:
    queries, database = bench.inputs.many, bench.inputs.small
    ours = {"GPU": bench.gpu(queries, database, *BEST), "all cores": bench.cpu(queries, database, *BEST)}
    results, peers = bench.race_peers(ours, queries, database, [], bench.cpu_heuristics)
    for where in ours:
        yield from row_for_each(f"many × small, -k 10, {where}", results[where], peers)


def against_usual(bench: Bench, title: str, usual: Search, *options: str) -> Row:
    changed = replace(usual, options=(*usual.options, *options))
    results = bench.race({"swsearch": changed}, {"without": bench.rival(usual)})
    return row(title, results["swsearch"], results["without"])


def memory(bench: Bench) -> Iterator[Row]:
    usual = bench.gpu(bench.inputs.classic, bench.inputs.tenfold)
    yield against_usual(bench, "classic × 10 large, --gpu-memory 512M", usual, "--gpu-memory", "512M")


def checkpoints(bench: Bench) -> Iterator[Row]:
    """They are saved a hundred times as often as by default."""
    saving = ("--checkpoint", str(bench.ours.folder / "checkpoint"), "--checkpoint-interval", "3")
    usual = bench.gpu(bench.inputs.many, bench.inputs.large)
    yield against_usual(bench, "many × large, a checkpoint every 3 s", usual, *saving)


def nucleotides(bench: Bench) -> Iterator[Row]:
    """No GPU peer searches nucleotides."""
    inputs = bench.inputs
    yield bench.alone("many × bacterium", bench.gpu(inputs.many, inputs.bacterium))
    yield bench.alone("amplicons × genes, -k 10", bench.gpu(inputs.amplicons, inputs.genes, *BEST))


def chromosomes(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    yield bench.alone("plasmid × bacterium", bench.gpu(inputs.plasmid, inputs.bacterium))
    yield bench.alone("strain × bacterium, -e 1e-10", bench.gpu(inputs.strain, inputs.bacterium, "-e", "1e-10"))


def sensitive(bench: Bench) -> Iterator[Row]:
    """Profiles are made before the search's own timer starts, so the whole process counts."""
    yield against_usual(
        bench, "many × large, --sensitive", bench.gpu(bench.inputs.many, bench.inputs.large), "--sensitive"
    )
