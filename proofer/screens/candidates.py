"""The panel beside the text: what is asked, and what each key would answer."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

from textual.content import Content

from proofer.project import Item, State
from proofer.screens.sheet import Row, Sheet, row_of
from proofer.screens.text import KEY, MUTED, differences, percent, safe, spread, styled
from proofer.screens.wrapping import SIGNS, STYLES
from proofer.wording import counted

DECIDED = (State.CORRECTED, State.KEPT, State.ILLEGIBLE)
OPEN = (State.FLAGGED, State.DEFERRED)
_HEADLINES = {
    State.PLAIN: "Not flagged",
    State.FLAGGED: "Doubtful",
    State.DEFERRED: "Deferred",
    State.AUTOMATIC: "Corrected automatically",
    State.CORRECTED: "Corrected by you",
    State.KEPT: "Kept by you",
    State.ILLEGIBLE: "Marked illegible",
}
_KEY_WIDTH = 6
_WIDEST = 46

Notice = Sequence[Content]


def marked(text: str, state: State) -> Content:
    """A word as the book view shows it."""
    return styled((SIGNS.get(state, "") + text, STYLES[state]))


class CandidatePanel(Sheet):
    DEFAULT_CSS = "CandidatePanel { width: 1fr; min-width: 30; height: 1fr; background: $surface; }"

    def __init__(self, key_for: Callable[[str], str], pick_keys: Sequence[str]) -> None:
        super().__init__()
        self.key_for, self.pick_keys = key_for, pick_keys
        self.subject: Item | Notice = ()

    def show(self, subject: Item | Notice) -> None:
        """Show a question, or a notice when there is none."""
        if subject != self.subject:
            self.subject = subject
            self.repaint()

    def draw(self) -> list[Row]:
        width = min(self.area.width - 2, _WIDEST)
        if isinstance(self.subject, Item):
            rows = self._question(self.subject, width, self.area.height)
        else:
            rows = [(), *(row_of(part) for line in self.subject for part in line.wrap(width))]
        return [((" ", ""), *row) for row in rows]

    def _question(self, item: Item, width: int, height: int) -> list[Row]:
        roomy, settled = height > 14, item.state in DECIDED
        gap: list[Row] = [()] * roomy
        other = _none_of_these(item)
        chances = [other, item.keep, *(candidate.probability for candidate in item.candidates)]
        answer = partial(_answer, width=width, likeliest=max(chances))

        above = [*gap, *map(row_of, _heading(item, width)), *gap]
        keys = self.pick_keys if settled else [self.key_for("accept"), *self.pick_keys[1:]]
        offers = [
            (
                answer(key, differences(candidate.text, item.text), candidate.probability),
                _reason(candidate.reason, width),
            )
            for key, candidate in zip(keys, item.candidates, strict=False)
        ]
        key = self.key_for("keep" if item.candidates or settled else "accept")
        keep = item.keep if item.candidates or (item.finding and item.state in OPEN) else None
        text = item.text if len(item.text) < width - 15 else "it"
        below = [
            *gap * bool(offers),
            *answer(key, styled(("keep ", MUTED), text), keep),
            *answer(self.key_for("edit"), _TYPING, other if other > 0.01 else None),
            *answer(self.key_for("edit_line"), _LINE, None) * roomy,
        ]
        rows = [*above, *_fitted(offers, height - len(above) - len(below)), *below]
        spare = height - len(rows) - 1
        return [*rows, *[()] * spare, _LEGEND] if spare > 0 else rows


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
    for shown, reasons in [*shapes, *((fewer, 1) for fewer in range(count, 0, -1)), (1, 0)]:
        rows = [
            row
            for index, (answer, reason) in enumerate(offers[:shown])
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


def _heading(item: Item, width: int) -> list[Content]:
    headline = _HEADLINES[item.state]
    if item.via == "check":
        headline = "Random check: is it right?"
    elif item.state is State.FLAGGED and item.keep > 0.5:
        headline = "Probably right"
    elif item.state is State.FLAGGED and item.candidates and _none_of_these(item) > 0.5:
        headline = "No likely candidate"
    places = counted(item.occurrences, "place") if item.occurrences > 1 else ""
    word = styled((item.text, "bold"))
    if item.current != item.text:
        word = styled(word, (" → ", MUTED), marked(item.current, item.state))
    elif item.candidates:
        word = differences(item.text, item.candidates[0].text, "bold")
    lines = [spread(styled((headline, MUTED)), styled((places, MUTED)), width)]
    lines += word.wrap(width)[:3]
    for remark in (item.note and f"✎ {item.note}", "" if item.candidates else item.reason):
        lines += [styled((line, MUTED)) for line in textwrap.wrap(remark, width, max_lines=3)]
    return lines


def _answer(
    key: str, text: Content, chance: float | None, width: int, likeliest: float
) -> list[Row]:
    """A long answer takes more lines, since nobody can accept what they cannot read."""
    key = key.ljust(_KEY_WIDTH - 1) + " "
    room = max(4, width - len(key) - 5)
    first, *rest = text.fold(room) if text.cell_length > room else [text]
    figure = ("" if chance is None else percent(chance)).rjust(width - len(key) - first.cell_length)
    row = ((key, KEY), *row_of(first), (figure, "bold" if chance == likeliest else MUTED))
    if chance == likeliest:
        row = tuple((piece, f"{style} on $panel") for piece, style in row)
    return [row, *(((" " * _KEY_WIDTH, ""), *row_of(part)) for part in rest)]
