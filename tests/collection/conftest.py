import pytest
from click.testing import CliRunner

from proofer.cli import main


@pytest.fixture
def proofer():
    """Runs a command in this process. Only an orderly exit is let through."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="session")
def plant():
    def plant(folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return plant


@pytest.fixture(scope="session")
def contents():
    """Every file of a tree, hidden or not."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.fixture(scope="session")
def page():
    """A different English page for each number, with errors that are plain to see."""
    sentences = [
        "Tbe keeper of the lighthouse walked down to the harbour every morning.",
        "He said that he would uot leave the island before the end of the winter.",
        "There were many letters for him, whicb he read slowly by the fire.",
        "His daughter had gone to the city, and she wrote about her work aud her friends.",
        "When the weather was fine they could see tlie hills on the other side of the water.",
    ]
    return lambda n: f"Chapter {n}\n\n" + "\n".join(sentences[n % 5 :] + sentences[: n % 5]) + "\n"
