"""Turns the results of quality.py into tables and a plot."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib.axes
import matplotlib.figure
import PIL.Image

from comparisons import Comparison
from contenders import Contender
from report import markdown
from scop import Ranking

RATES = (0.01, 0.1, 1)  # of false pairs a query, whether counted or promised by an E-value
STEPS = [10 ** (step / 50) for step in range(-150, 51)]  # where the curves are drawn: from 0.001 to 10


@dataclass
class Result:
    contender: Contender
    ranking: Ranking
    decoy_cell: str = ""
    kept_share: float | None = None  # of blastp's sure hits


Results = dict[Comparison, list[Result]]


def cells(comparison: Comparison, result: Result) -> dict[str, str]:
    ranking = result.ranking
    true = (f"{ranking.true_pairs(rate):,}{'+' if ranking.ends_before(rate) else ''}" for rate in RATES)
    return {
        "Program": result.contender.name,
        **dict(zip(("True at 0.01", "at 0.1", "at 1"), true, strict=True)),
        "Before the first false": f"{ranking.clean_share:.2%}",
        "False at E ≤ 0.01": f"{ranking.false_rate(0.01):.3f}",
        "≤ 0.1": f"{ranking.false_rate(0.1):.3f}",
        "≤ 1": f"{ranking.false_rate(1):.3f}",
        comparison.decoy_column: result.decoy_cell,
        "Kept": "" if result.kept_share is None else f"{result.kept_share:.2%}",
    }


def tables(results: Results) -> str:
    return "\n".join(
        f"## {comparison.title}\n\n" + markdown([cells(comparison, row) for row in rows], left_aligned=("Program",))
        for comparison, rows in results.items()
    )


def draw_sensitivity(axes: matplotlib.axes.Axes, title: str, results: list[Result]) -> None:
    """A curve stops where the program's list does."""
    for result in results:
        rates = [rate for rate in STEPS if rate >= RATES[0] and not result.ranking.ends_before(rate)]
        found = [result.ranking.true_pairs(rate) for rate in rates]
        axes.plot(rates, found, color=result.contender.colour, linewidth=2, label=result.contender.name)
    axes.set(xlim=(RATES[0], STEPS[-1]), xscale="log", xlabel="false pairs a query", ylabel="true pairs")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_title(f"{title}: higher is more sensitive", loc="left")
    axes.legend(loc="lower right", frameon=False)


def draw_calibration(axes: matplotlib.axes.Axes, results: list[Result]) -> None:
    limits = STEPS[0], STEPS[-1]
    axes.plot(limits, limits, color="black", linewidth=0.8, linestyle="--", zorder=3)
    for result in results:
        evalues = [evalue for evalue in STEPS if result.ranking.false_rate(evalue) > 0]
        rates = [result.ranking.false_rate(evalue) for evalue in evalues]
        axes.plot(evalues, rates, color=result.contender.colour, linewidth=2)
    axes.set(xlim=limits, xscale="log", xlabel="E-value", ylim=limits, yscale="log", ylabel="false pairs a query")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set_title("Calibration: E promises the dashed line", loc="left")


def plot(results: Results, path: Path) -> None:
    """A row of two panels for each comparison."""
    figure = matplotlib.figure.Figure(figsize=(9, 4.3 * len(results)))
    figure.set_layout_engine("constrained", wspace=0.06, hspace=0.06)
    panels = figure.subplots(len(results), 2, squeeze=False)
    for (sensitivity, calibration), (comparison, rows) in zip(panels, results.items(), strict=True):
        draw_sensitivity(sensitivity, comparison.title, rows)
        draw_calibration(calibration, rows)
    for axes in panels.flat:
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.grid(color="#e8e8e8")
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)
    # A palette makes the file a third as large.
    PIL.Image.open(path).convert("RGB").quantize(method=PIL.Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
