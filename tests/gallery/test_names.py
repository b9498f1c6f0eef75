import io
import unicodedata
from pathlib import PureWindowsPath
from zipfile import ZipFile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from anylight.gallery.archive import Writer
from anylight.gallery.names import canonical, folded

TEXT = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1)


@given(TEXT, st.text(" \t\u00a0\u3000\ufeff"))
def test_a_name_has_one_spelling(name, blank):
    decomposed = unicodedata.normalize("NFD", name)
    assert canonical(blank + decomposed + blank) == canonical(name) == canonical(canonical(name))


@given(TEXT)
def test_folding_does_not_depend_on_how_accents_are_composed(name):
    assert folded(unicodedata.normalize("NFD", name)) == folded(unicodedata.normalize("NFC", name))


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *[("Nguyễn Đức", "nguyen duc"), ("Işık İpek", "isik ipek"), ("Strauß", "STRAUSS")],
        *[("Søren Kjær", "soren kjaer"), ("O’Neil", "o'neil"), ("Νίκος", "ΝΙΚΟΣ"), ("Ａda", "ada")],
    ],
)
def test_a_name_is_found_as_it_is_typed_on_a_plain_keyboard(name, typed):
    assert folded(name) == folded(typed)


@pytest.mark.parametrize(("name", "other"), [("がく", "かく"), ("कुमार", "कमार"), ("한", "하")])
def test_marks_that_make_another_letter_still_count(name, other):
    assert folded(other) not in folded(name)


@given(st.lists(TEXT))
@example(["..", ".", "a/b", "a_b", "A_B", "/etc", "C:\\x", "con", "NUL.png", "é" * 300, "e\u0301"])
def test_names_in_an_archive_unpack_apart_and_inside_their_folder(names):
    with ZipFile(io.BytesIO(), "w") as archive:
        writer = Writer(archive)
        paths = [PureWindowsPath(writer.place("staff", name)) for name in names]
    assert len(set(paths)) == len(names)
    for path in paths:
        assert path.parts == ("staff", path.name)
        assert path.name.split(".")[0].upper() not in ("", "CON", "NUL")
        assert len(path.name.encode()) < 255
