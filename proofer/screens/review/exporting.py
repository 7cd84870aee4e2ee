"""The commands that write the book out, and that set how much is corrected unasked."""

from functools import partial
from pathlib import Path

from proofer.editions import SUFFIXES
from proofer.errors import ProoferError
from proofer.outputs import ForeignFileError
from proofer.project import Project, exports
from proofer.screens.base import BaseScreen, Choice
from proofer.screens.menu import choose
from proofer.screens.reports import Report
from proofer.screens.text import bar, styled
from proofer.screens.widgets.field import typed_path
from proofer.wording import counted, listed


class Exporting:
    def __init__(self, screen: BaseScreen, project: Project) -> None:
        self.screen, self.project = screen, project

    async def action_export(self) -> Report:
        return await self._export("text", exports.default_folder(self.project))

    def action_export_as(self) -> None:
        choose(self.screen, "Export", self.kinds())

    def kinds(self, prefix: str = "") -> list[Choice]:
        return [
            (prefix + description, kind, partial(self._ask_folder, kind))
            for kind, description in exports.KINDS.items()
        ]

    def _ask_folder(self, kind: str) -> None:
        folder = exports.default_folder(self.project)
        if kind != "text":  # a folder called book.pdf would be taken for the PDF
            folder = folder.with_suffix(".editions" if kind in SUFFIXES else f".{kind}")
        self.screen.field.ask(
            "Export to the folder", lambda typed: self._export(kind, typed_path(typed)), str(folder)
        )

    async def _export(self, kind: str, folder: Path, force: bool = False) -> Report:
        screen = self.screen

        def show(task: str, done: float) -> None:
            if screen.is_busy:
                screen.say(styled(bar(done, 20), " ", task))

        def progress(task: str, done: float) -> None:
            screen.call_later(show, task, done)

        work = partial(self.project.export, folder, kind, force=force, progress=progress)
        exported = await screen.wait_for("Exporting", work)
        refused = [path.name for path, error in exported.failures if _is_refusal(error)]
        for error in [error for _, error in exported.failures if not _is_refusal(error)][:3]:
            screen.complain(error)
        for notice in exported.notices[:3]:
            screen.inform(notice)
        if refused:
            choices: list[Choice] = [
                ("Leave as it is: " + listed(refused, 3), "", lambda: None),
                ("Export to another folder", "", partial(self._ask_folder, kind)),
                ("Replace, and lose what is there", "", partial(self._export, kind, folder, True)),
            ]
            title = f"{counted(len(refused), 'file')} changed by hand, or not written by proofer"
            choose(screen, title, choices)
        files = exported.files
        written = files[0] if len(files) == 1 else f"{counted(len(files), 'file')} to {folder}"
        return Report(f"Wrote {written}")

    def action_precision(self) -> None:
        label = "How many of 100 automatic edits should be exactly right? The rest are asked about"
        now = self.project.precision
        self.screen.field.ask(label, self._set_precision, f"{now * 100:g}" if now else "")

    def _set_precision(self, typed: str) -> Report:
        try:
            share = float(typed.strip(" %").replace(",", "."))
        except ValueError:
            share = 0
        if not 0 < share <= 100:
            raise ProoferError(f"“{typed}” is not a number from 1 to 100, such as 95.")
        share = share / 100 if share > 1 else share
        self.project.tune(None, self.project.tuning[1], precision=share)
        return Report(f"{share * 100:g}% of automatic edits should now be exactly right")


def _is_refusal(error: Exception) -> bool:
    return isinstance(error, ForeignFileError)
