"""Strangers who have something in common with an enrolment photo, with and without the networks."""

import uuid

import pytest

from anylight.detection.face import Framing
from anylight.evaluation import look_alikes
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from anylight.evaluation.trials import Trial
from tests.accuracy.tallies import assert_safe, counted, tallies
from tests.accuracy.unseen_traits import UNSEEN_TRAITS
from tests.data import SHARED, needs_networks, needs_shared, networks
from tests.servers import json_of

pytestmark = [needs_shared, needs_networks]
both_ways = pytest.mark.parametrize("with_networks", [True, False], ids=["networks", "without"])


@pytest.fixture
def people(request, with_networks):
    """A client, and the options for a new collection with face framing."""
    api = request.getfixturevalue("networks_server" if with_networks else "server").api
    api.create(name := uuid.uuid4().hex, "face")
    return api, {"collection": name}


def london(person, photo="neutral"):
    return (SHARED / "london" / person / f"{photo}.jpg").read_bytes()


@both_ways
@pytest.mark.parametrize("trait", ["sunglasses", "glasses", "mask", "blur", "bands"])
def test_no_method_names_a_stranger_for_a_trait(people, with_networks, trait):
    api, where = people
    enrolled, stranger = (
        (SHARED / "traits" / trait / f"{n}.jpg").read_bytes() for n in ("enrolled", "stranger")
    )
    api.enrol("owner", enrolled, **where)
    json_of(api.post("/train", params=where))
    for method in ["fused", "embedding"] * with_networks + ["relit", "pa_ransac", "svm"]:
        assert api.recognise(stranger, method=method, **where)["person"] is None, method
    assert not json_of(api.upload("/verify", stranger, person="owner", **where))["match"]
    if with_networks:
        assert api.recognise(enrolled, **where)["person"] == "owner"
    else:
        reason = api.recognise(stranger, **where)["reason_code"]
        assert reason == ("blurred" if trait == "blur" else "shared_trait")


@both_ways
@pytest.mark.parametrize("others", [0, 4, 20])
def test_one_londoner_is_not_taken_for_another(people, others):
    api, where = people
    for person in ["099", *sorted(path.name for path in (SHARED / "london").iterdir())[:others]]:
        api.enrol(person, london(person), **where)
    assert api.recognise(london("126", "smiling"), **where)["person"] is None
    assert api.recognise(london("099", "smiling"), **where)["person"] == "099"


@pytest.mark.slow
@both_ways
def test_traits(with_networks):
    found, cases = tallies("traits", networks=networks() if with_networks else None)
    assert_safe(found, cases)
    if with_networks:
        assert [case for case, one in cases.items() if one.named_rightly < 0.85 * one.probes] == []


@pytest.mark.slow
@both_ways
def test_traits_that_the_calibration_is_not_fitted_on(with_networks):
    source = Source(SHARED / "london")
    trials = look_alikes.sharing_traits(
        source, PROTOCOLS["traits"].split(source), UNSEEN_TRAITS, every=8
    )
    found, cases = counted(trials, Framing.FACE, networks() if with_networks else None)
    # These two come near the 2% of the rest, or pass it: see docs/results.md.
    for case, most in ("reflection", 0.03 if with_networks else 0.06), ("frosted_glass", 0.03):
        known = cases.pop(case)
        assert known.strangers_named <= most * known.strangers
    assert_safe(found, cases)


@pytest.mark.slow
@both_ways
def test_the_only_one_of_a_group_or_a_camera(with_networks):
    assert_safe(*tallies("only-one", networks=networks() if with_networks else None))


@pytest.mark.slow
def test_each_group_without_the_networks():
    assert_safe(*tallies("groups"))


@pytest.mark.slow
@both_ways
def test_people_enrolled_from_different_cameras(with_networks):
    firsts = {
        name: Source(SHARED / name).by_place(lambda _: 1)
        for name in ("london", "caltech", "orl", "yale-a", "pointing04", "lfw")
    }
    trials = []
    for place in range(4):
        chosen = {name: list(own.enrolled)[place] for name, own in firsts.items()}
        enrolled = {person: firsts[name].enrolled[person] for name, person in chosen.items()}
        trials += [
            Trial(enrolled, own.probes[:: len(own.probes) // 50], name)
            for name, own in firsts.items()
        ]
    assert_safe(*counted(trials, Framing.FACE, networks() if with_networks else None))
