import re
from pathlib import Path

import anylight

SOURCE = Path(anylight.__file__).parent
LEVELS = [
    {"__init__", "__main__"},
    {"cli"},
    {"watching"},
    {"api", "web", "client"},
    {"evaluation"},
    {"papers"},
    {"gallery"},
    {"store", "settings"},
    {"recognition"},
    {"detection", "rendering"},
    {"inspection"},
    {"imaging", "networks"},
    {"matching", "photometry"},
    {"arrays", "clutter"},
    {"paths"},
]
APART = {
    ("evaluation", "gallery"),
    ("evaluation", "store"),
    ("store", "recognition"),
    ("api", "papers"),
}


def test_imports_point_down_the_table_of_parts():
    level = {part: n for n, parts in enumerate(LEVELS) for part in parts}
    imports = {
        (path.relative_to(SOURCE).parts[0].removesuffix(".py"), imported)
        for path in SOURCE.rglob("*.py")
        for imported in re.findall(r"(?:from|import) anylight\.(\w+)", path.read_text("utf-8"))
    }
    assert ("gallery", "store") in imports
    assert [pair for pair in imports if level[pair[0]] > level[pair[1]] or pair in APART] == []
