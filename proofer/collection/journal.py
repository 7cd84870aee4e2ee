"""The parts that an unfinished run has done, each under a checksum of all that went into it."""

import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from proofer.collection.tasks import Result, Settings, checksum
from proofer.document import Edit
from proofer.engine.languages.cache import digest
from proofer.files import write_atomically


class Journal:
    def __init__(self, folder: Path, out: Path, settings: Settings) -> None:
        self._folder, self._out = folder, out
        self._settings = digest([version("ocr-proofer"), repr(settings), settings.model or b""])

    def entry(self, ingredients: Iterable[str | bytes]) -> Path:
        return self._folder / f"{digest([self._settings, *ingredients])}.json"

    def record(self, entry: Path, result: Result) -> None:
        write_atomically(entry, json.dumps(result._asdict()).encode())

    def recall(self, entry: Path) -> Result | None:
        """The part's result, if it has one and its outputs are still as they were written."""
        try:
            result = Result(**json.loads(entry.read_bytes()))
            intact = all(
                checksum((self._out / name).read_bytes()) == expected
                for outputs in result.checksums.values()
                for name, expected in outputs.items()
            )
            return result._replace(edits=[Edit(*edit) for edit in result.edits]) if intact else None
        except (OSError, ValueError, TypeError):
            return None
