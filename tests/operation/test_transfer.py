"""`anylight export` and `anylight import`."""

import io
import json
import stat
import subprocess
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from anylight.detection.face import Framing
from anylight.gallery import collections, enrolment, exporting, importing, people
from anylight.gallery.errors import Conflict, Refusal
from anylight.gallery.uploads import Upload
from tests.data import crop_png, portrait_png
from tests.pictures import noise_png
from tests.servers import COMMAND, answers, json_of
from tests.stored import context_at

STAFF = {"collection": "staff/../佐藤"}


def test_a_round_trip_between_running_servers_gives_the_same_answers(
    start_server, database_url, tmp_path
):
    source, target = start_server(wait=False), start_server(database_url=database_url)
    api = source.wait().api
    api.create("staff%2F..%2F佐藤")
    for name, seed in {"a/b": 5, "A_B": 7, "..": 2}.items():
        api.enrol_head(name, seed, **STAFF)
        api.enrol(name, portrait_png(seed))

    def everything(api):
        crops = answers(api, crop_png(5, 60), **STAFF)
        return crops, answers(api, portrait_png(7, 30)), json_of(api.get("/collections"))

    for query in (STAFF, {}):
        json_of(api.post("/train", params=query))
    before = everything(api)
    file = tmp_path / "backup.zip"
    assert "6 people and 18 images" in source.command("export", file).stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert source.command("export", file).returncode == 2
    with ZipFile(file) as archive:
        assert archive.read("default/a_b/0.png") == portrait_png(5)
    assert target.command("import", file).returncode == 0
    assert everything(target.api) == before

    for path in ("/collections/default", "/collections/staff%2F..%2F佐藤"):
        api.delete(path)
    piped = subprocess.run([*COMMAND, "export", "-"], env=target.env, capture_output=True).stdout
    subprocess.run([*COMMAND, "import", "-"], env=source.env, input=piped, check=True)
    assert everything(api) == before


def test_an_export_that_fails_leaves_no_file(server, collection, tmp_path):
    run = server.command("export", tmp_path / "backup.zip", "--collection", collection)
    assert run.returncode == 1
    assert "Nobody is enrolled" in run.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_import_names_whom_it_brings_back_and_a_dry_run_adds_nobody(
    server, api, collection, tmp_path
):
    api.enrol("erased", noise_png(0), noise_png(1))
    api.enrol("whole", noise_png(2))
    photo = api.enrol("ben", noise_png(3), noise_png(4))["images"][0]
    server.command("export", file := tmp_path / "old.zip", "--collection", collection)
    api.delete("/people/erased")
    api.delete(f"/images/{photo['id']}")
    api.patch("/people/ben", json={"name": "Benjamin"})
    before = json_of(api.get("/people"))
    expected = [
        f"New person in {collection}: erased (2 images)",
        f"More images in {collection}: Benjamin (1 image)",
    ]
    dry = server.command("import", file, "--dry-run")
    assert (dry.returncode, dry.stdout.splitlines()) == (0, expected)
    assert "Would import 3 images" in dry.stderr
    assert json_of(api.get("/people")) == before
    assert server.command("import", file).stdout.splitlines() == expected
    assert api.names() == ["Benjamin", "erased", "whole"]


def enrol(context, name, *seeds):
    collections.put(context, "default", Framing.WHOLE)
    enrolment.enrol(context, "default", name, [Upload("a.png", noise_png(n)) for n in seeds])


def export(context, progress=lambda *_: None):
    exporting.export(context.database, [], file := io.BytesIO(), progress)
    return file.getvalue()


def tally(report):
    return report.added, report.held, len(report.refused)


def import_(context, archive, merge=False):
    return importing.import_(context, io.BytesIO(archive), merge, lambda *_: None)


def counts(context):
    page, _ = people.page(context, "default", "", 0, 100)
    return {entry.person.name: len(entry.images) for entry in page}


def repacked(archive, change):
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name, data in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, data, ZIP_DEFLATED)
    return file.getvalue()


def with_manifest(old, new):
    return lambda files: files | {"manifest.json": files["manifest.json"].replace(old, new)}


@pytest.fixture
def source(tmp_path):
    with context_at(f"sqlite:///{tmp_path}/source.db") as context:
        enrol(context, "ada", 0, 1, 2)
        enrol(context, "ben", 3)
        yield context


@pytest.fixture
def target(tmp_path):
    """Its limit takes two images at a time."""
    with context_at(f"sqlite:///{tmp_path}/target.db", max_body_bytes=10_000) as context:
        yield context


def test_importing_again_adds_nothing_even_after_a_rename(source, target):
    assert tally(import_(target, export(source))) == (4, 0, 0)
    people.change(target, "default", "ada", "Ada Lovelace", None)
    assert tally(import_(target, export(source))) == (0, 4, 0)
    assert counts(target) == {"Ada Lovelace": 3, "ben": 1}


def test_a_namesake_is_merged_only_on_request(source, target):
    enrol(target, "ben", 9)
    with pytest.raises(Conflict, match=r"'ben'.*--merge"):
        import_(target, export(source))
    assert counts(target) == {"ben": 1}
    import_(target, export(source), merge=True)
    assert counts(target) == {"ada": 3, "ben": 2}


def test_another_framing_is_refused(source, target):
    enrol(target, "cleo", 9)
    with pytest.raises(Conflict, match="framing"):
        import_(target, repacked(export(source), with_manifest(b'"whole"', b'"face"')))


def test_files_past_a_limit_are_listed(source, tmp_path):
    with context_at(f"sqlite:///{tmp_path}/small.db", max_images_per_person=2) as small:
        [refusal] = import_(small, export(source)).refused
    assert refusal.startswith("default/ada/a (3).png")


def test_erasing_during_an_export_is_not_held_up(source):
    def erase_ben(done, _):
        if done == 1:
            people.erase(source, "default", "ben")

    with ZipFile(io.BytesIO(export(source, erase_ben))) as archive:
        [collection] = json.loads(archive.read("manifest.json"))["collections"]
    assert [person["name"] for person in collection["people"]] == ["ada"]


def test_a_zip_that_a_file_manager_packed_again_imports_the_same(source, target):
    def as_on_a_mac(files):
        inside = {f"backup/{name}": data for name, data in files.items()}
        return inside | {"backup/.DS_Store": b"x", "__MACOSX/backup/._manifest.json": b"x"}

    assert tally(import_(target, repacked(export(source), as_on_a_mac))) == (4, 0, 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda files: files | {"default/ben/a.png": b"other"}, "default/ben/a.png is missing"),
        (lambda files: files | {"vast": bytes(10**7)}, "vast is larger than the limit"),
        (lambda _: {"ada/a.png": b""}, "anylight enroll"),
        (with_manifest(b'"format": 1', b'"format": 2'), "newer release"),
        (with_manifest(b'"people"', b'"folk"'), "people: Field required"),
        (with_manifest(b'"ben"', b'" "'), "name is empty"),
    ],
)
def test_a_wrong_archive_is_refused_before_anything_is_stored(source, target, change, cause):
    with pytest.raises(Refusal, match=cause):
        import_(target, repacked(export(source), change))
    assert counts(target) == {}


def test_a_damaged_zip_is_refused(source, target):
    whole = export(source)
    for damaged in (b"", whole[:-300], whole[:2000] + b"flipped" + whole[2007:]):
        with pytest.raises(Refusal, match="damaged"):
            import_(target, damaged)
