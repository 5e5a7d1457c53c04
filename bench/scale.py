#!/usr/bin/env python3
"""Shows how time and memory grow with the inputs, and streams a database of more than 2^32 residues through a pipe."""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from programs import Swsearch
from sequences import Generator, Record, read_fasta, write_fasta


def joined(records: Iterator[Record], count: int) -> Iterator[Record]:
    """Each `count` records become one."""
    for group in zip(*[records] * count, strict=False):
        yield group[0][0], "".join(residues for _, residues in group)


def print_growth(ours: Swsearch, inputs: Inputs, devices: str) -> None:
    many = list(read_fasta(inputs.many))
    usual = write_fasta(inputs.folder / "usual.fa", many[::10])
    long_queries = write_fasta(inputs.folder / "long_queries.fa", joined(iter(many), 10))
    long_targets = [write_fasta(inputs.folder / "long_targets.fa", joined(read_fasta(inputs.large), 10))] * 10
    searches = {
        "Usual": (usual, [inputs.large]),
        "10 × the database": (usual, [inputs.large] * 10),
        "10 × the queries": (inputs.many, [inputs.large]),
        "Queries 10 × as long": (long_queries, [inputs.large]),
        "Targets 10 × as long": (usual, long_targets),
    }
    print("| Search | Cells | Seconds | GCUPS | Peak memory (MB) |\n|---|--:|--:|--:|--:|")
    for title, (queries, (first, *rest)) in searches.items():
        timing = ours.search(queries, first, *(f"--db={path}" for path in rest), "--devices", devices)
        cells, seconds = timing.cells or 0, timing.search_seconds or 0
        figures = f"{cells:.2e} | {seconds:.2f} | {cells / seconds / 1e9:,.0f} | {timing.peak_megabytes:,.0f}"
        print(f"| {title} | {figures} |", flush=True)


def stream_past(residues: float, ours: Swsearch, inputs: Inputs, devices: str) -> None:
    planted = write_fasta(inputs.folder / "planted.fa", Generator(9).queries([144]))
    copies = int(residues // sum(len(letters) for _, letters in read_fasta(inputs.large))) + 1
    words: list[str | Path] = [ours.binary, "-q", planted, "-d", "-", "-k", "1", "--devices", devices]
    with subprocess.Popen([*words, "-o", ours.result], stdin=subprocess.PIPE) as search:
        assert search.stdin
        for path in [inputs.large] * copies + [planted]:
            with path.open("rb") as source:
                shutil.copyfileobj(source, search.stdin, 1 << 20)
    hit = ours.result.read_text().split("\t")
    if search.returncode != 0 or hit[1:4] != [hit[0], "100.000", "144"]:
        raise SystemExit("the hit planted in the last record was not found")
    print("The hit planted in the last record was found.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swsearch", type=Path, default=Path(__file__).parent.parent / "build/swsearch")
    Inputs.add_arguments(parser)
    parser.add_argument("--devices", default="0")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="swsearch-bench-") as scratch:
        inputs = Inputs.from_arguments(Path(scratch), arguments)
        ours = Swsearch(arguments.swsearch.absolute(), Path(scratch))
        print_growth(ours, inputs, arguments.devices)
        stream_past(2**32 * arguments.scale, ours, inputs, arguments.devices)


if __name__ == "__main__":
    main()
