"""The gaps between a book's words, and how this book is in the habit of writing them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.findings import Pair, Reading
from proofer.engine.index.readings import Reader
from proofer.engine.strings import numbered
from proofer.engine.text.tokens import Tokens
from proofer.engine.text.typesetting import plain

_STYLES = str.maketrans(
    dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("—–―‒⸗¬", "-") | {"‚": "'", "…": "..."}
)
_CLOSING = re.compile(r"[.,;:!?]+")
_BREAK = re.compile(r"[ \t]*[\n\f]\s*")
_LONGEST_REMEMBERED = 8


@lru_cache(1 << 14)
def outline(gap: str) -> str:
    """With single spaces, and one sign for all the styles of a quotation mark or a dash."""
    return re.sub("-+", "-", re.sub(r"\s+", " ", plain(gap)).translate(_STYLES))


@lru_cache(1 << 14)
def marks_in(gap: str) -> str:
    """What two gaps must share to be the same but for style and spacing."""
    return outline(gap).replace(" ", "")


@dataclass(frozen=True)
class Gaps:
    """One row for each gap, those at the ends of the book included."""

    before: Array  # the token on its left, or -1
    after: Array  # the token on its right, or one past the last
    start: Array
    end: Array
    type: Array
    texts: list[str]  # by type

    @classmethod
    def of(cls, tokens: Tokens) -> "Gaps":
        words = tokens.worded
        start, end = (
            np.append(0, tokens.end[words]),
            np.append(tokens.start[words], len(tokens.text)),
        )
        marked = np.flatnonzero((end - start != 1) | (tokens.code_points[start] != ord(" ")))
        slices = map(slice, start[marked].tolist(), end[marked].tolist())
        texts, numbers = numbered([" ", *map(tokens.text.__getitem__, slices)])
        types = np.zeros(len(start), np.int64)
        types[marked] = numbers[1:]
        return cls(np.append(-1, words), np.append(words, len(tokens)), start, end, types, texts)

    def __len__(self) -> int:
        return len(self.type)

    @cached_property
    def counts(self) -> Counter[str]:
        """Of the gaps inside a line."""
        counts = zip(self.texts, np.bincount(self.type).tolist(), strict=False)
        return Counter({text: count for text, count in counts if not _BREAK.search(text)})

    @cached_property
    def _habits(self) -> dict[str, str]:
        """The book's commonest gap for each outline, and for each run of closing marks."""
        habits: dict[str, str] = {}
        for text, _ in (Counter({", ": 1, ". ": 1}) + self.counts).most_common():
            habits.setdefault(outline(text), text)
            if _CLOSING.fullmatch(marks_in(text)) and text.endswith(" "):
                habits.setdefault(f"={marks_in(text)}", text)
        return habits

    @cached_property
    def _curly(self) -> bool:
        written = "".join(self.counts.elements())
        return sum(map(written.count, "“”")) > written.count('"')

    def styled(self, text: str, original: str) -> str:
        """`text` as this book would write it in place of `original`, with the same line break."""
        closing = _CLOSING.fullmatch(marks := marks_in(text))
        if closing and " " in outline(text):
            text = self._habits.get(f"={marks}", f"{marks} ") if len(marks) == 1 else text
        lines = _BREAK.search(text)
        opening = outline(text[lines.end() :]).count(" ") if lines else None
        text = self._habits.get(outline(text)) or self._quoted(re.sub(r"\s+", " ", text))
        breaks = _BREAK.findall(original)
        if not breaks:
            return text
        parts = text.split(" ")
        cut = len(parts) - 1 - (opening or 0) if len(parts) > 1 else 1
        return " ".join(parts[: max(cut, 1)]) + "".join(breaks) + " ".join(parts[max(cut, 1) :])

    def _quoted(self, text: str) -> str:
        if not self._curly:
            return text.replace("“", '"').replace("”", '"') if '"' in "".join(self.texts) else text
        return re.sub(r'(?<=\s)"(?!\s)', "“", text).replace('"', "”")


def count_gaps(pairs: Sequence[Pair]) -> Counter[tuple[str, str]]:
    """What was read and what was printed between two words of a line that were read rightly."""
    tokens = Tokens.of([pair.ocr for pair in pairs])
    truth, gaps = (
        Reader.of(tokens, [Reading("", "ocr", pair.truth) for pair in pairs]),
        Gaps.of(tokens),
    )
    right = np.append(truth.verdict > 0, False)
    known = right[gaps.before] & right[gaps.after] & np.append(truth.gap_read, False)[gaps.after]
    counts = Counter[tuple[str, str]]()
    for row in np.flatnonzero(known & (gaps.type > 0)).tolist():
        read = gaps.texts[gaps.type[row]]
        printed = truth.gaps.get(int(gaps.after[row]), read)
        if max(len(read), len(printed)) <= _LONGEST_REMEMBERED and "\n" not in read + printed:
            # A curly apostrophe is no error, however the truth writes it.
            counts[read, read if plain(read) == plain(printed) else printed] += 1
    return counts
