import json

import numpy as np
import pytest
from typer.testing import CliRunner

from anylight.cli import app
from anylight.detection.face import Framing
from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.running import Run
from anylight.evaluation.source import Source
from anylight.imaging.views import png
from tests import parts
from tests.data import SHARED, needs_shared, portrait_png
from tests.pictures import pixels_of, side_by_side_png, wall_png
from tests.servers import json_of


def evaluate(*arguments, code=0):
    result = CliRunner(env={"ANYLIGHT_NETWORKS": "off"}).invoke(
        app, ["evaluate", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == code, result.output
    return result


def reports(*arguments):
    return json.loads(evaluate(*arguments, "--json").stdout)


def test_own_photos_give_open_set_figures_and_a_plot(portraits, tmp_path):
    [report] = reports(portraits, "--plot", tmp_path / "plot.png")
    assert (report["protocol"], report["framing"], report["people"]) == ("own", "face", 3)
    assert list(report["methods"]) == ["relit", "pa_ransac", "svm"]
    relit = report["methods"]["relit"]
    assert relit["groups"]["all"] == {
        "probes": 6,
        "wrong": 0,
        "no_face": 0,
        "named_rightly": 6,
        "misnamed": 0,
        "strangers": 6,
        "strangers_named": 0,
    }
    assert [point["min_confidence"] for point in relit["thresholds"]][1:4] == [0.9, 0.99, 0.999]
    picture = pixels_of((tmp_path / "plot.png").read_bytes())
    assert (np.ptp(picture[..., :3], axis=-1) > 100).sum() > 1000, "no coloured curve"


def test_every_file_passed_over_is_named_with_its_cause_and_clutter_is_not(portraits):
    (portraits / "ada" / "1.png").write_bytes(wall_png())
    (portraits / "ada" / "2.png").write_bytes(side_by_side_png(portrait_png(0), portrait_png(1)))
    (portraits / "ada" / "90.png").write_bytes(portrait_png(0)[:500])
    (portraits / "ada" / "91.png").write_bytes(wall_png())
    (portraits / "ada" / "92.png").symlink_to("gone.png")
    (portraits / "loose.png").write_bytes(wall_png())
    for clutter in (".DS_Store", "Thumbs.db", "notes.txt"):
        (portraits / "ada" / clutter).write_text("x")
    for folder in ("nobody", "ada/more"):
        (portraits / folder).mkdir()
    [report] = reports(portraits, "-m", "relit")
    causes = {one["file"].removeprefix(f"{portraits}/"): one["cause"] for one in report["left_out"]}
    named = {
        "ada/1.png",
        "ada/2.png",
        "ada/90.png",
        "ada/92.png",
        "ada/more",
        "loose.png",
        "nobody",
    }
    assert set(causes) == named
    assert "No face" in causes["ada/1.png"]
    assert "several faces" in causes["ada/2.png"]
    counts = report["methods"]["relit"]["groups"]["all"]
    assert (counts["probes"], counts["wrong"], counts["no_face"]) == (9, 1, 1)


def test_tables_list_mistakes_and_show_names_as_they_are(portraits):
    (portraits / "ada" / "99.png").write_bytes(portrait_png(1, 10, 10))
    lines = evaluate(portraits, "-m", "relit", "--mistakes").stdout.splitlines()
    assert ["relit", "all", "7", "1", "(14.29%)", "0"] in [line.split() for line in lines]
    mistakes = [line for line in lines if "99.png" in line]
    assert len(mistakes) == 2
    assert all("[bold]ben" in line and line.endswith("yes") for line in mistakes)


def test_every_protocol_for_yale_b_runs(like_yale_b, tmp_path):
    (tmp_path / "wall.png").write_bytes(wall_png())
    names = [name for name, protocol in PROTOCOLS.items() if protocol.dataset == "yale-b"]
    found = reports(like_yale_b, *(f"-p{name}" for name in names), "--covers", tmp_path)
    found = {report["protocol"]: report for report in found}
    assert list(found) == names
    assert list(found["paper"]["methods"]) == [*BASELINES, "relit", "pa_ransac", "svm"]
    assert found["light"]["methods"]["pa_ransac"]["subsets"]["3"]["named_rightly"] == 4
    single = found["strangers-single"]["methods"]["relit"]["groups"]["all"]
    assert (single["probes"], single["strangers"]) == (16, 48)
    assert found["clean"]["cleaning"]["all"]["mask_iou"] > 0.75
    unaided = found["paper-unaided"]["methods"]
    assert unaided.keys() == {*BASELINES, "SVM-2", "PA-RANSAC"}
    assert unaided["PA-RANSAC"]["subsets"]["3"] == {"probes": 4, "wrong": 0, "no_face": 0}
    assert unaided["NN-1"]["subsets"]["5"]["wrong"] > 0


def test_defects_counts_each_kind_and_the_false_alarms(tmp_path):
    (tmp_path / "casting").mkdir()
    images = [*parts.photos(0)[:8], parts.photo(0, (12, 10)), parts.photo(0, (-15, 8))]
    images[-1] = parts.marked(images[-1], np.s_[90:96, 150:156], 0.2)
    for number, image in enumerate(images):
        (tmp_path / "casting" / f"{number}.png").write_bytes(png(image))
    rows = [line.split()[:3] for line in evaluate(tmp_path, "-p", "defects").stdout.splitlines()]
    expected = [["scratch", "2", "2"], ["spot", "2", "2"], ["stain", "2", "2"], ["good", "2", "1"]]
    assert rows[-5:-1] == expected


@needs_shared
def test_defects_on_real_objects_are_found_with_few_false_alarms():
    [report] = reports(SHARED / "objects", "-p", "defects")
    assert {count["probes"] for count in report["defects"].values()} == {20}
    assert report["defects"].pop("good")["found"] <= 2
    assert min(count["found"] for count in report["defects"].values()) >= 18


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["-p", "lihgt"], 2, "Choose from: own, paper"),
        (["-m", "dlib"], 2, "pa_ransac"),
        (["--min-confidence", "99"], 2, "0 to 1"),
        (["--min-confidence", "nan"], 2, "0 to 1"),
        (["--plot", "plot.docx"], 2, ".svg"),
        (["--plot", "no/such/plot.png"], 2, "no folder"),
        (["-p", "pose", "--plot", "plot.png"], 2, "strangers"),
        (["-m", "NN-1", "--plot", "plot.png"], 2, "served method"),
        (["-p", "own", "-p", "light"], 1, "needs Yale B"),
        (["-p", "smile"], 1, "no images to enrol"),
    ],
)
def test_what_cannot_be_done_is_said_before_any_result(portraits, arguments, code, message):
    result = evaluate(portraits, *arguments, code=code)
    assert (message in result.stderr, result.stdout) == (True, "")


def test_an_unsuitable_folder_is_told_what_it_lacks(portraits, like_yale_b):
    assert "a folder of images for each person" in evaluate(portraits / "ada", code=1).stderr
    assert "--covers" in evaluate(like_yale_b, "-p", "cover", code=1).stderr
    assert "--framing" in evaluate(like_yale_b, "-p", "clean", "--framing", "face", code=1).stderr
    for path in portraits.glob("*/*"):
        path.write_bytes(wall_png())
    assert "--framing whole" in evaluate(portraits, code=1).stderr


def test_the_list_needs_no_folder():
    lines = evaluate("--list").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == list(PROTOCOLS)


@pytest.mark.parametrize("framing", Framing)
def test_the_outcomes_are_the_servers(server, like_yale_b, framing):
    trial, collection = (
        PROTOCOLS["strangers"].trials(Source(like_yale_b))[0],
        f"evaluated-{framing}",
    )
    server.api.create(collection, framing)
    for person, shots in trial.enrolled.items():
        server.api.enrol(person, *(shot.upload() for shot in shots), collection=collection)
    json_of(server.api.post("/train", params={"collection": collection}))
    for method, outcomes in Run(framing).outcomes([trial], Run(framing).methods).items():
        assert len(outcomes) == 16
        for outcome in outcomes:
            file = outcome.shot.upload()
            reply = json_of(
                server.api.upload("/recognize", file, method=method, collection=collection)
            )
            served = [
                (face["candidates"][0]["person"], face["person"], pytest.approx(face["confidence"]))
                for face in reply["faces"][:1]
            ]
            assert [(outcome.best, outcome.named, outcome.confidence)] * bool(
                outcome.best
            ) == served


@needs_shared
@pytest.mark.slow
def test_the_baselines_come_out_as_in_the_paper():
    [paper, between] = reports(SHARED / "yale-b", "-p", "paper", "-p", "interpolation")
    for name in ("NN-1", "NN-2", "SVM-1", "svm", "IS", "PA-LS", "pa_ransac"):
        method = paper["methods"][name]
        ours = {n: 100 * one["wrong"] / one["probes"] for n, one in method["subsets"].items()}
        assert ours == pytest.approx(method["paper_error_percent"], abs=10), name
    for name in ("svm", "pa_ransac"):
        counts = between["methods"][name]["groups"]["all"]
        assert counts["wrong"] / counts["probes"] < 0.02, name
