"""The named protocols, as data: `PROTOCOLS["shift"].trials(Source(folder))`."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random

from anylight.arrays import Array
from anylight.detection.face import Framing
from anylight.evaluation import yale_b
from anylight.evaluation.alterations import Cover, Rectangle, SecondLight, Shift
from anylight.evaluation.contenders import EVERY_METHOD, SERVED
from anylight.evaluation.folders import files_in, read_people
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder, by_person

_FOLDS = 5
_COVERS_BESIDE_THE_SET = Path("formats", "exif-orientation")


@dataclass(frozen=True)
class Source:
    """A folder of people, and the choices that a protocol leaves open."""

    folder: Path
    people: int | None = None
    """Take only the first so many."""
    seed: int = 0
    covers: Path | None = None
    """A folder of JPEG or PNG photos that show no face, for `cover`."""
    enrol: int = 3
    """Images to enrol of each person, for `own`."""

    def read(self) -> dict[str, list[Shot]]:
        return dict(list(read_people(self.folder).items())[: self.people])


@dataclass(frozen=True)
class Protocol:
    name: str
    dataset: str | None
    """The public set that it is defined on. None takes any folder."""
    summary: str
    split: Callable[[Source], Trial]
    galleries: Callable[[Trial], list[Trial]] = lambda trial: [trial]
    """From the trial with everybody enrolled to the trials that are run."""
    methods: tuple[str, ...] = SERVED
    """Those that it runs unless told otherwise."""

    @property
    def framing(self) -> Framing:
        return Framing.WHOLE if self.dataset == "yale-b" else Framing.FACE

    def trials(self, source: Source) -> list[Trial]:
        """Their outcomes are counted together."""
        trial = self.split(source)
        if not trial.enrolled or not trial.probes:
            lacking = "to recognise" if trial.enrolled else "to enrol"
            raise UnsuitableFolder(
                f"{source.folder} has no images {lacking} under '{self.name}' ({self.summary})."
            )
        return self.galleries(trial)


def _own(source: Source) -> Trial:
    return _by_place(source, lambda count: max(min(source.enrol, count - 1), 1))


def _by_place(source: Source, enrolled_of: Callable[[int], int]) -> Trial:
    people = source.read().values()
    return Trial.of(
        (shot for own in people for shot in own[: enrolled_of(len(own))]),
        (shot for own in people for shot in own[enrolled_of(len(own)) :]),
    )


def _by_name(source: Source, word: str) -> Trial:
    shots = list(chain(*source.read().values()))
    return Trial.of(
        (shot for shot in shots if word in shot.path.name),
        (shot for shot in shots if word not in shot.path.name),
    )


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


def _altered(
    source: Source, trial: Trial, draw: Callable[[Shot, Random], Callable[[Array], Array]]
) -> Trial:
    """Seeded by each file's name, so that a probe is the same whoever else takes part."""
    probes = [
        replace(shot, alteration=draw(shot, Random(f"{source.seed} {shot.path.stem}")))
        for shot in trial.probes
    ]
    return Trial(trial.enrolled, probes)


def _cover(source: Source) -> Trial:
    trial = _by_light(source)
    folder = source.covers or source.folder.resolve().parent / _COVERS_BESIDE_THE_SET
    files = files_in(folder) if folder.is_dir() else []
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


def _strangers_in_turn(trial: Trial) -> list[Trial]:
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
        summary=f"{protocol.summary}; only every other person is enrolled",
        galleries=lambda trial: [trial.enrolling_only(list(trial.enrolled)[::2])],
    )


_LIGHT = Protocol("light", "yale-b", "enrol subset 1, recognise subsets 2–5", _by_light)
_ONE_SHOT = Protocol(
    "one-shot", "yale-b", "enrol one frontal image, recognise subsets 2–5", _one_shot
)
_PORTRAITS = Protocol(
    "portraits", "yale-a", "enrol 'normal', recognise the rest", lambda s: _by_name(s, "normal")
)
_SMILE = Protocol(
    "smile", "london", "enrol 'neutral', recognise the smile", lambda s: _by_name(s, "neutral")
)
_POSE = Protocol("pose", "orl", "enrol 1–3, recognise 4–10", lambda s: _by_place(s, lambda _: 3))
_SNAPSHOTS = Protocol(
    "snapshots", "lfw", "enrol 4 photos, recognise the rest", lambda s: _by_place(s, lambda _: 4)
)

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
            "interpolation",
            "yale-b",
            "people 1–10: enrol subsets 1 and 5, recognise subsets 2–4",
            lambda source: _by_light(_papers_people(source), (1, 5), (2, 3, 4)),
            methods=EVERY_METHOD,
        ),
        Protocol(
            "clean", "yale-b", "subset 2 with a quarter painted black or white", _clean, methods=()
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
            lambda trial: [trial.enrolling_only([person]) for person in trial.enrolled],
            methods=("relit",),
        ),
        _PORTRAITS,
        _with_strangers(_PORTRAITS),
        _SMILE,
        _with_strangers(_SMILE),
        _POSE,
        _with_strangers(_POSE),
        _with_strangers(_SNAPSHOTS, "snapshots"),
    ]
}
