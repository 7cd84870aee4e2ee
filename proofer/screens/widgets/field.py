"""The field in which everything is typed, with completion and special characters."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import regex
from rich.text import Text
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Offset, Region
from textual.widget import Widget
from textual.widgets import Input

from proofer.project import Item
from proofer.project.offsets import differences
from proofer.screens.keys import Command, grouped, key_label
from proofer.screens.text import KEY, MUTED, safe, styled
from proofer.screens.widgets.rows import Lines

COMMANDS = grouped(
    "While typing in a field",
    Command("submit", "enter", "Confirm what is typed", "done"),
    Command("complete", "tab", "Take the next completion", "complete"),
    Command("candidate", "down", "Start from the next candidate", "others"),
    Command("special", "f2 f3 f4 f5 f6 f7 f8 f9", "Type a special character", numbered=True),
    Command("characters", "ctrl+o", "Choose from all special characters", "chars"),
    Command("left", "left", "One character left"),
    Command("right", "right", "One character right"),
    Command("word_left", "ctrl+left", "One word left"),
    Command("word_right", "ctrl+right", "One word right"),
    Command("home", "home ctrl+a", "To the start"),
    Command("end", "end ctrl+e", "To the end"),
    Command("backspace", "backspace", "Delete the character before the cursor"),
    Command("delete", "delete ctrl+d", "Delete the character under the cursor"),
    Command("delete_word", "ctrl+w", "Delete the word before the cursor"),
    Command("delete_rest", "ctrl+k", "Delete to the end"),
    Command("clear", "ctrl+u", "Empty the field", "clear"),
    Command("cancel", "escape ctrl+c", "Close the field and change nothing", "cancel"),
)

Done = Callable[[str], object]


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for an unknown user)


class Aids(Protocol):
    """Help with typing a book's words. Neither call may keep the screen waiting."""

    def complete(self, prefix: str) -> Sequence[str]: ...
    def special_characters(self) -> str: ...


class TextInput(Input):
    """Shows control characters as signs, and keeps an accent with its letter."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False, compact=True)
        self.highlighter = lambda _: Text(safe(self.value), no_wrap=True, end="")  # type: ignore[assignment]
        self.cursor_blink = False

    def before(self, pattern: str) -> int:
        """Where the `pattern` that ends at the cursor starts."""
        match = regex.match(f"(?r){pattern}", self.value[: self.cursor_position])
        return match.start() if match else self.cursor_position

    def after(self, pattern: str) -> int:
        """Where the `pattern` that starts at the cursor ends."""
        match = regex.match(pattern, self.value, pos=self.cursor_position)
        return match.end() if match else self.cursor_position

    def letter(self, by: int) -> list[int]:
        """The selection, or else the letter before the cursor or after it."""
        edge = self.after(r"\X") if by > 0 else self.before(r"\P{M}?\p{M}*")
        return sorted((self.cursor_position, edge) if self.selection.is_empty else self.selection)


class Field(Widget):
    """A box that floats over its screen while a question is open."""

    DEFAULT_CSS = """
    Field {
        display: none; position: absolute; layer: field; padding: 0 1;
        background: $surface; border: round $accent; border-title-style: bold;
        TextInput:focus { background-tint: transparent; }
    }
    """

    def __init__(self, commands: list[Command], toggled: Callable[[], None]) -> None:
        super().__init__()
        self.commands, self._toggled = commands, toggled
        self.box = box = TextInput()
        self._hints = Lines(self._draw_hints)
        self._done: Done | None = None
        self._aids: Aids | None = None
        self._candidates: Sequence[str] = ()
        self._completions: Sequence[str] = ()
        self._completed = ("", -1)  # the text as Tab left it, and the completion that it took
        self.action_word_left = box.action_cursor_left_word
        self.action_word_right = box.action_cursor_right_word
        self.action_home, self.action_end = box.action_home, box.action_end
        self.action_delete_word = box.action_delete_left_word
        self.action_delete_rest, self.action_clear = box.action_delete_right_all, box.clear

    def compose(self) -> ComposeResult:
        yield from (self.box, self._hints)

    @property
    def is_open(self) -> bool:
        return self._done is not None

    @property
    def special_characters(self) -> str:
        return self._aids.special_characters() if self._aids else ""

    def offered(self) -> list[Command]:
        idle = {"complete", "characters"} if not self._aids else set()
        idle |= set() if self._candidates else {"candidate"}
        return [command for command in self.commands if command.name not in idle]

    def ask(
        self,
        label: str,
        done: Done,
        text: str = "",
        cursor: int | None = None,
        aids: Aids | None = None,
        under: Region | None = None,
        candidates: Sequence[str] = (),
    ) -> None:
        """Open, `under` a row of the screen or else at the foot of it."""
        screen, height = self.screen, 5 if aids else 3
        top = screen.size.height - 1 - height
        if under:
            top = under.bottom if under.bottom <= top else under.y - height
        self.styles.offset = (0, max(0, top))
        self.styles.height = height
        self.styles.width = under.width if under and len(text) + 6 < under.width else "100%"
        self.border_title = styled(label)
        self._done, self._aids, self._candidates = done, aids, candidates
        self._completed = ("", -1)
        self.box.value = text
        self.box.cursor_position = len(text) if cursor is None else cursor
        self.call_after_refresh(self._scroll_to_cursor)
        self.display = True
        screen.set_focus(self.box, scroll_visible=False)
        self._toggled()

    def edit(
        self, item: Item, done: Done, aids: Aids, under: Region | None = None, cure: str = ""
    ) -> None:
        """Let the person retype a word. A space that the item takes in goes only if it all does."""
        word = item.current.strip() or item.current
        before, _, after = item.current.partition(word) if word else ("", "", "")
        cursor = item.doubtful_letter - len(before) if item.current == item.text else len(word)
        if cure and (steps := differences(item.current, cure)):
            cursor = max(0, steps[0].end - len(before))  # so that Backspace removes the suspect
        texts = dict.fromkeys([cure, *(each.text for each in item.candidates)])
        rivals = [text.strip() for text in texts if text and text != item.current]

        def retyped(typed: str) -> object:
            return done(typed and before + typed + after)

        self.ask("Edit", retyped, word, cursor, aids, under, [*rivals, word] if rivals else ())

    def _scroll_to_cursor(self) -> None:
        """`Input` cannot do so itself until it has a size."""
        self.box.mutate_reactive(Input.selection)

    def action_cancel(self) -> None:
        self._done, self.display = None, False
        self.screen.set_focus(None)
        self.app.cursor_position = Offset()
        self._toggled()

    def action_submit(self) -> object:
        done = self._done
        self.action_cancel()
        return done and done(self.box.value)

    def action_left(self) -> None:
        self.box.cursor_position = self.box.letter(-1)[0]

    def action_right(self) -> None:
        self.box.cursor_position = self.box.letter(1)[1]

    def action_backspace(self) -> None:
        self.box.delete(*self.box.letter(-1))

    def action_delete(self) -> None:
        self.box.delete(*self.box.letter(1))

    def action_special(self, position: int) -> None:
        self.box.insert_text_at_cursor(self.special_characters[position : position + 1])

    def action_candidate(self) -> None:
        first, *others = self._candidates
        self.box.replace(first, 0, len(self.box.value))
        self._candidates = [*others, first]

    def action_complete(self) -> None:
        """Put the next completion in place of the word at the cursor."""
        self.on_input_changed()  # keys typed ahead get here first
        if self._completions:
            box, taken = self.box, (self._completed[1] + 1) % len(self._completions)
            box.replace(self._completions[taken], box.before(r"[\w']+"), box.after(r"\w+"))
            self._completed = box.value, taken

    def on_input_changed(self) -> None:
        box = self.box
        if self._aids and box.value != self._completed[0]:
            prefix = box.value[box.before(r"\w+") : box.cursor_position]
            self._completions, self._completed = self._aids.complete(prefix), ("", -1)
        elif not box.value:
            self._completions = ()
        self._hints.refresh()

    def _draw_hints(self, width: int) -> list[Content]:
        words = [
            styled((word, KEY if index == self._completed[1] else MUTED), "  ")
            for index, word in enumerate(self._completions)
        ]
        keys = next(each.keys for each in self.commands if each.name == "special").split()
        characters = [
            styled((key_label(key), MUTED), f" {character}  ")
            for key, character in zip(keys, self.special_characters, strict=False)
        ]
        return [styled(*words, " "), styled(*characters[: width // 6], " ")]
