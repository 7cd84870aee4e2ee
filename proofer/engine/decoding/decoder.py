"""Reading the lattice in context: its best path, and how anything else would fit into that."""

from dataclasses import dataclass

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array
from proofer.engine.decoding.edges import Edges
from proofer.engine.decoding.weighing import Weights
from proofer.engine.index.book import BookIndex
from proofer.engine.lm.ngrams import Counted, class_marks, counts_of, extend, running, table_of
from proofer.engine.lm.print_model import chances_of
from proofer.engine.lm.trigrams import Models, Passage, Steps, best_path, fits
from proofer.engine.sources.choices import Choices

_MARK_CHANCES = np.zeros(128)
_MARK_CHANCES[[*map(ord, config.MARK_CHANCES)]] = [*config.MARK_CHANCES.values()]
_RAREST_CLASS = 1e-6


@dataclass(frozen=True)
class Context:
    """The best path, as words and as classes, with the models that judge what lies between them."""

    path: Array  # its edges
    words: Passage
    classes: Passage
    models: Models  # their counts include the path
    class_models: Models

    def fits_of_marks(self, marks: Array, left: Array, right: Array) -> Array:
        """The log probability, by words and by classes, of each mark (or 0 for none) and what
        follows it. It stands between the path's words before `left` and those from `right` on."""
        rows, columns = np.arange(len(marks)), []
        for passage, models, hashed, own in (
            (self.words, self.models, marks, True),
            (self.classes, self.class_models, class_marks(marks), False),
        ):
            steps = Steps(
                rows, 0 * rows, hashed[:, None], _MARK_CHANCES[marks, None], np.zeros(len(rows))
            )
            fit = fits(steps, passage._replace(before=left, after=right), models, own).sum(axis=1)
            columns.append(fit + np.log(np.where(marks > 0, _MARK_CHANCES[marks], 1)))
        return np.column_stack(columns)


def decode(
    book: BookIndex, choices: Choices, weights: Weights, edges: Edges
) -> tuple[Context, Array]:
    """Also gives each edge's fit with its left and its right: by words, by classes in print at
    large, and by classes in this book."""
    knowledge, forms = book.knowledge, choices.forms[edges.choice]
    word_costs, mark_chances = weights.word_costs[edges.choice], _MARK_CHANCES[edges.mark]
    steps = Steps(
        edges.first,
        edges.tokens,
        np.column_stack([book.forms.hash[forms], edges.mark]),
        np.column_stack([np.exp(-word_costs), mark_chances]),
        edges.cost - word_costs.sum(axis=1),
    )
    path = best_path(steps, len(book.tokens), knowledge.models)

    endings = book.forms.ending
    class_chances = chances_of(knowledge.models.printed, endings) + _RAREST_CLASS
    class_steps = steps._replace(
        words=np.column_stack([endings[forms], class_marks(edges.mark)]),
        probabilities=np.column_stack([class_chances[forms], mark_chances]),
    )
    words, classes = (_passage(each, path, len(book.tokens)) for each in (steps, class_steps))
    own_classes = running(endings[forms[path]], edges.mark[path])
    counted = table_of(knowledge.corpus.ngrams, Counted.of(words.words, own_classes))
    models = knowledge.models._replace(counted=counted)
    class_models = Models(table_of(), models.printed, table_of())

    last = forms[np.arange(len(forms)), np.maximum((forms > 0).sum(axis=1) - 1, 0)]
    padded, marked = np.concatenate([[0], own_classes, [0, 0]]), edges.mark > 0
    left, right = words.before[edges.first], words.after[edges.first + edges.tokens]
    size = len(own_classes) + knowledge.corpus.words.total() + 1

    def association(former: Array, latter: Array, own: Array) -> Array:
        together = counts_of(counted, extend(former, latter)) - own
        by_chance = counts_of(counted, former) * counts_of(counted, latter) / size
        ratio: Array = np.log((np.maximum(together, 0) + 0.7) / (by_chance + 0.7))
        return ratio

    opening, closing = endings[forms[:, 0]], endings[last]
    next_class = np.where(marked, edges.mark, padded[right + 1])
    columns = [
        fits(steps, words, models, True),
        fits(class_steps, classes, class_models, False),
        association(padded[left], opening, padded[left + 1] == opening),
        association(closing, next_class, padded[np.maximum(right - marked, 0)] == closing),
    ]
    return Context(path, words, classes, models, class_models), np.column_stack(columns)


def _passage(steps: Steps, path: Array, tokens: int) -> Passage:
    present = steps.words[path] != 0
    ends = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    bounds, every = np.append(steps.first[path], tokens), np.arange(tokens + 1)
    return Passage(
        steps.words[path][present],
        steps.probabilities[path][present],
        ends[np.searchsorted(bounds, every, "right") - 1],
        ends[np.searchsorted(bounds, every, "left")],
    )
