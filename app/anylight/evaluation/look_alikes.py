"""Galleries that meet strangers who have something in common with an enrolled person."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from random import Random

from anylight.evaluation import yale_b
from anylight.evaluation.source import Source
from anylight.evaluation.traits import TRAITS, Canvas, Trait
from anylight.evaluation.trials import Shot, Trial, by_person

_PLAIN_PEOPLE, _STRANGERS = 4, 20
_EVERY_FIFTH = slice(None, None, 5)
_OWNERS_IN_A_GROUP = 4
_NEWS_PEOPLE = 15


def within_groups(_: Source, trial: Trial) -> list[Trial]:
    return [half for group in _groups(trial) for half in group.by_halves()]


def sharing_traits(
    source: Source,
    trial: Trial,
    traits: Mapping[str, Callable[[Canvas], None]] = TRAITS,
    every: int = 5,
) -> list[Trial]:
    """Some people own each trait in turn: among others, alone, and with a plain photo."""
    people, probes = list(trial.enrolled), by_person(trial.probes)
    trials = []
    for case, draw in traits.items():
        shown = {
            shot: replace(
                shot,
                alteration=Trait.drawn(
                    Random(f"{source.seed} {shot.person} {shot.path.name}"), draw
                ),
            )
            for shot in chain(*trial.enrolled.values(), trial.probes)
        }
        for place, owner in list(enumerate(people))[::every]:
            others = people[place + 1 :] + people[:place]
            plain = {other: trial.enrolled[other] for other in others[:_PLAIN_PEOPLE]}
            strangers = [trial.enrolled[other][0] for other in others[_PLAIN_PEOPLE:][:_STRANGERS]]
            visitors = [shown[shot] for shot in strangers + probes.get(owner, [])]
            own = [shown[shot] for shot in trial.enrolled[owner]]
            galleries = (
                plain | {owner: own},
                {owner: own},
                plain | {owner: own + trial.enrolled[owner]},
            )
            trials += [Trial(gallery, visitors, case) for gallery in galleries]
    return trials


def only_one(source: Source, trial: Trial) -> list[Trial]:
    """One of a group among another group, and one of a studio's people among news photos."""
    groups, trials = _groups(trial), list[Trial]()
    for group, other in zip(groups, groups[1:] + groups[:1], strict=True):
        for size in 4, 20:
            among = dict(list(other.enrolled.items())[:size])
            trials += _each_among(group, list(group.enrolled)[:_OWNERS_IN_A_GROUP], among)
    news = source.beside("lfw").by_place(lambda _: 4).enrolled
    among = dict(list(news.items())[:_NEWS_PEOPLE])
    lit = yale_b.graded(chain(*source.beside("yale-b").read().values()))
    studios = {
        "london": source.beside("london").by_name("neutral"),
        "yale-b": Trial.of((s for s in lit if s.subset == 1), (s for s in lit if s.subset == 2)),
    }
    for case, studio in studios.items():
        trials += _each_among(
            replace(studio, case=case), list(studio.enrolled)[_EVERY_FIFTH], among
        )
    return trials


def _each_among(own: Trial, owners: list[str], among: dict[str, list[Shot]]) -> Iterator[Trial]:
    """Each of the owners' own people comes with two photos."""
    probes = [shot for shots in by_person(own.probes).values() for shot in shots[:2]]
    for owner in owners:
        yield Trial(among | {owner: own.enrolled[owner]}, probes, own.case)


def _groups(trial: Trial) -> list[Trial]:
    """BFW names a person's folder by their group and then their number."""

    def group_of(person: str) -> str:
        return person.rpartition("_")[0] or "ungrouped"

    return [
        Trial(
            {person: own for person, own in trial.enrolled.items() if group_of(person) == group},
            [shot for shot in trial.probes if group_of(shot.person) == group],
            group,
        )
        for group in dict.fromkeys(map(group_of, trial.enrolled))
    ]
