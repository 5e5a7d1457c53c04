"""The workloads for --align and --max-edits."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from programs import ParasailDna, Program, Timing, first_word, run_timed
from race import Bench, Row, fastest_exact, row
from sequences import read_fasta, write_fasta


class GlobalParasail(ParasailDna):
    scoring = (*ParasailDna.scoring, "--align", "global")
    algorithm = "nw_scan_profile_avx2_256_16"


class SemiGlobalParasail(ParasailDna):
    scoring = (*ParasailDna.scoring, "--align", "query")
    algorithm = "sg_dx_scan_profile_avx2_256_16"


class Vsearch(Program):
    name = "vsearch --usearch_global"

    def search(self, queries: Path, database: Path, *options: str) -> Timing:
        files: list[str | Path] = ["--usearch_global", queries, "--db", database, "--blast6out", self.result]
        return run_timed(
            [self.binary, *files, "--id", "0.75", "--strand", "both", "--threads", "1", *options], self.log
        )

    def identities(self) -> dict[str, float]:
        """Each query's highest, by vsearch's own measure."""
        best: dict[str, float] = {}
        with self.result.open() as table:
            for query, _, identity, *_ in csv.reader(table, delimiter="\t"):
                best[query] = max(float(identity), best.get(query, 0))
        return best


def whole(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    local = bench.rival(bench.gpu(inputs.many, inputs.large))
    results = bench.race({"swsearch": bench.gpu(inputs.many, inputs.large, "--align", "query")}, {"local": local})
    yield row("many × large, --align query", results["swsearch"], results["local"], "search_seconds")
    scores = bench.gpu(inputs.genes, inputs.genes, "--align", "global", "--outfmt", "npy")
    yield bench.alone("genes × genes, every global score", scores)
    yield bench.alone(
        "guides × chromosomes, --max-edits 3", bench.gpu(inputs.guides, inputs.chromosomes, "--max-edits", "3")
    )


def whole_one_core(bench: Bench) -> Iterator[Row]:
    """Both give every pair's score, on one strand."""
    files = bench.inputs.sample(bench.inputs.genes, 4), bench.inputs.genes
    for kind in (GlobalParasail, SemiGlobalParasail):
        ours = {"swsearch": bench.cpu(*files, "-t", "1", "--outfmt", "scores", *kind.scoring)}
        parasail = [kind(peer.binary, peer.folder) for peer in bench.parasails]
        results, peers = bench.race_peers(ours, *files, parasail)
        yield row(f"4 genes × genes, --align {kind.scoring[-1]}, one core", results["swsearch"], fastest_exact(peers))


def classify(bench: Bench) -> Iterator[Row]:
    """vsearch has found a query's best hit unless our best target is more identical, by its own alignment of that."""
    if not bench.vsearch:
        return
    vsearch, genes = Vsearch(bench.vsearch, bench.ours.folder), list(read_fasta(bench.inputs.genes))
    queries = write_fasta(vsearch.folder / "unknown.fa", genes[::50])
    database = write_fasta(vsearch.folder / "known.fa", (gene for i, gene in enumerate(genes) if i % 50))
    ours = bench.cpu(queries, database, "-t", "1", "--align", "global", "-k", "1")
    results = bench.race({"swsearch": ours}, {vsearch.name: partial(vsearch.search, queries, database)})
    found = vsearch.identities()
    targets = {line.split("\t")[1] for line in bench.first_output.read_text().splitlines()}
    best = write_fasta(vsearch.folder / "best.fa", (gene for gene in genes if first_word(gene[0]) in targets))
    vsearch.search(queries, best, "--maxaccepts", "0", "--maxrejects", "0")
    possible = vsearch.identities()
    share = sum(found.get(query, 0) >= identity for query, identity in possible.items()) / max(1, len(possible))
    peer = results[vsearch.name] | {"heuristic": True, "found_share": share}
    yield row("every 50th gene × the others, --align global -k 1, one core", results["swsearch"], peer)
