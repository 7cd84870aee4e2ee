"""Digits for the letters in what is mostly a number, such as `1S81`."""

from proofer.engine.sources.request import Proposals, Request
from proofer.engine.strings import picked


def propose(request: Request) -> Proposals:
    form, symbols = request.book.words, request.channel.symbols
    digits = [symbols.number.get(digit, 0) for digit in "0123456789"]
    likeliest = request.channel.costs.swap[:, digits].argmin(axis=1)
    as_digit = {
        ord(c): str(d) for c, d in zip(symbols.chars, likeliest, strict=True) if c.isalpha()
    }
    words = request.words[((2 * form.digits >= form.length) & ~form.number)[request.words]]
    reads = picked(request.book.lattice.reads, words)
    return Proposals.by_type(words, (read.translate(as_digit) for read in reads))
