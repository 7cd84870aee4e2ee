"""The choices laid over the book, as the edges of a lattice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, Columns, expand, group_min, offsets_of
from proofer.engine.decoding.weighing import Weights
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.sources.choices import Choices, Placed
from proofer.engine.text.cases import case_costs


@dataclass(frozen=True)
class Edges(Columns):
    """A choice at one place in the book, sorted by first token. Costs are in nats."""

    span: Array
    choice: Array
    first: Array
    tokens: Array
    kind: Array
    keeps: Array  # it is its token, as it stands
    origin: Array  # the sources that proposed it for this very place
    case_cost: Array
    cost: Array  # by itself
    credit: Array  # what its source's score has taken off that
    mark: Array  # the punctuation that follows it

    @cached_property
    def covered(self) -> tuple[Array, Array]:
        """Every token that an edge covers, with that edge."""
        return expand(self.first, self.tokens)

    def sum_over_tokens(self, by_token: Array) -> Array:
        sums = np.concatenate([[0], np.cumsum(by_token, dtype=np.float64)])
        total: Array = sums[self.first + self.tokens] - sums[self.first]
        return total


def edges_of(book: BookIndex, choices: Choices, placed: Placed, weights: Weights) -> Edges:
    lattice, tokens = book.lattice, book.tokens
    as_read = choices.as_read
    alone = weights.word_costs.sum(axis=1) + weights.misreading_cost
    # However plausible a doubtful word's letters, a person will want to see what else it may be.
    in_doubt = np.zeros(len(lattice.reads), np.bool_)
    in_doubt[: len(book.words.plausible)] = ~book.words.plausible
    excuse = config.EDGE_DOUBT_ALLOWANCE * (
        in_doubt[choices.type] & (as_read | (choices.forms[:, 0] == 0))
    )
    best_alone = group_min(choices.type, alone + excuse, len(lattice.reads), np.inf)
    likely = as_read | (alone < best_alone[choices.type] + config.EDGE_MARGIN + 2)
    shared = np.flatnonzero(likely & choices.everywhere)
    bounds = offsets_of(choices.type[shared], len(lattice.reads))
    place, span = expand(bounds[lattice.type], np.diff(bounds)[lattice.type])
    keys, proposed = span * len(alone) + shared[place], placed.span * len(alone) + placed.choice
    keys = np.sort(np.append(keys, np.setdiff1d(np.unique(proposed), keys, True)), kind="stable")
    where = np.searchsorted(keys, proposed)
    origin, vouched = (
        np.zeros(len(keys), np.int64),
        group_min(where, placed.cost, len(keys), np.inf),
    )
    np.bitwise_or.at(origin, where, placed.origin)
    order = np.argsort(lattice.first[keys // len(alone)], kind="stable")
    keys, origin, vouched = keys[order], origin[order], vouched[order]
    span, choice = np.divmod(keys, len(alone))

    first, size, kind = (
        lattice.first[span],
        lattice.tokens[span],
        lattice.kind[lattice.type[span]],
    )
    case = book.forms.case[choices.forms]
    later_parts = case_costs(case[:, 1:], weights.title[:, 1:], 0, 0).sum(axis=1)
    case_cost = later_parts[choice] + case_costs(
        case[choice, 0],
        weights.title[choice, 0],
        tokens.opens_sentence[first],
        book.capitals_around[first],
    )
    marks = (tokens.wide_end - tokens.wide_start) - (tokens.end - tokens.start)
    explained = (
        config.MARK_COST * marks + (config.ODD_MARK_COST - config.MARK_COST) * tokens.oddness
    )
    cost = alone[choice] + case_cost - (kind == Kind.WIDE) * explained[first]

    cost += (kind == Kind.MERGE) * (config.SPLIT_COST + config.FURTHER_SPLIT_COST * (size - 2))
    cost += (kind == Kind.LINE_JOIN) * (0 if lattice.hyphenless else config.LOST_HYPHEN_COST)
    credit = np.maximum(weights.misreading_cost[choice] - vouched, 0)
    cost -= credit
    edges = Edges(
        span,
        choice,
        first,
        size,
        kind,
        (kind == Kind.TOKEN) & as_read[choice],
        origin,
        case_cost,
        cost,
        credit,
        tokens.mark[first + size - 1],
    )
    single = kind == Kind.TOKEN
    best = group_min(first[single], (cost + excuse[choice])[single], len(tokens), np.inf)
    close = cost < edges.sum_over_tokens(best) + config.EDGE_MARGIN
    return edges[edges.keeps | ((close | (origin > 0)) & ~_misplaced_marks(book, choices, edges))]


def _misplaced_marks(book: BookIndex, choices: Choices, edges: Edges) -> Array:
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
