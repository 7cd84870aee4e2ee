"""A batch of like places, accepted at once."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content

from proofer.project import Hit, State
from proofer.screens.base import BaseScreen
from proofer.screens.hits.base import SHARED_KEYS, HitList, proposed
from proofer.screens.keys import Command
from proofer.screens.reports import Report
from proofer.screens.review.session import DECIDED, ReviewSession
from proofer.screens.text import MUTED, styled
from proofer.screens.widgets.field import Aids
from proofer.wording import counted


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
        word = proposed(text, self._replacement(hit) if ticked else text, state)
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
