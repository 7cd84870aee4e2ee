"""What a training gives: the analysis, and all that is slow to derive from it. It is cached."""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, Self

from proofer.engine.analysis import Analysis
from proofer.engine.archives import read_archive, write_archive
from proofer.engine.learning.teaching import ConfusionIndex
from proofer.places import cache_folder
from proofer.project.questions import Grouping
from proofer.project.stakes import Stakes

CACHED_FORECASTS = 40


class RuleEdit(NamedTuple):
    """Whole words, as the rewrite rules leave them."""

    document: int
    start: int
    end: int
    text: str
    reason: str
    conclusive: bool  # nothing is left to ask about these words


@dataclass(frozen=True, eq=False)
class Forecast:
    key: str  # names the book, the settings and the log up to `learned`
    learned: int  # the id of the last event that went into it
    fingerprint: str  # of the engine and its dictionaries
    language: str
    whole: bool  # or only the first pages, to start on while the rest is analysed
    rules: list[RuleEdit]
    vocabulary: list[str]  # the book's words that a dictionary knows, commonest first
    analysis: Analysis
    index: ConfusionIndex
    stakes: Stakes
    grouping: Grouping

    def to_bytes(self) -> bytes:
        """A line of sizes, and then an archive for each part."""
        head = vars(self).copy()
        analysis = head.pop("analysis").to_bytes()
        parts = [vars(head.pop(name)) for name in ("index", "stakes", "grouping")]
        archives = [analysis, *map(_archive, [*parts, head])]
        return b"".join([b" ".join(b"%d" % len(each) for each in archives), b"\n", *archives])

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        """Raises ValueError if it is cut short or damaged."""
        analysis, *archives = (file.read(int(size)) for size in file.readline().split())
        index, stakes, grouping, head = map(read_archive, archives)
        head["rules"] = [RuleEdit(*rule) for rule in head["rules"]]
        return cls(
            **head,
            analysis=Analysis.from_bytes(analysis),
            index=ConfusionIndex(**index),
            stakes=Stakes(**stakes),
            grouping=Grouping(**grouping),
        )


def _archive(parts: dict[str, object]) -> bytes:
    write_archive(file := io.BytesIO(), parts, compress=False)
    return file.getvalue()


def cached_forecast(key: str) -> Forecast | None:
    # One that another version wrote may have other fields.
    with suppress(OSError, ValueError, TypeError, KeyError), _place(key).open("rb") as file:
        return Forecast.read(file)
    return None


def cache_forecast(forecast: Forecast) -> None:
    place = _place(forecast.key)
    with suppress(OSError):  # without the cache, resuming is only slower
        place.parent.mkdir(parents=True, exist_ok=True)
        # Not synced, as a decision's commit would queue behind it. `read` notices half a file.
        place.write_bytes(forecast.to_bytes())
        by_age = sorted(place.parent.glob("*.forecast"), key=lambda path: path.stat().st_mtime)
        for path in by_age[:-CACHED_FORECASTS]:
            path.unlink()


def _place(key: str) -> Path:
    return cache_folder() / "forecasts" / f"{key}.forecast"
