#!/usr/bin/env python3
"""Counts the true and false hits of swsearch and of whichever peers it is given. docs/quality.md has the method."""

import argparse
from pathlib import Path

from contenders import CONTENDERS, Contender, search
from heuristics import CORES, Pair, lowest_evalues
from inputs import existing
from programs import first_word
from quality_report import Result, plot, table
from scop import rank, read_labels
from sequences import read_fasta, write_fasta

QUERY_SPACING = 10
DECOY_EVALUE = 1e-3
SURE_EVALUE, KEPT_EVALUE = 1e-10, 1e-5
HALVES = {"both": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scop", type=existing, required=True, metavar="FASTA", help="with headers '>domain sccs'")
    parser.add_argument("--queries", type=existing, metavar="FASTA", help="proteins, for decoys and kept hits")
    parser.add_argument("--database", type=existing, metavar="FASTA", help="proteins to search with those queries")
    parser.add_argument("--swsearch", type=existing, default=str(Path(__file__).parent.parent / "build/swsearch"))
    parser.add_argument("--blastp", type=existing, help="blastp, with makeblastdb beside it")
    parser.add_argument("--diamond", type=existing, help="diamond")
    parser.add_argument("--ssearch", type=existing, help="ssearch36")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS), help="the rows to make")
    parser.add_argument("--half", choices=HALVES, default="both", help="the queries to report on; the first is odd")
    parser.add_argument("--threads", type=int, default=CORES, metavar="N", help="by default, all the cores")
    parser.add_argument("--out", type=Path, default=Path("build/quality"), help="the folder for hits and results")
    arguments = parser.parse_args()
    if bool(arguments.queries) != bool(arguments.database):
        parser.error("--queries and --database go together")
    arguments.contenders = [CONTENDERS[key] for key in arguments.only if getattr(arguments, CONTENDERS[key].program)]
    if not arguments.contenders:
        parser.error("--only names no program whose binary is given")
    return arguments


def reported_ids(queries: Path, half: str) -> set[str]:
    ids = [first_word(header) for header, _ in read_fasta(queries)][HALVES[half]]
    if not ids:
        raise SystemExit(f"{queries} has no queries for --half {half}")
    return set(ids)


def hits(arguments: argparse.Namespace, contender: Contender, queries: Path, database: Path) -> dict[Pair, float]:
    """All queries are searched whichever half is reported, so that one table serves both."""
    reported, binary = reported_ids(queries, arguments.half), getattr(arguments, contender.program)
    found = lowest_evalues(search(contender, binary, queries, database, arguments.out, arguments.threads))
    return {pair: evalue for pair, evalue in found.items() if pair[0] in reported}


def judge_by_scop(arguments: argparse.Namespace) -> list[Result]:
    labels, domains = read_labels(arguments.scop), list(read_fasta(arguments.scop))
    queries = write_fasta(arguments.out / "scop.fa", domains[::QUERY_SPACING])
    database = write_fasta(arguments.out / "domains.fa", domains)
    reported = reported_ids(queries, arguments.half)
    return [
        Result(contender, rank(hits(arguments, contender, queries, database), reported, labels))
        for contender in arguments.contenders
    ]


def add_decoys_and_kept_hits(arguments: argparse.Namespace, results: list[Result]) -> None:
    proteins = list(read_fasta(arguments.queries))
    forward = write_fasta(arguments.out / "forward.fa", proteins)
    decoys = write_fasta(arguments.out / "reversed.fa", ((header, residues[::-1]) for header, residues in proteins))
    database = write_fasta(arguments.out / "database.fa", read_fasta(arguments.database))

    def pairs(contender: Contender, queries: Path, highest_evalue: float) -> set[Pair]:
        found = hits(arguments, contender, queries, database)
        return {pair for pair, evalue in found.items() if evalue <= highest_evalue}

    sure = pairs(CONTENDERS["blastp"], forward, SURE_EVALUE) if arguments.blastp else set()
    for result in results:
        result.decoy_hits = len(pairs(result.contender, decoys, DECOY_EVALUE))
        if sure:
            result.kept_share = len(sure & pairs(result.contender, forward, KEPT_EVALUE)) / len(sure)


def main() -> None:
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    results = judge_by_scop(arguments)
    if arguments.database:
        add_decoys_and_kept_hits(arguments, results)
    (arguments.out / "quality.md").write_text(table(results), encoding="utf-8")
    plot(results, arguments.out / "quality.png")
    print(table(results))


if __name__ == "__main__":
    main()
