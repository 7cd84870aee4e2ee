"""Ground truth laid beside a book's tokens, and the edges that it proves right."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.document import Edit, apply_edits
from proofer.engine.arrays import Array, expand, group_max, group_sum
from proofer.engine.channel.variants import FINAL_MARKS
from proofer.engine.findings import Lesson
from proofer.engine.index.lattice import Kind
from proofer.engine.index.readings import matches
from proofer.engine.index.replacements import typeset
from proofer.engine.learning.examples import Examples
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features import Features
from proofer.engine.text.tokens import Tokens, words_of
from proofer.engine.text.typesetting import plain

_LONGEST_GAP = 8  # more tokens than this with no counterpart were left out of the truth


@dataclass(frozen=True)
class Truth:
    """The book's tokens in groups, each with the true words that it stands for."""

    tokens: Tokens
    bounds: Array  # of the groups
    words: list[str]  # by group, with spaces between
    chunks: list[str]  # by group: the same with their punctuation
    known: Array  # by token

    @classmethod
    def of(cls, tokens: Tokens, texts: Sequence[str]) -> "Truth":
        true = Tokens.of(texts)
        found = matches(tokens, np.arange(len(tokens)), true, np.arange(len(true)))
        bounds, words, chunks = [], [], []
        for first, size, true_first, true_size in zip(
            *(column.tolist() for column in found), strict=True
        ):
            if size:
                bounds.append(first)
                last = true_first + true_size - 1
                chunks.append(
                    true.text[true.chunk_start[true_first] : true.chunk_end[last]]
                    if true_size
                    else ""
                )
                word = true.joined(true_first, true_size)
                words.append(word if word.isalnum() else words_of(word))
        edges = np.array([*bounds, len(tokens)], np.int64)
        missing = np.repeat(np.array([not chunk for chunk in chunks], np.bool_), np.diff(edges))
        run = np.cumsum(~missing)
        left_out = missing & (np.bincount(run, missing)[run] > _LONGEST_GAP)
        return cls(tokens, edges, words, chunks, ~left_out)

    @classmethod
    def of_lessons(cls, tokens: Tokens, texts: Sequence[str], lessons: Sequence[Lesson]) -> "Truth":
        """A person's answers, as a truth that is known only where they were given."""
        edits: list[list[Edit]] = [[] for _ in texts]
        known = np.zeros(len(tokens), np.bool_)
        for lesson in sorted(lessons, key=lambda lesson: lesson[:3]):
            made = edits[lesson.document]
            if not made or made[-1].end <= lesson.start:
                made.append(Edit(lesson.start, lesson.end, lesson.answer))
                start, end = tokens.document_starts[lesson.document] + made[-1][:2]
                known[
                    np.searchsorted(tokens.end, start, "right") : np.searchsorted(tokens.start, end)
                ] = True
        truth = cls.of(tokens, list(map(apply_edits, texts, edits)))
        return cls(tokens, truth.bounds, truth.words, truth.chunks, known)

    def misreadings(self) -> Iterator[tuple[str, str]]:
        """What was read and what was printed, for each group whose truth is known."""
        firsts, sizes = self.bounds[:-1].tolist(), np.diff(self.bounds).tolist()
        tokens = self.tokens
        for first, size, printed, chunk in zip(firsts, sizes, self.words, self.chunks, strict=True):
            if not self.known[first] or (size > 1 and tokens.lines_after[first]):
                continue
            read = tokens.joined(first, size)
            if size == 1 and read != printed:
                if tokens.oddness[first] and len(printed) > len(read):
                    read = plain(tokens.text[tokens.wide_start[first] : tokens.wide_end[first]])
                elif (
                    chunk.endswith(FINAL_MARKS)
                    and not tokens.mark[first]
                    and read[:-1].endswith(printed[-2:])
                ):
                    printed += chunk[-1]
            yield read, printed

    def answers(self, doubtful: Array) -> dict[int, str]:
        """The commonest truth of each of the `doubtful` distinct words."""
        answers: dict[int, Counter[str]] = defaultdict(Counter)
        firsts = self.bounds[:-1]
        wanted = (
            self.known[firsts] & (np.diff(self.bounds) == 1) & doubtful[self.tokens.word[firsts]]
        )
        for group in np.flatnonzero(wanted).tolist():
            if self.words[group].count(" ") < 3:
                answers[int(self.tokens.word[firsts[group]])][self.words[group]] += 1
        return {word: counts.most_common(1)[0][0] for word, counts in answers.items()}


def examples_of(evidence: Evidence, truth: Truth) -> Examples:
    """The stretches of lattice that hold scored edges, where all their truth is known."""
    edges, scored, tokens = evidence.edges, evidence.scored, len(truth.known)
    reach = np.maximum.accumulate(group_max(edges.first, edges.first + edges.tokens, tokens, 0))
    opens = np.concatenate([[True], reach[:-1] <= np.arange(1, tokens)])[:tokens]
    stretch, starts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    useful = group_sum(stretch, truth.known, len(starts)) > 0
    useful &= np.isin(np.arange(len(starts)), stretch[edges.first[scored]])
    chosen = scored[useful[stretch[edges.first[scored]]]]

    judged = np.union1d(chosen, evidence.keep[useful[stretch]])
    right = np.zeros(len(edges), np.bool_)
    right[judged] = _right_edges(evidence, truth, judged)
    token, edge = edges.covered
    keep_allowed = right[evidence.keep] | ~truth.known
    explained = group_sum(token, right[edge], tokens) > 0
    unknown = group_sum(edge, truth.known[token], len(edges)) == 0
    allowed = np.where(edges.keeps, ~explained[edges.first], right) | unknown
    first, sizes = edges.first[chosen], np.diff(np.append(starts, tokens))
    features = Features(evidence, chosen)
    return Examples(
        features.names,
        features.of(chosen).astype(np.float16),
        first - starts[stretch[first]],
        edges.tokens[chosen],
        allowed[chosen],
        keep_allowed[expand(starts[useful], sizes[useful])[0]],
        np.bincount(stretch[first], minlength=len(starts))[useful],
        sizes[useful],
        np.ones(np.count_nonzero(useful), np.float32),
    )


def _right_edges(evidence: Evidence, truth: Truth, judged: Array) -> Array:
    book, edges, tokens = evidence.book, evidence.edges[judged], truth.tokens
    group = np.searchsorted(truth.bounds, edges.first, "right") - 1
    beyond = np.searchsorted(truth.bounds, edges.first + edges.tokens, "left")
    whole = (truth.bounds[group] == edges.first) & (
        truth.bounds[beyond] == edges.first + edges.tokens
    )
    halved = (edges.kind == Kind.LINE_JOIN) | (tokens.broken[edges.first] & ~edges.keeps)
    right = np.zeros(len(edges), np.bool_)
    columns = (column.tolist() for column in (edges.choice, group, beyond, whole, halved))
    for edge, (choice, low, high, exact, in_halves) in enumerate(zip(*columns, strict=True)):
        text = evidence.choices.text[choice]
        if in_halves:
            text = typeset(book, edges.span[edge], text)
        said = text if text.isalnum() else words_of(text)
        printed = (
            truth.words[low] if high - low == 1 else " ".join(filter(None, truth.words[low:high]))
        )
        right[edge] = said == printed if exact else said in printed.split(" ")
    right &= truth.known[edges.first]

    # Where several edges give the right word, the one with the best punctuation is right.
    single = right & (edges.tokens == 1) & whole
    rivals = np.flatnonzero(single & (np.bincount(edges.first, single)[edges.first] > 1))
    faults = np.zeros(len(rivals))
    for place, edge in enumerate(rivals.tolist()):
        token, span = edges.first[edge], edges.span[edge]
        before = tokens.text[tokens.chunk_start[token] : book.lattice.start[span]]
        after = tokens.text[book.lattice.end[span] : tokens.chunk_end[token]]
        chunk = plain(before) + evidence.choices.text[edges.choice[edge]] + plain(after)
        faults[place] = Levenshtein.distance(chunk, plain(truth.chunks[group[edge]]))
    faults += 0.5 * (edges.kind[rivals] != Kind.TOKEN) + 0.25 * ~edges.keeps[rivals]
    fewest = -group_max(edges.first[rivals], -faults, len(tokens), -np.inf)
    right[rivals] = faults == fewest[edges.first[rivals]]
    return right
