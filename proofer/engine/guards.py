"""Changes that only a person may make, however sure the ranker is.

OCR ground truth has too few codes, addresses, brand names and tables for the ranker to learn them.
"""

import re

_ADDRESS = re.compile(
    r"://|^www\.|\w@\w+\.\w|^[A-Z]:\\|\w\.(?:com|org|net|edu|txt|pdf|html?|jpg)\b"
)
_CODE = re.compile(r"(?:[A-Z][a-z]?\d*)*[A-Z]-?\d+[A-Z]?")  # B52, H2O
_ELISION = re.compile(r"(?:[CDJLcdjl]|[Qq]u)['’][aeiouyé][a-zà-ÿ]+")  # c'est, d'ye
_ONE_INNER_CAPITAL = re.compile(r"[A-Za-z][a-z]*[A-Z][a-z]*")  # iPhone, PhD


def needs_a_person(text: str, replacement: str, ordinary_word: bool) -> bool:
    """`ordinary_word` says that a dictionary has the text in lower case."""
    if text.lower() == replacement.lower():
        return not ordinary_word and _ONE_INNER_CAPITAL.fullmatch(text) is not None
    if text.strip() == "|":
        return not replacement
    if text.isalpha():
        return False
    return bool(_ADDRESS.search(text) or _CODE.fullmatch(text.strip()) or _ELISION.fullmatch(text))
