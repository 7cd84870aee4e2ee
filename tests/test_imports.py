"""The rules of docs/architecture.md about which folder may know which."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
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
    {"formats", "scans", "rules", "demo"},
    {"readers", "editions"},
    {"project", "collection", "vocabulary"},
    {"workbench", "tagging"},
    {"screens"},
    {"cli", "__main__", "__init__"},
]
# The same inside the engine.
ENGINE_ORDER = """
    arrays strings archives jit config findings ranker text automata languages channel reasons
    analysis search lm model priors knowledge index sources decoding marks ranking pipeline
    learning neural engine
""".split()  # noqa: SIM905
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


def files_of(name):
    """Where an imported name may be: a module, a package, or something in either."""
    return name, (*name, "__init__"), name[:-1], (*name[:-1], "__init__")


def import_graph():
    """By module, as a tuple of names: the modules that it imports anywhere in its file."""
    paths = {
        ("proofer", *path.relative_to(PACKAGE).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        named = (
            (*node.module.split("."), alias.name)
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom) and node.module.startswith("proofer.")
            for alias in node.names
        )
        graph[module] = {
            next(file for file in files_of(name) if file in paths) for name in named
        } - {module}
    return graph


def test_folders_import_only_from_layers_below():
    layer = {folder: number for number, folders in enumerate(LAYERS) for folder in folders}
    upward = [
        (folder, name, module)
        for name, folder, module in imports()
        if module[0] == "proofer" and layer[module[1]] > layer[folder]
    ]
    assert upward == []


def test_imports_inside_the_engine_run_one_way():
    place = {name: number for number, name in enumerate(ENGINE_ORDER)}
    backward = [
        (module, imported)
        for module, imports in import_graph().items()
        for imported in imports
        if module[1:2] == imported[1:2] == ("engine",) and len(imported) > 2
        if place[imported[2]] > place[module[2]]
    ]
    assert backward == []


def test_no_files_import_each_other_in_a_circle():
    TopologicalSorter(import_graph()).prepare()  # raises CycleError, which names the files


def test_no_folder_but_the_commands_has_many_modules():
    sizes = Counter(path.parent.name for path in PACKAGE.rglob("[a-z]*.py"))
    assert [name for name, size in sizes.items() if size > 15 and name != "cli"] == []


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
