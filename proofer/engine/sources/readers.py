"""What other readers read in a place, and the OCR engine's own alternatives."""

from dataclasses import replace
from itertools import compress

import numpy as np

from proofer.engine import config
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import pack


def seconds_of(book: BookIndex) -> dict[int, str]:
    lattice, second = book.lattice, book.readings.second
    merges = np.flatnonzero(lattice.kind[lattice.type] == Kind.MERGE).tolist()
    span_of = {(int(lattice.first[span]), int(lattice.tokens[span])): span for span in merges}
    span_of |= {run: run[0] for run in second if run[1] == 1}
    return {span_of[run]: text for run, text in second.items() if run in span_of}


def propose(request: Request) -> Proposals:
    book = request.book
    seconds = seconds_of(book)
    alternatives = sorted({(t, x) for t, xs in book.readings.alternatives.items() for x in xs})
    placed = Proposals.of([*seconds.items(), *alternatives])
    cost = np.where(np.arange(len(placed)) < len(seconds), config.SECONDED_COST, np.inf)
    placed = replace(placed, type=book.lattice.type[placed.type], span=placed.type, cost=cost)
    placed = placed[np.isin(placed.type, request.types)]
    parts = [placed, Proposals.by_type(placed.type, placed.text)]
    pairs = sorted({(int(book.lattice.type[span]), text) for span, text in seconds.items()})
    if request.thorough and pairs:
        unlisted = Proposals.of(
            compress(pairs, ~book.knowledge.lists([t.lower() for _, t in pairs]))
        )
        limits, texts = np.full(len(unlisted), 30.0), pack(unlisted.text.tolist())
        parts.append(
            request.walk(unlisted.type, limits, config.JOINING_BEAM, texts=texts).proposals()
        )
    return Proposals.join(parts)
