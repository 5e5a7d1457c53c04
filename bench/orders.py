#!/usr/bin/env python3
"""Times searches in each --order, with and without a wait count, and prints a table of search times."""

import argparse
import statistics
import tempfile
from itertools import product
from pathlib import Path

from inputs import Inputs
from programs import Swsearch

CHOICES = list(product(("fifo", "ascending", "descending", "mountain"), ("0", "30")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--swsearch", type=Path, default=Path(__file__).parent.parent / "build/swsearch")
    Inputs.add_arguments(parser)
    parser.add_argument("--devices", default="0")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="swsearch-bench-") as scratch:
        inputs = Inputs.from_arguments(Path(scratch), arguments)
        ours = Swsearch(arguments.swsearch.absolute(), Path(scratch))
        searches = {
            "63 residues, all scores": (inputs.query_of(63), ("--outfmt", "scores")),
            "511 residues, all scores": (inputs.query_of(511), ("--outfmt", "scores")),
            "classic": (inputs.classic, ()),
        }
        print("| Search | " + " | ".join(f"{order}, {wait}" for order, wait in CHOICES) + " |")
        print("|---|" + "--:|" * len(CHOICES))
        for title, (queries, options) in searches.items():
            ours.search(queries, inputs.large, *options, "--devices", "cpu")
            expected = ours.result.read_bytes()
            times: dict[tuple[str, str], list[float]] = {choice: [] for choice in CHOICES}
            for _, (order, wait) in product(range(arguments.runs), CHOICES):
                chosen = ("--devices", arguments.devices, "--order", order, "--wait-tasks", wait)
                times[order, wait].append(ours.search(queries, inputs.large, *options, *chosen).search_seconds or 0)
                if ours.result.read_bytes() != expected:
                    raise SystemExit(f"the CPU disagrees on {title} with {' '.join(chosen)}")
            medians = " | ".join(f"{1000 * statistics.median(runs):,.0f}" for runs in times.values())
            print(f"| {title} | {medians} |", flush=True)


if __name__ == "__main__":
    main()
