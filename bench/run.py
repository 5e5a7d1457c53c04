#!/usr/bin/env python3
"""Benchmarks swsearch beside whichever peers it is given. docs/performance.md describes the workloads."""

import argparse
import json
import re
import tempfile
from pathlib import Path

from heuristics import Blastp, Diamond, Libmarv, UltraSensitiveDiamond
from inputs import Inputs, existing
from iterated_peers import Jackhmmer, Psiblast
from programs import Cudasw, Parasail, Swipe, Swsearch
from race import Bench, Row
from report import table, write_report
from workloads import WORKLOADS


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--swsearch", type=existing, default=str(Path(__file__).parent.parent / "build/swsearch"))
    parser.add_argument("--baseline", type=existing, help="another build of swsearch, whose output must be the same")
    parser.add_argument("--cudasw", type=existing, help="CUDASW++4.0's align, with its makedb beside it")
    parser.add_argument("--parasail", type=existing, help="parasail_aligner")
    parser.add_argument("--swipe", type=existing, help="swipe, which needs makeblastdb on the PATH")
    parser.add_argument("--libmarv", type=existing, help="align of MMseqs2-GPU's libmarv, with its makedb beside it")
    parser.add_argument("--blastp", type=existing, help="blastp, with makeblastdb beside it")
    parser.add_argument("--diamond", type=existing, help="diamond")
    parser.add_argument("--psiblast", type=existing, help="psiblast, with makeblastdb beside it")
    parser.add_argument("--jackhmmer", type=existing, help="jackhmmer")
    parser.add_argument("--vsearch", type=existing, help="vsearch")
    parser.add_argument(
        "--iterated-sample",
        type=int,
        choices=range(1, 1000),
        metavar="N",
        help="give psiblast and jackhmmer only N queries, and scale their times",
    )
    Inputs.add_arguments(parser)
    parser.add_argument("--devices", default="0", help="for the GPU workloads (default 0)")
    parser.add_argument("--threads", type=int, default=4, help="swsearch's -t in the GPU workloads (default 4)")
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 100), metavar="N", help="default 3")
    parser.add_argument("--out", type=Path, default=Path("build/bench"), help="the folder for the results")
    return parser.parse_args()


def set_up(arguments: argparse.Namespace, folder: Path) -> Bench:
    cpu_peers = ((Parasail, arguments.parasail), (Swipe, arguments.swipe))
    cpu_heuristics = (
        (Blastp, arguments.blastp),
        (Diamond, arguments.diamond),
        (UltraSensitiveDiamond, arguments.diamond),
    )
    iterated_peers = ((Psiblast, arguments.psiblast), (Jackhmmer, arguments.jackhmmer))
    (folder / "baseline").mkdir()
    return Bench(
        inputs=Inputs.from_arguments(folder, arguments),
        ours=Swsearch(arguments.swsearch, folder),
        baseline=Swsearch(arguments.baseline, folder / "baseline") if arguments.baseline else None,
        gpu_peers=[Cudasw(arguments.cudasw, folder)] if arguments.cudasw else [],
        cpu_peers=[kind(binary, folder) for kind, binary in cpu_peers if binary],
        gpu_heuristics=[Libmarv(arguments.libmarv, folder)] if arguments.libmarv else [],
        cpu_heuristics=[kind(binary, folder) for kind, binary in cpu_heuristics if binary],
        iterated_peers=[kind(binary, folder) for kind, binary in iterated_peers if binary],
        iterated_sample=arguments.iterated_sample,
        devices=arguments.devices,
        threads=arguments.threads,
        runs=arguments.runs,
        vsearch=arguments.vsearch,
    )


def main() -> None:
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    rows: list[Row] = []
    with tempfile.TemporaryDirectory(prefix="swsearch-bench-") as scratch:
        bench = set_up(arguments, Path(scratch))
        for name in arguments.workloads:
            print(f"{name} ...", flush=True)
            rows += WORKLOADS[name](bench)
            results = {"processor": "".join(processor), "rows": rows}
            (arguments.out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    write_report(rows, arguments.out)
    print(table(rows))


if __name__ == "__main__":
    main()
