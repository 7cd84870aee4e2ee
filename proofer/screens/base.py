"""What every screen shares: the frame, the commands, and keys handled strictly in order."""

import asyncio
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from inspect import isawaitable
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.content import Content
from textual.geometry import Region
from textual.screen import Screen

from proofer.errors import ProoferError
from proofer.screens import field, preferences
from proofer.screens.field import Aids, Field, Typing
from proofer.screens.keys import (
    LAYOUTS,
    Command,
    grouped,
    key_name,
    on_latin_keyboard,
    read_remapping,
    remapped,
)
from proofer.screens.text import MUTED, styled
from proofer.screens.theme import DARK, LIGHT
from proofer.screens.widgets import Bar, KeyBar

EVERYWHERE = grouped(
    "Everywhere",
    Command("back", "q escape", "Go back; from the first screen, quit", "back"),
    Command("quit", "ctrl+q ctrl+c", "Quit; every decision is already saved"),
    Command("palette", "ctrl+p :", "Find a command by name"),
    Command("theme", "", "Switch between the light and the dark theme"),
    Command("keyboard", "", "Choose the Cyrillic keyboard layout"),
    Command("help", "? f1", "List the keys", "keys"),
)

Choice = tuple[str, str, Callable[[], object]]
"""A line of a menu: its title, a remark such as its key, and what choosing it does."""


class BaseApp(App[None]):
    """Finishes with each key before it reads the next.

    Textual sends a key to the focused widget and lets it bubble, so keys typed ahead can overtake
    one that opens a field or a screen. Here they cannot.
    """

    TITLE = "proofer"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, first: "BaseScreen") -> None:
        super().__init__()
        self.first = first
        self.leaving = False
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if preferences.recall("theme") == LIGHT.name else DARK.name
        keyboard = preferences.recall("keyboard")
        self.keyboard: str = keyboard if keyboard in LAYOUTS else "Russian"

    def on_mount(self) -> None:
        self.push_screen(self.first)

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not (typed and await self.take(event)):
            await super().on_event(event)

    async def take(self, event: events.Event) -> bool:
        """Hand a key or a paste to the screen on top. False if it has no use for it."""
        if isinstance(event, events.Paste):
            text = " ".join(event.text.splitlines())
            return isinstance(self.screen, BaseScreen) and self.screen.insert(text)
        assert isinstance(event, events.Key)
        if event.key.startswith("alt+") and event.character:
            # A terminal cannot tell Alt from Escape with another key hard on its heels.
            await self.press("escape")
            return await self.press(event.character)
        return await self.press(key_name(event))

    async def press(self, key: str) -> bool:
        screen = self.screen
        if not isinstance(screen, BaseScreen) or self.leaving:
            return self.leaving
        await screen.mounted.wait()
        return await screen.press(key)


class BaseScreen(Screen[None]):
    """A heading, the `body`, a line for messages and a footer, driven by a table of commands."""

    SECTION: ClassVar[str]  # its table in keys.toml
    KEYS: ClassVar[Sequence[Command]] = ()
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    BaseScreen { layers: base field; overflow: hidden hidden; }
    BaseScreen > #heading { background: $panel; }
    """
    app: BaseApp

    def __init__(self) -> None:
        super().__init__()
        keys = read_remapping()

        def table(section: str, commands: Sequence[Command]) -> list[Command]:
            return remapped(section, commands, keys.get(section, {}))

        self.commands = [each for item in self.tables().items() for each in table(*item)]
        self.field_commands = table("field", field.COMMANDS)
        self.mounted = asyncio.Event()
        self.heading, self.message, self.footer = Bar("heading"), Bar("message"), KeyBar()
        special = next(each for each in self.field_commands if each.name == "special")
        self.field = Field(special.keys.split())

    @classmethod
    def tables(cls) -> dict[str, Sequence[Command]]:
        """The screen's commands by section. Of two with one key, the earlier wins."""
        return {cls.SECTION: cls.KEYS, "everywhere": EVERYWHERE}

    def body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        yield self.heading
        yield from self.body()
        yield from (self.message, self.footer, self.field)

    def on_mount(self) -> None:
        self.offer_keys()
        self.mounted.set()

    def set_heading(self, title: str, detail: str = "", right: str = "") -> None:
        self.heading.show(styled((title, "bold"), (f"  {detail}", MUTED)), styled((right, MUTED)))

    def say(self, message: str | Content = "") -> None:
        """Show a line until the next command."""
        self.message.show(styled(message))

    def complain(self, error: Exception) -> None:
        self.notify(styled(str(error)).plain, severity="error", markup=False, timeout=12)

    def key_for(self, name: str) -> str:
        """How to tell the user to run a command, whatever keys they have chosen."""
        command = next(command for command in self.commands if command.name == name)
        return command.label or f"“{command.title}”"

    def offer_keys(self) -> None:
        if self.field.done:
            unaided = set() if self.field.aids else {"complete", "characters"}
            unaided |= set() if self.field.typing.candidates else {"candidate"}
            self.footer.offer([each for each in self.field_commands if each.name not in unaided])
        elif self is self.app.first:
            self.footer.offer(
                [
                    each._replace(hint="quit") if each.name == "back" else each
                    for each in self.commands
                ]
            )
        else:
            self.footer.offer(self.commands)

    async def press(self, key: str) -> bool:
        if self.field.done:
            await self._press_in_field(key)
        elif key == "escape" and self is self.app.first:
            self.say()  # one Escape too many must not end the sitting
        elif found := self.look_up(key, self.commands):
            await self.run(*found)
        else:
            return False
        return True

    def look_up(self, key: str, commands: Sequence[Command]) -> tuple[Command, int] | None:
        """The command that has this key, and which of its keys it is."""
        for spelling in (key, on_latin_keyboard(key, self.app.keyboard)):
            for command in commands:
                if spelling in (keys := command.keys.split()):
                    return command, keys.index(spelling)
        return None

    async def run(self, command: Command, position: int = 0) -> None:
        action = getattr(self, f"action_{command.name}")
        self.say()
        await self.attempt(partial(action, position) if command.numbered else action)

    async def attempt(self, action: Callable[[], object]) -> None:
        """Do something that may fail, such as writing to a full disk, and carry on."""
        try:
            if isawaitable(result := action()):
                await result
        except (ProoferError, OSError) as error:
            self.complain(error)

    def ask(
        self,
        label: str,
        done: Callable[[str], object],
        text: str = "",
        cursor: int | None = None,
        aids: Aids | None = None,
        under: Region | None = None,
        candidates: tuple[str, ...] = (),
    ) -> None:
        """Open the field, `under` a region of the screen or else at the foot of it."""
        width = under.width if under else self.size.width
        height = 3 + 2 * bool(aids) + len(text) // max(1, width - 12)
        lowest = self.size.height - 1 - height
        top = lowest if under is None else under.bottom
        if under and top > lowest:
            top = under.y - height
        self.field.styles.offset = (under.x if under else 0, max(0, top))
        self.field.styles.width = width or "100%"
        typing = Typing(text, len(text) if cursor is None else cursor, candidates)
        self.field.open(label, typing, done, aids)
        self.offer_keys()

    def insert(self, text: str) -> bool:
        """Type `text` into the field, if it is open."""
        if self.field.done:
            self.field.insert(text)
        return self.field.done is not None

    async def _press_in_field(self, key: str) -> None:
        if len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
        elif found := self.look_up(key, self.field_commands):
            await self._edit(found[0].name, found[1])
        elif (found := self.look_up(key, self.commands)) and found[0].name == "quit":
            await self.run(*found)

    async def _edit(self, command: str, position: int) -> None:
        box = self.field
        characters = box.aids.special_characters() if box.aids else ""
        match command:
            case "submit" | "cancel":
                done = box.done
                box.close()
                self.offer_keys()
                if done and command == "submit":
                    await self.attempt(partial(done, box.typing.text))
            case "complete":
                box.complete()
            case "special":
                box.insert(characters[position : position + 1])
            case "characters" if characters:
                choices = [
                    (f"{each}  {unicodedata.name(each, '').lower()}", "", partial(box.insert, each))
                    for each in characters
                ]
                self.choose("Special characters", choices)
            case _:
                box.typing.edit(command)
                box.changed()

    def choose(self, title: str, choices: Sequence[Choice]) -> None:
        """Open a menu that typing narrows down."""
        from proofer.screens.lists import Menu

        self.app.push_screen(Menu(title, choices, self))

    def action_back(self) -> None:
        if self is self.app.first:
            self.action_quit()
        else:
            self.app.pop_screen()

    def action_quit(self) -> None:
        self.app.leaving = True  # keys typed after this one decide nothing
        self.app.exit()

    def action_help(self) -> None:
        from proofer.screens.lists import Help

        self.app.push_screen(Help(self))

    def action_palette(self) -> None:
        self.choose("Commands", self.palette())

    def palette(self) -> list[Choice]:
        return [
            (command.title, command.labels, partial(self.run, command))
            for command in self.commands
            if command.name != "palette" and not command.numbered
        ]

    def action_theme(self) -> None:
        self.app.theme = LIGHT.name if self.app.theme == DARK.name else DARK.name
        preferences.remember("theme", self.app.theme)

    def action_keyboard(self) -> None:
        def use(layout: str) -> None:
            self.app.keyboard = layout
            preferences.remember("keyboard", layout)
            self.say(f"Keys now keep their places on the {layout} layout.")

        choices = [
            (layout, "in use" * (layout == self.app.keyboard), partial(use, layout))
            for layout in LAYOUTS
        ]
        self.choose("Cyrillic keyboard layout", choices)
