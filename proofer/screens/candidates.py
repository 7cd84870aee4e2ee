"""The panel beside the text: what is asked, and what each key would answer."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

from textual.content import Content

from proofer.project import Item, State
from proofer.screens.sheet import Row, Sheet, row_of
from proofer.screens.text import KEY, MUTED, differences, percent, spread, styled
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
            lines = self._fitted(self.subject, width, self.area.height)
        else:
            lines = [Content(), *(part for line in self.subject for part in line.wrap(width))]
        return [((" ", ""), *row_of(line)) for line in lines]

    def _fitted(self, item: Item, width: int, height: int) -> list[Content]:
        # Reasons give way first, from the last candidate up; then the last candidates do.
        count = min(len(item.candidates), len(self.pick_keys))
        shapes = [(count, reasons) for reasons in range(count, 0, -1)]
        for shape in [*shapes, *((fewer, 1) for fewer in range(count, 0, -1)), (1, 0)]:
            lines = self._question(item, *shape, width, roomy=height > 14)
            if len(lines) <= height:
                break
        if (spare := height - len(lines) - 1) > 0:
            legend = styled(
                *(marked("doubtful", State.FLAGGED), "  "),
                *(marked("auto", State.AUTOMATIC), "  "),
                marked("yours", State.CORRECTED),
            )
            lines += [*[Content()] * spare, legend]
        return lines

    def _question(
        self, item: Item, count: int, reasons: int, width: int, roomy: bool
    ) -> list[Content]:
        gap = [Content()] * roomy
        lines = [*gap, *_heading(item, width), *gap]
        chances = [item.keep, *(candidate.probability for candidate in item.candidates)]
        other = _none_of_these(item)
        answer = partial(_answer, width=width, likeliest=max(other, *chances))
        settled = item.state in DECIDED
        for index, candidate in enumerate(item.candidates[:count]):
            key = self.pick_keys[index] if index or settled else self.key_for("accept")
            lines += answer(key, differences(candidate.text, item.text), candidate.probability)
            if index < reasons:
                reason = textwrap.wrap(candidate.reason, max(8, width - _KEY_WIDTH), max_lines=2)
                lines += [styled((" " * _KEY_WIDTH + line, MUTED)) for line in reason]
        if item.candidates:
            lines += gap
        key = self.key_for("keep" if item.candidates or settled else "accept")
        keep = item.keep if item.candidates or (item.finding and item.state in OPEN) else None
        text = item.text if len(item.text) < width - 15 else "it"
        lines += answer(key, styled(("keep ", MUTED), text), keep)
        typing = styled(("type another", MUTED))
        lines += answer(self.key_for("edit"), typing, other if other > 0.01 else None)
        if roomy:
            lines += answer(self.key_for("edit_line"), styled(("edit the line", MUTED)), None)
        return lines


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
) -> list[Content]:
    """A long answer takes more lines, since nobody can accept what they cannot read."""
    first, *rest = text.fold(max(4, width - _KEY_WIDTH - 5))
    left = styled((key.ljust(_KEY_WIDTH - 1), KEY), " ", first)
    figure = "" if chance is None else percent(chance)
    line = spread(left, styled((figure, "bold" if chance == likeliest else MUTED)), width)
    if chance == likeliest:
        line = line.stylize_before("on $panel")
    return [line, *(styled(" " * _KEY_WIDTH, part) for part in rest)]
