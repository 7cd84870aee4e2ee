"""Dirt that was read as characters: a short token, or marks that cling to a word."""

import numpy as np

from proofer.engine import config
from proofer.engine.index.lattice import Kind
from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import picked
from proofer.engine.text.tokens import core


def propose(request: Request) -> Proposals:
    form, wide = request.book.words, request.of_kind(Kind.WIDE)
    short = form.length <= np.where(form.plausible, 1, config.LONGEST_SPECK)
    words = request.words[short[request.words]]
    wiped = map(core, picked(request.book.lattice.reads, wide))
    return Proposals.by_type(np.append(words, wide), [*[""] * len(words), *wiped])
