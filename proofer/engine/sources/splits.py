"""Any number of words that were read as one, by the cheapest division into dictionary words."""

import numpy as np

from proofer.engine import config
from proofer.engine.automata.automaton import look_up_spans
from proofer.engine.search.graph import CURATED
from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import pack, picked
from proofer.engine.text.tokens import LONGEST_WORD

_SHORTEST, _LONGEST_PART = 7, 16


def propose(request: Request) -> Proposals:
    book, form = request.book, request.book.words
    wanted = ~form.plausible & (form.letters == form.length) & (form.length >= _SHORTEST)
    words = request.words[(wanted & (form.length <= LONGEST_WORD))[request.words]]
    if not (request.thorough and len(words) and book.knowledge.languages):
        return Proposals.of([])
    reads = picked(book.lattice.reads, words)
    keys = pack([read.lower()[: len(read)] for read in reads])

    # By word and position: the cost of the best division up to there, and its last part's length.
    best = np.full((len(words), keys.lengths.max() + 1), np.inf)
    best[:, 0], last = 0, np.zeros(best.shape, np.int64)
    for end in range(1, best.shape[1]):
        rows, sizes = np.flatnonzero(keys.lengths >= end), np.arange(1, min(end, _LONGEST_PART) + 1)
        ends = np.repeat(keys.offsets[rows] + end, len(sizes))
        costs, tags = look_up_spans(
            book.knowledge.automata[0], keys.chars, ends - np.tile(sizes, len(rows)), ends
        )
        costs = np.where(tags & CURATED, costs + config.FURTHER_JOIN_COST, np.inf)
        totals = costs.reshape(len(rows), -1) + best[rows[:, None], end - sizes]
        best[rows, end], last[rows, end] = totals.min(axis=1), sizes[totals.argmin(axis=1)]

    def divided(row: int, end: int) -> str:
        start = end - last[row, end]
        return (divided(row, start) + " " if start else "") + reads[row][start:end]

    cheap = (
        best[np.arange(len(words)), keys.lengths] < request.own_costs[words] + config.SPLIT_MARGIN
    )
    return Proposals.by_type(
        words[cheap], (divided(r, len(reads[r])) for r in np.flatnonzero(cheap).tolist())
    )
