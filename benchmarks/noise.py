"""Made-up OCR errors, for the situations that the corpus lacks: few errors, or a second engine."""

import random
import re
from collections.abc import Sequence

from proofer.engine.priors import Rates

_WORD = re.compile(r"[^\W\d_]+(?:-\n| )?")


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
        """`text` with about this share of its words misread."""
        return _WORD.sub(
            lambda word: self._misread(word[0]) if self.random.random() < share else word[0], text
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
