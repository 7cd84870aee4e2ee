"""Small widgets that repaint without a new layout, which is what keeps keys quick."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from proofer.screens.keys import Command
from proofer.screens.sheet import Row, Sheet, row_of
from proofer.screens.text import KEY, MUTED, spread, styled


class Lines(Widget):
    """Shows the lines that `draw` gives for its width. Call `refresh` when they change."""

    DEFAULT_CSS = "Lines { text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, draw: Callable[[int], Sequence[Content]], id: str | None = None) -> None:
        super().__init__(id=id)
        self.draw = draw

    def render(self) -> Content:
        return Content("\n").join(self.draw(self.size.width))


class Bar(Sheet):
    """One line, with something at each end."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.left = self.right = Content()

    def show(self, left: Content, right: Content | None = None) -> None:
        right = right or Content()
        if not (left.is_same(self.left) and right.is_same(self.right)):
            self.left, self.right = left, right
            self.repaint_soon()

    def draw(self) -> list[Row]:
        return [row_of(" " + self.line(self.area.width - 2))]

    def line(self, width: int) -> Content:
        return spread(self.left, self.right, width)


class KeyBar(Bar):
    """The footer: as many of the main keys as fit, and always the way out and the help."""

    DEFAULT_CSS = "KeyBar { background: $panel; }"
    commands: Sequence[Command] = ()

    def offer(self, commands: Sequence[Command]) -> None:
        self.commands = [command for command in commands if command.hint and command.keys]
        self.repaint_soon()

    def line(self, width: int) -> Content:
        hints = [styled((each.label, KEY), f" {each.hint}") for each in self.commands]
        while len(hints) > 2 and sum(hint.cell_length + 2 for hint in hints) - 2 > width:
            del hints[-3]
        return Content("  ").join(hints)


class Rows(Widget):
    """A list with a cursor. Only visible rows are drawn, so it can be of any length."""

    DEFAULT_CSS = "Rows { height: 1fr; text-wrap: nowrap; text-overflow: clip; }"

    class Moved(Message):
        """The mouse moved the cursor. A double click has `chosen` the row."""

        def __init__(self, chosen: bool = False) -> None:
            super().__init__()
            self.chosen = chosen

    def __init__(
        self,
        draw: Callable[[int, int], Content],
        count: int = 0,
        empty: str = "Nothing here.",
        id: str | None = None,
    ) -> None:
        """`draw(index, width)` gives one row."""
        self._strips: dict[int, Strip] = {}
        super().__init__(id=id)
        self.draw, self.count, self.empty = draw, count, empty
        self.index = self._top = 0
        self.spacing = 1  # the lines that a row takes

    def reset(self, count: int, index: int = 0) -> None:
        self.count = count
        self.move_to(index)
        self.refresh()

    def move_to(self, index: int) -> None:
        left, self.index = self.index, max(0, min(index, self.count - 1))
        unchanged = set(self.in_view) - {left, self.index}
        self._strips = {row: strip for row, strip in self._strips.items() if row in unchanged}
        super().refresh()

    def refresh(self, *regions: Region, **options: Any) -> Self:
        """Draw every row again, which a move of the cursor does not."""
        self._strips.clear()
        return super().refresh(*regions, **options)

    @property
    def page(self) -> int:
        return max(1, self.size.height // self.spacing)

    @property
    def in_view(self) -> range:
        margin = min(2, (self.page - 1) // 2)
        top = min(max(self._top, self.index + margin + 1 - self.page), self.index - margin)
        self._top = max(0, min(top, self.count - self.page))
        return range(self._top, min(self.count, self._top + self.page))

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        rows = self.in_view or range(1)
        index = rows.start + y // self.spacing
        if y % self.spacing != self.spacing // 2 or index not in rows:
            return Strip.blank(width, self.rich_style)
        if index not in self._strips:
            strips = Visual.to_strips(self, self._row(index), width, 1, self.visual_style, pad=True)
            self._strips[index] = strips[0]
        return self._strips[index]

    def _row(self, index: int) -> Content:
        if not self.count:
            return styled((f"  {self.empty}", MUTED))
        width = max(1, self.size.width - 3)
        row = self.draw(index, width).truncate(width, ellipsis=True, pad=True)
        if index == self.index:
            return styled(("▸ ", KEY), row, " ").stylize_before("on $panel")
        return styled("  ", row)

    def on_click(self, event: events.Click) -> None:
        if (index := self._top + event.y // self.spacing) < self.count:
            self.move_to(index)
            self.post_message(self.Moved(chosen=event.chain > 1))

    def on_mouse_scroll_down(self) -> None:
        self.move_to(self.index + 3)
        self.post_message(self.Moved())

    def on_mouse_scroll_up(self) -> None:
        self.move_to(self.index - 3)
        self.post_message(self.Moved())
