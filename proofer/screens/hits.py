"""Lists of places in context: a batch to accept at once, or a list to step through."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from proofer.project import Hit, Item, Outcome, Span, State
from proofer.screens.base import BaseScreen
from proofer.screens.browser.channel import is_served
from proofer.screens.keys import UNDOING, Command
from proofer.screens.lists import ListScreen
from proofer.screens.reports import Report, change, redone, undone
from proofer.screens.review.candidates import marked
from proofer.screens.review.session import DECIDED, ReviewSession
from proofer.screens.text import MUTED, differences, in_context, percent, spread, styled
from proofer.screens.widgets.field import Aids
from proofer.screens.widgets.pictures import LinePicture, Picture
from proofer.screens.widgets.rows import Rows
from proofer.screens.widgets.scans import SEEING, ScanPanels
from proofer.screens.widgets.sheet import Bar
from proofer.wording import counted

SHARED_KEYS = (
    Command("go_to", "g", "Go to this place in the book", "go there"),
    *(command._replace(hint="") for command in SEEING[:-1]),
    Command("toggle_scan", "V", "Show a crop beside each row, or the scan of one line"),
)


class HitList(ListScreen[Rows]):
    DEFAULT_CSS = """
    HitList > Horizontal { height: 1fr; margin-top: 1; }
    HitList Rows { width: 3fr; }
    HitList #gallery { width: 2fr; display: none; }
    HitList > #detail { background: $surface; }
    """

    def __init__(self, session: ReviewSession, aids: Aids, title: str, hits: Sequence[Hit]) -> None:
        super().__init__(Rows(self.row, len(hits), self.moved, "Nothing was found."))
        self.session, self.project, self.aids = session, session.project, aids
        self.caption, self.hits = title, hits
        self.detail = Bar("detail")
        self.scans = ScanPanels(self, self.project)
        self.parts = self, self.scans
        self.gallery = Vertical(id="gallery")
        self.crops: list[LinePicture] = []

    def body(self) -> ComposeResult:
        yield Horizontal(self.rows, self.gallery)
        yield from self.scans.widgets
        yield self.detail

    def row(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def describe(self, hit: Hit) -> str:
        """The line under the list."""
        return hit.reason

    def on_mount(self) -> None:
        if Picture.graphics and not self.scans.is_beside:
            self.action_toggle_scan()
        self.moved()

    def on_resize(self) -> None:
        self.call_after_refresh(self.moved)

    def action_toggle_scan(self) -> str:
        """A crop beside each hit, or the whole line of the one under the cursor."""
        message = self.scans.action_toggle_scan()
        self.gallery.display = bool(self.scans.widgets) and not (
            self.scans.shows_line or is_served()
        )
        self.rows.spacing = 1 if not self.gallery.display else 3 if Picture.graphics else 5
        self.rows.refresh()
        self.call_after_refresh(self.moved)
        return message

    def _show_crops(self) -> None:
        rows = self.rows.in_view
        while len(self.crops) < len(rows):
            self.crops.append(LinePicture(self.scans.book.scans))
            self.crops[-1].styles.height = self.rows.spacing
            self.gallery.mount(self.crops[-1])
        for crop, index in zip_longest(self.crops, rows):
            crop.visible = index is not None
            if index is not None:
                crop.show(self.scans.spot(self.hits[index].span))

    @property
    def hit(self) -> Hit | None:
        return self.hits[self.index] if self.hits else None

    def moved(self) -> None:
        index, count = self.index, len(self.hits)
        self.set_heading(self.caption, right=f"{min(index + 1, count):,} of {count:,}")
        if hit := self.hit:
            name = self.project.names[hit.span.document]
            self.detail.show(styled(self.describe(hit)), styled((name[-20:], MUTED)))
            self.scans.show(hit.span, lambda: self.hits[(index + 1) % count].span)
            if self.gallery.display:
                self._show_crops()

    def line(self, span: Span, word: Content, width: int) -> Content:
        before, after = self.project.context(span, max(0, width))
        return in_context(before, word, after, max(0, width))

    def action_go_to(self) -> None:
        if hit := self.hit:
            self.app.pop_screen()
            self.session.go_near(hit.span)

    chosen = action_go_to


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

    def __init__(
        self, session: ReviewSession, aids: Aids, title: str, hits: Sequence[Hit], teaches: bool
    ) -> None:
        """If it `teaches`, a proposal left unticked is recorded as wrong."""
        super().__init__(session, aids, title, hits)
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

    def describe(self, hit: Hit) -> str:
        return f"Unticked places {'are recorded as right' if self.teaches else 'stay as they are'}."

    def action_tick(self) -> None:
        self.exceptions ^= {self.index}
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
            self.field.ask(label, partial(done, text), self._replacement(hit), aids=self.aids)

    def action_apply(self) -> None:
        accepted, rejected, untouched = [], [], []
        for index, hit in enumerate(self.hits):
            replacement = self._replacement(hit)
            if self._ticked(index, hit):
                accepted.append(hit._replace(replacement=replacement))
            elif self.teaches and hit.state not in DECIDED and replacement != self._original(hit):
                rejected.append(hit)
            else:
                untouched.append(hit)
        outcome = (
            self.project.apply(accepted, rejected, untouched) if accepted or rejected else None
        )
        self.app.pop_screen()
        if outcome and isinstance(beneath := self.app.screen, BaseScreen):
            kept = f", {len(rejected):,} kept" if rejected else ""
            places = counted(len(accepted), "place")
            beneath.say(Report(f"{self.caption} in {places}{kept}", outcome))


class Checklist(HitList):
    """Places to decide one by one. The rows stay put, and show what became of each."""

    SECTION = "checklist"
    KEYS = (
        Command("accept", "enter", "Accept what the row shows", "accept"),
        Command("keep", "space", "Reject it, and keep what stands before the arrow", "reject"),
        Command("edit", "e", "Edit the word", "edit"),
        *UNDOING,
        *SHARED_KEYS,
    )

    def __init__(self, session: ReviewSession, aids: Aids, title: str, hits: Sequence[Hit]) -> None:
        super().__init__(session, aids, title, hits)
        self.answered: dict[Span, int] = {}  # the rows, by their places

    def _sides(self, hit: Hit) -> tuple[Item, str, str]:
        """What a row shows on each side of its arrow, as learning may have changed the text."""
        item = self.project.item(hit.span)
        after = item.current if item.state in DECIDED else hit.replacement
        return item, item.text if item.current == after else item.current, after

    def row(self, index: int, width: int) -> Content:
        hit = self.hits[index]
        item, before, after = self._sides(hit)
        is_done = hit.span in self.answered
        word = marked(after, item.state) if is_done else _proposed(before, after, item.state)
        room = min(40, width // 4)
        chance = "" if hit.probability is None else percent(hit.probability)
        reason = spread(styled((hit.reason, MUTED)), styled(chance), room)
        return styled(self.line(hit.span, word, width - room - 2), "  ", reason)

    def _decide(self, text: str) -> Report:
        """Unlike an answer in the book, it settles this row alone."""
        hit = self.hits[self.index]
        item = self.project.item(hit.span)
        if text == item.text and item.state not in DECIDED:
            outcome = self.project.apply([], [hit])
        else:
            outcome = self.project.apply([hit._replace(text=item.current, replacement=text)])
        self.answered[hit.span] = self.index
        self.rows.refresh()
        self.action_down()
        return Report(change(item.text, text), outcome)

    def action_accept(self) -> Report | None:
        if self.hit and self.project.item(self.hit.span).state not in DECIDED:
            return self._decide(self.hit.replacement)
        self.action_down()
        return None

    def action_keep(self) -> Report | None:
        return self._decide(self._sides(self.hit)[1]) if self.hit else None

    def action_edit(self) -> None:
        if self.hit:
            self.field.edit(self.project.item(self.hit.span), self._decide, self.aids)

    def action_undo(self) -> Report | str:
        return undone(self._follow(self.project.undo()))

    def action_redo(self) -> Report | str:
        return redone(self._follow(self.project.redo()))

    def _follow(self, outcome: Outcome | None) -> Outcome | None:
        spans = outcome.spans if outcome else ()
        rows = [self.answered.pop(span) for span in spans if span in self.answered]
        self.rows.highlighted = min(rows, default=self.index)
        self.rows.refresh()
        return outcome
