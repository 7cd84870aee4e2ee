"""Commands and their keys: the user's remapping, and Cyrillic keyboard layouts."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.binding import Binding, BindingsMap
from textual.events import Key
from textual.keys import Keys, _character_to_key

from proofer.errors import ProoferError
from proofer.places import home_folder

SECTIONS = (
    *("everywhere", "review", "field", "list", "concordance", "checklist", "furniture"),
    *("progress", "sample", "start", "tuning", "labelling"),
)

# What each layout sends from the keys that an English keyboard labels with `_LATIN`.
_LATIN = "qwertyuiopasdfghjklzxcvbnm"
LAYOUTS = {
    "Russian": "йцукенгшщзфывапролдячсмить",
    "Bulgarian phonetic": "явертъуиопасдфгхйклзьцжбнм",
    "Bulgarian new phonetic": "чшертъуиопасдфгхйклзжцвбнм",
    "Bulgarian BDS": ",уеишщксдзьяаожгтнвюйъэфхп",
}
_TO_LATIN = {
    name: {
        **dict(zip(letters.upper(), _LATIN.upper(), strict=True)),
        **dict(zip(letters, _LATIN, strict=True)),
    }
    for name, letters in LAYOUTS.items()
}
_TO_LATIN["Russian"] |= {".": "/", ",": "?"}
_TO_LATIN["Bulgarian BDS"] |= {"б": "/", "Б": "?"}

# Textual drops an Escape that Enter or Space follows closely, which would confirm a cancelled edit.
cast("dict[str, object]", ANSI_SEQUENCES_KEYS).update(
    {"\x1b\r": (Keys.Escape, Keys.Enter), "\x1b ": (Keys.Escape, Keys.Space)}
)

_NAMED = {key.value for key in Keys} | {"space"}
# Enter arrives as a line feed if it was typed before the app took over the terminal.
_SAME_AS = {"ctrl+j": "enter", "shift+enter": "enter", "shift+backspace": "backspace"}
_LABELS = {
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}


class Command(NamedTuple):
    """Something a screen can do. Its bindings, its help and its palette all come from these.

    It is more than Textual's binding: it may have no key, or a row of keys that are told apart.
    """

    name: str  # runs `action_<name>` of the screen or of a part, and names the command in keys.toml
    keys: str  # parted by spaces: a character, or a name such as enter or ctrl+r; may be empty
    title: str
    hint: str = ""  # a word or two for the footer, which leaves out commands that have none
    numbered: bool = False  # the action is told which of the keys was pressed, from 0
    group: str = ""  # the heading under which the help lists it

    @property
    def label(self) -> str:
        """The main key, as people write it."""
        keys = [key_label(key) for key in self.keys.split()]
        return f"{keys[0]}-{keys[-1]}" if self.numbered and keys else "".join(keys[:1])

    @property
    def labels(self) -> str:
        return self.label if self.numbered else " ".join(map(key_label, self.keys.split()))


def grouped(group: str, *commands: Command) -> tuple[Command, ...]:
    return tuple(command._replace(group=group) for command in commands)


EVERYWHERE = grouped(
    "Everywhere",
    Command("back", "q escape", "Go back; from the first screen, quit", "back"),
    Command("quit", "ctrl+q ctrl+c", "Quit; every decision is already saved"),
    Command("palette", "ctrl+p :", "Find a command by name"),
    Command("theme", "", "Switch between the light and the dark theme"),
    Command("keyboard", "", "Choose the Cyrillic keyboard layout"),
    Command("help", "? f1", "List the keys", "keys"),
)
UNDOING = (
    Command("undo", "u ctrl+z", "Undo", "undo"),
    Command("redo", "U ctrl+r ctrl+y", "Redo"),
)


def bindings_of(commands: Iterable[Command]) -> BindingsMap:
    """They have priority over the keys of an open `Input`. Of two with one key, the first wins."""
    return BindingsMap(
        Binding(
            binding_name(key),
            f"run({command.name!r}, {position})",
            command.hint,
            show=not position,
            key_display=command.label,
            priority=True,
            id=command.name,
        )
        for command in commands
        for position, key in enumerate(command.keys.split())
    )


def binding_name(key: str) -> str:
    """Textual's name for a key, such as `question_mark`."""
    return _character_to_key(key) if len(key) == 1 else key


def key_label(key: str) -> str:
    if len(key) == 1:
        return key
    return "+".join(_LABELS.get(part, part.capitalize()) for part in key.split("+"))


def key_name(event: Key) -> str:
    """The key as a `Command` spells it."""
    chord = event.key.startswith(("ctrl+", "alt+"))
    if event.character and event.is_printable and not chord:
        return "space" if event.character == " " else event.character
    return _SAME_AS.get(event.key, event.key)


def on_latin_keyboard(key: str, layout: str) -> str:
    """What the same physical key sends on an English keyboard."""
    modifiers, plus, last = key.rpartition("+")
    return modifiers + plus + _TO_LATIN[layout].get(last, last)


def keys_file() -> Path:
    return home_folder() / "keys.toml"


def read_remapping() -> dict[str, dict[str, str]]:
    """The user's keys, by section and command."""
    path = keys_file()
    if not path.is_file():
        return {}
    from proofer.formats import decode

    try:
        sections = tomllib.loads(decode(path.read_bytes()) if path.stat().st_size else "")
    except (tomllib.TOMLDecodeError, ProoferError) as error:
        raise _bad_keys(str(error)) from error
    for section, table in sections.items():
        if section not in SECTIONS or not isinstance(table, dict):
            raise _bad_keys(f"{section} is not one of the sections [{'], ['.join(SECTIONS)}]")
        for name, keys in table.items():
            if not isinstance(keys, str) or not all(map(is_key, keys.split())):
                raise _bad_keys(f'{name} = {keys!r} is not a list of keys such as "k ctrl+k f5"')
    return sections


def remapped(tables: Mapping[str, Sequence[Command]]) -> list[Command]:
    """The commands of some sections with the user's keys, which any other command gives up."""
    chosen = {section: keys for section, keys in read_remapping().items() if section in tables}
    for section, keys in chosen.items():
        if unknown := keys.keys() - {command.name for command in tables[section]}:
            raise _bad_keys(f"[{section}] has no command {min(unknown)}")
        given = " ".join(keys.values()).split()
        if twice := {key for key in given if given.count(key) > 1}:
            raise _bad_keys(f"[{section}] gives {min(twice)} to two commands")
    taken = {key for keys in chosen.values() for each in keys.values() for key in each.split()}

    def keys_of(section: str, command: Command) -> str:
        left = " ".join(key for key in command.keys.split() if key not in taken)
        return chosen.get(section, {}).get(command.name, left)

    return [
        command._replace(keys=keys_of(section, command))
        for section, commands in tables.items()
        for command in commands
    ]


def is_key(key: str) -> bool:
    """Whether a command could have it. Some terminals also report a bare Shift or Ctrl."""
    return len(key) == 1 or key in _NAMED


def _bad_keys(cause: str) -> ProoferError:
    return ProoferError(f"{keys_file()}: {cause}. Correct the file or delete it.")
