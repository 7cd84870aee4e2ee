"""Labelling a book line by line: the cursor and what each key does, without a screen."""

from bisect import bisect_right
from collections.abc import Iterable

from proofer.errors import ProoferError
from proofer.project import Span
from proofer.tagging.labels import Labels
from proofer.tagging.tagger import Proposal

SURE = 0.8  # a proposal that is less likely than this is marked as doubtful


class Labeller:
    def __init__(self, labels: Labels) -> None:
        if not labels.lines:
            raise ProoferError("The project has no words to label. Add pages that hold text.")
        self.labels = labels
        self.proposals: dict[int, Proposal] = {}
        self.row = self.cursor = 0
        self.go_to(max(labels.labelled, default=0))
        self._move_on()

    @property
    def line(self) -> range:
        return self.labels.lines[self.row]

    def font(self, word: int) -> str:
        """The label or else the proposal of a word in the line."""
        return self.labels.labelled.get(word) or self.proposals[word].font

    def is_doubtful(self, word: int) -> bool:
        if word not in self.proposals:
            return False
        return self.proposals[word].probability < SURE or word in self.labels.close_votes

    def give(self, font: str) -> None:
        self._label({self.cursor: font})

    def give_rest(self, font: str) -> None:
        self._label(dict.fromkeys(range(self.cursor, self.line.stop), font))

    def accept(self, words: Iterable[int]) -> None:
        """Makes labels of the proposals for the words that the person has in view."""
        if fonts := {word: self.font(word) for word in words if word in self.proposals}:
            self._label(fonts)
        else:
            self._move_on()

    def step(self, by: int) -> None:
        """Moves along the line, and round from one end to the other."""
        self.cursor = self.line[(self.cursor - self.line.start + by) % len(self.line)]

    def next_doubtful(self) -> int:
        """The next doubtful word of the line, or the cursor if there is none."""
        words = [*range(self.cursor + 1, self.line.stop), *range(self.line.start, self.cursor)]
        return next(filter(self.is_doubtful, words), self.cursor)

    def step_lines(self, by: int) -> None:
        lines = self.labels.lines
        line = lines[min(max(self.row + by, 0), len(lines) - 1)]
        self.go_to(next((word for word in line if word not in self.labels.labelled), line.start))

    def go_to(self, word: int) -> None:
        self.row = bisect_right(self.labels.lines, word, key=lambda line: line.start) - 1
        self.cursor = word
        self.proposals = self.labels.propose(self.line, {})

    def go_to_span(self, span: Span) -> None:
        places = self.labels.places
        word = bisect_right(places, (span.document, span.start), key=lambda at: (at[0], at.end))
        self.go_to(min(word, len(places) - 1))

    def go_to_close_vote(self) -> bool:
        """Moves to the next close vote that has no label, if one is left."""
        waiting = [word for word in self.labels.close_votes if word not in self.labels.labelled]
        if waiting:
            self.go_to(next((word for word in waiting if word > self.cursor), waiting[0]))
        return bool(waiting)

    def _label(self, fonts: dict[int, str]) -> None:
        self.labels.give(fonts)
        # The person has passed the earlier proposals, so they must not change unseen.
        passed = {word: each for word, each in self.proposals.items() if word < min(fonts)}
        self.proposals = self.labels.propose(self.line, passed)
        if self.proposals and max(fonts) + 1 < self.line.stop:
            self.cursor = max(fonts) + 1
        elif self.proposals:
            self.cursor = min(self.proposals)
        else:
            self._move_on()

    def _move_on(self) -> None:
        """Goes to the next word that has no label, from the start of this line round the book."""
        total, first = len(self.labels.tokens), self.line.start
        words = ((first + ahead) % total for ahead in range(total))
        self.go_to(next((word for word in words if word not in self.labels.labelled), self.cursor))
