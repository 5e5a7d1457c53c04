#!/usr/bin/env python3
"""Counts the true and false hits of swsearch and of whichever peers it is given. docs/quality.md has the method."""

import argparse
from pathlib import Path

from comparisons import COMPARISONS, Comparison
from contenders import CONTENDERS, search
from heuristics import CORES
from hit_tables import Evalues, Pair, pairs_within
from inputs import existing
from programs import first_word
from quality_report import Result, plot, tables
from scop import rank, read_labels
from sequences import read_fasta, write_fasta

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
    parser.add_argument("--psiblast", type=existing, help="psiblast, with makeblastdb beside it")
    parser.add_argument("--jackhmmer", type=existing, help="jackhmmer")
    parser.add_argument("--rounds", nargs="+", type=int, choices=COMPARISONS, default=COMPARISONS, help="the tables")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS, help="the rows to make")
    parser.add_argument(
        "--decoys-for", nargs="+", choices=CONTENDERS, default=CONTENDERS, help="the rows that search with --queries"
    )
    parser.add_argument(
        "--offsets",
        nargs="+",
        type=int,
        default=[0],
        metavar="N",
        help="into the queries' spacing; tune on others than 0",
    )
    parser.add_argument("--half", choices=HALVES, default="both", help="the queries to report on; the first is odd")
    parser.add_argument("--threads", type=int, default=CORES, metavar="N", help="by default, all the cores")
    parser.add_argument("--out", type=Path, default=Path("build/quality"), help="the folder for hits and results")
    arguments = parser.parse_args()
    if bool(arguments.queries) != bool(arguments.database):
        parser.error("--queries and --database go together")
    arguments.comparisons = [COMPARISONS[rounds] for rounds in arguments.rounds if rows(arguments, COMPARISONS[rounds])]
    if not arguments.comparisons:
        parser.error("--only names no program of those --rounds whose binary is given")
    spacing = min(comparison.spacing for comparison in arguments.comparisons)
    if not all(0 <= offset < spacing for offset in arguments.offsets):
        parser.error(f"--offsets must be from 0 to {spacing - 1} for those --rounds")
    return arguments


def rows(arguments: argparse.Namespace, comparison: Comparison) -> list[str]:
    """The keys of its contenders that are wanted and can be run."""
    return [key for key in comparison.rows if key in arguments.only and getattr(arguments, CONTENDERS[key].program)]


def reported_ids(queries: Path, half: str) -> set[str]:
    ids = [first_word(header) for header, _ in read_fasta(queries)][HALVES[half]]
    if not ids:
        raise SystemExit(f"{queries} has no queries for --half {half}")
    return set(ids)


def hits(arguments: argparse.Namespace, key: str, queries: Path, database: Path) -> Evalues:
    """All queries are searched whichever half is reported, so that one table serves both."""
    reported, binary = reported_ids(queries, arguments.half), getattr(arguments, CONTENDERS[key].program)
    found = search(CONTENDERS[key], binary, queries, database, arguments.out, arguments.threads)
    return {pair: evalue for pair, evalue in found.items() if pair[0] in reported}


def judge_by_scop(arguments: argparse.Namespace, comparison: Comparison) -> dict[str, Result]:
    labels, domains = read_labels(arguments.scop), list(read_fasta(arguments.scop))
    chosen = (domain for i, domain in enumerate(domains) if i % comparison.spacing in arguments.offsets)
    queries = write_fasta(arguments.out / f"every{comparison.spacing}.fa", chosen)
    database = write_fasta(arguments.out / "domains.fa", domains)
    reported = reported_ids(queries, arguments.half)
    return {
        key: Result(CONTENDERS[key], rank(hits(arguments, key, queries, database), reported, labels))
        for key in rows(arguments, comparison)
    }


def add_decoys_and_kept_hits(arguments: argparse.Namespace, comparison: Comparison, results: dict[str, Result]) -> None:
    proteins = list(read_fasta(arguments.queries))
    forward = write_fasta(arguments.out / "forward.fa", proteins)
    decoys = write_fasta(arguments.out / "reversed.fa", ((header, residues[::-1]) for header, residues in proteins))
    database = write_fasta(arguments.out / "database.fa", read_fasta(arguments.database))
    reported = len(reported_ids(decoys, arguments.half))

    def pairs(key: str, queries: Path, highest_evalue: float) -> set[Pair]:
        return pairs_within(hits(arguments, key, queries, database), highest_evalue)

    # Kept hits are blastp's, so they belong to the comparison that it is in.
    with_blastp = arguments.blastp and "blastp" in comparison.rows and "blastp" in arguments.decoys_for
    sure = pairs("blastp", forward, SURE_EVALUE) if with_blastp else set()
    for key, result in results.items():
        if key in arguments.decoys_for:
            result.decoy_cell = comparison.decoy_cell(pairs(key, decoys, DECOY_EVALUE), reported)
            if sure:
                result.kept_share = len(sure & pairs(key, forward, KEPT_EVALUE)) / len(sure)


def compare(arguments: argparse.Namespace, comparison: Comparison) -> list[Result]:
    results = judge_by_scop(arguments, comparison)
    if arguments.database:
        add_decoys_and_kept_hits(arguments, comparison, results)
    return list(results.values())


def main() -> None:
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    results = {comparison: compare(arguments, comparison) for comparison in arguments.comparisons}
    (arguments.out / "quality.md").write_text(tables(results), encoding="utf-8")
    plot(results, arguments.out / "quality.png")
    print(tables(results))


if __name__ == "__main__":
    main()
