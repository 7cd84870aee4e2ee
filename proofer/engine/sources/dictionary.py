"""The dictionaries' words that the channel could have turned into the text."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, group_max, group_min
from proofer.engine.index.lattice import Kind
from proofer.engine.sources.request import Found, Proposals, Request
from proofer.engine.text.cases import Case


class Listed(NamedTuple):
    finds: list[Found]
    best: Array  # by word: the cost of its cheapest explanation
    limits: Array  # by type: nothing costlier is a candidate


_searched = WeakKeyDictionary[Request, Listed]()


def propose(request: Request) -> Proposals:
    return Proposals.join([found.proposals() for found in search(request).finds])


def search(request: Request) -> Listed:
    """Other sources build on this, so it is done once for a request."""
    if request not in _searched:
        _searched[request] = _search(request)
    return _searched[request]


def _search(request: Request) -> Listed:
    book, words = request.book, request.words
    best, limits = request.own_costs.copy(), np.full(len(book.lattice.reads), np.inf)

    def cheapest(found: Found) -> Array:
        return group_min(found.types, found.costs, len(limits), np.inf)

    doubtful, irregular = ~book.words.plausible[words], book.words.case[words] == Case.IRREGULAR
    # A word that looks right has a tight limit, so that it costs almost nothing.
    bounds = best[words] + config.SEARCH_MARGIN + config.DOUBT_ALLOWANCE * doubtful + 10 * irregular
    finds = [request.walk(words, bounds, config.QUICK_BEAM)]
    costs = cheapest(finds[0])[words]
    if request.thorough:
        again = doubtful & (costs > config.WELL_EXPLAINED)
        tighter = np.minimum(bounds, costs + config.SEARCH_MARGIN)
        finds.append(request.walk(words[again], tighter[again], config.WIDE_BEAM))
        costs = np.minimum(costs, cheapest(finds[-1])[words])
    best[words] = np.minimum(best[words], costs + 2)
    limits[words] = np.minimum(bounds, costs + config.RIVAL_MARGIN)

    # A longer span must do nearly as well as the best for its tokens, one by one.
    lattice, longer = book.lattice, request.of_kind(Kind.WIDE, Kind.MERGE, Kind.LINE_JOIN)
    sums = np.concatenate([[0], np.cumsum(best[book.tokens.word])])
    as_tokens = sums[lattice.first + lattice.tokens] - sums[lattice.first]
    bounds = group_max(lattice.type, as_tokens, len(limits), 0)[longer] + config.JOINING_MARGIN
    bounds[lattice.kind[longer] == Kind.WIDE] += 8
    found = request.walk(longer, bounds, config.JOINING_BEAM)
    limits[longer] = np.minimum(bounds, cheapest(found)[longer] + config.RIVAL_MARGIN)
    several = found.texts.count_where(found.texts.chars == ord(" ")) > 0
    finds.append(found.where(~several | (lattice.kind[found.types] != Kind.LINE_JOIN)))

    if book.knowledge.two_scripts:
        finds.insert(0, _in_the_other_script(request))
    return Listed([found.where(found.costs < limits[found.types]) for found in finds], best, limits)


def _in_the_other_script(request: Request) -> Found:
    """Such as Cyrillic words that were read as Latin ones, and the reverse."""
    book, words = request.book, request.words
    non_latin = book.non_latin_types[book.tokens.word].mean()
    foreign = book.non_latin_types[words] != (non_latin > 0.5)
    quoting = min(non_latin, 1 - non_latin) > 0.01
    unsure = ~book.words.plausible[words] | (book.words.length[words] < 4)
    words = words[foreign | (quoting & unsure)]
    limits = request.own_costs[words] + config.SEARCH_MARGIN + 3 - config.CROSSING_COST
    moves = request.moves_of(request.channel.crossed(book.knowledge.non_latin))
    return request.walk(words, limits, config.CROSSING_BEAM, moves)
