"""Reading the lattice in context: its best path, and how each edge fits into that."""

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array
from proofer.engine.decoding.edges import Edges
from proofer.engine.decoding.weighing import Weights
from proofer.engine.index.book import BookIndex
from proofer.engine.lm.corpus import running
from proofer.engine.lm.ngrams import Counted, counts_of, extend, table_of
from proofer.engine.lm.trigrams import Passage, Steps, best_path, fits
from proofer.engine.sources.choices import Choices


def decode(
    book: BookIndex, choices: Choices, weights: Weights, edges: Edges
) -> tuple[Array, Array]:
    """How each edge fits among the words of the best path, and the edges of that path.

    The columns are the fit with the words to the left and right, then with their classes.
    """
    knowledge, forms, mark = book.knowledge, choices.forms[edges.choice], edges.mark
    word_costs = weights.word_costs[edges.choice]
    steps = Steps(
        edges.first,
        edges.tokens,
        np.column_stack([book.forms.hash[forms], mark]),
        np.column_stack([np.exp(-word_costs), np.full(len(edges), config.MARK_PROBABILITY)]),
        edges.cost - word_costs.sum(axis=1),
    )
    path = best_path(steps, len(book.tokens), knowledge.published_pairs, knowledge.ngrams)
    present = steps.words[path] != 0
    ends = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    bounds = np.append(edges.first[path], len(book.tokens))
    every = np.arange(len(book.tokens) + 1)
    passage = Passage(
        steps.words[path][present],
        steps.probabilities[path][present],
        ends[np.searchsorted(bounds, every, "right") - 1],
        ends[np.searchsorted(bounds, every, "left")],
    )
    endings = book.forms.ending
    classes = running(endings[forms[path]], edges.mark[path])
    counted = table_of(book.knowledge.corpus.ngrams, Counted.of(passage.words, classes))
    word_fits = fits(steps, passage, book.knowledge.published_pairs, counted, True)

    last = forms[np.arange(len(forms)), np.maximum((forms > 0).sum(axis=1) - 1, 0)]
    padded = np.concatenate([[0], classes, [0, 0]])
    left, right = passage.before[edges.first], passage.after[edges.first + edges.tokens]
    size = len(classes) + book.knowledge.corpus.words.total() + 1

    def association(former: Array, latter: Array, own: Array) -> Array:
        together = counts_of(counted, extend(former, latter)) - own
        by_chance = counts_of(counted, former) * counts_of(counted, latter) / size
        ratio: Array = np.log((np.maximum(together, 0) + 0.7) / (by_chance + 0.7))
        return ratio

    own_last = padded[np.maximum(right - (mark > 0), 0)]
    next_class = np.where(mark > 0, mark, padded[right + 1])
    return np.column_stack(
        [
            word_fits,
            association(
                padded[left], endings[forms[:, 0]], padded[left + 1] == endings[forms[:, 0]]
            ),
            association(endings[last], next_class, own_last == endings[last]),
        ]
    ), path
