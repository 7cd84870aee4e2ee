"""Telling that two files are one page in two formats, and which of them to read."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from proofer import zips
from proofer.errors import ProoferError
from proofer.formats.books.contents import Contents, Version
from proofer.formats.folders import is_compressed, role
from proofer.formats.registry import FORMATS, read

ROLES = {"ocr2": "a second reading, for --second", "gt": "ground truth"}
Item = TypeVar("Item")
_SAMPLES = 3
_LARGEST_SAMPLE = 2**22  # bytes; a larger file is a whole book, and surely has text
_SHARED_PAIRS = 0.3  # of the pairs of neighbouring words; OCR with 40% word errors keeps as many


def rank(version: Version) -> tuple[int | bool, ...]:
    """Low is good. Files that tie are not versions of each other, and are all read."""
    path, kind = version
    return (
        ["", *ROLES].index(role(path) if role(path) in ROLES else ""),
        [*FORMATS].index(kind),
        role(path) == "pred" or "_searchtext" in path.name or "_bw" in path.name,
        is_compressed(path),
    )


def richest(pages: Sequence[list[Version]]) -> list[list[Version]]:
    """For each page, the versions to read. A format that has only layout and no text is passed."""
    series: dict[tuple[Path, str], list[Path]] = {}
    for versions in pages:
        rivals = [version for version in versions if role(version.path) not in ROLES]
        for path, kind in rivals if rivals[1:] else ():
            series.setdefault((path.parent, kind), []).append(path)
    blank: dict[tuple[Path, str], bool] = {}

    def is_blank(version: Version) -> bool:
        key = version.path.parent, version.format
        if key not in blank:
            blank[key] = key in series and not has_text(series[key])
        return blank[key]

    chosen = []
    for versions in pages:
        ranked = sorted(versions, key=rank)
        usable = (v for v in ranked if role(v.path) not in ROLES and not is_blank(v))
        best = rank(next(usable, ranked[0]))
        chosen.append([version for version in versions if rank(version) == best])
    return chosen


def has_text(paths: Sequence[Path]) -> bool:
    return any(zips.size_of(path) > _LARGEST_SAMPLE or _words(path) for path in _sample(paths))


def shared_pages(one: Contents, other: Contents) -> list[tuple[Path, Path]]:
    """The pages that two folders both have by name, if that is most of them, in other formats."""
    pairs = [
        (min(versions, key=rank), min(other.pages[key], key=rank))
        for key, versions in one.pages.items()
        if key in other.pages
    ]
    shared = [(first.path, second.path) for first, second in pairs if first.format != second.format]
    return shared if 2 * len(shared) >= min(len(one.pages), len(other.pages)) else []


def read_alike(pairs: Sequence[tuple[Path, Path]]) -> bool:
    """Whether namesakes hold the same text. Any two volumes may both have a page 1."""
    shared = total = 0
    for number in _sample(range(len(pairs))):
        one, other = (set(pairwise(_words(path))) for path in pairs[number])
        shared, total = shared + len(one & other), total + min(len(one), len(other))
    return shared > _SHARED_PAIRS * total


def _sample(items: Sequence[Item]) -> Iterable[Item]:
    """From inside the book, since its first and last pages are often blank."""
    places = (len(items) * n // (_SAMPLES + 1) for n in range(1, _SAMPLES + 1))
    return (items[place] for place in dict.fromkeys(places) if items)


def _words(path: Path) -> list[str]:
    try:
        return read(path, may_be_blank=True).text.split()
    except ProoferError:
        return []
