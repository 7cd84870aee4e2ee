import pytest
from click.testing import CliRunner

from proofer.cli import main

TRUTH = """\
The old miller walked down to the river every morning, and he looked at the water
for a long time before he opened the gate. His daughter brought the bread from the
village, and the children of the department followed her across the yellow field.
\fNobody in the house could remember a winter with so much snow, and the informa-
tion that came from the town was never the same on two days together. The miller
said that the wheel would turn again when the birds came back to the garden.
"""
MISREADINGS = {
    "down to the": "down to tlie",
    "morning": "rnorning",
    "daughter": "daugliter",
    "department": "depart ment",
    "children": "cbildren",
    "remember": "rernember",
    "together": "togetber",
    "the garden": "tbe garden",
}


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """The paths of two pages of OCR and of their truth."""
    ocr = TRUTH
    for printed, read in MISREADINGS.items():
        ocr = ocr.replace(printed, read)
    folder = tmp_path_factory.mktemp("pair")
    (folder / "mill.ocr.txt").write_text(ocr, "utf-8")
    (folder / "mill.gt.txt").write_text(TRUTH, "utf-8")
    return folder / "mill.ocr.txt", folder / "mill.gt.txt"


@pytest.fixture(scope="session")
def run():
    """Runs a command. Gives its output, or its error message if it is expected to be `refused`."""

    def run(*arguments, input=None, refused=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert bool(result.exit_code) == refused, result.output
        return result.stderr if refused else result.stdout

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write
