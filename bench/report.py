#!/usr/bin/env python3
"""Turns the results of run.py, from one machine or several, into a table and a plot."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib.figure

Row = dict[str, Any]


def table(rows: list[Row]) -> str:
    lines = ["| Workload | Seconds | GCUPS | Against | Its seconds | Speed-up |", "|---|--:|--:|---|--:|--:|"]
    for row in rows:
        seconds, other = row["ours"][row["timer"]], row["other"]
        against = f"{other['name']} | {other[row['timer']]:.2f} | {row['speedup']:.2f}×" if other else " | | "
        lines.append(f"| {row['workload']} | {seconds:.2f} | {row['ours']['cells'] / seconds / 1e9:,.0f} | {against} |")
    return "\n".join(lines) + "\n"


def plot(rows: list[Row], path: Path) -> None:
    """Draws the speed-ups over peers or, if there were none, our own speed."""
    raced = [row for row in rows if row["other"] and "agreement" in row["other"]]
    if raced:
        labels = [f"{row['workload']}  ({row['other']['name'].split(',')[0]})" for row in raced]
        values = [row["speedup"] for row in raced]
    else:
        labels = [row["workload"] for row in rows]
        values = [row["ours"]["cells"] / row["ours"][row["timer"]] / 1e9 for row in rows]
    figure = matplotlib.figure.Figure(figsize=(9, 1 + 0.32 * len(labels)), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(labels, values, color="#2a6f97"), fmt="%.2f×" if raced else "%.0f", padding=3)
    if raced:
        axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("times as fast as the peer" if raced else "GCUPS")
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def write_report(rows: list[Row], folder: Path) -> None:
    (folder / "results.md").write_text(table(rows), encoding="utf-8")
    plot(rows, folder / "results.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="results.json files")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for results.md and results.png")
    arguments = parser.parse_args()
    write_report([row for path in arguments.results for row in json.loads(path.read_text())["rows"]], arguments.out)


if __name__ == "__main__":
    main()
