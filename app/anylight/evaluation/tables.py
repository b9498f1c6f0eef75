"""A report as tables of text."""

from collections.abc import Iterator
from dataclasses import dataclass

from anylight.evaluation import published
from anylight.evaluation.figures import Tally, sweep
from anylight.evaluation.report import EVERYBODY, Report


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[str]]


def tables(report: Report) -> Iterator[Table]:
    if report.cleaning:
        yield _cleaning(report)
    if report.defects:
        yield _defects(report)
    if any(map(report.published, report.outcomes)):
        yield from _beside_the_paper(report)
    elif report.outcomes:
        yield _ranking(report)
    if report.served:
        yield _naming(report)
    if report.has_strangers:
        yield _thresholds(report)


def mistakes(report: Report) -> Table:
    rows = [
        [
            method,
            str(outcome.shot.path),
            "a stranger" if outcome.stranger else "enrolled",
            outcome.best or "(no face)",
            f"{outcome.confidence:.4f}",
            "yes" if outcome.named else "no",
        ]
        for method in report.served
        for outcome in report.mistakes(method)
    ]
    return Table(
        "Mistakes", ["Method", "File", "As", "Best candidate", "Confidence", "Named"], rows
    )


def _ranking(report: Report) -> Table:
    def row(method: str, group: str) -> list[str]:
        total = report.tally(method, group)
        by_subset = [_wrong(report.tally(method, group, n)) for n in report.subsets]
        return [method, group, f"{total.probes:,}", *by_subset, _wrong(total), f"{total.no_face:,}"]

    return Table(
        "Wrong: the first candidate is somebody else, or no face was found",
        ["Method", "People", "Probes", *_subsets(report), "Wrong", "No face"],
        [row(method, group) for method in report.outcomes for group in report.parts],
    )


def _beside_the_paper(report: Report) -> Iterator[Table]:
    def row(name: str, method: str) -> list[str]:
        theirs = report.published(method) or {}
        tallies = {n: report.tally(method, EVERYBODY, n) for n in report.subsets}
        cells = [
            f"{100 * tally.wrong / max(tally.probes, 1):4.1f}"
            + (f" ({theirs[n]:.1f})" if theirs else "")
            for n, tally in tallies.items()
        ]
        wrong = " / ".join(str(tally.wrong) for tally in tallies.values())
        return [name if name == method else f"{name} ({method})", *cells, wrong]

    sections = {
        f"{title}: error in %, with the paper's in brackets": list(table)
        for title, table in published.TABLES.items()
    }
    for title, names in (
        sections | {"Not in the paper: error in %": ["fused", "embedding", "relit"]}
    ).items():
        methods = {
            name: name if name in report.outcomes else published.SERVED_AS.get(name, name)
            for name in names
        }
        rows = [row(name, method) for name, method in methods.items() if method in report.outcomes]
        if rows:
            yield Table(title, ["Method", *_subsets(report), "Probes wrong"], rows)


def _naming(report: Report) -> Table:
    def row(method: str, group: str) -> list[str]:
        tally = report.tally(method, group)
        unknown = tally.probes - tally.named_rightly - tally.misnamed
        counts = [_share(n, tally.probes) for n in (tally.named_rightly, tally.misnamed, unknown)]
        strangers = [f"{tally.strangers:,}", _share(tally.strangers_named, tally.strangers)]
        return [method, group, *counts, *strangers * report.has_strangers]

    headings = ["Method", "People", "Named rightly", "Misnamed", "Unknown"]
    return Table(
        f"Named at a confidence of {report.min_confidence} or more",
        headings + ["Strangers", "Strangers named"] * report.has_strangers,
        [row(method, group) for method in report.served for group in report.parts],
    )


def _thresholds(report: Report) -> Table:
    rows = [
        [
            method,
            str(point.min_confidence),
            *map(_percent, (point.named_rightly, point.misnamed, point.strangers_named)),
        ]
        for method in report.served
        for point in sweep(report.outcomes[method], report.thresholds)
    ]
    headings = ["Method", "min_confidence", "Named rightly", "Misnamed", "Strangers named"]
    return Table("At other thresholds", headings, rows)


def _cleaning(report: Report) -> Table:
    rows = [
        [group, f"{mean.probes:,}", f"{mean.mask_iou:.3f}", _percent(mean.projection_error)]
        for group, mean in report.cleaning.items()
    ]
    return Table("Cleaning, on average", ["People", "Probes", "Mask IoU", "Projection error"], rows)


def _defects(report: Report) -> Table:
    rows = [
        [kind, f"{count.probes:,}", _share(count.found, count.probes)]
        for kind, count in report.defects.items()
    ]
    title = "A region on the defect or, in a good probe, anywhere"
    return Table(title, ["Defect", "Probes", "With a region"], rows)


def _subsets(report: Report) -> list[str]:
    return [f"Subset {n}" for n in report.subsets]


def _wrong(tally: Tally) -> str:
    return _share(tally.wrong, tally.probes)


def _share(count: int, total: int) -> str:
    return f"{count:,} ({count / total:.2%})" if total else "–"


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.2%}"
