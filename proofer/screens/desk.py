"""What the screens over one project share: typing aids, the scan, undo and redo."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Region

from proofer.errors import ProoferError
from proofer.project import Item, Outcome, Project, Span
from proofer.project.typing_aids import Completer
from proofer.scans.images import has_coordinates
from proofer.screens.base import BaseScreen
from proofer.screens.text import styled
from proofer.wording import counted

if TYPE_CHECKING:
    from proofer.screens.scan import ScanView


class TypingAids:
    """The dictionary loads in a thread when a field first opens."""

    def __init__(self, project: Project) -> None:
        self._completer = Completer(project)
        self._loader = threading.Thread(target=self._load, daemon=True)
        self._characters = ""

    def special_characters(self) -> str:
        with suppress(ProoferError):  # a broken language file must not keep anyone from typing
            self._characters = self._characters or self._completer.special_characters()
        return self._characters

    def _load(self) -> None:
        with suppress(ProoferError, OSError):  # the engine's worker reports the same fault
            self._completer.load_dictionary()

    def complete(self, prefix: str) -> Sequence[str]:
        if self._loader.ident is None:
            self._loader.start()
        return self._completer.complete(prefix)


class Desk:
    """Made before the app runs, while the terminal can still be asked what it can show."""

    def __init__(self, project: Project, go_to: Callable[[Span], None]) -> None:
        self.project = project
        self.go_to = go_to  # puts the review screen's cursor on a span
        self.aids = TypingAids(project)
        self.scans = None
        if any(has_coordinates(document, project.images) for document in project.documents):
            from proofer.scans.crops import Scans
            from proofer.screens.scan import detect_graphics

            detect_graphics(project.documents, project.images)
            self.scans = Scans(project.images)


class ProjectScreen(BaseScreen):
    DEFAULT_CSS = """
    ProjectScreen > #scan { height: 25%; min-height: 5; max-height: 8; background: $surface; }
    ProjectScreen > #scan.-absent { min-height: 1; max-height: 1; }
    """

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.project = desk, desk.project
        self.scan: ScanView | None = None
        if desk.scans:
            from proofer.screens import scan

            self.scan = scan.ScanView(desk.scans, id="scan")
            if self.scan.graphics:
                self.scan.styles.height = 5  # an image needs fewer rows than dots do

    def scan_view(self) -> ComposeResult:
        if self.scan:
            yield self.scan

    def show_scan(self, span: Span | None, ahead: Sequence[Span] = ()) -> None:
        if self.scan and span:
            documents = self.project.documents
            following = [(documents[each.document], each.start, each.end) for each in ahead]
            self.scan.show(documents[span.document], span.start, span.end, ahead=following)

    def action_open_scan(self) -> None:
        if self.scan:
            self.scan.open_outside()
        else:
            self.say("These files give no coordinates, so there is no scan to show.")

    def edit(self, item: Item, done: Callable[[str], object], under: Region | None = None) -> None:
        """Let the person retype a word. A space that the item takes in goes only if it all does."""
        word = item.current.strip() or item.current
        before, _, after = item.current.partition(word) if word else ("", "", "")
        cursor = item.doubtful_letter - len(before) if item.current == item.text else len(word)
        rivals = [each.text.strip() for each in item.candidates if each.text != item.current]
        self.ask(
            "Edit",
            lambda typed: done(typed and before + typed + after),
            word,
            max(0, min(cursor, len(word))),
            self.desk.aids,
            under,
            (*rivals, word) if rivals else (),
        )

    def report(self, done: str | Content, outcome: Outcome) -> None:
        """Say what was done, and what followed from it."""
        followed = f" · {outcome}" if str(outcome) else ""
        self.say(styled(("✓ ", "$success"), done, (followed, "bold $primary")))

    def travelled(self, outcome: Outcome) -> None:
        """Something was undone or redone."""

    def _travel(self, outcome: Outcome | None, done: str, verb: str) -> None:
        if outcome is None:
            self.say(f"There is nothing to {verb}.")
            return
        self.travelled(outcome)
        places = f" in {counted(len(outcome.spans), 'place')}" if len(outcome.spans) > 1 else ""
        self.report(f"{done}: {outcome.kind}{places}", outcome)

    def action_undo(self) -> None:
        self._travel(self.project.undo(), "Undone", "undo")

    def action_redo(self) -> None:
        self._travel(self.project.redo(), "Redone", "redo")


def change(old: str, new: str) -> Content:
    return (
        styled("Kept ", (old, "bold"))
        if old == new
        else styled(f"{old} → ", (new or "(nothing)", "bold"))
    )
