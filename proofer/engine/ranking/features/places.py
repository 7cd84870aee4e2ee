"""Features of a place in the book, and of how an edge fares there."""

import numpy as np

from proofer.engine.arrays import Array, moving_mean
from proofer.engine.findings import Origin
from proofer.engine.index.lattice import Kind
from proofer.engine.lm.print_model import words_in
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features.columns import Named, log_share, squashed
from proofer.engine.ranking.features.readers import edge_reader_features, token_reader_features
from proofer.engine.text.cases import Case
from proofer.engine.text.tokens import GUILLEMETS, following, preceding

_FITS = (
    "fit left",
    "fit right",
    "print class fit left",
    "print class fit right",
    "class fit left",
    "class fit right",
)


def token_features(evidence: Evidence) -> Named:
    yield from _book(evidence)
    yield from _surroundings(evidence)
    yield from _rivals(evidence)
    yield from token_reader_features(evidence)


def _book(evidence: Evidence) -> Named:
    book, calibration = evidence.book, evidence.calibration
    yield "book's errors", log_share(evidence.wrong)
    yield "book's odd words", log_share(~book.words.plausible[book.tokens.word])
    yield "book's noise", np.log(calibration.noise)
    yield "book's novelty", np.log(calibration.novelty)
    yield "book's sure errors", log_share(evidence.gain[evidence.context.path] > 6)
    yield "book's size", np.log(np.clip(len(book.tokens), 100, 40_000)) / 2
    yield "taught words", np.log(np.clip(book.vocabulary.taught.total(), 100, 100_000)) / 2
    yield "trained", bool(book.knowledge.model.corrections)
    yield "has a dictionary", bool(book.knowledge.languages)
    yield "size of the print model", np.log1p(words_in(book.knowledge.models.printed) / 1e5)
    yield "book's period", 3 * calibration.period_share
    yield "capitalises nouns", any(each.capitalised_nouns for each in book.knowledge.languages)
    yield "book's old spelling", np.log(book.old_spelling + 0.003)


def _surroundings(evidence: Evidence) -> Named:
    book, tokens = evidence.book, evidence.book.tokens
    odd, length = ~book.words.plausible[tokens.word], book.words.length[tokens.word]
    yield "in a heading", tokens.in_heading
    for reach in 3, 15, 150:
        yield f"errors within {reach}", np.log(moving_mean(evidence.wrong, reach) + 0.3 / reach)
    yield "odd words near", np.log(moving_mean(odd, 8) + 0.03)
    for side, neighbour in ("before", preceding), ("after", following):
        yield f"odd word {side}", neighbour(odd)
        yield f"length {side}", np.log(np.clip(neighbour(length), 1, 8))
        yield f"capital {side}", neighbour(book.words.case[tokens.word] == Case.TITLE)
        yield f"number {side}", neighbour(book.words.number[tokens.word])
    yield "capitals around", book.capitals_around
    yield "opens a sentence", tokens.opens_sentence
    yield "opens a line", preceding(tokens.lines_after > 0, True)
    yield "ends a line", tokens.lines_after > 0
    yield from ((f"followed by {marks}", tokens.marked(marks)) for marks in (".", "-", ",;:"))
    yield "after a hyphen", preceding(tokens.marked("-"))
    yield "after an abbreviation", preceding(tokens.marked(".") & (length <= 3))
    yield "after a mark", tokens.start > tokens.chunk_start
    yield "broken", tokens.broken
    yield "across files", tokens.document != tokens.document_at(tokens.end - 1)
    yield "opens a file", tokens.document != preceding(tokens.document, -1)
    yield "verse", 3 * tokens.verse
    yield "foreign", book.foreign > 0
    yield "opens a paragraph", preceding(tokens.lines_after > 1, True)
    yield (
        "length of its line",
        np.log(np.bincount(line := np.cumsum(preceding(tokens.lines_after > 0)))[line].clip(1, 20)),
    )
    apostrophes = np.cumsum(np.isin(tokens.code_points, [*map(ord, "'’")]))
    elided = apostrophes[tokens.chunk_end - 1] - np.append(0, apostrophes)[tokens.chunk_start]
    yield "apostrophes near", np.log(moving_mean(elided, 12) + 0.05)
    yield "dialect near", np.log(moving_mean(book.printed_but_unlisted, 12) + 0.03)
    yield "numbers near", np.log(moving_mean(book.words.number[tokens.word], 8) + 0.05)
    # Dialect and science are rich in odd words too, but not in words with a sure cure.
    sure = evidence.best_gain(~evidence.edges.keeps) > 8
    yield "sure errors near", np.log(moving_mean(sure, 25) + 0.01)
    yield "odd marks", np.minimum(tokens.oddness, 2)


def _rivals(evidence: Evidence) -> Named:
    tokens, edges, keep = evidence.book.tokens, evidence.edges, evidence.keep
    best = squashed(evidence.best_gain(~edges.keeps))
    guillemet = np.isin(tokens.code_points[tokens.end], [*map(ord, GUILLEMETS)])
    yield "whole when joined", evidence.best_gain(evidence.unchanging) > 0
    yield "best gain", best
    yield "best gain before", preceding(best)
    yield "best gain after", following(best)
    yield "total gain", squashed(evidence.total_gain)
    yield "stray guillemet", guillemet & (tokens.oddness > 0)
    yield "best join", squashed(evidence.best_gain(edges.tokens > 1))
    yield from zip(_FITS, evidence.fits[keep].T.clip(-6, 8) / 2, strict=True)
    yield "nearest use", np.log(evidence.nearest_use(keep).clip(3, 5000)) / 2
    yield "case cost", squashed(edges.case_cost[keep])
    yield "script mismatch", evidence.script_mismatch(keep)


def edge_features(evidence: Evidence, chosen: Array) -> Named:
    book, tokens, edges = evidence.book, evidence.book.tokens, evidence.edges[chosen]
    first, last = edges.first, edges.first + edges.tokens - 1
    yield "changes", ~edges.keeps
    yield from ((f"kind {kind.name.lower()}", edges.kind == kind) for kind in list(Kind)[1:])
    yield "tokens", np.log(edges.tokens)
    yield "only joins", evidence.unchanging[chosen]
    yield "gain", squashed(evidence.gain[chosen])
    yield "gain alone", squashed(evidence.saving[chosen])
    yield "lead", squashed(evidence.lead[chosen])
    yield "rank", np.log1p(evidence.rank[chosen])
    yield "share of the gain", np.exp(evidence.gain[chosen] - evidence.total_gain[first]) * 2
    yield "fit elsewhere", evidence.fit_elsewhere[chosen].clip(-6, 6) / 2
    yield "belief elsewhere", 4 * evidence.belief_elsewhere[chosen]
    yield "on the best path", evidence.on_path[chosen]
    yield "case cost", squashed(edges.case_cost)
    yield from zip(_FITS, evidence.fits[chosen].T.clip(-6, 8) / 2, strict=True)
    yield "script mismatch", evidence.script_mismatch(chosen)
    yield "gain by classes", squashed(evidence.class_gain[chosen])
    for origin in Origin.ALTERNATIVE, Origin.HYPHEN:
        yield f"source {origin.name.lower()}", edges.origin & origin > 0
    yield "nearest use", np.log(evidence.nearest_use(chosen).clip(3, 5000)) / 2
    yield "support", np.log1p(evidence.support[edges.choice])
    yield (
        "share of the support",
        np.log(evidence.support[edges.choice] / (len(tokens) + 200) + 1e-4),
    )
    yield from edge_reader_features(evidence, chosen)

    several, last_word = last > first, tokens.word[last]
    last_cost = evidence.weights.word_costs[evidence.edges.choice[evidence.keep[last]], 0]
    yield "last token's cost", several * squashed(last_cost - 12)
    yield "last token plausible", several * book.words.plausible[last_word]
    yield "last token's length", several * np.log1p(book.words.length[last_word])
    yield "last token's fit", several * evidence.fits[evidence.keep[last], 0].clip(-6, 8) / 2
    gap = tokens.code_points[tokens.end[first]]
    for name, marks in {"a space": " \n", "a stop": ".,", "a dash": "—–-=¬"}.items():
        yield f"joins over {name}", several & np.isin(gap, [*map(ord, marks)])
    yield "hyphenless book", several * book.lattice.hyphenless
