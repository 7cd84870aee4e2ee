"""A menu that typing narrows down, which is also the command palette."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from proofer.screens.base import BaseScreen, Choice
from proofer.screens.keys import Command
from proofer.screens.lists import ListScreen, Options
from proofer.screens.text import KEY, spread, styled
from proofer.screens.widgets.field import TextInput

WIDTH = 76


def choose(asker: BaseScreen, title: str, choices: Sequence[Choice]) -> None:
    asker.app.push_screen(Menu(asker, title, choices))


class Menu(ListScreen[Options]):
    """What is chosen runs on the screen that asked.

    Textual's own palette gathers its matches in the background, so an Enter that is typed ahead
    would run whatever matched a few letters earlier.
    """

    DEFAULT_CSS = f"""
    Menu {{ background: $background 60%; align: center top; }}
    Menu > Vertical {{
        width: {WIDTH}; max-width: 100%; max-height: 90%; margin-top: 1;
        background: $surface; border: round $accent; border-title-style: bold;
        border-subtitle-color: $secondary;
    }}
    Menu TextInput {{ margin: 0 1 1 1; }}
    Menu TextInput:focus {{ background-tint: transparent; }}
    """

    def __init__(self, asker: BaseScreen, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(Options())
        self.commands.insert(0, Command("choose", "enter", "Choose"))
        self.asker, self.choices, self.matches = asker, choices, choices
        self.filter = TextInput("type to find")
        self.box = Vertical(self.filter, self.rows)
        self.box.border_title = styled(title)
        self.box.border_subtitle = "↑ ↓ move · Enter choose · Esc close"
        self.box.styles.height = max(1, len(choices)) + 4

    def compose(self) -> ComposeResult:
        yield self.box

    def on_mount(self) -> None:
        self.set_focus(self.filter)
        self.watch(self.filter, "value", self._narrow)  # at once, where a message would come later

    def _narrow(self, typed: str) -> None:
        wanted = typed.casefold()
        matches = [c for c in self.choices if all(w in c[0].casefold() for w in wanted.split())]
        self.matches = sorted(matches, key=lambda each: not each[0].casefold().startswith(wanted))
        width = min(WIDTH, self.app.size.width) - 6
        self.rows.fill(spread(styled(a), styled((b, KEY)), width) for a, b, _ in self.matches)

    async def chosen(self) -> None:
        if self.matches and self.is_active:
            self.app.pop_screen()
            await self.asker.attempt(self.matches[self.index][2])

    action_choose = chosen

    def on_click(self, event: events.Click) -> None:
        if self.is_active and not self.box.region.contains_point(event.screen_offset):
            self.app.pop_screen()

    def action_palette(self) -> None:
        self.app.pop_screen()
