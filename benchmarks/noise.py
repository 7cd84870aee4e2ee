"""Made-up OCR errors, for the situations that the corpus lacks."""

import random
import re
import textwrap
from collections.abc import Callable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

from proofer.document import Word
from proofer.engine.priors import Rates

_WORD = re.compile(r"[^\W\d_]+(?:-\n| )?")
_SPACED_WORD = re.compile(r"(?<= )[^\W\d_]+ ")
_SCRAPS = "aceiilmnorrstuvwxyzkqfj13JIM"

# One engine's habits on one typeface: what is printed, and what is read instead.
HABITS = [
    (r"\bI\b", "l"),
    (r"\bI\b", "|"),
    (r"\bI\b", "1"),
    (r"\bI(?=[A-Z])", "l"),
    (r"\bI(?=[a-z])", "l"),
    (r"s(?=[a-zé])", "f"),
    (r"(?<=[a-z])-\n", "s\n"),
    (r"(?<=[a-z])-\n", "z\n"),
    (r"(?<=[a-z])-\n", "- "),
    (r"(?<=[a-z])-\n", " "),
    (r"(?<=[a-z])-\n", "-"),
    (r"(?<=[^\W\d]) (?=[^\W\d])", ""),
    ("“", "‘‘"),
    ("”", "’’"),
    ('"', "''"),
    ("„", ",,"),
    (r"(?<=\w),(?=\s)", "."),
    (r"(?<=\w),(?= [a-zа-я])", "."),
    ("§", "$"),
]
_MARK_FAULTS = [  # where, how often against the errors in words, and what is read
    (r"(?<=\w)(?= \w)", 0.03, [".", ".", ",", "'", "’", ":", " .", " '", " -"]),
    (r"(?<= )(?=\w)", 0.03, [".", "'", "‘", ",", "-", '"']),
    (r"(?<=\w),(?=\s)", 0.4, [".", " ,", ",.", ",,", ".,", ";", ""]),
    (r"(?<=\w)\.(?=\s)", 0.4, [",", ",", "..", ".,", " .", ""]),
    (r"(?<=\w);(?=\s)", 0.4, [";;", ":", " ;;"]),
    (r"(?<=\w)\?(?=\s)", 0.4, [" '"]),
]


class Noise:
    def __init__(self, rates: Rates, look_alikes: Sequence[tuple[str, str]], seed: int) -> None:
        self.random = random.Random(seed)
        self.readings: dict[str, list[tuple[str, float]]] = {}
        # Flattened rates give the rarer confusions their turn.
        for (read, printed), rate in {**dict.fromkeys(look_alikes, 5e-3), **rates}.items():
            if printed.isalpha() and 2e-4 < rate < 0.1:
                self.readings.setdefault(printed, []).append((read, rate**0.7))
        self.twins: dict[str, list[str]] = {}
        for read, printed in look_alikes:
            if read.isascii() and not printed.isascii():
                self.twins.setdefault(printed, []).append(read)

    def added_to(self, text: str, share: float) -> str:
        """`text` with about this share of its words misread, and a few of its marks."""
        return self.with_wrong_marks(self._some(_WORD, self._misread, text, share), share)

    def with_wrong_marks(self, text: str, share: float) -> str:
        for pattern, rate, readings in _MARK_FAULTS:
            text = self._some(
                pattern, lambda _, r=readings: self.random.choice(r), text, rate * share
            )
        return text

    def with_habit(self, text: str, habit: tuple[str, str], share: float) -> str:
        return self._some(habit[0], lambda _: habit[1], text, share * (1 if habit[1] else 0.02))

    def with_accidents(self, text: str) -> str:
        """Drop capitals that come apart or are lost, and stretches that lose their spaces."""

        def drop_capital(word: str) -> str:
            return self.random.choice([f"{word[0]} ", f"{word[0]}\n", "", word[0]]) + word[1:]

        text = self._some(r"(?<=\W\n)[A-Z]{3,}(?= [a-z])", drop_capital, text, 0.7)
        run = rf"\b[^\W\d]+(?: [^\W\d]+){{2,{self.random.randint(2, 6)}}}\b"
        return self._some(run, lambda words: words.replace(" ", ""), text, 0.01)

    def with_garbles(self, text: str, share: float) -> str:
        """Words under a blot, which come out as a few scraps."""

        def scraps(_: str) -> str:
            sizes = self.random.choices([1, 2, 3, 4], k=self.random.randint(1, 4))
            return "".join("".join(self.random.choices(_SCRAPS, k=size)) + " " for size in sizes)

        return self._some(r"(?<= )[^\W\d]{5,} ", scraps, text, share)

    def with_other_words(self, text: str, words: Sequence[str], share: float) -> str:
        """As a reader with a dictionary errs: towards another word that looks like it."""

        def other(word: str) -> str:
            near = process.extract(word[:-1], words, scorer=ratio, limit=5)
            return self.random.choice(near)[0] + " "

        return self._some(_SPACED_WORD, other, text, share)

    def with_quotes(self, text: str) -> str:
        """Right text, with a few phrases set off in a style of their own."""
        opening, closing = self.random.choice(["‘’", "‘’", "''", "“”"])
        phrase = r"(?<=\w )\w+(?: \w+){0,2}(?= \w)"
        return self._some(phrase, lambda words: opening + words + closing, text, 0.02)

    def doubts(self, read: str, printed: str) -> tuple[Word, ...]:
        """An engine's confidence in each word: low for most wrong ones, and for a few others."""
        chunks = list(re.finditer(r"\S+", read))
        blocks = Levenshtein.editops([c[0] for c in chunks], printed.split()).as_matching_blocks()
        right = {block.a + step for block in blocks for step in range(block.size)}
        return tuple(
            Word(
                *chunk.span(), confidence=self.random.uniform(*((0, 0.7) if low else (0.85, 0.97)))
            )
            for number, chunk in enumerate(chunks)
            for low in [self.random.random() < (0.02 if number in right else 0.6)]
        )

    def reworded(self, text: str, read: str, share: float) -> str:
        """As a language model may: it guesses wrongly at what was misread, and alters the rest."""
        words, legible = sorted({*_SPACED_WORD.findall(text)}), {*_SPACED_WORD.findall(read)}

        def other(word: str) -> str:
            if self.random.random() > share * (0.2 if word in legible else 4):
                return word
            near = [each for each, *_ in process.extract(word, words, scorer=ratio, limit=3)]
            return self.random.choice(
                [*near, *near, self.random.choice(words), word[:-2] + " ", ""]
            )

        return self._some(_SPACED_WORD, other, text, 1)

    def typeset(self, text: str) -> str:
        """Paragraphs broken into lines with hyphens, some of them opening in capitals."""
        paragraphs = []
        if self.random.random() < 0.4:
            text = text.translate(str.maketrans('“”«»"', self.random.choice(["‘’‘’'", "'''''"])))
        for paragraph in text.splitlines():
            if self.random.random() < 0.25:
                paragraph = re.sub(r"^[A-Z][a-z]{2,}\b", lambda word: word[0].upper(), paragraph)
            elif self.random.random() < 0.2 and len(paragraph) < 50:
                paragraph = paragraph.upper()
            lines = textwrap.fill(paragraph, 64, break_on_hyphens=False)
            breakable = r"\n[^\W\d]{1,4}[aeiouаеиоу](?=[^\W\daeiouаеиоу][aeiouаеиоу][^\W\d])"
            paragraphs.append(self._some(breakable, lambda head: f" {head[1:]}-\n", lines, 0.9))
        return self.random.choice(["\n", "\n\n"]).join(paragraphs)

    def _some(
        self, pattern: str | re.Pattern[str], change: Callable[[str], str], text: str, share: float
    ) -> str:
        return re.sub(
            pattern, lambda m: change(m[0]) if self.random.random() < share else m[0], text
        )

    def _misread(self, word: str) -> str:
        letters, chance = word.rstrip("-\n "), self.random.random()
        end, place = word[len(letters) :], self.random.randrange(len(letters))
        if end == "-\n" and chance < 0.6:
            return letters + self.random.choice(["", "", ".", "—"]) + "\n"
        if chance < 0.5 and all(letter in self.twins for letter in letters):
            return "".join(self.twins[letter][0] for letter in letters) + end
        if chance < 0.06 and end == " ":
            return letters
        if chance < 0.11 and place:
            return word[:place] + " " + word[place:]
        if chance < 0.16 and place:
            return word[:place] + word[place].swapcase() + word[place + 1 :]
        if chance < 0.18:
            return letters + self.random.choice(["^", " ~", " |", "•", " ^"]) + end
        for _ in range(self.random.choice([1, 1, 1, 1, 2])):
            letters = self._confused(letters)
        return letters + end

    def _confused(self, word: str) -> str:
        options = [
            (word[:start] + read + word[start + size :], weight)
            for start in range(len(word))
            for size in (1, 2)
            if start + size <= len(word)
            for read, weight in self.readings.get(word[start : start + size], ())
        ]
        return self.random.choices(*zip(*options, strict=True))[0] if options else word
