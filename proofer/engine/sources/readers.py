"""What other readers read in a place, and the dictionary words near to that."""

from itertools import compress

import numpy as np

from proofer.engine import config
from proofer.engine.index.lattice import Kind
from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import pack


def propose(request: Request) -> Proposals:
    book, lattice = request.book, request.book.lattice
    disputed = [token for reader in book.readers for token, _ in reader.words]
    near = np.flatnonzero(np.isin(lattice.first, disputed) & np.isin(lattice.type, request.types))
    wanted = (lattice.kind[lattice.type[near]] != Kind.WIDE) | (
        book.tokens.oddness[lattice.first[near]] > 0
    )
    runs = np.c_[near, lattice.first[near], lattice.tokens[near]][wanted].tolist()
    placed = request.at(
        (
            (span, reader.words[first, size])
            for span, first, size in runs
            for reader in book.readers
            if (first, size) in reader.words
        ),
        config.SECONDED_COST,
    )
    pairs = sorted({*zip(placed.type.tolist(), placed.text.tolist(), strict=True)})
    proposals = [placed, Proposals.of(pairs)]
    if request.thorough and pairs:
        # Where both are wrong, the other reader may be the nearer.
        listed = book.knowledge.lists([text.lower() for _, text in pairs])
        unlisted = Proposals.of(compress(pairs, ~listed))
        limits, texts = np.full(len(unlisted), 30.0), pack(unlisted.text.tolist())
        found = request.walk(unlisted.type, limits, config.JOINING_BEAM, texts=texts)
        proposals.append(found.proposals())
    return Proposals.join(proposals)
