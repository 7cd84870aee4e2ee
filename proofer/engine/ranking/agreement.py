"""How far each other reader is to be trusted on this book, and which edges it speaks for.

There is no ground truth, so the text is the judge: wherever a reader differs, the channel and the
context give a verdict from -1 to 1 on whose word is likelier, and a person's answer overrules it.
A reader that has `f` for every `ſ` loses those verdicts. So its next `f` counts for little, however
well it does otherwise.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.engine.arrays import Array, group_max, moving_mean
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.decoding.edges import Edges
from proofer.engine.findings import Confusion
from proofer.engine.index.book import BookIndex
from proofer.engine.index.readings import Reader
from proofer.engine.sources.choices import Choices


@dataclass(frozen=True)
class Agreement:
    reader: Reader
    # By edge.
    reads: Array  # the reader has just this
    closer: Array  # by how many characters it is nearer to the reader's text than the OCR is
    habit: Array  # the verdict on the same confusions in other words
    habit_count: Array
    # By token.
    verdict: Array
    standing_near: Array
    # Over the book.
    standing: float  # the mean verdict
    fidelity: float  # the share of its changes that the engine would make by itself
    error_rate: float  # the share of the words where it seems wrong

    @property
    def trust(self) -> float:
        return float(-np.log(self.error_rate + 0.003) / 3)


def agreement_of(
    reader: Reader,
    book: BookIndex,
    choices: Choices,
    edges: Edges,
    gain: Array,
    lead: Array,
    answers: Mapping[int, str],
) -> Agreement:
    reads = np.zeros(len(edges), np.bool_)
    closer, habit, habit_count = np.zeros((3, len(edges)), np.float32)
    verdicts = np.tanh((gain + 3) / 6)
    changes: dict[tuple[str, str], list[int]] = defaultdict(list)
    near = np.flatnonzero(np.isin(edges.first, [first for first, _ in reader.words]) & ~edges.keeps)
    runs = zip(edges.first[near].tolist(), edges.tokens[near].tolist(), strict=True)
    for edge, run, choice in zip(near.tolist(), runs, edges.choice[near].tolist(), strict=True):
        if (theirs := reader.words.get(run)) is None:
            continue
        number, text = choices.type[choice], choices.text[choice]
        read = book.lattice.reads[number]
        closer[edge] = Levenshtein.distance(read, theirs) - Levenshtein.distance(text, theirs)
        if text == theirs:
            reads[edge] = True
            changes[read, text].append(edge)
            if number in answers:
                verdicts[edge] = 1 if answers[number] == text else -1

    # Each distinct change has one vote, and none on itself.
    votes = {change: float(verdicts[rows].mean()) for change, rows in changes.items()}
    confusions = {change: set(confusions_between(*change)) for change in changes}
    sums: dict[Confusion, list[float]] = defaultdict(lambda: [0, 0])
    for change, vote in votes.items():
        for confusion in confusions[change]:
            sums[confusion][0] += vote
            sums[confusion][1] += 1
    for change, rows in changes.items():
        if found := [sums[confusion] for confusion in confusions[change]]:
            habit[rows] = min((total - votes[change]) / (count + 1) for total, count in found)
            habit_count[rows] = min(count - 1 for _, count in found)

    disputed = reader.verdict < 0
    verdict = group_max(edges.first[reads], verdicts[reads], len(disputed), -2)
    verdict = np.where(disputed & (verdict > -2), verdict, 0)
    return Agreement(
        reader,
        reads,
        closer.clip(-3, 3),
        habit,
        habit_count,
        verdict,
        moving_mean(verdict, 150) / (moving_mean(disputed, 150) + 0.02),
        float(verdict.sum() / (disputed.sum() + 5)),
        float((np.count_nonzero(lead[reads] > -1) + 1) / (np.count_nonzero(reads) + 3)),
        float((np.count_nonzero(verdict < -0.3) + 2) / (np.count_nonzero(reader.verdict) + 50)),
    )
