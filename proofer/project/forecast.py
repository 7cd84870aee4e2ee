"""What a training gives: the engine's analysis and the rules' edits. It is cached on disk."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from proofer.engine.analysis import Analysis
from proofer.files import write_atomically
from proofer.places import cache_folder
from proofer.project.stakes import Stakes, stakes_of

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
    analysis: Analysis

    @cached_property
    def stakes(self) -> Stakes:
        return stakes_of(self.analysis)

    def to_bytes(self) -> bytes:
        head = {part.name: getattr(self, part.name) for part in fields(self)[:-1]}
        return json.dumps(head).encode() + b"\n" + self.analysis.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        line, _, analysis = data.partition(b"\n")
        head = json.loads(line)
        head["rules"] = [RuleEdit(*rule) for rule in head["rules"]]
        return cls(**head, analysis=Analysis.from_bytes(analysis))


def cached_forecast(key: str) -> Forecast | None:
    try:
        data = _place(key).read_bytes()
    except OSError:
        return None
    checksum, body = data[:32], data[32:]
    return Forecast.from_bytes(body) if checksum == hashlib.sha256(body).digest() else None


def cache_forecast(forecast: Forecast) -> None:
    place, body = _place(forecast.key), forecast.to_bytes()
    with suppress(OSError):  # without the cache, resuming is only slower
        write_atomically(place, hashlib.sha256(body).digest() + body)
        by_age = sorted(place.parent.glob("*.forecast"), key=lambda path: path.stat().st_mtime)
        for path in by_age[:-CACHED_FORECASTS]:
            path.unlink()


def _place(key: str) -> Path:
    return cache_folder() / "forecasts" / f"{key}.forecast"
