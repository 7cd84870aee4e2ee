"""The field in which everything is typed, with completion and special characters."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import regex
from textual.content import Content
from textual.widget import Widget

from proofer.screens.keys import Command, grouped, key_label
from proofer.screens.text import KEY, MUTED, Part, styled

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


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for an unknown user)


class Aids(Protocol):
    """Help with typing a book's words. Neither call may keep the screen waiting."""

    def complete(self, prefix: str) -> Sequence[str]: ...
    def special_characters(self) -> str: ...


@dataclass
class Typing:
    """A line being typed. It moves by whole graphemes, so an accent stays with its letter."""

    text: str = ""
    cursor: int = 0
    candidates: tuple[str, ...] = ()  # other texts to start from

    def insert(self, text: str) -> None:
        self.replace(self.cursor, self.cursor, text)

    def replace(self, start: int, end: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)

    def before(self, pattern: str = r"\X") -> int:
        """Where the `pattern` that ends at the cursor starts."""
        match = regex.match(f"(?r){pattern}", self.text[: self.cursor])
        return match.start() if match else self.cursor

    def after(self, pattern: str = r"\X") -> int:
        """Where the `pattern` that starts at the cursor ends."""
        match = regex.match(pattern, self.text, pos=self.cursor)
        return match.end() if match else self.cursor

    def edit(self, command: str) -> None:
        match command:
            case "candidate" if self.candidates:
                self.replace(0, len(self.text), self.candidates[0])
                self.candidates = (*self.candidates[1:], self.candidates[0])
            case "left":
                self.cursor = self.before()
            case "right":
                self.cursor = self.after()
            case "word_left":
                self.cursor = self.before(r"\S*\s*")
            case "word_right":
                self.cursor = self.after(r"\S*\s*")
            case "home":
                self.cursor = 0
            case "end":
                self.cursor = len(self.text)
            case "backspace":
                self.replace(self.before(), self.cursor)
            case "delete":
                self.replace(self.cursor, self.after())
            case "delete_word":
                self.replace(self.before(r"\S*\s*"), self.cursor)
            case "delete_rest":
                self.replace(self.cursor, len(self.text))
            case "clear":
                self.replace(0, len(self.text))

    def content(self) -> Content:
        end = self.after()
        under = self.text[self.cursor : end] or " "
        return styled(self.text[: self.cursor], (under, "reverse"), self.text[end:])


class Field(Widget):
    """A box that floats over its screen while a question is open."""

    DEFAULT_CSS = """
    Field {
        display: none; position: absolute; layer: field; height: auto; padding: 0 1;
        constrain: none inside;
        background: $surface; border: round $accent; border-title-style: bold;
    }
    """

    def __init__(self, special_keys: Sequence[str]) -> None:
        super().__init__()
        self.typing = Typing()
        self.aids: Aids | None = None
        self.done: Callable[[str], object] | None = None
        self._special_keys = special_keys
        self._completions: Sequence[str] = ()
        self._taken = -1

    def open(
        self, label: str, typing: Typing, done: Callable[[str], object], aids: Aids | None
    ) -> None:
        self.border_title = styled(label)
        self.typing, self.done, self.aids = typing, done, aids
        self.display = True
        self.changed()

    def close(self) -> None:
        self.done = None
        self.display = False

    def insert(self, text: str) -> None:
        self.typing.insert(text)
        self.changed()

    def changed(self) -> None:
        prefix = self.typing.text[self.typing.before(r"\w+") : self.typing.cursor]
        self._completions = self.aids.complete(prefix) if self.aids else ()
        self._taken = -1
        self.refresh(layout=len(self.typing.text) >= self.size.width // 2 or self.size.height > 3)

    def complete(self) -> None:
        """Put the next completion in place of the word at the cursor."""
        if not self._completions:
            self.changed()  # the dictionary may have loaded since the last key
        if self._completions:
            self._taken = (self._taken + 1) % len(self._completions)
            typing = self.typing
            word = self._completions[self._taken]
            typing.replace(typing.before(r"[\w']+"), typing.after(r"\w+"), word)
            self.refresh(layout=True)

    def render(self) -> Content:
        lines = [self.typing.content()]
        if self.aids:
            words: list[Part] = [
                styled((word, KEY if index == self._taken else MUTED), "  ")
                for index, word in enumerate(self._completions)
            ]
            characters = [
                styled((key_label(key), MUTED), f" {character}  ")
                for key, character in zip(
                    self._special_keys, self.aids.special_characters(), strict=False
                )
            ]
            width = max(1, self.size.width)
            lines += [styled(*words, " ").truncate(width, ellipsis=True)]
            lines += [styled(*characters[: width // 6], " ")]
        return Content("\n").join(lines)
