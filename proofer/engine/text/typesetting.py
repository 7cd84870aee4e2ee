"""The engine compares plain forms of words, and puts its corrections back in the book's own type.

A plain form has no long s, ligature, combining e, stress mark, curly apostrophe or line break.
None of those is an error, so a correction must leave them as they were.
"""

import re
import unicodedata
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

MARKS = "\u0300-\u036f"
HYPHENS = "-¬⸗\u00ad\u2010"
LETTER = rf"(?:[^\W\d_]|[{MARKS}])"
BREAK = re.compile(rf"(?<={LETTER})[{HYPHENS}]\s+(?=[^\W\d_])")
_GRAPHEME = re.compile(rf".[{MARKS}]*", re.DOTALL)
_PLAIN = str.maketrans(
    {"ſ": "s", "’": "'", "‘": "'", "\u2010": "-", "\u0364": "\u0308", "\u00ad": None}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
SPECIAL_CODE_POINTS = [*_PLAIN, *range(0x300, 0x370), ord("\n")]
_MAY_DIFFER = re.compile(r"[^!-~À-ž\u0400-\u0481 ]|- ")
_SMALL_E = str.maketrans({"ä": "a\u0364", "ö": "o\u0364", "ü": "u\u0364"})


def plain(text: str) -> str:
    if not _MAY_DIFFER.search(text):
        return text
    joined = BREAK.sub("", text).translate(_PLAIN)
    return unicodedata.normalize("NFC", joined).replace("\u0301", "")


@dataclass(frozen=True)
class Typeface:
    """How a book writes the characters that plain forms leave out."""

    long_s: bool = False
    small_e: bool = False
    decomposed: bool = False
    apostrophe: str = "'"
    hyphen: str = "-"

    @classmethod
    def of(cls, text: str) -> "Typeface":
        umlauts = sum(map(text.count, "äöü"))
        composed = sum(map(text.count, "äöüéйё"))
        return cls(
            long_s=text.count("ſ") > text.count("s") / 4,
            small_e=text.count("\u0364") > umlauts / 4,
            decomposed=sum(map(text.count, "\u0308\u0306")) > composed,
            apostrophe=max("'’", key=text.count),
            hyphen=max(HYPHENS, key=lambda sign: text.count(sign + "\n")),
        )

    @property
    def ordinary(self) -> bool:
        """Whether new letters can be written in their plain forms."""
        return not (self.long_s or self.small_e or self.decomposed) and self.apostrophe == "'"

    def may_alter(self, word: str) -> bool:
        accented = (self.small_e or self.decomposed) and not word.isascii()
        return accented or (self.long_s and "s" in word) or (self.apostrophe != "'" and "'" in word)

    def set(self, original: str, corrected: str) -> str:
        """The plain form `corrected`, written as a replacement for `original`."""
        if gap := BREAK.search(original):
            return self.set_broken(
                original[: gap.start()], gap[0], original[gap.end() :], corrected
            )
        read = plain(original)
        if read == original and not self.may_alter(corrected):
            return corrected
        pieces = [self._written(corrected, place) for place in range(len(corrected))]
        landing = {
            block.a + step: block.b + step
            for block in Levenshtein.editops(read, corrected).as_matching_blocks()
            for step in range(block.size)
        }
        done = 0
        for grapheme in _GRAPHEME.findall(original):
            size = len(plain(grapheme))
            first = landing.get(done)
            if first is not None and size == 0:
                pieces[first] = grapheme + pieces[first]
            elif first is not None and landing.get(done + size - 1) == first + size - 1:
                hidden = "\u00ad" if pieces[first].startswith("\u00ad") else ""
                pieces[first : first + size] = [hidden + grapheme] + [""] * (size - 1)
            done += size
        return "".join(pieces)

    def set_broken(self, head: str, gap: str, tail: str, corrected: str) -> str:
        """Repair a word in its two halves, with `gap` (a hyphen and a line break) between them."""
        read = plain(head) + plain(tail)
        cut = _landing_of(len(plain(head)), read, corrected)
        first, second = corrected[:cut], corrected[cut:]
        if first.endswith(" ") or second.startswith(" "):
            gap = gap.lstrip(HYPHENS)
        elif gap == "- " and (first.endswith("-") or second.startswith("-")):
            gap = "-"
        return self.set(head, first.rstrip("- ")) + gap + self.set(tail, second.lstrip("- "))

    def _written(self, word: str, place: int) -> str:
        char = word[place]
        if char == "s" and self.long_s and word[place + 1 : place + 2].isalpha():
            return "ſ"
        if char == "'":
            return self.apostrophe
        char = char.translate(_SMALL_E) if self.small_e else char
        return unicodedata.normalize("NFD", char) if self.decomposed else char


def _landing_of(cut: int, read: str, corrected: str) -> int:
    """Where position `cut` of `read` falls in `corrected`, leaving a letter on either side."""
    place = len(corrected)
    for block in Levenshtein.opcodes(read, corrected):
        if block.src_start < cut <= block.src_end:
            place = min(block.dest_start + cut - block.src_start, block.dest_end)
    return max(1, min(place, len(corrected) - 1))
