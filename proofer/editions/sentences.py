"""What the ends of a printed line say about the sentence that runs through it."""

import re

from proofer.engine.text.typesetting import HYPHENS, LETTER

# A stop may be followed by closing marks, and by the mark of a footnote.
_STOP = re.compile(r"""[.!?:…。！？؟।][\s'"’”“»«›‹)\]*†‡_¹²³⁰-⁹—–]*(?:(?<=\S)\d{1,2}\)?)?$""")
_BROKEN = re.compile(rf"(?:{LETTER}|\d)[{HYPHENS}]$")
_FIRST = re.compile(r"[^\W_]")


def ends_sentence(line: str) -> bool:
    return bool(_STOP.search(line[-12:]))


def ends_in_hyphen(line: str) -> bool:
    return bool(_BROKEN.search(line[-2:]))


def begins_small(line: str) -> bool:
    first = _FIRST.search(line)
    return bool(first and first[0].islower())


def is_in_capitals(line: str) -> bool:
    """OCR reads some small capitals as small letters, so a few are allowed."""
    capitals = sum(map(str.isupper, line))
    return capitals > 2 and capitals > 3 * sum(map(str.islower, line))
