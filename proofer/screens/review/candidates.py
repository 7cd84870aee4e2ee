"""The panel beside the text: what is asked, and what each key would answer."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual import events
from textual.content import Content

from proofer.project import Item, State
from proofer.screens.keys import Command, key_label
from proofer.screens.reports import shown
from proofer.screens.review.answers import accepted, offered
from proofer.screens.review.session import DECIDED, OPEN
from proofer.screens.review.wrapping import SIGNS, STYLES
from proofer.screens.text import (
    KEY,
    MUTED,
    differences,
    percent,
    safe,
    spread,
    styled,
    wrapped,
)
from proofer.screens.widgets.sheet import Row, Sheet, row_of
from proofer.wording import counted

_HEADLINES = {
    State.PLAIN: "Not flagged",
    State.FLAGGED: "Doubtful",
    State.DEFERRED: "Deferred",
    State.AUTOMATIC: "Corrected automatically",
    State.CORRECTED: "Corrected",
    State.KEPT: "Kept",
    State.ILLEGIBLE: "Illegible",
}
_ASKED_VIA = {"check": "Random check: is it right?", "conflict": "Two people differ"}
_KEY_WIDTH = 6
_WIDEST = 46

Notice = Sequence[Content]


def marked(text: str, state: State) -> Content:
    """A word as the book view shows it."""
    return styled((SIGNS.get(state, "") + text, STYLES[state]))


class Question(NamedTuple):
    item: Item
    passes_line: bool = False  # Enter is for the line
    seeking: bool = False  # its candidates are still to come


class CandidatePanel(Sheet):
    DEFAULT_CSS = "CandidatePanel { width: 1fr; height: 1fr; background: $surface; }"

    def __init__(self, commands: Sequence[Command], chosen: Callable[[str, int], None]) -> None:
        """`chosen` is told the command that was clicked, and which of its keys."""
        super().__init__()
        self._keys = {
            (command.name, position): key_label(key)
            for command in commands
            for position, key in enumerate(command.keys.split())
        }
        self._chosen = chosen
        self.subject: Question | Notice = ()

    def show(self, subject: Question | Notice) -> None:
        """Show a question, or a notice when there is none."""
        if subject != self.subject:
            self.subject = subject
            self.repaint()

    def on_click(self, event: events.Click) -> None:
        """An answer is a row that begins with its key, and those below it that are indented."""
        for row in reversed(self.rows[: event.y + 1]):
            text, style = row[1] if row[1:] else ("", "")
            commands = (command for command, key in self._keys.items() if key == text.strip())
            if style.startswith(KEY) and (command := next(commands, None)):
                self._chosen(*command)
            if not text.startswith(" "):
                return

    def draw(self) -> list[Row]:
        width = max(_KEY_WIDTH + 6, min(self.area.width - 2, _WIDEST))
        if isinstance(self.subject, Question):
            rows = self._question(self.subject, width, self.area.height)
        else:
            rows = [(), *(row_of(part) for line in self.subject for part in wrapped(line, width))]
        return [((" ", ""), *row) for row in rows]

    def _key(self, name: str, position: int = 0) -> str:
        return self._keys.get((name, position), "")

    def _question(self, question: Question, width: int, height: int) -> list[Row]:
        item, roomy = question.item, height > 14
        candidates = offered(item)
        gap: list[Row] = [()] * roomy
        other = _none_of_these(item)
        chances = [other, item.keep, *(candidate.probability for candidate in candidates)]
        has_chances = not item.by_vote and item.state not in DECIDED
        answer = partial(_answer, width=width, likeliest=max(chances) if has_chances else None)
        is_settled = question.passes_line or (item.state in DECIDED and item.via != "review")
        on_enter = None if is_settled else accepted(item)

        above = [*gap, *map(row_of, _heading(question, width)), *gap]
        offers = [
            (
                answer(
                    self._key("accept") if each.text == on_enter else self._key("pick", index),
                    differences(each.text, item.text),
                    each.probability,
                ),
                _reason(each.reason, width),
            )
            for index, each in enumerate(candidates[:9])
        ]
        enter_keeps = on_enter == item.text and all(each.text != item.text for each in candidates)
        keep = item.keep if candidates or (item.finding and item.state in OPEN) else None
        fits = 0 < len(item.text) < width - 15
        kept = styled(("keep ", MUTED), shown(item.text) if fits else "it")
        below = [
            *gap * bool(offers),
            *answer(self._key("accept"), _PASS, None) * question.passes_line,
            *answer(self._key("accept" if enter_keeps else "keep"), kept, keep),
            *answer(self._key("edit"), _TYPING, other if other > 0.01 else None),
            *answer(self._key("edit_line"), _LINE, None) * roomy,
            *answer(self._key("widen_right"), _WIDEN, None) * roomy,
        ]
        rows = [*above, *_fitted(offers, height - len(above) - len(below)), *below]
        spare = height - len(rows) - 1
        return [*rows, *[()] * spare, _LEGEND] if spare > 0 else rows


_PASS, _WIDEN = styled("the line is right"), styled(("take in a word", MUTED))
_TYPING, _LINE = styled(("type another", MUTED)), styled(("edit the line", MUTED))
_LEGEND = row_of(
    styled(
        *(marked("doubtful", State.FLAGGED), "  "),
        *(marked("auto", State.AUTOMATIC), "  "),
        marked("yours", State.CORRECTED),
    )
)


def _fitted(offers: list[tuple[list[Row], list[Row]]], room: int) -> list[Row]:
    """Reasons give way first, from the last candidate up; then the last candidates do."""
    count = len(offers)
    shapes = [(count, reasons) for reasons in range(count, 0, -1)]
    for fitting, reasons in [*shapes, *((fewer, 1) for fewer in range(count, 0, -1)), (1, 0)]:
        rows = [
            row
            for index, (answer, reason) in enumerate(offers[:fitting])
            for row in answer + reason * (index < reasons)
        ]
        if len(rows) <= room:
            break
    return rows


def _reason(reason: str, width: int) -> list[Row]:
    room = max(8, width - _KEY_WIDTH)
    lines = textwrap.wrap(reason, room, max_lines=2) if len(reason) > room else [reason]
    return [((" " * _KEY_WIDTH + safe(line), MUTED),) for line in lines if line]


def _none_of_these(item: Item) -> float:
    return 1 - item.keep - sum(candidate.probability for candidate in item.candidates)


def _heading(question: Question, width: int) -> list[Content]:
    item = question.item
    headline = _ASKED_VIA.get(item.via) or _HEADLINES[item.state]
    if question.seeking:
        headline = "Looking for candidates…"
    elif item.author and item.via != "conflict":
        headline = f"{headline}, by {item.author}"
    elif item.via == "queue" and item.candidates and _none_of_these(item) > 0.5:
        headline = "No likely candidate"
    places = counted(item.occurrences, "place") if item.occurrences > 1 else ""
    word = styled((shown(item.text), "bold") if item.text else ("something may be missing", MUTED))
    if item.current != item.text:
        word = styled(word, (" → ", MUTED), marked(shown(item.current) or "∅", item.state))
    elif item.text and offered(item):
        word = differences(item.text, item.candidates[0].text, "bold")
    lines = [spread(styled((headline, MUTED)), styled((places, MUTED)), width)]
    lines += wrapped(word, width)[:3]
    for remark in (
        item.note and f"✎ {item.note}",
        "" if item.candidates and item.via != "conflict" else item.reason,
    ):
        lines += [styled((line, MUTED)) for line in textwrap.wrap(remark, width, max_lines=3)]
    return lines


def _answer(
    key: str, text: Content, chance: float | None, width: int, likeliest: float | None
) -> list[Row]:
    """A long answer takes more lines, since nobody can accept what they cannot read.

    With no `likeliest`, the figures are no chances, and are left out.
    """
    chance = None if likeliest is None else chance
    key = key.ljust(_KEY_WIDTH - 1) + " "
    room = max(4, width - len(key) - 5)
    first, *rest = text.fold(room) if text.cell_length > room else [text]
    figure = ("" if chance is None else percent(chance)).rjust(width - len(key) - first.cell_length)
    row = ((key, KEY), *row_of(first), (figure, "bold" if chance == likeliest else MUTED))
    if chance and chance == likeliest:
        row = tuple((piece, f"{style} on $panel") for piece, style in row)
    return [row, *(((" " * _KEY_WIDTH, ""), *row_of(part)) for part in rest)]
