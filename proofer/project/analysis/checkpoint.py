"""What a training leaves: the analysis, and all that is slow to derive from it. It is cached."""

import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

from proofer.document import Document
from proofer.editions import Furniture
from proofer.engine.analysis import Analysis, Numbered
from proofer.engine.archives import read_archive, write_archive
from proofer.engine.learning.teaching import ConfusionIndex
from proofer.places import cache_folder
from proofer.project.analysis.gains import Gains, gains_of
from proofer.project.analysis.joining import JoinedAnalysis
from proofer.project.analysis.questions import Grouping
from proofer.project.analysis.rules import RuleEdit
from proofer.project.places import Places, Rows

CACHED, CACHED_BYTES = 40, 500_000_000
_PARTS: dict[str, Any] = {
    "replacements": Numbered,  # which are the analysis's
    "analysis": JoinedAnalysis,
    "index": ConfusionIndex,
    "gains": Gains,
    "grouping": Grouping,
}


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The defaults are those of a project that the engine has not seen yet."""

    analysis: Analysis
    index: ConfusionIndex
    gains: Gains
    grouping: Grouping
    key: str = ""  # names the book, the settings and the log up to `learned`
    learned: int = sys.maxsize  # the id of the last event that went into it
    fingerprint: str = ""  # of the engine and its dictionaries
    language: str = ""
    whole: bool = False  # or only the first pages, to start on while the rest is analysed
    rules: list[RuleEdit] = field(default_factory=list)
    furniture: list[Furniture] = field(default_factory=list)
    vocabulary: list[str] = field(default_factory=list)  # the book's known words, commonest first

    @classmethod
    def of(
        cls, analysis: Analysis, documents: Sequence[Document], origins: Rows, **rest: Any
    ) -> Self:
        index = ConfusionIndex.of(analysis)
        places = Places(origins, analysis.document, analysis.start, analysis.end)
        grouping = Grouping.of(documents, analysis, places)
        return cls(analysis, index, gains_of(analysis, index), grouping, **rest)

    def to_bytes(self) -> bytes:
        named = _fields_of(self) | {"replacements": Numbered.of(self.analysis.replacements)}
        for part in _PARTS:
            named |= {f"{part}.{name}": it for name, it in _fields_of(named.pop(part)).items()}
        del named["analysis.replacements"]
        write_archive(file := io.BytesIO(), named, compress=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError if it is cut short or damaged."""
        named = read_archive(data)
        for part, kind in _PARTS.items():
            if kind is JoinedAnalysis:
                named["analysis.replacements"] = named.pop("replacements")
            names = [name for name in named if name.startswith(f"{part}.")]
            named[part] = kind(**{name.partition(".")[2]: named.pop(name) for name in names})
        named["rules"] = [RuleEdit(*rule) for rule in named["rules"]]
        named["furniture"] = [Furniture(*line) for line in named["furniture"]]
        return cls(**named)

    def __reduce__(self) -> tuple[Any, ...]:
        """An archive crosses between processes faster than its many strings would."""
        return Checkpoint.from_bytes, (self.to_bytes(),)

    @classmethod
    def cached(cls, key: str) -> Self | None:
        # One that another version wrote may have other fields.
        with suppress(OSError, ValueError, TypeError, KeyError):
            return cls.from_bytes(_place(key).read_bytes())
        return None

    def cache(self) -> None:
        place = _place(self.key)
        with suppress(OSError):  # without the cache, resuming is only slower
            place.parent.mkdir(parents=True, exist_ok=True)
            # Not synced, as a decision's commit would queue behind it. Half a file is noticed.
            place.write_bytes(self.to_bytes())
            newest = sorted(place.parent.iterdir(), key=lambda path: -path.stat().st_mtime)
            totals = accumulate([path.stat().st_size for path in newest])
            for count, (path, total) in enumerate(zip(newest, totals, strict=True)):
                if path != place and (count >= CACHED or total > CACHED_BYTES):
                    path.unlink()


def _fields_of(value: Any) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _place(key: str) -> Path:
    return cache_folder() / "checkpoints" / key
