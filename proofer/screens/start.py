"""The start screen: recent projects, and a file picker."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from textual.widgets.option_list import Option

from proofer.screens import preferences
from proofer.screens.keys import Command
from proofer.screens.lists import ListScreen, Options
from proofer.screens.text import MUTED, styled
from proofer.screens.widgets.field import typed_path

HIDDEN = re.compile(r"^\.|\.proofer[-.](wal|shm|journal|lock)$")


class Entry(NamedTuple):
    title: str
    remark: str
    path: Path | None  # None stands for the demo
    browse: bool = False  # choosing it looks inside, rather than opening it


def _option(entry: Entry | str) -> Option:
    if isinstance(entry, str):
        return Option(styled(entry), disabled=True)
    title = (entry.title, "$primary" if entry.browse else "")
    return Option(styled("  ", title, (f"   {entry.remark}", MUTED)))


class StartScreen(ListScreen[Options]):
    """Ends the app with what was `picked`."""

    SECTION = "start"
    KEYS = (
        Command("open", "enter", "Open a project or a file, or look inside a folder", "open"),
        Command("open_folder", "o", "Open the folder as one book", "folder as a book"),
        Command("parent", "left backspace", "Go up a folder", "up"),
        Command("type_path", "/", "Type a path", "type a path"),
    )
    DEFAULT_CSS = "StartScreen > Options { margin: 1 1 0 1; }"

    def __init__(self, folder: Path, problem: Exception | None = None) -> None:
        super().__init__(Options())
        self.folder, self.problem = folder, problem
        self.entries: list[Entry | str] = []
        self.picked: Entry | None = None
        self.set_heading("proofer", "what would you like to proofread?")
        self._list(folder)

    def on_mount(self) -> None:
        if self.problem:
            self.complain(self.problem)

    def _list(self, folder: Path) -> None:
        paths = [path for path in folder.iterdir() if not HIDDEN.search(path.name)]
        inner = set(filter(os.path.isdir, paths))
        paths.sort(key=lambda path: (path not in inner, path.name.casefold()))
        recent = [
            Entry(each.stem, str(each.parent), each) for each in preferences.recent_projects()
        ]
        above: list[Entry | str] = ["Recent projects", *recent, " "] if recent else []
        above += [Entry("Try the demo", "a few scanned pages", None), " ", str(folder)]
        files = [
            Entry("../", "", folder.parent, browse=True),
            Entry("./", "this folder as one book", folder),
            *(Entry(path.name + "/" * (path in inner), "", path, path in inner) for path in paths),
        ]
        here = next((row for row, each in enumerate(files) if row and each.path == self.folder), 1)
        index = len(above) + here if self.entries else int(bool(recent))
        self.folder, self.entries = folder, [*above, *files]
        self.rows.fill(map(_option, self.entries), index)

    @property
    def entry(self) -> Entry:
        entry = self.entries[self.index]
        assert isinstance(entry, Entry)  # the cursor never rests on a heading
        return entry

    async def _pick(self, entry: Entry) -> None:
        self.picked = entry
        await self.app.action_quit()

    async def action_open(self) -> None:
        if self.entry.browse and self.entry.path:
            self._list(self.entry.path)
        else:
            await self._pick(self.entry)

    chosen = action_open

    async def action_open_folder(self) -> None:
        inside = self.entry.browse and self.entry.path != self.folder.parent
        await self._pick(self.entry if inside else Entry("", "", self.folder))

    def action_parent(self) -> None:
        self._list(self.folder.parent)

    def action_type_path(self) -> None:
        async def done(typed: str) -> None:
            if typed:
                await self._pick(Entry(typed, "", self.folder / typed_path(typed)))

        self.field.ask("A file, or a folder as one book", done)
