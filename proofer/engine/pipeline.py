"""The stages between a book and its findings, in order. Each takes values and returns values."""

from collections.abc import Mapping

import numpy as np

from proofer.engine import config
from proofer.engine.analysis import Analysis
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.channel import Channel
from proofer.engine.decoding.decoder import decode
from proofer.engine.decoding.edges import edges_of
from proofer.engine.decoding.weighing import weigh
from proofer.engine.index.book import BookIndex
from proofer.engine.ranker import Ranker
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.gap_findings import gap_table
from proofer.engine.ranking.gaps import GapEvidence
from proofer.engine.ranking.probabilities import (
    channel_probabilities,
    edge_probabilities,
    gap_probabilities,
)
from proofer.engine.ranking.summary import summarise
from proofer.engine.ranking.table import merged
from proofer.engine.ranking.word_findings import unseen_table, word_table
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
    context, fits = decode(book, choices, weights, edges)
    return Evidence(book, calibration, answers, choices, weights, edges, context, fits)


def rank(evidence: Evidence, ranker: Ranker) -> Analysis:
    """The words first, and then the gaps between them."""
    words = word_table(evidence, *edge_probabilities(evidence, ranker), config.SHOWN_DOUBT)
    gaps = GapEvidence.of(evidence)
    chances = gap_probabilities(gaps, evidence.book.knowledge.priors.gap_ranker)
    marks = gap_table(gaps, chances, words)
    return summarise(evidence, merged(merged(words, marks), unseen_table(evidence.book)))


def rank_apart(evidence: Evidence) -> Analysis:
    """For words out of context, which the noisy channel judges alone. None is left out."""
    return summarise(evidence, word_table(evidence, *channel_probabilities(evidence), 0))
