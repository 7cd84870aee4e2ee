"""The five named scores of the OCoRrect report, each from 0 (bad) to 1 (good)."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import look_up
from proofer.engine.channel.channel import Channel
from proofer.engine.channel.symbols import Symbols
from proofer.engine.findings import SCORES
from proofer.engine.knowledge import Knowledge
from proofer.engine.lm.ngrams import hashes
from proofer.engine.lm.trigrams import Passage, Steps, fits
from proofer.engine.strings import pack
from proofer.engine.text.tokens import LONGEST_WORD, words_of
from proofer.engine.text.typesetting import plain

_HOPELESS = 25.0  # the cost, in nats, that scores 0


def named_scores(
    length: Array,
    distance: Array,
    word_cost: Array,
    misreading_cost: Array,
    fit: Array,
    second: Array,
) -> Array:
    """One row of SCORES a candidate. `second` is how many characters nearer than the text it is to
    the second engine's reading, and infinite if it is that reading."""
    scores = [
        1 - distance / (length + distance + 1e-9),
        1 - word_cost / _HOPELESS,
        1 - misreading_cost / _HOPELESS,
        1 / (1 + np.exp(-fit.clip(-20, 20) / 2)),
        np.where(np.isinf(second), 1, 0.5 + second.clip(-3, 3) / 7),
    ]
    return np.column_stack(scores).clip(0, 1)


class Scorer:
    """Scores anybody's candidates for one word, with no book to calibrate on."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        letters = "".join(language.alphabet for language in knowledge.dictionaries)
        confused = "".join(side for rule in knowledge.rates for side in rule)
        self.channel = Channel.of(Symbols(letters + letters.upper() + confused), knowledge.rates)
        self.corpus_size = knowledge.corpus.words.total() + 3000

    def _probabilities(self, words: Sequence[str]) -> Array:
        counts = np.array([self.knowledge.corpus.words[word] for word in words])
        listed = sum(np.exp(-look_up(automaton, words)[0]) for automaton in self.knowledge.automata)
        probabilities: Array = listed + counts / self.corpus_size + np.exp(-_HOPELESS)
        return probabilities

    def scores(
        self, text: str, candidates: Sequence[str], before: str, after: str, second: str | None
    ) -> list[dict[str, float]]:
        read, texts = plain(text)[:LONGEST_WORD], [plain(c)[:LONGEST_WORD] for c in candidates]
        left, right = words_of(before).lower().split()[-2:], words_of(after).lower().split()[:2]
        words = [candidate.lower() for candidate in texts]
        alone, around = np.split(self._probabilities(words + left + right), [len(words)])
        zeros, place = np.zeros(len(words), np.int64), np.full(2, len(left))
        steps = Steps(
            zeros,
            zeros + 1,
            np.column_stack([hashes(words), zeros]),
            np.column_stack([alone, zeros]),
            np.zeros(len(words)),
        )
        passage = Passage(hashes(left + right), around, place, place)
        fit = fits(steps, passage, self.knowledge.models, False)

        def distances(source: str) -> Array:
            return np.array(
                [Levenshtein.distance(source, text) for text in [read, *texts]], np.float64
            )

        far = distances(plain(second or ""))
        closer = np.where(far[1:] > 0, far[0] - far[1:], np.inf) if second else zeros
        misreading_cost = self.channel.costs.between(pack([read]), zeros, pack(texts))
        table = named_scores(
            zeros + len(read),
            distances(read)[1:],
            -np.log(alone),
            misreading_cost,
            fit.sum(axis=1),
            closer,
        )
        return [dict(zip(SCORES, row, strict=True)) for row in table.tolist()]
