"""People named against strangers named, as the threshold moves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from anylight.evaluation.figures import Point, sweep
from anylight.evaluation.report import Report

_LINEAR_BELOW = 0.1
"""In %. Above this the axis is logarithmic, and below it has room for none at all."""


def plot(reports: Sequence[Report], path: Path) -> None:
    """One panel for each report, in the format that the file's name ends with."""
    figure = Figure(figsize=(7, 4.5 * len(reports)), dpi=150, layout="constrained")
    for place, report in enumerate(reports, 1):
        _draw(figure.add_subplot(len(reports), 1, place), report)
    figure.savefig(path)


def _draw(axes: Axes, report: Report) -> None:
    for method in report.served:
        outcomes = report.outcomes[method]
        levels = sorted({0.0, *(outcome.confidence for outcome in outcomes)}, reverse=True)
        curve = [_place(point) for point in sweep(outcomes, levels)]
        [line] = axes.plot(*zip(*curve, strict=True), drawstyle="steps-post", label=method)
        marks = sweep(outcomes, report.thresholds)
        axes.plot(*zip(*map(_place, marks), strict=True), "o", color=line.get_color(), markersize=4)
        if method == report.served[0]:
            _label(axes, marks)
    axes.set_xscale("symlog", linthresh=_LINEAR_BELOW, linscale=0.5)
    axes.set(xlim=(-_LINEAR_BELOW / 5, 100), ylim=(0, 103))
    axes.set(xlabel="Strangers named", ylabel="Enrolled people named rightly")
    axes.set_title(f"{report.protocol.name}: dots mark values of min_confidence")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}%"))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")


def _label(axes: Axes, marks: list[Point]) -> None:
    """Each label hangs lower than the last, since the dots often coincide."""
    for row, mark in enumerate(marks, 1):
        axes.annotate(
            str(mark.min_confidence),
            _place(mark),
            xytext=(14, -13 * row if _place(marks[0])[1] > 50 else 13 * (len(marks) + 1 - row)),
            textcoords="offset points",
            fontsize=8,
            arrowprops={"arrowstyle": "-", "color": "grey", "linewidth": 0.5, "relpos": (0, 0.5)},
        )


def _place(point: Point) -> tuple[float, float]:
    return 100 * (point.strangers_named or 0), 100 * (point.named_rightly or 0)
