"""A project's words with their classes: a person's labels, over those of the votes or the files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from proofer.project import Project
from proofer.project.events import Entry, Role
from proofer.tagging.classes import STANDARD, FontMap, Place, own_fonts, read_words
from proofer.tagging.entries import Token
from proofer.tagging.roles import QUOTES
from proofer.tagging.tagger import Context, Proposal, Tagger
from proofer.tagging.voting import Vote

LABEL, VOTES = "label", "votes"  # kinds of event in the log
RELEARNED = 10_000  # the tagger is rebuilt from at most this many labels


def record_votes(project: Project, votes: Sequence[Sequence[Vote]]) -> None:
    """Keeps each document's votes in the log, once, and flags the close ones for review."""
    entries = []
    for number, line in enumerate(votes):
        for vote in line:
            entries.append(Entry(number, vote.start, vote.end, vote.font or ""))
            if vote.is_close:
                entries.append(Entry(number, vote.start, vote.end, vote.reason, Role.FLAGGED))
    if not any(list(event.entries) == entries for event in project.events(VOTES)[-1:]):
        project.record(VOTES, entries)


class Labels:
    """Words are numbered through the whole book, as its text stood when this was made."""

    def __init__(self, project: Project, classes: Sequence[str] = ()) -> None:
        self.project = project
        fonts = [own_fonts(document) for document in project.documents]
        doubts = [FontMap() for _ in project.documents]
        for entry in self._entries(VOTES):
            fonts[entry.document].assign(entry.start, entry.end, entry.text or None)
        for event in project.events(VOTES)[-1:]:
            for entry in event.entries:
                if entry.role == Role.FLAGGED:
                    doubts[entry.document].assign(entry.start, entry.end, entry.text)
        self.tokens: list[Token] = []
        self.places: list[Place] = []
        for number, font_map in enumerate(fonts):
            for token, place in read_words(number, project.offsets(number), font_map):
                self.tokens.append(token)
                self.places.append(place)
        self.close_votes = {
            index: reason
            for index, (document, start, end) in enumerate(self.places)
            if (reason := doubts[document].font(start, end))
        }
        starts = [index for index, token in enumerate(self.tokens) if token.begins != "word"]
        self.lines = [range(*ends) for ends in pairwise([*starts, len(self.tokens)])]
        self._positions = list(_positions(self.tokens))
        self.classes = self._ordered_classes(classes)
        self.reload()

    def reload(self) -> None:
        """Reads the labels from the log and trains a fresh tagger, so that undo unlearns."""
        labelled_fonts: dict[int, FontMap] = {}
        inserted: dict[tuple[Place, str], str] = {}
        for document, start, end, text, *_ in self._entries(LABEL):
            font, _, word = text.partition("\t")
            labelled_fonts.setdefault(document, FontMap()).assign(start, end, font)
            if word:
                inserted[Place(document, start, end), word] = font
            if font not in self.classes:
                self.classes.append(font)
        self.labelled: dict[int, str] = {}
        for index, place in enumerate(self.places):
            if font_map := labelled_fonts.get(place.document):
                label = font_map.font(place.start, place.end)
                if label := label or inserted.get((place, self.tokens[index].text)):
                    self.labelled[index] = label
        self.tagger = Tagger(self.classes)
        self._learn(list(self.labelled)[-RELEARNED:])

    def give(self, fonts: Mapping[int, str]) -> None:
        """Labels words, as one step that can be undone."""
        entries = []
        for index, font in fonts.items():
            document, start, end = self.places[index]
            # Words inserted at one point have only their spelling to tell them apart.
            text = font if start < end else f"{font}\t{self.tokens[index].text}"
            entries.append(Entry(document, start, end, text))
            if index in self.close_votes:
                entries.append(Entry(document, start, end, "", Role.UNFLAGGED))
        self.project.record(LABEL, entries, {"classes": self.classes})
        self.labelled |= fonts
        self._learn(fonts)

    def propose(self, words: range, settled: Mapping[int, Proposal]) -> dict[int, Proposal]:
        """A proposal for each of `words` that has no label, other than those `settled`."""
        proposals = dict(settled)
        for index in words:
            if index not in self.labelled and index not in proposals:
                proposals[index] = self.tagger.propose(self._context(index, proposals))
        return proposals

    def classified(self) -> list[Token]:
        """Every word with its class. The tagger speaks only where nothing else does."""
        guesses: dict[int, Proposal] = {}
        tokens = []
        for index, token in enumerate(self.tokens):
            font = self.labelled.get(index, token.font)
            if font is None and self.labelled:
                guesses[index] = self.tagger.propose(self._context(index, guesses))
                font = guesses[index].font
            tokens.append(token._replace(font=font))
        return tokens

    def is_labelled(self, line: range) -> bool:
        return all(index in self.labelled for index in line)

    def _ordered_classes(self, wanted: Sequence[str]) -> list[str]:
        """Their order gives their keys, so it stays as it was at the last label."""
        counts = Counter(token.font for token in self.tokens if token.font)
        given = [font for font, _ in counts.most_common()]
        remembered = [name for e in self.project.events(LABEL)[-1:] for name in e.data["classes"]]
        usual = [*STANDARD, *given] if counts.keys() & STANDARD.keys() else [*given, *STANDARD]
        return list(dict.fromkeys([*(wanted or remembered or usual), *given]))

    def _entries(self, kind: str) -> Iterator[Entry]:
        """Those that give a class, without the flags that go with them."""
        events = self.project.events(kind)
        return (entry for event in events for entry in event.entries if not entry.role)

    def _learn(self, words: Iterable[int]) -> None:
        for index in words:
            self.tagger.learn(self._context(index, {}), self.labelled[index])

    def _context(self, index: int, proposals: Mapping[int, Proposal]) -> Context:
        def font(at: int) -> str | None:
            if at in proposals:
                return proposals[at].font
            return self.labelled.get(at, self.tokens[at].font) if at >= 0 else None

        before = font(index - 2), font(index - 1)
        return Context(self.tokens, index, before, *self._positions[index])


def _positions(tokens: Iterable[Token]) -> Iterator[tuple[int, bool]]:
    """Each word's place in its paragraph, and whether it is inside quotation marks."""
    place, closing = 0, ""
    for token in tokens:
        if token.begins == "paragraph":
            place, closing = 0, ""
        closing = closing or QUOTES.get(token.text.lstrip("([")[:1], "")
        yield place, bool(closing)
        place += 1
        if token.text.rstrip(".,;:!?)]").endswith(closing):
            closing = ""
