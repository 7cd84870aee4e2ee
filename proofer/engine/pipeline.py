"""The stages between a book and its findings, in order. Each takes values and returns values."""

from collections.abc import Mapping

import numpy as np

from proofer.engine.analysis import Analysis
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.channel import Channel
from proofer.engine.decoding.decoder import decode
from proofer.engine.decoding.edges import edges_of
from proofer.engine.decoding.weighing import weigh
from proofer.engine.index.book import BookIndex
from proofer.engine.ranker import Ranker
from proofer.engine.ranking.caution import probabilities
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.summary import summarise
from proofer.engine.sources.choices import propose
from proofer.engine.sources.request import Request


def gather_evidence(
    book: BookIndex, calibration: Calibration, answers: Mapping[int, str]
) -> Evidence:
    """`answers` has what a person says that some of the book's words are."""
    channel = Channel.of(book.vocabulary.symbols, calibration.rates, calibration.noise)
    every_type = np.arange(len(book.lattice.reads))
    choices, placed = propose(Request(book, calibration, channel, every_type, answers))
    weights, _ = weigh(book, calibration, channel, choices, answers)
    edges = edges_of(book, choices, placed, weights)
    return Evidence(
        book, calibration, choices, weights, edges, *decode(book, choices, weights, edges)
    )


def rank(evidence: Evidence, ranker: Ranker, slightest: float = 0.01) -> Analysis:
    """Doubts below `slightest` are left out."""
    return summarise(evidence, *probabilities(evidence, ranker), slightest)
