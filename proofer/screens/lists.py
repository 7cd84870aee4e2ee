"""Screens that are a list with a cursor: their base, the menu, the keys and notices."""

from collections.abc import Sequence
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from proofer.screens.base import EVERYWHERE, BaseScreen, Choice
from proofer.screens.field import Typing
from proofer.screens.keys import Command, grouped, keys_file
from proofer.screens.text import KEY, MUTED, spread, styled
from proofer.screens.widgets import Lines, Rows

MOVES = grouped(
    "Moving about",
    Command("down", "down n", "Next row"),
    Command("up", "up p", "Previous row"),
    Command("page_down", "pagedown", "A screenful down"),
    Command("page_up", "pageup", "A screenful up"),
    Command("first", "home", "First row"),
    Command("last", "end", "Last row"),
)


class ListScreen(BaseScreen):
    """Subclasses draw a `row`, set the length with `rows.reset`, and may react to `moved`."""

    SECTION = "list"

    def __init__(self) -> None:
        super().__init__()
        self.rows = Rows(self.row)

    @classmethod
    def tables(cls) -> dict[str, Sequence[Command]]:
        return {cls.SECTION: cls.KEYS, "list": MOVES, "everywhere": EVERYWHERE}

    def body(self) -> ComposeResult:
        yield self.rows

    def row(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def moved(self) -> None:
        """The cursor is on another row."""

    def chosen(self) -> object:
        """The row under the cursor was double-clicked."""
        return None

    async def on_rows_moved(self, message: Rows.Moved) -> None:
        self.moved()
        if message.chosen:
            self.app.call_later(self.attempt, self.chosen)

    def move_to(self, index: int) -> None:
        self.rows.move_to(index)
        self.moved()

    def action_down(self) -> None:
        self.move_to(self.rows.index + 1)

    def action_up(self) -> None:
        self.move_to(self.rows.index - 1)

    def action_page_down(self) -> None:
        self.move_to(self.rows.index + self.rows.page)

    def action_page_up(self) -> None:
        self.move_to(self.rows.index - self.rows.page)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.rows.count)


class Menu(ListScreen):
    """Choices that typing narrows down. The one chosen runs on the screen that asked."""

    DEFAULT_CSS = """
    Menu { background: $background 60%; align: center top; }
    Menu > Vertical {
        width: 76; max-width: 100%; max-height: 90%; margin-top: 1;
        background: $surface; border: round $accent; border-title-style: bold;
        border-subtitle-color: $secondary;
    }
    Menu Lines { height: 2; padding: 0 2; }
    """

    def __init__(self, title: str, choices: Sequence[Choice], asker: BaseScreen) -> None:
        super().__init__()
        self.choices = self.matches = choices
        self.asker = asker
        self.typing = Typing()
        self.filter = Lines(self._filter)
        self.box = Vertical(self.filter, self.rows)
        self.box.border_title = styled(title)
        self.box.border_subtitle = "↑ ↓ move · Enter choose · Esc close"
        self.box.styles.height = max(1, len(choices)) + 4
        self.rows.empty = "Nothing matches."
        self.rows.count = len(choices)

    def compose(self) -> ComposeResult:
        yield self.box

    def _filter(self, width: int) -> list[Content]:
        return [styled(self.typing.content(), ("" if self.typing.text else "type to find", MUTED))]

    def row(self, index: int, width: int) -> Content:
        title, remark, _ = self.matches[index]
        return spread(styled(title), styled((remark, KEY)), width)

    def insert(self, text: str) -> bool:
        self.typing.insert(text)
        self._narrow()
        return True

    def _narrow(self) -> None:
        wanted = self.typing.text.casefold()
        matches = [
            choice
            for choice in self.choices
            if all(word in choice[0].casefold() for word in wanted.split())
        ]
        self.matches = sorted(matches, key=lambda each: not each[0].casefold().startswith(wanted))
        self.rows.reset(len(matches))
        self.filter.refresh()

    async def press(self, key: str) -> bool:
        if len(key) == 1 or key == "space":
            return self.insert(" " if key == "space" else key)
        if key == "enter":
            await self.chosen()
        elif not await super().press(key) and (found := self.look_up(key, self.field_commands)):
            self.typing.edit(found[0].name)
            self._narrow()
        return True

    async def chosen(self) -> None:
        if self.matches:
            self.app.pop_screen()
            await self.asker.attempt(self.matches[self.rows.index][2])

    def action_palette(self) -> None:
        self.action_back()


class Help(ListScreen):
    """Every key of the screen that asked, with the name by which to remap it."""

    def __init__(self, asker: BaseScreen) -> None:
        super().__init__()
        self.entries: list[Command | str] = []
        every = [*asker.commands, *asker.field_commands]
        for group, commands in groupby(every, key=lambda command: command.group):
            self.entries += [group or "On this screen", *commands, ""]
        self.rows.count = len(self.entries)

    def on_mount(self) -> None:
        self.set_heading("Keys", "↓ and PgDn show more")
        self.say(styled((f"Remap them by the names on the right, in {keys_file()}", MUTED)))

    def row(self, index: int, width: int) -> Content:
        entry = self.entries[index]
        if isinstance(entry, str):
            return styled((entry, "bold"))
        keys = (f"{entry.labels:<15} ", KEY)
        return spread(styled(keys, entry.title), styled((entry.name, MUTED)), min(width, 100))

    def action_help(self) -> None:
        self.action_back()


class Notices(ListScreen):
    """Lines to read. The one under the cursor is repeated in full, in case it was cut short."""

    DEFAULT_CSS = """
    Notices > Rows { margin-top: 1; }
    Notices > Lines { height: 4; padding: 0 1; background: $surface; }
    """

    def __init__(self, title: str, lines: Sequence[Content]) -> None:
        super().__init__()
        self.lines = lines
        self.rows.count = len(lines)
        self.rows.empty = "There are none."
        self.whole = Lines(lambda width: lines[self.rows.index].wrap(width) if lines else ())
        self.set_heading(title, right=f"{len(lines):,}")

    def body(self) -> ComposeResult:
        yield from (self.rows, self.whole)

    def row(self, index: int, width: int) -> Content:
        return self.lines[index]

    def moved(self) -> None:
        self.whole.refresh()
