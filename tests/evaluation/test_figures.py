from pathlib import Path

import numpy as np
import pytest

from anylight.detection.face import Framing
from anylight.evaluation.cleaning import Recovery
from anylight.evaluation.figures import Point, Tally, sweep
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.report import Report, _groups
from anylight.evaluation.tables import tables
from anylight.evaluation.trials import Outcome, Shot
from anylight.recognition.decision import RejectReason

ADA, ZED = Shot("ada", Path("ada.png")), Shot("zed", Path("zed.png"))
OUTCOMES = [
    Outcome(ADA, False, "ada", "ada", 0.999),
    Outcome(ADA, False, "ada", None, 0.9, RejectReason.NO_MATCH),
    Outcome(ADA, False, "ada", None, 0.7, RejectReason.TOO_LITTLE_DETAIL),
    Outcome(ADA, False, "ada", None, 0.5, RejectReason.AMBIGUOUS),
    Outcome(ADA, False, "ben", "ben", 0.995),
    Outcome(ADA, False),
    Outcome(ZED, True, "ada", "ada", 0.99),
    Outcome(ZED, True, "ben", None, 0.6, RejectReason.NO_MATCH),
    Outcome(ZED, True),
]


def report_of(protocol, people, outcomes):
    groups = _groups(PROTOCOLS[protocol], people)
    return Report(PROTOCOLS[protocol], Framing.WHOLE, 0.99, groups, outcomes, {}, {}, {})


def test_a_missed_face_is_wrong_and_a_stranger_is_not():
    assert Tally.of(OUTCOMES) == Tally(
        probes=6, wrong=2, no_face=1, named_rightly=1, misnamed=1, strangers=3, strangers_named=1
    )


def test_a_sweep_names_from_each_threshold_up_but_never_the_ambiguous():
    assert sweep(OUTCOMES, [0, 0.9, 0.99, 0.999, 1]) == [
        Point(0, 3 / 6, 1 / 6, 2 / 3),
        Point(0.9, 2 / 6, 1 / 6, 1 / 3),
        Point(0.99, 1 / 6, 1 / 6, 1 / 3),
        Point(0.999, 1 / 6, 0, 0),
        Point(1, 0, 0, 0),
    ]
    assert sweep(OUTCOMES[:1], [0.5]) == [Point(0.5, 1, 0, None)]


def test_recovery_is_the_masks_overlap_and_the_distance_after_normalising():
    rectangle, mask = np.array([True, True, False, False]), np.array([0, 255, 255, 0])
    found = Recovery.of(rectangle, mask, np.array([30, 10, 20, 20]), np.array([1, 1, 1, 1]))
    assert (found.mask_iou, found.projection_error) == pytest.approx((1 / 3, 2**0.5 / 4))


def test_yale_bs_first_20_and_other_18_stand_beside_the_total():
    people = [f"p{n}" for n in range(38)]
    outcomes = [
        Outcome(Shot(person, Path(), 2), False, "p0" if n in (19, 20, 37) else person)
        for n, person in enumerate(people)
    ]
    ranking = next(tables(report_of("light", people, {"relit": outcomes})))
    assert [(row[1], row[2], row[-2]) for row in ranking.rows] == [
        ("all", "38", "3 (7.89%)"),
        ("first 20", "20", "1 (5.00%)"),
        ("other 18", "18", "2 (11.11%)"),
    ]
    assert list(report_of("own", people, {}).groups) == ["all"]


def test_the_papers_figures_are_shown_only_beside_the_papers_experiment():
    people = [f"p{n}" for n in range(10)]
    outcomes = {"pa_ransac": [Outcome(Shot(p, Path(), 5), False, "p0") for p in people]}
    [row] = next(tables(report_of("paper", people, outcomes))).rows
    assert row == ["PA-RANSAC (pa_ransac)", "90.0 (20.6)", "9"]
    assert report_of("paper", people[:9], outcomes).published("pa_ransac") is None
    assert report_of("light", people, outcomes).published("pa_ransac") is None
