"""The rules of docs/architecture.md about which folder may know which."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import proofer

PACKAGE = Path(proofer.__file__).parent

# A folder may import from its own layer and from those before it.
LAYERS = [
    {
        "collector",
        "document",
        "errors",
        "files",
        "outputs",
        "zips",
        "places",
        "processes",
        "progress",
        "wording",
    },
    {"engine"},
    {"formats", "books", "scans", "rules", "demo"},
    {"readers", "editions"},
    {"project", "collection", "vocabulary"},
    {"workbench", "tagging"},
    {"screens"},
    {"cli", "__main__", "__init__"},
]
HOMES = {
    "textual": {"screens", "cli"},
    "click": {"cli"},
    "sqlite3": {"project"},
    "sqlite_utils": {"project"},
    "numba": {"engine"},
}


def imports():
    for path in PACKAGE.rglob("*.py"):
        folder = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, folder, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    yield path.name, folder, [*node.module.split("."), alias.name]


def test_folders_import_only_from_layers_below():
    layer = {folder: number for number, folders in enumerate(LAYERS) for folder in folders}
    upward = [
        (folder, name, module)
        for name, folder, module in imports()
        if module[0] == "proofer" and layer[module[1]] > layer[folder]
    ]
    assert upward == []


def test_libraries_stay_in_their_folders():
    strays = [
        (folder, name, module[0])
        for name, folder, module in imports()
        if folder not in HOMES.get(module[0], {folder})
    ]
    assert strays == []


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("proofer.cli", ["numpy", "textual", "sqlite3"]),
        ("proofer.project", ["numba", "textual"]),
        ("proofer.engine.engine", ["textual", "sqlite3", "lxml", "proofer.formats"]),
    ],
)
def test_importing_loads_nothing_heavier(module, unwanted):
    script = f"import sys, {module}; print([name for name in {unwanted} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
