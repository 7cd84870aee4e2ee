"""From a table of findings to the analysis, with what only a person may change."""

import numpy as np

from proofer.engine import config
from proofer.engine.analysis import TYPICAL_SCORES, Analysis
from proofer.engine.arrays import Array
from proofer.engine.findings import Origin
from proofer.engine.marks.gaps import marks_in
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.habits import Change
from proofer.engine.ranking.policy import guarded
from proofer.engine.ranking.table import Table, in_halves, pooled, texts_of
from proofer.engine.strings import numbered


def summarise(evidence: Evidence, table: Table) -> Analysis:
    book, tokens = evidence.book, evidence.book.tokens
    rows, options = pooled(in_halves(table, book), tokens.text)
    first_candidate = np.searchsorted(options["start"], np.append(rows["start"], len(tokens.text)))
    best = np.where(np.diff(first_candidate) > 0, first_candidate[:-1], -1)
    texts, group = numbered(texts_of(rows, tokens.text))
    document, edge = tokens.document_at(rows["start"]), options["edge"]
    cured, cures = np.flatnonzero(best >= 0), options[best[best >= 0]]

    doubtful = np.concatenate([[0], np.cumsum(~book.words.plausible[tokens.word])])
    first = np.maximum(rows["first"], 0)
    real_word = doubtful[first + rows["tokens"]] == doubtful[first]
    # Spacing, and two marks for one, are habits: one answer settles them for the whole book.
    for row, cure in zip(cured.tolist(), cures["text"], strict=True):
        if not rows["tokens"][row]:
            read = marks_in(texts[group[row]])
            real_word[row] = read != marks_in(cure) and read not in ("''", ",,")

    held = np.ones(len(rows), np.bool_)
    likely = cures["chance"] > config.LEAST_AUTOMATIC
    changes = _changes(evidence, rows[cured[likely]], cures[likely])
    held[cured[likely]] = guarded(book, changes, evidence.answers)
    scores = np.tile(TYPICAL_SCORES, (len(edge), 1))
    scores[edge >= 0] = evidence.named_scores(edge[edge >= 0])
    doubt = float((1 - rows["keep"]) @ rows["tokens"])
    return Analysis(
        document=document,
        start=rows["start"] - tokens.document_starts[document],
        end=rows["end"] - tokens.document_starts[document],
        group=group,
        real_word=real_word,
        guarded=held,
        texts=texts,
        first_candidate=first_candidate,
        replacements=options["text"].tolist(),
        origin=options["origin"].astype(np.int16),
        scores=scores.astype(np.float16),
        chance=options["chance"].astype(np.float32),
        keep=rows["keep"].astype(np.float32),
        best=best,
        word_count=len(tokens.worded),
        words=rows["tokens"].astype(np.int8),
        read_by=options["read_by"].astype(np.int16),
        readers=[reader.name for reader in book.readers],
        unflagged_errors=config.UNFLAGGED_A_DOUBT * doubt
        + config.UNFLAGGED_A_WORD * len(tokens.worded),
    )


def _changes(evidence: Evidence, rows: Array, cures: Array) -> list[Change]:
    models = sum((each.kind == "llm") << bit for bit, each in enumerate(evidence.book.readers))
    columns = (
        *(rows[name] for name in ("start", "end", "first", "tokens")),
        *(cures[name] for name in ("text", "chance")),
        cures["read_by"] & ~models > 0,
        cures["read_by"] & models > 0,
        cures["origin"] & Origin.MEMORY > 0,
    )
    return list(map(Change, *(column.tolist() for column in columns)))
