"""Rewrite dictionaries as files: one `source<TAB>replacement` a line, every character literal."""

import re
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from proofer import formats
from proofer.errors import ProoferError
from proofer.files import read_at_most, write_atomically

MAX_BYTES = 64 * 2**20
_COMMENT = re.compile(r"#+ +\w")
_HEADING = re.compile(
    r"\s*(source|original|ocr|old|wrong|error|find|search)\s*\t"
    r"\s*(replacement|replace( with)?|target|new|right|correct(ion|ed)?)\s*|from\tto",
    re.IGNORECASE,
)


def read_rules(path: Path) -> dict[str, str]:
    data = read_at_most(path, MAX_BYTES)
    try:
        return parse_rules(formats.decode(data))
    except ProoferError as error:
        raise ProoferError(f"{path}: {error}") from None


def parse_rules(text: str) -> dict[str, str]:
    rules: dict[str, str] = {}
    rows = [line.partition("\t") for line in text.split("\n")]
    for number, (source, tab, replacement) in enumerate(rows, 1):
        replacement = replacement.rstrip("\t")  # a spreadsheet's empty columns
        if not (source or replacement) or (not tab and source.strip()[:1] in ("", "#")):
            continue
        if _COMMENT.match(source) and not replacement:  # a spreadsheet has given it a tab
            continue
        if not rules and _HEADING.fullmatch(f"{source}\t{replacement}"):
            continue
        if not rules and tab and not replacement and _is_title(source, rows[number : number + 1]):
            raise ProoferError(
                f"line {number} looks like a title, but would delete {source[:40]!r}. "
                "Put # and a space before a title, or move a rule further down."
            )
        if not tab:
            raise ProoferError(f"line {number} has no tab. Write source<TAB>replacement.")
        if not source:
            raise ProoferError(f"line {number} has an empty source. Give the text to replace.")
        if "\t" in replacement:
            raise ProoferError(f"line {number} has a third column. Write source<TAB>replacement.")
        if rules.setdefault(source, replacement) != replacement:
            raise ProoferError(
                f"line {number} has a second replacement for {source[:40]!r}. Keep one of them."
            )
    if not rules:
        raise ProoferError("there are no rules. Write one source<TAB>replacement a line.")
    return rules


def _is_title(text: str, following: list[tuple[str, str, str]]) -> bool:
    """Words above an empty row or the columns' headings, or one word that heads the rules.

    A phrase directly above them is a rule, as "Digitized by Google" often is.
    """
    below = "".join(following[0]) if following else ""
    is_apart = bool(_HEADING.fullmatch(below.rstrip("\t"))) or set(below) == {"\t"}
    is_one_word = len(text) > 2 and text.isalpha() and text[0].isupper()
    return any(map(str.isalpha, text)) and (is_apart or (is_one_word and bool(below)))


def quoting_notice(rules: Mapping[str, str]) -> str | None:
    """A warning if a cell may have been put in quotation marks by a spreadsheet."""
    for cell in chain.from_iterable(rules.items()):
        if len(cell) > 2 and cell[0] == cell[-1] == '"':
            return f"The quotation marks in {cell[:40]} count as text. Remove any that should not."
    return None


def write_rules(path: Path, rules: Mapping[str, str]) -> None:
    write_atomically(path, rules_text(rules).encode())


def rules_text(rules: Mapping[str, str]) -> str:
    for source, replacement in rules.items():
        if not source or not {"\t", "\n", "\r"}.isdisjoint(source + replacement):
            raise ProoferError(
                f"the rule for {source!r} is empty or spans a tab or a line end. Leave it out."
            )
    return "".join(f"{old}\t{new}\n" for old, new in rules.items())
