"""Widgets that draw their lines when asked, and repaint without a new layout."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from proofer.screens.text import KEY, MUTED, styled


class Lines(Widget):
    """Shows the lines that `draw` gives for its width. Call `refresh` when they change."""

    DEFAULT_CSS = "Lines { text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, draw: Callable[[int], Sequence[Content]], id: str | None = None) -> None:
        super().__init__(id=id)
        self.draw = draw

    def render(self) -> Content:
        return Content("\n").join(self.draw(self.size.width))


class Rows(Widget):
    """A list that draws only the rows in view, as they are now.

    Textual's `OptionList`, which serves the short lists, builds and measures every row before it
    shows one. That takes seconds for the automatic edits of a book, and again after each answer.
    """

    DEFAULT_CSS = "Rows { height: 1fr; text-wrap: nowrap; text-overflow: clip; }"

    def __init__(
        self,
        draw: Callable[[int, int], Content],
        count: int,
        moved: Callable[[], object],
        empty: str = "",
    ) -> None:
        """`draw(index, width)` gives one row."""
        self._strips: dict[int, Strip] = {}
        super().__init__()
        self.draw, self.option_count, self.moved, self.empty = draw, count, moved, empty
        self._index = self._top = 0
        self.spacing = 1  # the lines that a row takes

    @property
    def highlighted(self) -> int:
        return self._index

    @highlighted.setter
    def highlighted(self, index: int) -> None:
        left, self._index = self._index, max(0, min(index, self.option_count - 1))
        unchanged = set(self.in_view) - {left, self._index}
        self._strips = {row: strip for row, strip in self._strips.items() if row in unchanged}
        super().refresh()
        self.moved()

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
        top = min(max(self._top, self._index + margin + 1 - self.page), self._index - margin)
        self._top = max(0, min(top, self.option_count - self.page))
        return range(self._top, min(self.option_count, self._top + self.page))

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
        if not self.option_count:
            return styled((f"  {self.empty}", MUTED))
        width = max(1, self.size.width - 3)
        row = self.draw(index, width).truncate(width, ellipsis=True, pad=True)
        if index == self._index:
            return styled(("▸ ", KEY), row, " ").stylize_before("on $panel")
        return styled("  ", row)

    def on_click(self, event: events.Click) -> None:
        if (index := self._top + event.y // self.spacing) < self.option_count:
            self.highlighted = index
        else:
            event.stop()

    def on_mouse_scroll_down(self) -> None:
        self.highlighted += 3

    def on_mouse_scroll_up(self) -> None:
        self.highlighted -= 3
