"""Where a reviewer is in a book, what is asked next, and the keys that wait for a question."""

from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from proofer.errors import ProoferError
from proofer.project import Item, Project, Span, State, concordance
from proofer.readers import DroppedLine

Order = Literal["useful", "reading"]
DECIDED = (State.CORRECTED, State.KEPT, State.ILLEGIBLE)
OPEN = (State.FLAGGED, State.DEFERRED)
FROM_PEOPLE = ("conflict", "review")  # how a question comes up that people have answered before
LONGEST_LINE = 240  # characters


class ReviewSession:
    """Only a key moves `item`, so a key always answers the question that the person saw."""

    def __init__(self, project: Project, order: Order = "useful") -> None:
        self.project = project
        self.pages = project.pages()
        self.order = order
        self.item: Item | None = None
        self.place = self.pages[0]._replace(end=self.pages[0].start)  # stays when there is no item
        self.wandered = False  # the person, not the queue, chose the cursor's place
        self.by_line = False  # reading straight through
        self.waiting = True  # for the first question
        self.seeking = False  # candidates, for a span that the person has chosen
        self.held: list[str] = []
        self.row_of: Callable[[Span], Span] = project.grown  # stands in for an endless line
        self._sought = ""
        self._matches = lru_cache(1)(
            lambda text, revision: concordance.find(project, text, ignore_case=text.islower())
        )
        self._logged = project.log.last_id  # the last event that `item` takes into account

    def poll(self) -> bool:
        """Take up what the engine has found meanwhile. True if there is anything new to show."""
        project = self.project
        is_up_to_date = self._logged == project.log.last_id
        try:
            changed = project.poll()
        except ProoferError:
            self.waiting, self.held = False, []
            raise
        finally:
            if is_up_to_date:  # a reading is an event too, but must not change the question
                self._logged = project.log.last_id
        if changed and (pages := project.pages()) != self.pages:
            self.pages = pages  # the scans have divided a text that had none
        return self.begin() or changed

    def begin(self) -> bool:
        """Go to where the person left off, or to the first question, once there is one."""
        project = self.project
        # The first findings are for the first pages only, which may be clean.
        if not (self.waiting and (project.next() or not project.starting) and project.ready):
            return False
        self.waiting = False
        if self.item:  # the person has moved the cursor already
            self.reload()
        elif (bookmark := project.bookmark) and self._resumes_at(bookmark):
            self.return_to(bookmark)
        else:
            self.place = bookmark or self.place
            self.advance()
        return True

    def _resumes_at(self, bookmark: Span) -> bool:
        """Not outside the chosen pages, nor ahead of conflicts or the changes to be checked."""
        project = self.project
        via = question.via if (question := project.next()) else ""
        is_overtaken = via in FROM_PEOPLE and project.queue().via(bookmark) != via
        return project.bookmark_is_set and project.scope.includes(bookmark) and not is_overtaken

    def close(self) -> None:
        with suppress(ProoferError):  # without a bookmark, the place is that of the last decision
            if self.item:
                self.project.bookmark = self.item.span

    def hold(self, key: str, answers: bool, picks: bool) -> bool:
        """Keep a key that `answers` before there is a question, or `picks` before there are
        candidates, and every key after it. Escape forgets them."""
        early = (answers and self.waiting and not self.item) or (picks and self.seeking)
        if not (early or self.held):
            return False
        if key == "escape" and (self.waiting or self.seeking):
            self.held.clear()
        else:
            self.held.append(key)
        return True

    def release(self) -> list[str]:
        """The held keys, if what they waited for has come."""
        if self.waiting or self.seeking:
            return []
        keys, self.held = self.held, []
        return keys

    def show(self, item: Item | None, wandered: bool = False) -> None:
        self.item, self.wandered, self.seeking = item, wandered, False
        self.place = item.span if item else self.place
        self._logged = self.project.log.last_id

    def catch_up(self) -> None:
        """Leave a question that was answered elsewhere, as in a list."""
        if self.item and self._logged != self.project.log.last_id:
            was_open = self.item.state not in DECIDED and not self.wandered
            self.reload()
            if was_open and self.item.state in DECIDED:
                self.advance()

    def reload(self) -> None:
        if self.item:
            self.show(self.project.item(self.item.span, self.item.via), self.wandered)

    def advance(self) -> None:
        if self.order == "useful":
            self.show(self.project.next())
        else:
            self.show(self.project.step(self.item or self.place, 1, "reading"))

    def move_on(self, answered: Item) -> None:
        """Someone reading by hand is not sent to another page, nor past the end of a line."""
        span = self.project.grown(answered.span)
        if self.by_line:
            later = (each for each in self.doubts(self.line) if each.start >= span.end)
            self.go_to(next((each for each in later if each != span), span))
        elif self.wandered and not (self.order == "reading" and answered.state in OPEN):
            self.go_to(self.project.word_after(span) or answered.span)
        else:
            self.advance()

    def step(self, by: int) -> bool:
        """To the next flag or the previous one, if any is left."""
        order = "reading" if self.by_line else self.order
        if item := self.project.step(self.item or self.place, by, order):
            self.show(item, self.by_line)
        return item is not None

    def following(self) -> Span | None:
        """Where the queue would go from here."""
        item = self.item and not self.wandered and self.project.step(self.item, 1, self.order)
        return item.span if item else None

    def go_to(self, span: Span | None) -> None:
        if span:
            self.show(self.project.item(span), wandered=True)

    def go_near(self, span: Span) -> None:
        """To the word at the start of `span`. The question under the cursor stays a question."""
        item = self.project.item_at(span.document, span.start)
        if item and not (self.item and self.item.span == item.span):
            self.show(item, wandered=True)

    def return_to(self, span: Span) -> None:
        """Go to a span, as the queue's question if it is one."""
        if (question := self.project.next()) and question.span == span and not self.by_line:
            self.show(question)
        else:
            via = self.project.queue().via(span)
            item = self.project.item(span, "free" if via == "queue" else via)
            self.show(item, self.wandered or (item.via == "free" and item.state not in OPEN))

    def resize(self, left: int = 0, right: int = 0) -> None:
        """Take in words at the ends of the item, or leave them out. It is then `seeking`."""
        if self.item and (item := self.project.resized(self.item, left, right)) != self.item:
            self.show(item, self.wandered)
            self.seeking = True

    def select(self, span: Span) -> None:
        self.show(self.project.item(span), wandered=True)
        self.seeking = True

    def found(self, item: Item) -> None:
        """Candidates have come for a span, which the cursor may have left."""
        if self.seeking and self.place == item.span:
            self.show(item, self.wandered)

    def search(self, text: str = "") -> str:
        """Go to the next match of `text`, or of what was sought last, and say which it is."""
        self._sought = text or self._sought
        if not self._sought:
            return ""
        if not (hits := self._matches(self._sought, self.project.revision)):
            return f"“{self._sought}” is not in the book."
        index = bisect_right(hits, self.place[:2], key=lambda hit: hit.span[:2]) % len(hits)
        self.go_near(hits[index].span)
        return f"Match {index + 1:,} of {len(hits):,}."

    @property
    def page_number(self) -> int:
        """From 0."""
        return max(0, bisect_right(self.pages, self.place[:2], key=lambda page: page[:2]) - 1)

    @property
    def line(self) -> Span:
        """The printed line or, in a file that has lost its line ends, the row on the screen."""
        line = self.project.line(self.place.document, self.place.start)
        return line if line.end - line.start <= LONGEST_LINE else self.row_of(self.place)

    @property
    def gap(self) -> DroppedLine | None:
        """The missing line that the cursor is on."""
        document, start, end = self.place
        gaps = self.project.gaps(document) if self.item and start == end else ()
        return next((gap for gap in gaps if gap.offset == start), None)

    def flags(self, span: Span) -> list[Span]:
        """The open questions in a span, and the places where it lacks a line."""
        document, start, end = span
        places = {mark[:2] for mark in self.project.marks(*span) if mark.state in OPEN}
        places |= {(at, at) for at, *_ in self.project.gaps(document) if start <= at <= end}
        return [Span(document, *place) for place in sorted(places)]

    def doubts(self, span: Span) -> list[Span]:
        """The flags, and the doubts that were too faint for one."""
        return sorted([*self.flags(span), *self.project.faint(span)])

    def next_doubt(self) -> bool:
        """To the next doubt or missing line, as the book is read."""
        for page in self.pages[self.page_number :]:
            if later := [each for each in self.doubts(page) if each > self.place]:
                self.go_to(min(later))
                return True
        return False

    def jump(self, letter: str) -> bool:
        """To the line's next word that begins with `letter`, or else that has it, going round."""
        line, words = self.line, []
        word = self.project.word_after(line._replace(end=line.start))
        while word and word < line._replace(start=line.end):
            words.append(word)
            word = self.project.word_after(word)
        words.sort(key=lambda word: word <= self.place)
        texts = {word: self.project.text(*word) for word in words if word != self.place}
        found = [word for word, text in texts.items() if text.startswith(letter)]
        found += [word for word, text in texts.items() if letter in text]
        self.go_to(found[0] if found else None)
        return bool(found)

    def beyond(self, passage: Span) -> Span | None:
        """The first word after a line or a page. What was typed in at its end is part of it."""
        word = self.project.word_after(passage)
        is_inside = word == passage._replace(start=passage.end)
        return self.project.word_after(word) if word and is_inside else word

    def first_unread(self) -> Span | None:
        for page in filter(self.project.scope.includes, self.pages):
            word = self.project.word_after(page._replace(end=page.start))
            while word and word < page._replace(start=page.end) and self.project.is_read(word):
                word = self.beyond(self.project.line(word.document, word.start))
            if word and not self.project.is_read(word):
                return word
        return None

    def enter_line(self, span: Span | None) -> None:
        """To the line of `span`, on the word that most needs a look."""
        self.go_to(span)
        self.go_to(next(iter(self.flags(self.line) or self.doubts(self.line)), None))
