"""A broken word whose hyphen was read as one more letter, as Fraktur's often is: `Mans↵gel`."""

import numpy as np

from proofer.engine import config
from proofer.engine.index.lattice import Kind, without_last_letters
from proofer.engine.sources.request import Proposals, Request


def propose(request: Request) -> Proposals:
    book, lattice = request.book, request.book.lattice
    spans = np.flatnonzero(np.isin(lattice.type, request.of_kind(Kind.LINE_JOIN)))
    texts, listed = without_last_letters(book.tokens, lattice.first[spans], book.knowledge)
    pairs = zip(spans[listed].tolist(), np.array(texts, object)[listed], strict=True)
    return request.at(pairs, config.MISREAD_HYPHEN_COST)
