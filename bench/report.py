#!/usr/bin/env python3
"""Turns the results of run.py, from one machine or several, into a table and a plot."""

import argparse
import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

Row = dict[str, Any]
EXACT_COLOUR, HEURISTIC_COLOUR = "#2a6f97", "#d98e32"


def is_heuristic(row: Row) -> bool:
    return bool(row["other"] and row["other"].get("heuristic"))


def gcups(row: Row) -> float:
    return float(row["ours"]["cells"] / row["ours"][row["timer"]] / 1e9)


def seconds(row: Row, contender: Row | None) -> str:
    return f"{contender[row['timer']]:.2f}" if contender else ""


def share(contender: Row | None, key: str) -> str:
    value = contender.get(key) if contender else None
    return "" if value is None else f"{value:.1%}"


def against(row: Row) -> str:
    return row["other"]["name"] + (" (heuristic)" if is_heuristic(row) else "") if row["other"] else ""


COLUMNS: dict[str, Callable[[Row], str]] = {
    "Workload": lambda row: row["workload"],
    "Seconds": lambda row: seconds(row, row["ours"]),
    "GCUPS": lambda row: f"{gcups(row):,.0f}",
    "Scored again": lambda row: share(row["ours"], "rescored_share"),
    "Baseline's seconds": lambda row: seconds(row, row["ours"].get("baseline")),
    "Against": against,
    "Its seconds": lambda row: seconds(row, row["other"]),
    "Speed-up": lambda row: f"{row['speedup']:.2f}×" if row["other"] else "",
    "Hits it finds": lambda row: share(row["other"], "found_share"),
}


def markdown(rows: list[dict[str, str]], left_aligned: tuple[str, ...]) -> str:
    """Each row maps the columns' titles to its cells. Columns that would be empty are left out."""
    titles = [title for title in (rows[0] if rows else ()) if any(row[title] for row in rows)]
    rule = "|" + "".join("---|" if title in left_aligned else "--:|" for title in titles)
    body = [f"| {' | '.join(row[title] for title in titles)} |" for row in rows]
    return "\n".join([f"| {' | '.join(titles)} |", rule, *body]) + "\n"


def table(rows: list[Row]) -> str:
    return markdown([{title: cell(row) for title, cell in COLUMNS.items()} for row in rows], ("Workload", "Against"))


def plot(rows: list[Row], path: Path) -> None:
    """Draws the speed-ups over peers or, if there were none, our own speed."""
    # They are imported here so that a machine without them can still measure.
    import matplotlib.figure
    import matplotlib.patches

    raced = [row for row in rows if is_heuristic(row) or "agreement" in (row["other"] or {})]
    if raced:
        labels = [f"{row['workload']}  ({row['other']['name'].split(',')[0]})" for row in raced]
        values = [row["speedup"] for row in raced]
    else:
        labels = [row["workload"] for row in rows]
        values = [gcups(row) for row in rows]
    colours = [HEURISTIC_COLOUR if is_heuristic(row) else EXACT_COLOUR for row in raced or rows]
    figure = matplotlib.figure.Figure(figsize=(9, 1.3 + 0.32 * len(labels)), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(labels, values, color=colours), fmt="%.2f×" if raced else "%.0f", padding=3)
    if HEURISTIC_COLOUR in colours:
        kinds = {"exact peer": EXACT_COLOUR, "heuristic peer": HEURISTIC_COLOUR}
        patches = [matplotlib.patches.Patch(color=colour, label=kind) for kind, colour in kinds.items()]
        axes.legend(handles=patches, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False)
    if raced:
        axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("times as fast as the peer" if raced else "GCUPS")
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def write_report(rows: list[Row], folder: Path) -> None:
    (folder / "results.md").write_text(table(rows), encoding="utf-8")
    if find_spec("matplotlib"):
        plot(rows, folder / "results.png")
    else:
        print("There is no matplotlib, so there is no plot. bench/report.py draws it from results.json.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="results.json files")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for results.md and results.png")
    arguments = parser.parse_args()
    write_report([row for path in arguments.results for row in json.loads(path.read_text())["rows"]], arguments.out)


if __name__ == "__main__":
    main()
