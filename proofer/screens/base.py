"""What every screen shares: the frame, the field, and a table of commands."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from inspect import isawaitable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen

from proofer.errors import ProoferError
from proofer.screens.keys import EVERYWHERE, Command, bindings_of, remapped
from proofer.screens.reports import Report
from proofer.screens.text import MUTED, safe, styled
from proofer.screens.widgets import field
from proofer.screens.widgets.footer import KeptFooter
from proofer.screens.widgets.sheet import Bar

T = TypeVar("T")
Choice = tuple[str, str, Callable[[], object]]
"""A line of a menu: its title, a remark such as its key, and what choosing it does."""


class BaseScreen(Screen[None]):
    """A heading, the `body`, a line for messages and a footer.

    A command runs the `action_<name>` of one of the screen's `parts`, or else of the screen or the
    app. If that returns a sentence or a `Report`, the screen says it.
    """

    SECTION: ClassVar[str]  # its table in keys.toml
    KEYS: ClassVar[Sequence[Command]] = ()
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (90, "-wide")]  # noqa: RUF012
    DEFAULT_CSS = """
    BaseScreen { layers: base field; overflow: hidden hidden; }
    BaseScreen > #heading, BaseScreen > Footer { background: $panel; }
    BaseScreen > Footer.-compact { padding-left: 1; }
    BaseScreen.-wide > Footer.-compact FooterKey { margin-right: 2; }
    BaseScreen > #line-scan {
        height: 25%; min-height: 5; max-height: 8; background: $surface;
        &.-graphics { height: 5; }
        &.-absent { min-height: 1; max-height: 1; }
    }
    BaseScreen > #page-scan { dock: right; width: 48%; margin-bottom: 1; background: $surface; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.commands = remapped(self.tables())
        self.field = field.Field(remapped({"field": field.COMMANDS}), self._bind_keys)
        self.heading, self.message = Bar("heading"), Bar("message")
        self._footer, self._field_footer = KeptFooter(), KeptFooter()
        self.parts: Sequence[object] = ()
        self.is_first = False
        self.is_busy = False
        self.laid_out = asyncio.Event()

    @classmethod
    def tables(cls) -> dict[str, Sequence[Command]]:
        """The screen's commands by section."""
        return {cls.SECTION: cls.KEYS, "everywhere": EVERYWHERE}

    def body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        yield self.heading
        yield from self.body()
        yield from (self.message, self._footer, self._field_footer, self.field)

    def on_mount(self) -> None:
        self._bind_keys()
        self.call_after_refresh(self.laid_out.set)

    def _bind_keys(self) -> None:
        commands, typing = self.commands, self.field.is_open
        if typing:
            commands = [*self.field.offered(), self.command("quit")]
        elif self.is_first:
            commands = [c._replace(hint="quit") if c.name == "back" else c for c in commands]
        self._bindings = bindings_of(commands)
        self._footer.display, self._field_footer.display = not typing, typing
        self.refresh_bindings()

    def command(self, name: str) -> Command:
        return next(command for command in self.commands if command.name == name)

    def key_for(self, name: str) -> str:
        """How to tell the user to run a command, whatever keys they have chosen."""
        return self.command(name).label or f"“{self.command(name).title}”"

    def palette(self) -> list[Choice]:
        return [
            (command.title, command.labels, partial(self.action_run, command.name))
            for command in self.commands
            if command.name != "palette" and not command.numbered
        ]

    def withholds(self, key: str, binding: Binding | None) -> bool:
        """Whether a key is not to run now. One Escape too many must not quit."""
        return key == "escape" and self.is_first and not self.field.is_open

    async def action_run(self, name: str, position: int = 0) -> None:
        """What every binding calls. `position` tells which of the command's keys was pressed."""
        typing = self.field.is_open
        commands = [*self.field.commands * typing, *self.commands]
        owners = [self.field, self.app] if typing else [*self.parts, self, self.app]
        action = next(filter(None, (getattr(each, f"action_{name}", None) for each in owners)))
        numbered = next(command.numbered for command in commands if command.name == name)
        self.say()
        await self.attempt(partial(action, position) if numbered else action)

    async def attempt(self, action: Callable[[], object]) -> None:
        """Do something that may fail, such as writing to a full disk, and carry on."""
        try:
            if isawaitable(result := action()):
                result = await result
        except (ProoferError, OSError) as error:
            self.complain(error)
        else:
            if isinstance(result, str | Report):
                self.say(result)

    async def wait_for(self, task: str, work: Callable[[], T]) -> T:
        """Do long work in a thread. Keys wait for it, but the screen is not frozen."""
        self.is_busy = True
        self.say(f"{task}…")
        try:
            return await asyncio.to_thread(work)
        finally:
            self.is_busy = False
            self.say()

    def set_heading(self, title: str, detail: str = "", right: str = "") -> None:
        self.heading.show(styled((title, "bold"), (f"  {detail}", MUTED)), styled((right, MUTED)))

    def say(self, message: str | Content | Report = "") -> None:
        """Show a line until the next command."""
        if isinstance(message, Report):
            followed = f" · {message.outcome}" if str(message.outcome) else ""
            message = styled(("✓ ", "$success"), message.done, (followed, "bold $primary"))
        self.message.show(styled(message))

    def inform(self, notice: str) -> None:
        """Show something longer, for a while."""
        self.notify(safe(notice), markup=False, timeout=12)

    def complain(self, error: Exception) -> None:
        self.notify(safe(str(error)), severity="error", markup=False, timeout=12)
