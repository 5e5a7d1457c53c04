#!/usr/bin/env python3
"""Draws what the shift benchmark printed: overheads and a timeline. It also prints the best order for each share."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib.figure
from matplotlib.axes import Axes

Row = dict[str, Any]
ORDERS = ("fifo", "ascending", "descending", "mountain")
STAGES = ("download", "kernel", "readback")
# Nakano, Ino and Hagihara, with one copy engine: kernel share, overhead in percent, and how the figure is a limit.
PUBLISHED = (
    ([0.1, 0.2, 0.3], 1, "v", "published: under 1%"),
    ([0.5], 10, "^", "published: over 10%"),
    ([0.5], 5, "x", "published, mountain: about 5%"),
)


def overhead(row: Row) -> float:
    return float(100 * (row["seconds"] / max(row["stage_bound"], row["both_ways"]) - 1))


def draw_overheads(axes: Axes, rows: list[Row]) -> None:
    for order in ORDERS:
        points = [(row["kernel_share"], overhead(row)) for row in rows if row["order"] == order]
        axes.plot(*zip(*points, strict=True), marker=".", label=order)
    for shares, percent, marker, label in PUBLISHED:
        axes.scatter(shares, [percent] * len(shares), marker=marker, color="black", label=label, zorder=3)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_xlabel("the kernel's share of a task")


def draw_timeline(axes: Axes, events: list[Row]) -> None:
    """A copy's event includes its wait behind earlier copies, so it is drawn from where the one before it ended."""
    for level, stage in enumerate(STAGES):
        free = 0.0
        for event in sorted((e for e in events if e["name"] == stage), key=lambda e: e["ts"] + e["dur"]):
            begin, free = max(free, event["ts"] / 1000), (event["ts"] + event["dur"]) / 1000
            axes.barh(level, free - begin, left=begin, color=f"C{event['args']['task'] % 10}")
    axes.set_yticks(range(len(STAGES)), STAGES)
    axes.invert_yaxis()
    axes.set_xlim(0, 30)
    axes.set_xlabel("milliseconds")
    axes.set_title("The start of mountain at a share of 0.5; a colour follows a task")


def print_table(rows: list[Row]) -> None:
    print(
        "| Kernel share | Bound (ms) | Best order | Its overhead | fifo's | Gain over fifo |\n|--:|--:|---|--:|--:|--:|"
    )
    for share in sorted({row["kernel_share"] for row in rows}):
        same = [row for row in rows if row["kernel_share"] == share]
        best = min(same, key=overhead)
        fifo = min((row for row in same if row["order"] == "fifo"), key=overhead)
        bound = 1000 * max(best["stage_bound"], best["both_ways"])
        figures = f"{overhead(best):.1f}% | {overhead(fifo):.1f}% | {fifo['seconds'] / best['seconds']:.2f}×"
        print(f"| {share:.2f} | {bound:,.0f} | {best['order']} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the output of shift")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    lines = [json.loads(line) for line in arguments.results.read_text().splitlines()]
    rows = [line for line in lines if "order" in line]
    figure = matplotlib.figure.Figure(figsize=(10, 6), layout="constrained")
    panels = figure.subplot_mosaic([["none", "all"], ["trace", "trace"]], height_ratios=[5, 2])
    for name, title in (("none", "No wait count"), ("all", "Waiting for all tasks")):
        draw_overheads(panels[name], [row for row in rows if (row["wait_tasks"] > 0) == (name == "all")])
        panels[name].set_title(title)
    panels["all"].sharey(panels["none"])
    panels["none"].set_ylabel(f"overhead in percent, {rows[0]['device']}")
    panels["all"].legend(loc="upper right", fontsize=7)
    draw_timeline(panels["trace"], next(line["traceEvents"] for line in lines if "traceEvents" in line))
    figure.savefig(arguments.picture, dpi=100)
    print_table(rows)


if __name__ == "__main__":
    main()
