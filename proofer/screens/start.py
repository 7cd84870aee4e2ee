"""The start screen: recent projects, and a file picker."""

import re
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from proofer.screens import preferences
from proofer.screens.field import typed_path
from proofer.screens.keys import Command
from proofer.screens.lists import ListScreen
from proofer.screens.text import MUTED, spread, styled

HIDDEN = re.compile(r"^\.|\.proofer[-.](wal|shm|lock)$")


class Entry(NamedTuple):
    title: str
    remark: str
    path: Path | None  # None stands for the demo
    browse: bool = False  # choosing it looks inside, rather than opening it


class StartScreen(ListScreen):
    """Ends the app with what was `picked`."""

    SECTION = "start"
    KEYS = (
        Command("open", "enter", "Open a project or a file, or look inside a folder", "open"),
        Command("open_folder", "o", "Open the folder as one book", "folder as a book"),
        Command("parent", "left backspace", "Go up a folder", "up"),
        Command("type_path", "/", "Type a path", "type a path"),
    )
    DEFAULT_CSS = "StartScreen > Rows { margin: 1 1 0 1; }"

    def __init__(self, folder: Path, problem: Exception | None = None) -> None:
        super().__init__()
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
        paths.sort(key=lambda path: (not path.is_dir(), path.name.casefold()))
        recent = [
            Entry(store.stem, str(store.parent), store) for store in preferences.recent_projects()
        ]
        above: list[Entry | str] = [
            Entry("Try the demo", "a few scanned pages", None),
            "",
            str(folder),
        ]
        if recent:
            above = ["Recent projects", *recent, "", *above]
        files = [
            Entry("../", "", folder.parent, browse=True),
            Entry("./", "this folder as one book", folder),
            *(
                Entry(path.name + "/" * path.is_dir(), "", path, browse=path.is_dir())
                for path in paths
            ),
        ]
        came_from, first_listing = self.folder, not self.entries
        self.folder, self.entries = folder, [*above, *files]
        here = next((row for row, each in enumerate(files) if row and each.path == came_from), 1)
        self.rows.reset(
            len(self.entries), int(bool(recent)) if first_listing else len(above) + here
        )

    def row(self, index: int, width: int) -> Content:
        entry = self.entries[index]
        if isinstance(entry, str):
            return styled((entry[-width:], f"bold {MUTED}"))
        title = styled("  ", (entry.title, "$primary" if entry.browse else ""))
        return spread(title, styled((entry.remark[-width // 2 :], MUTED)), min(width, 100))

    def move_to(self, index: int) -> None:
        rows = [row for row, entry in enumerate(self.entries) if isinstance(entry, Entry)]
        if index > self.rows.index:
            super().move_to(next((row for row in rows if row >= index), index))
        elif rows:
            super().move_to(max((row for row in rows if row <= index), default=rows[0]))

    @property
    def entry(self) -> Entry | None:
        entry = self.entries[self.rows.index] if self.entries else None
        return entry if isinstance(entry, Entry) else None

    def _pick(self, entry: Entry) -> None:
        self.picked = entry
        self.action_quit()

    def chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if (entry := self.entry) and entry.browse and entry.path:
            self._list(entry.path)
        elif entry:
            self._pick(entry)

    def action_open_folder(self) -> None:
        entry = self.entry
        inside = entry and entry.browse and entry.path != self.folder.parent
        self._pick(entry if entry and inside else Entry("", "", self.folder))

    def action_parent(self) -> None:
        self._list(self.folder.parent)

    def action_type_path(self) -> None:
        def done(typed: str) -> None:
            if typed:
                self._pick(Entry(typed, "", self.folder / typed_path(typed)))

        self.ask("A file, or a folder as one book", done)
