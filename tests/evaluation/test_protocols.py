from collections import Counter
from dataclasses import astuple, replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import pytest

from anylight.evaluation import yale_b
from anylight.evaluation.alterations import Shift
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from anylight.evaluation.trials import Shot, UnsuitableFolder
from anylight.imaging.decoding import decode
from anylight.imaging.picture import Picture
from tests.data import SHARED, needs_shared
from tests.pictures import flat_png


def trials(name, folder, **choices):
    return PROTOCOLS[name].trials(Source(folder, **choices))


def before_and_after(name, folder, **choices):
    [trial] = trials(name, folder, **choices)
    for shot in trial.probes:
        np.testing.assert_array_equal(decode(shot.upload()).pixels, shot.picture().pixels)
        yield shot, replace(shot, alteration=None).picture().pixels, shot.picture().pixels


def test_subsets_go_by_the_lights_angle_from_the_camera():
    subsets = {"A+010E+00": 1, "A-010E-20": 2, "A+025E+00": 2, "A+000E-35": 3, "A+050E+00": 3}
    subsets |= {"A+050E-40": 4, "A-070E+45": 4, "A+000E+90": 5, "A-130E+20": 5}
    names = [f"x_P00{light}.pgm" for light in subsets] + ["x_Ambient.pgm", "xA+000E+00.pgm.bad"]
    graded = yale_b.graded(Shot("x", Path(name)) for name in names)
    assert [shot.subset for shot in graded] == list(subsets.values())


@needs_shared
@pytest.mark.parametrize(
    ("name", "people", "images", "probes", "strangers"),
    [
        ("paper", 10, 70, 570, 0),
        ("interpolation", 10, 260, 380, 0),
        ("clean", 38, 263, 456, 0),
        ("one-shot", 38, 38, 2151, 0),
        *((name, 38, 263, 2151, 0) for name in ("light", "cover", "shift", "two-lights")),
        ("strangers-one-shot", 19, 19, 2151, 19),
        ("smile", 51, 51, 51, 0),
        ("pose", 20, 60, 140, 0),
        ("pose-strangers", 10, 30, 140, 10),
        *((name, 50, 200, 400, 50) for name in ("snapshots", "door", "door-to-door")),
        ("turns", 4, 4, 360, 4),
        ("days", 6, 6, 185, 6),
        ("groups", 25, 100, 200, 25),
        ("traits", 5, 5, 21, 20),
        ("only-one", 5, 20, 100, 49),
    ],
)
def test_the_public_sets_split_as_defined(name, people, images, probes, strangers):
    trial, *_ = trials(name, SHARED / PROTOCOLS[name].dataset)
    enrolled = {shot.path for shot in chain(*trial.enrolled.values())}
    assert (len(trial.enrolled), len(enrolled), len(trial.probes)) == (people, images, probes)
    assert len(trial.people - trial.enrolled.keys()) == strangers
    assert enrolled.isdisjoint(shot.path for shot in trial.probes)


def test_own_enrols_in_natural_order_and_each_probe_plays_a_stranger_once(portraits):
    everybody, *folds = trials("own", portraits)
    assert [shot.path.name for shot in everybody.enrolled["ada"]] == ["8.png", "9.png", "10.png"]
    assert not everybody.has_strangers
    assert Counter(chain(*(fold.probes for fold in folds))) == Counter(everybody.probes)
    assert not any(shot.person in fold.enrolled for fold in folds for shot in fold.probes)


def test_own_keeps_a_probe_back_and_enrols_a_lone_image(portraits):
    for path in sorted((portraits / "ada").iterdir())[1:]:
        path.unlink()
    trial = trials("own", portraits, enrol=9)[0]
    assert sorted(map(len, trial.enrolled.values())) == [1, 4, 4]
    assert sorted(shot.person for shot in trial.probes) == ["[bold]ben", "佐藤"]


def test_strangers_are_every_other_person_or_all_but_one(like_yale_b):
    trial, swapped = trials("strangers", like_yale_b)
    assert (list(swapped.enrolled), swapped.probes) == (["yaleB01", "yaleB03"], trial.probes)
    assert (list(trial.enrolled), len(trial.probes)) == (["yaleB00", "yaleB02"], 16)
    singles = trials("strangers-single", like_yale_b)
    assert [list(single.enrolled) for single in singles] == [[f"yaleB0{n}"] for n in range(4)]
    assert all(single.probes == trial.probes for single in singles)


def test_cover_hides_half_of_each_probe_under_a_square(like_yale_b, tmp_path):
    (tmp_path / "white.png").write_bytes(flat_png(255))
    corners = set()
    for _, before, after in before_and_after("cover", like_yale_b, covers=tmp_path):
        rows, columns = np.nonzero(before != after)
        assert np.ptp(rows) == np.ptp(columns)
        assert len(rows) / before.size == pytest.approx(0.5, abs=0.005)
        corners.add((rows.min(), columns.min()))
    assert len(corners) > 12


def test_a_broken_cover_is_named_and_not_the_probe(like_yale_b, tmp_path):
    (tmp_path / "empty.jpg").touch()
    with pytest.raises(UnsuitableFolder, match=r"empty\.jpg"):
        trials("cover", like_yale_b, covers=tmp_path)[0].probes[0].picture()


def test_clean_paints_a_quarter_black_or_white(like_yale_b):
    for shot, before, after in before_and_after("clean", like_yale_b):
        mask = shot.alteration.mask(before.shape)
        assert (shot.subset, mask.mean()) == (2, 0.25)
        assert set(after[mask]) in ({0}, {255})
        np.testing.assert_array_equal(after[~mask], before[~mask])


def test_two_lights_is_the_mean_with_another_probe_of_the_same_person(like_yale_b):
    for shot, before, after in before_and_after("two-lights", like_yale_b):
        other = shot.alteration.other
        assert (other.parent, other != shot.path) == (shot.path.parent, True)
        np.testing.assert_allclose(
            after, before / 2 + decode(other.read_bytes()).pixels / 2, atol=0.5
        )


def test_shifts_fill_their_range_and_move_as_far_as_they_say():
    drawn = np.array([astuple(Shift.drawn(Random(seed))) for seed in range(2000)])
    np.testing.assert_allclose(drawn.min(axis=0), [-8, -8, -5, 0.95], rtol=0.01)
    np.testing.assert_allclose(drawn.max(axis=0), [8, 8, 5, 1.05], rtol=0.01)
    dot = np.zeros((41, 41), np.uint8)
    dot[20, 25] = 255
    assert np.unravel_index(Shift(3, -2, 90, 2)(Picture.of(dot)).argmax(), dot.shape) == (8, 23)


def test_an_alteration_depends_on_the_seed_and_not_on_who_else_takes_part(like_yale_b):
    [everybody], [two] = trials("shift", like_yale_b), trials("shift", like_yale_b, people=2)
    assert two.probes == everybody.probes[:8]
    assert set(trials("shift", like_yale_b, seed=1)[0].probes).isdisjoint(everybody.probes)
