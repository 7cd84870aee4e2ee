"""Screens that are a list with a cursor: their base, the keys, and lines to read."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from proofer.screens.base import BaseScreen
from proofer.screens.keys import EVERYWHERE, Command, grouped, keys_file
from proofer.screens.text import KEY, MUTED, styled
from proofer.screens.widgets.rows import Rows

MOVES = grouped(
    "Moving about",
    Command("down", "down n", "Next row"),
    Command("up", "up p", "Previous row"),
    Command("page_down", "pagedown", "A screenful down"),
    Command("page_up", "pageup", "A screenful up"),
    Command("first", "home", "First row"),
    Command("last", "end", "Last row"),
)


class Options(OptionList, can_focus=False):
    DEFAULT_CSS = """
    Options {
        height: 1fr; max-height: 100%; border: none; background: transparent;
        scrollbar-size-vertical: 1;
        & > .option-list--option-highlighted { background: $panel; text-style: bold; }
        & > .option-list--option-disabled { color: $secondary; text-style: bold; }
    }
    """

    def fill(self, rows: Iterable[Content | Option], index: int = 0) -> None:
        self.set_options(rows)
        self.highlighted = index


List = TypeVar("List", Rows, Options)


class ListScreen(BaseScreen, Generic[List]):
    SECTION = "list"

    def __init__(self, rows: List) -> None:
        super().__init__()
        self.rows: List = rows

    @classmethod
    def tables(cls) -> dict[str, Sequence[Command]]:
        return {cls.SECTION: cls.KEYS, "list": MOVES, "everywhere": EVERYWHERE}

    def body(self) -> ComposeResult:
        yield self.rows

    @property
    def index(self) -> int:
        return self.rows.highlighted or 0

    def chosen(self) -> object:
        """What a click does on a row of `Options`, and a double click on one of `Rows`."""
        return None

    def on_option_list_option_selected(self) -> None:
        self.app.call_later(self.attempt, self.chosen)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and isinstance(event.widget, Rows) and not self.field.is_open:
            self.app.call_later(self.attempt, self.chosen)

    def can_rest_on(self, index: int) -> bool:
        return isinstance(self.rows, Rows) or not self.rows.options[index].disabled

    def _move_by(self, by: int) -> None:
        last, step = self.rows.option_count - 1, 1 if by > 0 else -1
        aim = max(0, min(self.index + by, last))
        onwards = range(aim, last + 1) if by > 0 else range(aim, -1, -1)
        for rows in (onwards, range(aim, self.index, -step)) if last >= 0 else ():
            if (index := next(filter(self.can_rest_on, rows), None)) is not None:
                self.rows.highlighted = index
                return

    def action_down(self) -> None:
        self._move_by(1)

    def action_up(self) -> None:
        self._move_by(-1)

    def action_page_down(self) -> None:
        self._move_by(self.rows.page if isinstance(self.rows, Rows) else self.rows.size.height)

    def action_page_up(self) -> None:
        self._move_by(-(self.rows.page if isinstance(self.rows, Rows) else self.rows.size.height))

    def action_first(self) -> None:
        self._move_by(-self.rows.option_count)

    def action_last(self) -> None:
        self._move_by(self.rows.option_count)


class Notices(ListScreen[Options]):
    """Lines to read."""

    DEFAULT_CSS = "Notices > Options { margin-top: 1; }"

    def __init__(self, title: str, lines: Sequence[Content], detail: str = "") -> None:
        super().__init__(Options(*lines or [styled(("There are none.", MUTED))]))
        self.set_heading(title, detail)


class Help(Notices):
    """Every key of the screen that asked, with the name by which to remap it."""

    def __init__(self, asker: BaseScreen) -> None:
        lines: list[Content] = []
        every = [*asker.commands, *asker.field.commands]
        for group, commands in groupby(every, key=lambda command: command.group):
            lines.append(styled((group or "On this screen", "bold")))
            lines += (
                styled((f"{each.labels:<15} ", KEY), each.title, (f"  {each.name}", MUTED))
                for each in commands
            )
            lines.append(styled(" "))
        super().__init__("Keys", lines, "↓ and PgDn show more")
        self.say(styled((f"Remap them by the grey names, in {keys_file()}", MUTED)))

    def action_help(self) -> None:
        self.app.pop_screen()
