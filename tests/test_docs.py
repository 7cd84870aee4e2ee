"""The manual's examples run, its links lead somewhere, and it covers every command."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proofer.cli import COMMANDS
from tests.engine.passages import ENGLISH, ENGLISH_NOISE, misread

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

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
def desk(tmp_path):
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
def test_examples_run(page, desk):
    if "book.proofer" in "".join(runnable(page)):
        from proofer import open_project

        with open_project([desk / "book"], language="en") as project:
            project.mark_read(project.pages()[0])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command in runnable(page):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=desk,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_command_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in COMMANDS if f"proofer {name}" not in manual] == []
