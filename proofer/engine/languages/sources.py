"""Dictionaries that the user adds, to a project or for all their work."""

from pathlib import Path
from typing import NamedTuple

from proofer.engine.languages.description import user_folder

LIST_KINDS = ("words", "names", "abbreviations")
ANALYSER_KINDS = ("hunspell", "hfstol")
KINDS = (*LIST_KINDS, "text", *ANALYSER_KINDS)


class Source(NamedTuple):
    """`data` is as `proofer.vocabulary.importing` leaves it.

    Lists are UTF-8 lines of a word and, after a tab, its count if it has one. Text is UTF-8.
    A hunspell dictionary is its .aff file, a zero byte and its .dic file.
    """

    kind: str
    name: str
    data: bytes


def user_path(code: str, kind: str, name: str) -> Path:
    return user_folder() / code / f"{name}.{kind}"


def user_sources(code: str) -> list[Source]:
    return [
        Source(path.suffix[1:], path.stem, path.read_bytes())
        for path in sorted((user_folder() / code).glob("*.*"))
        if path.suffix[1:] in KINDS
    ]
