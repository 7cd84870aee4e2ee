"""The other readings of a word that the OCR engine itself recorded."""

from proofer.engine.sources.request import Proposals, Request


def propose(request: Request) -> Proposals:
    alternatives = request.book.alternatives.items()  # a token's number is also its span's
    return request.at((token, text) for token, texts in alternatives for text in texts)
