"""Each word, and its likeliest cures, in the other cases that it may have been printed in."""

from collections.abc import Iterator

import numpy as np

from proofer.engine import config
from proofer.engine.sources import dictionary
from proofer.engine.sources.request import Found, Proposals, Request
from proofer.engine.strings import picked, unpack, where_true
from proofer.engine.text.cases import Case


def propose(request: Request) -> Proposals:
    cures = [_recased(request, found) for found in dictionary.search(request).finds]
    capitals = [_in_capitals(request, found) for found in dictionary.search(request).finds]
    return Proposals.join([*_other_cases(request), *cures, *capitals])


def _other_cases(request: Request) -> Iterator[Proposals]:
    form, lattice = request.book.words, request.book.lattice
    in_capitals = (form.case == Case.CAPITALS) & (form.length > 3)
    words = request.words[((form.letters == form.length) & ~in_capitals)[request.words]]
    initials = lattice.packed.initials[words]
    likely = request.channel.recasing_costs(initials, initials) < config.COSTLIEST_RECASING
    mixed = ~where_true(str.islower, (read[1:] for read in picked(lattice.reads, words)))
    for recase, wanted in (str.lower, likely), (str.capitalize, likely), (str.upper, False):
        chosen = words[mixed | wanted]
        yield Proposals.by_type(chosen, map(recase, picked(lattice.reads, chosen)))


def _in_capitals(request: Request, found: Found) -> Proposals:
    """The cures of a word with a capital inside, such as `lN`, which may all have been so."""
    irregular = np.append(request.book.words.case == Case.IRREGULAR, False)
    types, texts, _ = found.where(irregular[np.minimum(found.types, len(irregular) - 1)])
    return Proposals.by_type(types, map(str.upper, unpack(texts)))


def _recased(request: Request, found: Found) -> Proposals:
    """The other case of each word's best cure, and of those with another first letter."""
    channel = request.channel
    read, printed = request.book.lattice.packed.initials[found.types], found.texts.initials
    seen, meant = channel.symbols.encode(read), channel.symbols.encode(printed)
    best = np.diff(found.types, prepend=-1) > 0
    costs = found.costs + channel.recasing_costs(read, printed) - channel.costs.swap[seen, meant]
    wanted = best | ((seen != meant) & (seen != channel.symbols.other_case[meant]))
    types, texts, _ = found.where(wanted & (costs < dictionary.search(request).limits[found.types]))
    return Proposals.by_type(types, (text[:1].swapcase() + text[1:] for text in unpack(texts)))
