"""The parts that an unfinished run has done, each under a checksum of all that went into it."""

import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from proofer.collection.audit.changes import Audit, BookSummary, Change, Estimate
from proofer.collection.audit.report_file import restored
from proofer.collection.run import Run
from proofer.collection.settings import Settings
from proofer.collection.tasks import Result, checksum
from proofer.document import Edit
from proofer.engine.languages.cache import digest
from proofer.files import write_atomically


class Journal:
    """A dry run keeps none."""

    def __init__(self, run: Run, settings: Settings) -> None:
        self._run = run
        self._settings = digest([version("ocr-proofer"), repr(settings), settings.model or b""])

    def entry(self, ingredients: Iterable[str | bytes]) -> Path:
        return self._run.unfinished / f"{digest([self._settings, *ingredients])}.json"

    def record(self, entry: Path, result: Result) -> None:
        if not self._run.dry:
            write_atomically(entry, json.dumps(result, default=vars).encode())

    def recall(self, entry: Path) -> Result | None:
        """The part's result, if it has one and its outputs are still as they were written."""
        if self._run.dry:
            return None
        try:
            saved = json.loads(entry.read_bytes())
            changes, estimates = saved.pop("audit")
            result = Result(
                summary=BookSummary(**saved.pop("summary")),
                audit=Audit([*map(Change._make, changes)], [*map(Estimate._make, estimates)]),
                pages={name: [*map(restored, it)] for name, it in saved.pop("pages").items()},
                edits={name: [*map(Edit._make, it)] for name, it in saved.pop("edits").items()},
                **saved,
            )
            intact = all(
                checksum((self._run.out / name).read_bytes()) == expected
                for outputs in result.checksums.values()
                for name, expected in outputs.items()
            )
            return result if intact else None
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            return None
