"""The named protocols, as data: `PROTOCOLS["shift"].trials(Source(folder))`."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Literal

from anylight.detection.face import Framing
from anylight.evaluation import defects, look_alikes, unaided, yale_b
from anylight.evaluation.alterations import Cover, Rectangle, SecondLight, Shift
from anylight.evaluation.contenders import EVERY_METHOD, SERVED
from anylight.evaluation.door import DoorFrame, Walk
from anylight.evaluation.folders import files_in
from anylight.evaluation.source import Draw, Source
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder, by_person
from anylight.paths import is_dir

_FOLDS = 5
_HEAD_POSE = re.compile(r"(\d)\d\d([+-]\d+)([+-]\d+)$")
_CUES = ("fused", "embedding", "relit")
_COVERS_BESIDE_THE_SET = Path("formats", "exif-orientation")


@dataclass(frozen=True)
class Protocol:
    name: str
    dataset: str | None
    """The public set that it is defined on. None takes any folder."""
    summary: str
    split: Callable[[Source], Trial]
    galleries: Callable[[Source, Trial], list[Trial]] = lambda _, trial: [trial]
    """From the trial with everybody enrolled to the trials that are run."""
    methods: tuple[str, ...] = SERVED
    """Those that it runs unless told otherwise, as far as they are available."""
    measures: Literal["naming", "unaided", "recovery", "defects"] = "naming"

    @property
    def framing(self) -> Framing:
        return Framing.WHOLE if self.dataset in ("yale-b", "objects") else Framing.FACE

    def trials(self, source: Source) -> list[Trial]:
        """Their outcomes are counted together."""
        trial = self.split(source)
        if not trial.enrolled or not trial.probes:
            lacking = "to recognise" if trial.enrolled else "to enrol"
            raise UnsuitableFolder(
                f"{source.folder} has no images {lacking} under '{self.name}' ({self.summary})."
            )
        return self.galleries(source, trial)


def _own(source: Source) -> Trial:
    return source.by_place(lambda count: max(min(source.enrol, count - 1), 1))


def _by_light(
    source: Source, enrolled: Container[int] = (1,), probes: Container[int] = (2, 3, 4, 5)
) -> Trial:
    shots = yale_b.graded(chain(*source.read().values()))
    return Trial.of(
        (shot for shot in shots if shot.subset in enrolled),
        (shot for shot in shots if shot.subset in probes),
    )


def _papers_people(source: Source) -> Source:
    return replace(source, people=source.people or yale_b.PAPER_PEOPLE)


def _one_shot(source: Source) -> Trial:
    trial = _by_light(source)
    shots = chain(*trial.enrolled.values())
    return Trial.of((shot for shot in shots if yale_b.FRONTAL in shot.path.name), trial.probes)


def _altered(source: Source, trial: Trial, draw: Draw) -> Trial:
    return Trial(trial.enrolled, source.altered(trial.probes, draw))


def _door(source: Source, enrolled_at_the_door: bool = False) -> Trial:
    def at_the_door(shots: Iterable[Shot]) -> list[Shot]:
        return source.altered(shots, lambda _, chance: DoorFrame.drawn(chance))

    trial = _four_and_four(source)
    enrolled = chain(*trial.enrolled.values())
    return Trial.of(
        at_the_door(enrolled) if enrolled_at_the_door else enrolled, at_the_door(trial.probes)
    )


def _walks(source: Source, length: int) -> Trial:
    trial = _door(source)
    walks = [
        replace(shot, alteration=None, video=Walk(first, length))
        for shot in trial.probes
        if isinstance(first := shot.alteration, DoorFrame)
    ]
    return Trial(trial.enrolled, walks)


def _four_and_four(source: Source) -> Trial:
    return source.by_place(lambda _: 4)


def _turns(source: Source) -> Trial:
    """Pointing'04 names a file by its person, series, number, tilt and pan."""
    named = [(_HEAD_POSE.search(shot.path.stem), shot) for shot in chain(*source.read().values())]
    poses = [
        (int(name[1]), abs(int(name[2])), abs(int(name[3])), shot) for name, shot in named if name
    ]
    return Trial.of(
        (shot for series, tilt, pan, shot in poses if (series, tilt, pan) == (1, 0, 0)),
        (shot for series, tilt, pan, shot in poses if series == 2 and tilt <= 30 and pan <= 60),
    )


def _cover(source: Source) -> Trial:
    trial = _by_light(source)
    folder = source.covers or source.folder.resolve().parent / _COVERS_BESIDE_THE_SET
    files = files_in(folder) if is_dir(folder) else []
    photos = [path for path in files if path.suffix.lower() in (".jpg", ".jpeg", ".png")]
    if not photos:
        raise UnsuitableFolder(
            f"'cover' needs JPEG or PNG photos without faces, and {folder} has none. "
            "Name a folder of some with --covers."
        )
    return _altered(source, trial, lambda _, chance: Cover.drawn(chance, photos))


def _shift(source: Source) -> Trial:
    return _altered(source, _by_light(source), lambda _, chance: Shift.drawn(chance))


def _two_lights(source: Source) -> Trial:
    trial = _by_light(source)
    probes = by_person(trial.probes)

    def draw(shot: Shot, chance: Random) -> SecondLight:
        others = [other for other in probes[shot.person] if other is not shot]
        return SecondLight(chance.choice(others or [shot]).path)

    return _altered(source, trial, draw)


def _clean(source: Source) -> Trial:
    trial = _by_light(source, probes=(2,))
    return _altered(source, trial, lambda _, chance: Rectangle.drawn(chance))


def _strangers_in_turn(_: Source, trial: Trial) -> list[Trial]:
    """The trial, and then each probe once more with its person left out of the gallery."""
    people = list(trial.enrolled)
    absentees = [set(people[fold::_FOLDS]) for fold in range(_FOLDS)]
    folds = (
        Trial(
            {person: trial.enrolled[person] for person in people if person not in absent},
            [shot for shot in trial.probes if shot.person in absent],
        )
        for absent in absentees
    )
    return [trial, *(fold for fold in folds if fold.enrolled and fold.probes)]


def _with_strangers(protocol: Protocol, name: str | None = None) -> Protocol:
    return replace(
        protocol,
        name=name or f"{protocol.name}-strangers",
        summary=f"{protocol.summary}; half of the people are enrolled at a time",
        galleries=lambda _, trial: trial.by_halves(),
    )


def _camera(name: str, dataset: str, summary: str, split: Callable[[Source], Trial]) -> Protocol:
    return _with_strangers(Protocol(name, dataset, summary, split, methods=_CUES), name)


_LIGHT = Protocol("light", "yale-b", "enrol subset 1, recognise subsets 2–5", _by_light)
_ONE_SHOT = Protocol(
    "one-shot", "yale-b", "enrol one frontal image, recognise subsets 2–5", _one_shot
)
_PORTRAITS = Protocol(
    "portraits", "yale-a", "enrol 'normal', recognise the rest", lambda s: s.by_name("normal")
)
_SMILE = Protocol(
    "smile", "london", "enrol 'neutral', recognise the smile", lambda s: s.by_name("neutral")
)
_POSE = Protocol("pose", "orl", "enrol 1–3, recognise 4–10", lambda s: s.by_place(lambda _: 3))
_SNAPSHOTS = Protocol("snapshots", "lfw", "enrol 4 photos, recognise the rest", _four_and_four)

PROTOCOLS = {
    protocol.name: protocol
    for protocol in [
        Protocol(
            "own",
            None,
            "enrol each person's first images, recognise the rest; everybody also plays a stranger",
            _own,
            _strangers_in_turn,
        ),
        Protocol(
            "paper",
            "yale-b",
            "people 1–10: enrol subset 1, recognise subsets 2–5",
            lambda source: _by_light(_papers_people(source)),
            methods=EVERY_METHOD,
        ),
        Protocol(
            "paper-unaided",
            "yale-b",
            "as paper, on the raw crops through the library: nothing is registered or left out",
            lambda source: _by_light(_papers_people(source)),
            methods=unaided.METHODS,
            measures="unaided",
        ),
        Protocol(
            "interpolation",
            "yale-b",
            "people 1–10: enrol subsets 1 and 5, recognise subsets 2–4",
            lambda source: _by_light(_papers_people(source), (1, 5), (2, 3, 4)),
            methods=EVERY_METHOD,
        ),
        Protocol(
            "clean",
            "yale-b",
            "subset 2 with a quarter painted black or white",
            _clean,
            methods=(),
            measures="recovery",
        ),
        Protocol(
            "defects",
            "objects",
            "enrol 8 lights; clean the rest as they are, and with a scratch, a spot or a stain",
            defects.trial_of,
            methods=(),
            measures="defects",
        ),
        _LIGHT,
        _ONE_SHOT,
        Protocol("cover", "yale-b", "as light, with half of each probe under a photo", _cover),
        Protocol("shift", "yale-b", "as light, moved ±8 px, turned ±5° and scaled ±5%", _shift),
        Protocol("two-lights", "yale-b", "as light, each probe averaged with another", _two_lights),
        _with_strangers(_LIGHT, "strangers"),
        _with_strangers(_ONE_SHOT, "strangers-one-shot"),
        Protocol(
            "strangers-single",
            "yale-b",
            "as light, with each person in turn the only one enrolled",
            _by_light,
            lambda _, trial: [trial.enrolling_only([person]) for person in trial.enrolled],
            methods=("fused", "relit"),
        ),
        _PORTRAITS,
        _with_strangers(_PORTRAITS),
        _SMILE,
        _with_strangers(_SMILE),
        _POSE,
        _with_strangers(_POSE),
        _with_strangers(_SNAPSHOTS, "snapshots"),
        _camera("door", "lfw", "as snapshots, with the probes as a door's camera sees them", _door),
        _camera(
            "door-to-door",
            "lfw",
            "as door, enrolled from such frames too",
            lambda s: _door(s, True),
        ),
        _camera("walks", "lfw", "as door, with six frames tracked", lambda s: _walks(s, 6)),
        _camera("long-walks", "lfw", "as walks, with 60 frames", lambda s: _walks(s, 60)),
        _camera("turns", "pointing04", "enrol one frontal image, recognise turned heads", _turns),
        _camera(
            "days",
            "caltech",
            "enrol the first, recognise the rest",
            lambda s: s.by_place(lambda _: 1),
        ),
        _camera(
            "masks", "mfr2", "enrol 'plain', recognise the masked", lambda s: s.by_name("plain")
        ),
        Protocol(
            "groups",
            "bfw",
            "as snapshots, with a collection for each group of people",
            _four_and_four,
            look_alikes.within_groups,
            _CUES,
        ),
        Protocol(
            "traits",
            "london",
            "strangers share a mask, glasses, blur or the like with one enrolment photo",
            _SMILE.split,
            look_alikes.sharing_traits,
            _CUES,
        ),
        Protocol(
            "only-one",
            "bfw",
            "strangers share a group or a camera with just one enrolled person",
            _four_and_four,
            look_alikes.only_one,
            _CUES,
        ),
    ]
}
