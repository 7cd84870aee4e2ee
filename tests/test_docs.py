"""The manual's examples run, its links lead somewhere, and it covers every command."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proofer import demo, open_project
from proofer.cli import COMMANDS
from tests.engine.passages import ENGLISH, ENGLISH_NOISE, misread

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("dictionaries/*.md")])

# These open a screen or a server, which the screens' own tests drive, or use the network.
INTERACTIVE = re.compile(
    r"proofer( (demo|tune|label|serve|review|dictionary crawl)\b.*| [\w.]*/.*)?$"
)


def examples(page):
    blocks = re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return [line[2:] for block in blocks for line in block.splitlines() if line.startswith("$ ")]


def runnable(page):
    return [command for command in examples(page) if not INTERACTIVE.match(command)]


@pytest.fixture
def folder(tmp_path):
    """The files that the examples speak of."""
    ocr = misread(ENGLISH, ENGLISH_NOISE)
    files = {
        "book/page.txt": ocr,
        "ocr/page.txt": ocr,
        "truth/page.txt": ENGLISH,
        "pairs/page.ocr.txt": ocr,
        "pairs/page.gt.txt": ENGLISH,
        "birds.txt": "shrike\nredpoll\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    shutil.copytree(ROOT / "proofer" / "demo", tmp_path / "proofer" / "demo")
    return tmp_path


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda p: p.name)
def test_examples_run(page, folder):
    if "--as pdf" in "".join(runnable(page)):
        (folder / "book" / "page.txt").unlink()
        for path in demo.FOLDER.glob("page-1.*"):
            shutil.copy(path, folder / "book")
    if "book.proofer" in "".join(runnable(page)):
        with open_project([folder / "book"], language="en", scans=False) as project:
            project.mark_read(project.pages()[0])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command in runnable(page):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"


def links(page):
    """Each file of the project that `page` links to, with the heading in it."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / (name or page.name)).resolve(), anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_is_linked_to():
    linked = {path for page in PAGES for path, _ in links(page) if path != page.resolve()}
    assert [page.name for page in PAGES if page.resolve() not in linked] == ["README.md"]


def test_every_command_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in COMMANDS if f"proofer {name}" not in manual] == []
