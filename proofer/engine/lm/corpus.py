"""What trusted text teaches: its words, their case and their neighbours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from proofer.engine.lm.ngrams import Counted, endings, hashes, running
from proofer.engine.text.tokens import LONGEST_WORD, Tokens


@dataclass(frozen=True)
class Corpus:
    words: Counter[str] = field(default_factory=Counter)  # in lower case
    inner_forms: Counter[str] = field(default_factory=Counter)  # as written inside a sentence
    ngrams: Counted = field(default_factory=lambda: Counted.sum([]))

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Corpus":
        tokens = Tokens.of(texts)
        inner = np.bincount(tokens.word[~tokens.opens_sentence], minlength=len(tokens.words))
        words, inner_forms = Counter[str](), Counter[str]()
        for form, count, inside in zip(
            tokens.words, tokens.counts.tolist(), inner.tolist(), strict=True
        ):
            if 0 < len(form) <= LONGEST_WORD:
                words[form.lower()] += count
                inner_forms[form] += inside
        ngrams = Counted.of(
            running(hashes([word.lower() for word in tokens.words])[tokens.word], tokens.mark),
            running(endings(tokens.words)[tokens.word], tokens.mark),
        )
        return cls(words, +inner_forms, ngrams)

    def __add__(self, other: "Corpus") -> "Corpus":
        if not self.words or not other.words:
            return self if self.words else other
        return Corpus(
            self.words + other.words,
            self.inner_forms + other.inner_forms,
            Counted.sum([self.ngrams, other.ngrams]),
        )
