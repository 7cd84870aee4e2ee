"""The choices laid over the book as the edges of a lattice, and read in context."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofer.engine.arrays import Array, Columns, expand, group_min, offsets_of
from proofer.engine.candidates.choices import Choices
from proofer.engine.candidates.weighing import Weights
from proofer.engine.context.corpus import running
from proofer.engine.context.ngrams import Counted, counts_of, extend, table_of
from proofer.engine.context.trigrams import Passage, Steps, best_path, fits
from proofer.engine.findings import Origin
from proofer.engine.text.book import Book
from proofer.engine.text.cases import Case, case_costs
from proofer.engine.text.lattice import Kind
from proofer.engine.text.tokens import following, preceding

_MARGIN = 8.0  # an edge this much worse than the best for its tokens is beyond help from context
_DOUBT_ALLOWANCE = 3.0
_MARK_PROBABILITY = 0.05
_LOST_HYPHEN_COST = 4.0
_SPLIT_COST, _FURTHER_SPLIT_COST = 6.0, 2.0
_SECONDED_COST = 3.0  # at most, to misread what another engine reads
_MARK_COST = 2.5
_ODD_MARK_COST = 6.0


@dataclass(frozen=True)
class Edges(Columns):
    """A choice at one place in the book, sorted by first token. Costs are in nats."""

    span: Array
    choice: Array
    first: Array
    tokens: Array
    kind: Array
    keeps: Array  # it is its token, as it stands
    seconded: Array  # the second engine reads just this
    offered: Array  # the OCR engine had it as an alternative
    case_cost: Array
    cost: Array  # by itself
    mark: Array  # the punctuation that follows it

    @cached_property
    def covered(self) -> tuple[Array, Array]:
        """Every token that an edge covers, with that edge."""
        return expand(self.first, self.tokens)

    def sum_over_tokens(self, by_token: Array) -> Array:
        sums = np.concatenate([[0], np.cumsum(by_token, dtype=np.float64)])
        total: Array = sums[self.first + self.tokens] - sums[self.first]
        return total


def shouting(book: Book) -> Array:
    """For each token, the share of its two neighbours that are in capitals."""
    glossary, form = book.glossary, book.form[book.tokens.word]
    capitals = ((glossary["case"] == Case.CAPITALS)[form]).astype(np.float32)
    share: Array = (preceding(capitals) + following(capitals)) / 2
    return share


def edges_of(book: Book, choices: Choices, weights: Weights) -> Edges:
    lattice, tokens = book.lattice, book.tokens
    as_read = choices.as_read
    alone = weights.word_costs.sum(axis=1) + weights.misreading_cost
    # However plausible a doubtful word's letters, a person will want to see what else it may be.
    in_doubt = np.zeros(len(lattice.reads), np.bool_)
    in_doubt[: len(book.sound)] = ~book.sound
    excuse = _DOUBT_ALLOWANCE * (in_doubt[choices.reading] & (as_read | (choices.forms[:, 0] == 0)))
    best_alone = group_min(choices.reading, alone + excuse, len(lattice.reads), np.inf)
    likely = as_read | (alone < best_alone[choices.reading] + _MARGIN + 2)
    # A person's answer must not turn up as a candidate, or learning from it would be too easy.
    shared = np.flatnonzero(likely & (choices.origin != Origin.ANSWER))
    bounds = offsets_of(choices.reading[shared], len(lattice.reads))
    place, span = expand(bounds[lattice.reading], np.diff(bounds)[lattice.reading])
    seconded, offered = _witnessed(book, choices)
    keys = span * len(alone) + shared[place]
    witnessed = np.union1d(seconded, offered)
    keys = np.sort(np.append(keys, np.setdiff1d(witnessed, keys, True)), kind="stable")
    keys = keys[np.argsort(lattice.first[keys // len(alone)], kind="stable")]
    span, choice = np.divmod(keys, len(alone))

    first, size, kind = (
        lattice.first[span],
        lattice.tokens[span],
        lattice.kind[lattice.reading[span]],
    )
    case = book.glossary["case"][choices.forms]
    later_parts = case_costs(case[:, 1:], weights.title[:, 1:], 0, 0).sum(axis=1)
    case_cost = later_parts[choice] + case_costs(
        case[choice, 0],
        weights.title[choice, 0],
        tokens.opens_sentence[first],
        shouting(book)[first],
    )
    marks = (tokens.wide_end - tokens.wide_start) - (tokens.end - tokens.start)
    explained = _MARK_COST * marks + (_ODD_MARK_COST - _MARK_COST) * tokens.oddness
    cost = alone[choice] + case_cost - (kind == Kind.WIDE) * explained[first]

    cost += (kind == Kind.MERGE) * (_SPLIT_COST + _FURTHER_SPLIT_COST * (size - 2))
    cost += (kind == Kind.LINE_JOIN) * (0 if lattice.hyphenless else _LOST_HYPHEN_COST)
    is_seconded = np.isin(keys, seconded)
    cost -= is_seconded * np.maximum(weights.misreading_cost[choice] - _SECONDED_COST, 0)
    mark = tokens.mark[first + size - 1]
    mark = np.where(kind == Kind.MARK, ord(".") + ord(",") - mark, mark)
    edges = Edges(
        span,
        choice,
        first,
        size,
        kind,
        (kind == Kind.TOKEN) & as_read[choice],
        is_seconded,
        np.isin(keys, offered),
        case_cost,
        cost,
        mark,
    )
    single = kind == Kind.TOKEN
    best = group_min(first[single], (cost + excuse[choice])[single], len(tokens), np.inf)
    close = cost < edges.sum_over_tokens(best) + _MARGIN
    close &= ~_misplaced_marks(book, choices, edges)
    return edges[close | edges.keeps | edges.seconded | edges.offered | (kind == Kind.MARK)]


def _misplaced_marks(book: Book, choices: Choices, edges: Edges) -> Array:
    """Where a word and its wide span have the same cure, only one of the two makes sense."""
    tokens, wide = book.tokens, edges.kind == Kind.WIDE
    near = np.flatnonzero(np.bincount(edges.first[wide], minlength=len(tokens))[edges.first])
    first, choice, wide, single = (
        edges.first[near],
        edges.choice[near],
        wide[near],
        edges.kind[near] == Kind.TOKEN,
    )
    cure, odd = first * len(choices) + choices.spelling[choice], tokens.oddness[first] > 0
    grows = choices.printed.lengths[choice] > tokens.end[first] - tokens.start[first]
    misplaced = np.zeros(len(edges), np.bool_)
    # A word that grows by just the letters that its odd marks stand for must take them along.
    misplaced[near] = single & grows & odd & np.isin(cure, cure[wide])
    # Ordinary marks, such as brackets, stay unless they are letters of the word.
    misplaced[near] |= wide & ~odd & np.isin(cure, cure[single])
    return misplaced


def _witnessed(book: Book, choices: Choices) -> tuple[Array, Array]:
    """The edges that the second engine and the alternatives speak for, as span-and-choice keys."""
    rows = np.flatnonzero(choices.origin & Origin.WITNESS).tolist()
    row_of = {(int(choices.reading[row]), choices.text[row]): row for row in rows}
    seconds, alternatives = book.witnessed

    def keys(readings: "list[tuple[int, str]]") -> Array:
        found = (
            (span, row_of.get((int(book.lattice.reading[span]), text))) for span, text in readings
        )
        size = len(choices.text)
        return np.array([span * size + row for span, row in found if row is not None], np.int64)

    return keys(list(seconds.items())), keys(list(alternatives))


class Decoder:
    def __init__(self, book: Book, choices: Choices, weights: Weights, edges: Edges) -> None:
        self.book, self.edges = book, edges
        self.forms = choices.forms[edges.choice]
        word_costs = weights.word_costs[edges.choice]
        self.steps = Steps(
            edges.first,
            edges.tokens,
            np.column_stack([book.glossary["hash"][self.forms], edges.mark]),
            np.column_stack([np.exp(-word_costs), np.full(len(edges), _MARK_PROBABILITY)]),
            edges.cost - word_costs.sum(axis=1),
        )

    def best_path(self) -> Array:
        knowledge = self.book.knowledge
        return best_path(
            self.steps, len(self.book.tokens), knowledge.published_pairs, knowledge.ngrams
        )

    def fits(self, path: Array) -> Array:
        """How each edge fits among the words of `path`, which also joins the counts.

        The columns are the fit with the words to the left and right, then with their classes.
        """
        book, edges, steps = self.book, self.edges, self.steps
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
        endings = book.glossary["ending"]
        classes = running(endings[self.forms[path]], edges.mark[path])
        counted = table_of(book.knowledge.corpus.ngrams, Counted.of(passage.words, classes))
        word_fits = fits(steps, passage, book.knowledge.published_pairs, counted, True)

        forms, mark = self.forms, edges.mark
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
        )
