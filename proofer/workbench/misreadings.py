"""Which errors an OCR engine makes: its confusions, their categories, and each word's risk."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from math import prod
from typing import Any

from proofer.engine.channel.confusions import LONGEST_SIDE, Tally, confusions_between
from proofer.engine.findings import Confusion
from proofer.engine.text.typesetting import BREAK
from proofer.workbench.measures import percentage, words
from proofer.workbench.records import Record, word_errors


class Category(StrEnum):
    """The ten of the OCoRrect report, and one for what they leave out."""

    LETTER_SPLIT = "split of letters"
    LETTER_MERGE = "merge of letters"
    LETTER_SUBSTITUTION = "substitution of letters"
    SPACE_DELETION = "deletion of space"
    SPACE_INSERTION = "insertion of space"
    CASE = "lower and upper case"
    LETTER_DIGIT = "letter and digit"
    LETTER_SYMBOL = "letter and symbol"
    CYRILLIC_LATIN = "Cyrillic and Latin"
    PUNCTUATION = "punctuation"
    OTHER = "other"


EXAMPLES = {
    Category.LETTER_SPLIT: "m → rn",
    Category.LETTER_MERGE: "in → m",
    Category.LETTER_SUBSTITUTION: "h → b",
    Category.SPACE_DELETION: "it is → itis",
    Category.SPACE_INSERTION: "mill → mi ll",
    Category.CASE: "s → S",
    Category.LETTER_DIGIT: "l → 1",
    Category.LETTER_SYMBOL: "y → }'",
    Category.CYRILLIC_LATIN: "п → n",
    Category.PUNCTUATION: ", → .",
    Category.OTHER: "house → hose",
}


def _kinds(text: str) -> set[str]:
    """The scripts of its letters, with `digit` and `symbol` for anything else."""
    return {
        unicodedata.name(char, "?").split()[0]
        if char.isalpha()
        else "digit"
        if char.isdigit()
        else "symbol"
        for char in text
        if not unicodedata.combining(char) and char != " "
    }


def categories(confusion: Confusion) -> Iterator[Category]:
    """One category, or two where a space changed along with other characters."""
    spaces = confusion.read.count(" ") - confusion.printed.count(" ")
    if spaces:
        yield Category.SPACE_INSERTION if spaces > 0 else Category.SPACE_DELETION
    read, printed = (side.replace(" ", "") for side in confusion)
    if read != printed:
        yield _category(read, printed)


def _category(read: str, printed: str) -> Category:
    kinds = _kinds(read) | _kinds(printed)
    scripts = kinds - {"digit", "symbol"}
    if kinds == {"symbol"}:
        return Category.PUNCTUATION
    if not (read and printed and scripts):
        return Category.OTHER
    if "digit" in kinds:
        return Category.LETTER_DIGIT
    if "symbol" in kinds:
        return Category.LETTER_SYMBOL
    if {"CYRILLIC", "LATIN"} <= scripts:
        return Category.CYRILLIC_LATIN
    if read.lower() == printed.lower():
        return Category.CASE
    if len(read) == len(printed):
        return Category.LETTER_SUBSTITUTION
    return Category.LETTER_SPLIT if len(read) > len(printed) else Category.LETTER_MERGE


def _confusions(read: str, printed: str) -> Iterator[Confusion]:
    for confusion in confusions_between(read, printed):
        if len(confusion.read) == len(confusion.printed):
            yield from map(Confusion, *confusion)
        else:
            yield confusion


def _on_one_line(text: str) -> str:
    return " ".join(BREAK.sub("", unicodedata.normalize("NFC", text)).split())


@dataclass
class _Counts:
    tokens: int = 0
    wrong: int = 0
    categories: Counter[Category] = field(default_factory=Counter)

    def report(self, records: Iterable[Record]) -> dict[str, Any]:
        errors, count = word_errors(records)
        return {
            "words_printed": count,
            "word_errors": errors,
            "tokens": self.tokens,
            "wrong": self.wrong,
            "error_rate": percentage(errors, count),
            "categories": {each.name.lower(): self.categories[each] for each in Category},
        }


class Misreadings:
    """Confusions include punctuation. Tokens with no partner are counted, but are no confusions."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        self.tally = Tally()
        self.whole = _Counts()
        self.fonts: defaultdict[str, _Counts] = defaultdict(_Counts)
        self.dropped = self.added = 0
        self.printed_words: Counter[str] = Counter()
        self.misread_words: Counter[str] = Counter()
        seen = Counter((record.ocr, record.truth, record.font) for record in self.records)
        for (read, printed, font), times in seen.items():
            self._add(_on_one_line(read), _on_one_line(printed), font, times)
        self._misread: Counter[str] = Counter()
        for confusion, times in self.tally.confusions.items():
            self._misread[confusion.printed] += times

    def _add(self, read: str, printed: str, font: str | None, times: int) -> None:
        if not (read and printed):
            self.dropped += times * bool(printed)
            self.added += times * bool(read)
            return
        self.tally.add_printed(printed, times)
        confusions = list(_confusions(read, printed))
        for confusion in confusions:
            self.tally.confusions[confusion] += times
        for counts in [self.whole, self.fonts[font]] if font else [self.whole]:
            counts.tokens += times
            counts.wrong += times * bool(confusions)
            for confusion in confusions:
                counts.categories.update(dict.fromkeys(categories(confusion), times))
        read_words = words(read)
        for word in words(printed):
            self.printed_words[word] += times
            self.misread_words[word] += times * (word not in read_words)

    def _rate(self, printed: str) -> float:
        """How often a string was misread. One more, right, reading keeps a rarity from 100%."""
        return min(1.0, self._misread[printed] / (self.tally.printed[printed] + 1))

    def risk(self, word: str) -> float:
        """The chance that some letter or group of letters in `word` is misread, or one added."""
        word = unicodedata.normalize("NFC", word)
        pieces = [
            word[start : start + size]
            for size in range(1, LONGEST_SIDE + 1)
            for start in range(len(word) - size + 1)
        ]
        return 1 - prod(1 - self._rate(piece) for piece in [*pieces, *[""] * (len(word) - 1)])

    def report(self, asked: Iterable[str] = ()) -> dict[str, Any]:
        """The words are those `asked` for, or else all of the truth's, riskiest first."""
        risks = {word: self.risk(word) for word in list(asked) or self.printed_words}
        return {
            **self.whole.report(self.records),
            "dropped": self.dropped,
            "added": self.added,
            "fonts": {
                font: counts.report(each for each in self.records if each.font == font)
                for font, counts in sorted(self.fonts.items())
            },
            "confusions": [
                {
                    "printed": confusion.printed,
                    "read": confusion.read,
                    "count": times,
                    "rate": percentage(times, max(times, self.tally.printed[confusion.printed])),
                    "categories": [each.name.lower() for each in categories(confusion)],
                }
                for confusion, times in self.tally.confusions.most_common()
            ],
            "words": [
                {
                    "word": word,
                    "risk": 100 * risks[word],
                    "count": self.printed_words[word],
                    "misread": self.misread_words[word],
                }
                for word in sorted(risks, key=lambda word: -risks[word])
            ],
        }
