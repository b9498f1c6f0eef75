"""`anylight evaluate`: accuracy on a folder of people, with no server."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from anylight.cli import terminal
from anylight.cli.arguments import existing
from anylight.cli.environment import load_settings, require
from anylight.cli.terminal import Exit, fail
from anylight.paths import is_dir
lazy from anylight.detection.face import Framing
lazy from anylight.evaluation import report, tables
lazy from anylight.evaluation.baselines import BASELINES
lazy from anylight.evaluation.contenders import EVERY_METHOD, SERVED
lazy from anylight.evaluation.plot import plot
lazy from anylight.evaluation.protocols import PROTOCOLS
lazy from anylight.evaluation.report import EVERYBODY, Report
lazy from anylight.evaluation.running import Run
lazy from anylight.evaluation.source import Source
lazy from anylight.evaluation.trials import UnsuitableFolder
lazy from anylight.gallery.provisioning import provide
lazy from anylight.networks.loading import Networks
lazy from anylight.recognition.decision import MIN_CONFIDENCE
lazy from anylight.store.errors import StoreError

_PLOT_FORMATS = (".png", ".svg", ".pdf")
_NO_PLOT = "The plot needs a served method, and a protocol with strangers, such as own."


def _list_protocols(wanted: bool) -> None:
    if wanted:
        rows = [(p.name, p.dataset or "any", p.summary) for p in PROTOCOLS.values()]
        terminal.table(["Protocol", "Images", "What it does"], rows)
        raise typer.Exit


def evaluate(
    folder: Annotated[
        Path,
        typer.Argument(
            callback=existing, file_okay=False, description="Holds a folder for each person."
        ),
    ],
    protocol: Annotated[
        list[str] | None,
        typer.Option(
            "--protocol", "-p", description="See --list. May be repeated.", show_default="own"
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            "-m",
            description="fused, embedding, relit, pa_ransac, svm, a baseline such as NN-2, or all. "
            "May be repeated.",
            show_default="the protocol's",
        ),
    ] = None,
    framing: Annotated[
        Literal["face", "whole"] | None,
        typer.Option(
            description="Whether to find faces.",
            show_default="whole on Yale B and objects, else face",
        ),
    ] = None,
    enrol: Annotated[
        int,
        typer.Option("--enroll", "--enrol", ge=1, description="Images a person to enrol, for own."),
    ] = 3,
    people: Annotated[
        int | None, typer.Option(ge=1, description="Take only the first so many.")
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(description="Name from here up.", show_default="the server's")
    ] = None,
    seed: Annotated[
        int, typer.Option(description="For the protocols that alter probes by chance.")
    ] = 0,
    covers: Annotated[
        Path | None,
        typer.Option(
            callback=existing, file_okay=False, description="Photos without faces, for cover."
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False,
            description="Draw people named against strangers named: PNG, SVG or PDF.",
        ),
    ] = None,
    mistakes: Annotated[
        bool, typer.Option("--mistakes", description="List the files that failed.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", description="Print JSON instead of tables.")
    ] = False,
    _list: Annotated[
        bool,
        typer.Option(
            "--list", is_eager=True, callback=_list_protocols, description="List the protocols."
        ),
    ] = False,
) -> None:
    """Measure accuracy on a folder of people: your own, or a public set. It needs no server."""
    protocols = [PROTOCOLS[name] for name in _chosen("protocol", protocol or ["own"], PROTOCOLS)]
    methods = _chosen("method", method or [], (*EVERY_METHOD, "all"))
    threshold = MIN_CONFIDENCE if min_confidence is None else min_confidence
    if not 0 <= threshold <= 1:
        fail("--min-confidence runs from 0 to 1.", Exit.USAGE)
    source, reports = Source(folder, people, seed, covers, enrol), []
    try:
        # Whatever cannot be done should say so before the rest has taken its time.
        if plot:
            _check_plot_path(plot)
        trials = [trial for each in protocols for trial in each.trials(source)]
        served = not methods or set(methods) & {*SERVED, "all"}
        if plot and not (served and any(trial.has_strangers for trial in trials)):
            fail(_NO_PLOT, Exit.USAGE)
        framings = [Framing(framing or each.framing) for each in protocols]
        networks = _networks() if Framing.FACE in framings else None
        runs = [Run(each, networks, _track) for each in framings]
        chosen = [_runnable(methods, run) for run in runs]
        for each, run, own in zip(protocols, runs, chosen, strict=True):
            reports.append(report.evaluate(each, source, run, own, threshold))
            if not as_json:
                _print(reports[-1], mistakes)
    except UnsuitableFolder as error:
        fail(str(error))
    except OSError as error:
        if error.filename is None:  # A closed pipe is no fault of the folder.
            raise
        fail(f"{error.filename} cannot be read: {error.strerror}.")
    if as_json:
        typer.echo(json.dumps([each.to_json() for each in reports], indent=2))
    if plot:
        _plot(reports, plot)


def _chosen(kind: str, names: list[str], known: Collection[str]) -> list[str]:
    spellings = {name.lower().replace("_", "-"): name for name in known}
    try:
        return list(dict.fromkeys(spellings[name.lower().replace("_", "-")] for name in names))
    except KeyError as error:
        fail(f"There is no {kind} {error}. Choose from: {', '.join(known)}.", Exit.USAGE)


def _runnable(methods: list[str], run: Run) -> list[str]:
    runnable = [*BASELINES, *run.methods]
    if "all" in methods:
        return runnable
    if lacking := [name for name in methods if name not in runnable]:
        fail(f"'{lacking[0]}' needs face framing and the networks.", Exit.USAGE)
    return methods


def _networks() -> Networks | None:
    """As a server with the same settings would have them."""
    try:
        networks, notice = provide(load_settings(), needed=False, fetching=True)
    except StoreError as error:
        fail(str(error))
    if notice:
        terminal.warn(notice)
    return networks


def _track(items: Collection[Any], title: str) -> Iterator[Any]:
    with terminal.progress_bar() as bar:
        yield from bar.track(items, description=title)


def _print(report: Report, with_mistakes: bool) -> None:
    people = terminal.counted(len(report.groups[EVERYBODY]), "person", "people")
    terminal.say(f"{report.protocol.name}: {report.protocol.summary}")
    terminal.say(f"{people}, {report.framing} framing")
    for table in [*tables.tables(report), *([tables.mistakes(report)] if with_mistakes else [])]:
        typer.echo()
        terminal.say(table.title)
        terminal.table(table.headings, table.rows)
    typer.echo()
    for path, cause in report.left_out.items():
        terminal.warn(f"Left out {path}: {cause}")


def _check_plot_path(path: Path) -> None:
    require("matplotlib", "plot", "--plot")
    if path.suffix.lower() not in _PLOT_FORMATS:
        fail(f"The plot's name must end with one of {', '.join(_PLOT_FORMATS)}.", Exit.USAGE)
    if not is_dir(path.parent):
        fail(f"There is no folder {path.parent} for the plot.", Exit.USAGE)


def _plot(reports: list[Report], path: Path) -> None:
    if not (with_strangers := [report for report in reports if report.has_strangers]):
        fail(_NO_PLOT)
    try:
        plot(with_strangers, path)
    except OSError as error:
        fail(f"{path} cannot be written: {error.strerror}.")
    terminal.warn(f"The plot is in {path}.")
