"""The app: it hands keys to the screens strictly in order, and has the commands of all screens."""

import gc
import sys
import unicodedata
from functools import partial

from textual import events
from textual.app import App
from textual.widgets import Input

from proofer.screens import preferences
from proofer.screens.base import BaseScreen
from proofer.screens.keys import LAYOUTS, binding_name, key_name, on_latin_keyboard
from proofer.screens.lists import Help
from proofer.screens.menu import choose
from proofer.screens.theme import DARK, LIGHT


class ProoferApp(App[None], inherit_bindings=False):
    """Finishes with each key before it reads the next.

    Textual queues a key at the focused widget and lets it bubble, so keys typed ahead can overtake
    one that opens a field or a screen. Here the app itself runs the binding, or types the letter.
    """

    TITLE = "proofer"
    ENABLE_COMMAND_PALETTE = False  # see `Menu`
    CSS = "ToastRack { margin-bottom: 3; }"  # above the status line and the messages
    ALLOW_SELECT = False  # the field and the book select for themselves

    def __init__(self, first: BaseScreen) -> None:
        super().__init__()
        self.first, first.is_first = first, True
        self.leaving = False
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = LIGHT.name if preferences.recall("theme") == LIGHT.name else DARK.name
        keyboard = preferences.recall("keyboard")
        self.keyboard: str = keyboard if keyboard in LAYOUTS else "Russian"

    def show(self) -> None:
        """Run until the person quits. A failure is raised once the terminal is itself again."""
        # Neither a collection nor a loading thread may hold up a key. What exists by now stays
        # until the end, so the collector need never look at it.
        gc.freeze()
        gc.set_threshold(10_000, 1, 100)
        sys.setswitchinterval(0.001)
        self.run()
        if self._exception:
            raise self._exception

    def _fatal_error(self) -> None:
        """Textual's own would print the traceback, with the book's text among its variables."""
        self.leaving = True
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen):
                screen.laid_out.set()  # a key may be waiting for it
        self._close_messages_no_wait()

    def on_mount(self) -> None:
        self.push_screen(self.first)

    @property
    def top(self) -> BaseScreen:
        return self.screen if isinstance(self.screen, BaseScreen) else self.first

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            return  # it would take the focus from the field
        if event.is_forwarded or not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            await self.top.laid_out.wait()
            self._type(" ".join(event.text.splitlines()))
        elif event.key.startswith("alt+") and event.character:
            # A terminal cannot tell Alt from Escape with another key hard on its heels.
            await self.press("escape", event.character)
        else:
            await self.press(key_name(event))

    async def press(self, *keys: str) -> None:
        for key in keys:
            await self.top.laid_out.wait()
            if not self.leaving:
                await self._press(key)

    async def _press(self, key: str) -> None:
        screen, box = self.top, self.focused
        if (len(key) == 1 or key == "space") and self._type(" " if key == "space" else key):
            return
        if key == "ctrl+c" and isinstance(box, Input) and box.selected_text:
            box.action_copy()
            return
        bindings = screen.active_bindings
        names = map(binding_name, (key, on_latin_keyboard(key, self.keyboard)))
        found = next((bindings[name] for name in names if name in bindings), None)
        if not screen.withholds(key, found.binding if found else None) and found:
            await self.run_action(found.binding.action, found.node)

    def _type(self, text: str) -> bool:
        """Put text into the field or the menu, if one is open."""
        if isinstance(box := self.focused, Input):
            box.replace(text, *sorted(box.selection))
        return isinstance(box, Input)

    async def action_back(self) -> None:
        if self.top.is_first:
            await self.action_quit()
        else:
            self.pop_screen()

    async def action_quit(self) -> None:
        self.leaving = True  # keys typed after this one decide nothing
        self.exit()

    def action_help(self) -> None:
        self.push_screen(Help(self.top))

    def action_palette(self) -> None:
        choose(self.top, "Commands", self.top.palette())

    def action_characters(self) -> None:
        choices = [
            (f"{each}  {unicodedata.name(each, '').lower()}", "", partial(self._type, each))
            for each in self.top.field.special_characters
        ]
        choose(self.top, "Special characters", choices)

    def action_theme(self) -> None:
        self.theme = LIGHT.name if self.theme == DARK.name else DARK.name
        preferences.remember("theme", self.theme)

    def action_keyboard(self) -> None:
        def use(layout: str) -> str:
            self.keyboard = layout
            preferences.remember("keyboard", layout)
            return f"Keys now keep their places on the {layout} layout."

        choices = [
            (layout, "in use" * (layout == self.keyboard), partial(use, layout))
            for layout in LAYOUTS
        ]
        choose(self.top, "Cyrillic keyboard layout", choices)
