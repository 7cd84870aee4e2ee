"""Names, compounds and the words of a language with no dictionary, from the character model."""

import numpy as np

from proofer.engine import config
from proofer.engine.search.moves import noisy_moves
from proofer.engine.search.walk import walk
from proofer.engine.sources import dictionary
from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import unpack


def propose(request: Request) -> Proposals:
    book, calibration = request.book, request.calibration
    words = request.words[(~book.words.plausible & (book.words.length > 3))[request.words]]
    model = book.characters.trusting(calibration.trust)
    graph = request.graph.emptied().extended(model.automaton())
    moves = noisy_moves(graph, -np.log([calibration.novelty]), request.channel, (), np.empty(0))
    limits = dictionary.search(request).best[words] + config.UNLISTED_MARGIN
    found, printed = walk(
        graph, moves, book.lattice.packed.take(words), limits, config.UNLISTED_BEAM
    )
    return Proposals.by_type(words[found["word"]], unpack(printed))
