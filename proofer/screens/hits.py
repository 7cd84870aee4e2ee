"""Lists of places in context: a batch to accept at once, or a list to step through."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from proofer.project import Hit, Outcome, Span, State
from proofer.screens.candidates import DECIDED, marked
from proofer.screens.desk import Desk, ProjectScreen, change
from proofer.screens.keys import Command
from proofer.screens.lists import ListScreen
from proofer.screens.review_keys import UNDOING
from proofer.screens.text import MUTED, differences, in_context, percent, spread, styled
from proofer.screens.widgets import Bar
from proofer.wording import counted

if TYPE_CHECKING:
    from proofer.screens.scan import ScanView

SHARED_KEYS = (
    Command("go_to", "g", "Go to this place in the book", "go there"),
    Command("open_scan", "v", "Open the scan of the line outside the terminal"),
    Command("toggle_scan", "V", "Show a crop beside each row, or the scan of one line"),
)


class HitList(ProjectScreen, ListScreen):
    DEFAULT_CSS = """
    HitList > Horizontal { height: 1fr; margin-top: 1; }
    HitList Rows { width: 3fr; }
    HitList #gallery { width: 2fr; display: none; }
    HitList > #detail { background: $surface; }
    """

    def __init__(self, desk: Desk, title: str, hits: Sequence[Hit]) -> None:
        super().__init__(desk)
        self.caption, self.hits = title, hits
        self.detail = Bar("detail")
        self.rows.count = len(hits)
        self.rows.empty = "Nothing was found."
        self.gallery = Vertical(id="gallery")
        self.crops: list[ScanView] = []

    def body(self) -> ComposeResult:
        yield Horizontal(self.rows, self.gallery)
        yield from self.scan_view()
        yield self.detail

    def on_mount(self) -> None:
        if self.scan and self.scan.graphics:
            self.action_toggle_scan()
        self.moved()

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_crops)

    def action_toggle_scan(self) -> None:
        """A crop beside each hit, or the whole line of the one under the cursor."""
        if not self.scan:
            self.action_open_scan()
            return
        self.gallery.display, self.scan.display = self.scan.display, self.gallery.display
        self.rows.spacing = 1 if self.scan.display else 3 if self.scan.graphics else 5
        self.rows.refresh()
        self.call_after_refresh(self.moved)

    def _show_crops(self) -> None:
        if not (self.scan and self.gallery.display):
            return
        rows = self.rows.in_view
        while len(self.crops) < len(rows):
            self.crops.append(type(self.scan)(self.scan.scans))
            self.crops[-1].styles.height = self.rows.spacing
            self.gallery.mount(self.crops[-1])
        for crop, index in zip_longest(self.crops, rows):
            crop.visible = index is not None
            if index is not None:
                document, start, end = self.hits[index].span
                crop.show(self.project.documents[document], start, end)

    @property
    def hit(self) -> Hit | None:
        return self.hits[self.rows.index] if self.hits else None

    def describe(self, hit: Hit) -> Content:
        """The line under the list."""
        raise NotImplementedError

    def moved(self) -> None:
        index, count = self.rows.index, len(self.hits)
        self.set_heading(self.caption, right=f"{min(index + 1, count):,} of {count:,}")
        if hit := self.hit:
            name = self.project.names[hit.span.document]
            self.detail.show(self.describe(hit), styled((name[-20:], MUTED)))
            ahead = [self.hits[each].span for each in range(index + 1, min(index + 3, count))]
            self.show_scan(hit.span, ahead)
            self._show_crops()

    def line(self, span: Span, word: Content, width: int) -> Content:
        before, after = self.project.context(span, width)
        return in_context(before, word, after, width)

    def chosen(self) -> None:
        self.action_go_to()

    def action_go_to(self) -> None:
        if hit := self.hit:
            self.app.pop_screen()
            self.desk.go_to(hit.span)


def _proposed(text: str, replacement: str, state: State) -> Content:
    if text == replacement:
        word = marked(text, state).stylize("bold")
    else:
        old = differences(text, replacement, "bold")
        word = styled(old, (" → ", MUTED), differences(replacement, text, "bold $success"))
    return word.stylize_before("on $panel")


class Concordance(HitList):
    """Every hit starts ticked, but for those that a person has already decided."""

    SECTION = "concordance"
    KEYS = (
        Command("apply", "enter", "Accept all that are ticked, as one decision", "accept ticked"),
        Command("tick", "space", "Untick or tick this one", "untick"),
        Command("tick_all", "a", "Untick or tick them all", "all"),
        Command("edit", "e", "Type another replacement for this word", "edit"),
        *SHARED_KEYS,
    )

    def __init__(self, desk: Desk, title: str, hits: Sequence[Hit], teaches: bool = True) -> None:
        """If it `teaches`, a proposal left unticked is recorded as wrong."""
        super().__init__(desk, title, hits)
        self.teaches = teaches
        self.all_ticked = True
        self.exceptions: set[int] = set()
        self.typed: dict[str, str] = {}

    def _ticked(self, index: int, hit: Hit) -> bool:
        at_first = self.all_ticked and not (self.teaches and hit.state in DECIDED)
        return at_first != (index in self.exceptions)

    def _original(self, hit: Hit) -> str:
        return self.project.documents[hit.span.document].text[hit.span.start : hit.span.end]

    def _before(self, hit: Hit) -> str:
        return self._original(hit) if self.teaches and hit.state not in DECIDED else hit.text

    def _replacement(self, hit: Hit) -> str:
        return self.typed.get(self._before(hit), hit.replacement)

    def row(self, index: int, width: int) -> Content:
        hit = self.hits[index]
        ticked, text = self._ticked(index, hit), self._before(hit)
        state = hit.state if hit.state in DECIDED else State.PLAIN
        word = _proposed(text, self._replacement(hit) if ticked else text, state)
        box = ("[x] ", "bold $success") if ticked else ("[ ] ", MUTED)
        return styled(box, self.line(hit.span, word, width - 4))

    def describe(self, hit: Hit) -> Content:
        unticked = "are recorded as right" if self.teaches else "stay as they are"
        return styled(f"Unticked places {unticked}.")

    def action_tick(self) -> None:
        self.exceptions ^= {self.rows.index}
        self.action_down()

    def action_tick_all(self) -> None:
        self.all_ticked = not self.all_ticked
        self.exceptions.clear()
        self.rows.refresh()

    def action_edit(self) -> None:
        def done(text: str, replacement: str) -> None:
            self.typed[text] = replacement
            self.rows.refresh()

        if hit := self.hit:
            text = self._before(hit)
            label = f"Replace every {text} in the list with"
            self.ask(label, partial(done, text), self._replacement(hit), aids=self.desk.aids)

    def action_apply(self) -> None:
        accepted, rejected = [], []
        for index, hit in enumerate(self.hits):
            replacement = self._replacement(hit)
            if self._ticked(index, hit):
                accepted.append(hit._replace(replacement=replacement))
            elif self.teaches and hit.state not in DECIDED and replacement != self._original(hit):
                rejected.append(hit)
        outcome = self.project.apply(accepted, rejected) if accepted or rejected else None
        self.app.pop_screen()
        if outcome and isinstance(beneath := self.app.screen, ProjectScreen):
            kept = f", {len(rejected):,} kept" if rejected else ""
            beneath.report(f"{self.caption} in {counted(len(accepted), 'place')}{kept}", outcome)


class Checklist(HitList):
    """Places to decide one by one. The rows stay put, and show what became of each."""

    SECTION = "checklist"
    KEYS = (
        Command("accept", "enter", "Accept what the row shows", "accept"),
        Command("keep", "space", "Reject it, and keep or restore the OCR's text", "reject"),
        Command("edit", "e", "Edit the word", "edit"),
        *UNDOING,
        *SHARED_KEYS,
    )

    def __init__(self, desk: Desk, title: str, hits: Sequence[Hit]) -> None:
        super().__init__(desk, title, hits)
        self.rows_decided: dict[Span, int] = {}

    def row(self, index: int, width: int) -> Content:
        hit = self.hits[index]
        item = self.project.item(hit.span)
        if item.state in DECIDED:
            word = marked(item.current, item.state)
        elif hit.state is State.AUTOMATIC and hit.replacement == hit.text:
            word = _proposed(item.text, hit.replacement, hit.state)
        else:
            word = _proposed(hit.text, hit.replacement, hit.state)
        room = min(40, width // 4)
        chance = "" if hit.probability is None else percent(hit.probability)
        reason = spread(styled((hit.reason, MUTED)), styled(chance), room)
        return styled(self.line(hit.span, word, width - room - 2), "  ", reason)

    def describe(self, hit: Hit) -> Content:
        return styled(hit.reason)

    def _decide(self, text: str) -> None:
        assert self.hit
        item = self.project.item(self.hit.span)
        self.report(change(item.text, text), self.project.decide(item, text))
        self.rows_decided[self.hit.span] = self.rows.index
        self.rows.refresh()
        self.action_down()

    def action_accept(self) -> None:
        if self.hit and self.project.item(self.hit.span).state in DECIDED:
            self.action_down()
        elif self.hit:
            self._decide(self.hit.replacement)

    def action_keep(self) -> None:
        if self.hit:
            self._decide(self.project.item(self.hit.span).text)

    def action_edit(self) -> None:
        if self.hit:
            self.edit(self.project.item(self.hit.span), self._decide)

    def travelled(self, outcome: Outcome) -> None:
        rows = (self.rows_decided.pop(span) for span in outcome.spans if span in self.rows_decided)
        self.move_to(next(rows, self.rows.index))
        self.rows.refresh()
