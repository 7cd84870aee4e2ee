"""The doubtful gaps as rows of findings."""

from itertools import takewhile

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, expand, group_sum, offsets_of
from proofer.engine.findings import Origin
from proofer.engine.ranking.gaps import GapEvidence
from proofer.engine.ranking.table import OPTION, ROW, Table


def gap_table(evidence: GapEvidence, chance: Array, words: Table) -> Table:
    """`words` has the findings among the words, which come first where they take in a gap."""
    gaps, choices, tokens = evidence.gaps, evidence.choices, evidence.words.book.tokens
    rows, options = words
    taken = np.zeros(len(tokens.text) + 1, np.float32)  # by character: a word's best cure's chance
    best = np.flatnonzero(np.diff(options["start"], prepend=-1))
    cured = rows[np.searchsorted(rows["start"], options["start"][best])]
    place, owner = expand(cured["start"], cured["end"] - cured["start"])
    taken[place] = options["chance"][best][owner]
    free = 1 - np.maximum.reduceat(taken, np.c_[gaps.start, gaps.end].ravel())[::2]
    chance = chance * free[choices.gap]
    doubt, bounds = group_sum(choices.gap, chance, len(gaps)), offsets_of(choices.gap, len(gaps))

    memory, new_rows, new_options = evidence.words.book.knowledge.model.gaps, [], []
    for gap in np.flatnonzero(doubt > config.SHOWN_GAP_DOUBT).tolist():
        ranked = sorted(range(bounds[gap] + 1, bounds[gap + 1]), key=lambda row: -chance[row])
        shown = [row for row in ranked if chance[row] > doubt[gap] / 20]
        read, texts = (
            gaps.texts[gaps.type[gap]],
            [evidence.changes[choices.change[r]][1] for r in shown],
        )
        head, tail = _shared_spaces(read, texts)
        start, end, token = gaps.start[gap] + head, gaps.end[gap] - tail, gaps.before[gap]
        # A bare space is hard to see, so a mark that is missing there is shown with its word.
        word, free_word = "", token >= 0 and taken[tokens.start[token]] < config.SHOWN_GAP_DOUBT
        if read.isspace() and free_word and not tokens.broken[token]:
            start, word = tokens.start[token], tokens.text[tokens.start[token] : start]
        new_rows.append((start, end, 1 - doubt[gap], token, 0))
        for row, text in zip(shown, texts, strict=True):
            origin = Origin.MARK | Origin.MEMORY * (memory[read, text] > 1)
            text = word + text[head : len(text) - tail]
            new_options.append((start, text, chance[row], -1, origin, choices.read_by[row]))
    return np.array(new_rows, ROW), np.array(new_options, OPTION)


def _shared_spaces(read: str, texts: list[str]) -> tuple[int, int]:
    """How much white space all have at the start and at the end. Some of `read` must be left."""
    if read.isspace():
        return 0, 0

    def shared(sides: list[str]) -> int:
        alike = (len({*chars}) == 1 and chars[0].isspace() for chars in zip(*sides, strict=False))
        return sum(takewhile(bool, alike))

    tail = shared([text[::-1] for text in (read, *texts)])
    return shared([text[: len(text) - tail] for text in (read, *texts)]), tail
