"""Changes that only a person may make, however sure the ranker is.

OCR ground truth has too few codes, addresses, formulas and verses for the ranker to learn them.
"""

import re

from proofer.engine.text.tokens import GUILLEMETS

_REACH = 40  # characters that are looked at on either side

_VERBATIM = re.compile(
    r"""
    .*(?: :// | \w@\w+\.\w | \w\.(?:com|org|net|edu|txt|pdf|html?|jpg)\b ).*
    | (?: www\. | [A-Z]:\\ | /\w+/ ).*
    | (?:[A-Z][a-z]?\d*)*[A-Z]-?\d+[A-Z]?          # B52, H2O
    | (?:[CDJLcdjl]|[Qq]u)['’][aeiouyé][a-zà-ÿ]+   # c'est, d'ye
    """,
    re.VERBOSE,
)
_ONE_INNER_CAPITAL = re.compile(r"[A-Za-z][a-z]*[A-Z][a-z]+|[A-Z][a-z][A-Z]")  # iPhone, PhD
_APOSTROPHES = ("'", "’")
_OPERATORS = tuple("=^+*/<>×÷")


def needs_a_person(text: str, start: int, end: int, replacement: str, listed: bool) -> bool:
    """`listed` says that a dictionary has the word between `start` and `end` in lower case."""
    word = text[start:end].strip()
    if word.isalpha() and word[1:].islower() and not text.startswith(_APOSTROPHES, end):
        return False
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    if word.lower() == replacement.lower() and not listed and _ONE_INNER_CAPITAL.fullmatch(word):
        return True
    return (
        (not word.isalpha() and _VERBATIM.fullmatch(word) is not None)
        or _drops_a_quote(word, replacement)
        or _is_elision(word, after, replacement)
        or _is_emphasis(before, word, after, replacement)
        or (len(word) == 1 and _is_sign(before, word, after, replacement))
    )


def _drops_a_quote(word: str, replacement: str) -> bool:
    """A guillemet may be a misread letter, but one that merely goes may have closed a quotation."""
    return word != word.strip(GUILLEMETS) == replacement


def _is_elision(word: str, after: str, replacement: str) -> bool:
    """Such as pow'r, o'er and goin'."""
    if after.startswith(_APOSTROPHES) and not after[1:2].isalpha():
        return replacement.startswith(word)
    plain = word.replace("’", "'")
    return "'" in plain and replacement in (plain.replace("'", "e"), plain.replace("'", "v"))


def _is_emphasis(before: str, word: str, after: str, replacement: str) -> bool:
    """Italics in plain text, as in _quite so_."""
    around = before + word + after
    return any(mark in word and mark not in replacement and around.count(mark) > 1 for mark in "_*")


def _is_sign(before: str, char: str, after: str, replacement: str) -> bool:
    """A table's rule, a letter in a formula, or the letter of an item in a list."""
    in_formula = before.rstrip(" ").endswith(_OPERATORS) or after.lstrip(" ").startswith(_OPERATORS)
    in_formula |= char in _OPERATORS and any(sign in before + after for sign in "=<>")
    numbers_item = before.rstrip(" (")[-1:] in ("", "\n") and after.startswith(")")
    return (char == "|" and not replacement) or in_formula or numbers_item
