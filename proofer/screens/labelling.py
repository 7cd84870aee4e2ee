"""The labelling screen: a line, its scan, and one key for each word's class."""

from collections.abc import Callable, Iterator, Sequence
from functools import partialmethod

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.content import Content

from proofer.errors import ProoferError
from proofer.project import Outcome, Project, Span
from proofer.screens.base import BaseScreen
from proofer.screens.keys import Command, key_label
from proofer.screens.text import KEY, MUTED, safe, styled
from proofer.screens.widgets.rows import Lines
from proofer.screens.widgets.scans import ScanPanels
from proofer.tagging.labeller import Labeller
from proofer.tagging.labels import LABEL, Labels
from proofer.wording import counted

STYLES = {"bold": "bold", "italic": "italic", "spaced": "underline"}
MORE = styled(("…", MUTED))
# What Shift sends with 1 to 5 on English, German, Finnish, Russian and Bulgarian keyboards.
SHIFTED = ("!", '@ "', "# £ § №", "$ ¤ ;", "%")


class LabellingScreen(BaseScreen):
    SECTION = "labelling"
    KEYS = (
        Command("give", "1 2 3 4 5 6 7 8 9", "Give the word a class and move on", "word", True),
        Command(
            "rest", "f1 f2 f3 f4 f5 f6 f7 f8 f9", "Give the rest of the line a class", "rest", True
        ),
        *(
            Command(f"rest_{number}", keys, f"Give the rest of the line class {number} (Shift)")
            for number, keys in enumerate(SHIFTED, 1)
        ),
        Command("accept", "enter", "Accept the proposals in view", "accept"),
        Command("doubtful", "tab", "Go to the line's next doubtful proposal", "doubtful"),
        Command("next_word", "right space", "Go to the next word"),
        Command("previous_word", "left", "Go to the previous word"),
        Command("next_line", "down", "Go to the next line"),
        Command("previous_line", "up", "Go to the previous line"),
        Command("next_vote", "n", "Go to the next close vote"),
        Command("line", "g", "Go to a line by its number"),
        Command("undo", "u ctrl+z", "Undo", "undo"),
        Command("redo", "U ctrl+y ctrl+r", "Redo"),
        Command("scan", "o", "Show the whole page, beside the text or in the browser"),
    )
    DEFAULT_CSS = """
    LabellingScreen > #words { height: 1fr; padding: 1 2 0 2; }
    LabellingScreen > #classes { height: 3; padding: 0 2; border-top: solid $panel; }
    """

    def __init__(self, project: Project, classes: Sequence[str] = ()) -> None:
        super().__init__()
        self.project = project
        self.labeller = Labeller(Labels(project, classes))
        self.words, self.legend = (
            Lines(self.draw_words, "words"),
            Lines(self.draw_classes, "classes"),
        )
        self.scans = ScanPanels(self, project)
        self.action_scan = self.scans.action_open_scan

    @property
    def labels(self) -> Labels:
        return self.labeller.labels

    def body(self) -> ComposeResult:
        yield from self.scans.widgets
        yield from (self.words, self.legend)

    def on_screen_resume(self) -> None:
        self.show()

    async def attempt(self, action: Callable[[], object]) -> None:
        await super().attempt(action)
        if self.is_attached:
            self.show()

    def show(self) -> None:
        labels, row = self.labels, self.labeller.row
        place = labels.places[self.labeller.cursor]
        done = len(labels.labelled)
        self.set_heading(
            "Labelling",
            self.project.names[place.document],
            f"line {row + 1:,} of {len(labels.lines):,}  ·  {counted(done, 'word')} labelled",
        )
        if not self.message.left:
            finished = "Every word has a label. `proofer tag` writes the dictionary as TEI."
            reason = labels.close_votes.get(self.labeller.cursor, "")
            self.say(finished if done == len(labels.tokens) else reason)
        coming = labels.lines[min(row + 1, len(labels.lines) - 1)].start
        self.scans.show(Span(*place), lambda: Span(*labels.places[coming]))
        self.words.refresh()

    def draw_words(self, width: int) -> list[Content]:
        """The line before, the words over their classes, and the line after."""
        rows = self._rows_in_view(width)
        drawn = [self._neighbour(-1) if self.labeller.line[0] in rows[0] else MORE, Content()]
        for row in rows:
            cells = [self._cell(word) for word in row]
            drawn += [*(Content(" ").join(part) for part in zip(*cells, strict=True)), Content()]
        return [*drawn, self._neighbour(+1) if self.labeller.line[-1] in rows[-1] else MORE]

    def draw_classes(self, width: int) -> list[Content]:
        give = self.command("give")
        rows = [Content()]
        for key, font in zip(give.keys.split(), self.labels.classes, strict=False):
            item = styled((key_label(key), KEY), " ", (font, STYLES.get(font, "")), "   ")
            if rows[-1].cell_length + item.cell_length > width:
                rows.append(Content())
            rows[-1] += item
        return [*rows, styled(("✓ labelled   ? doubtful   Shift+digit: rest of the line", MUTED))]

    def _neighbour(self, by: int) -> Content:
        row, lines = self.labeller.row + by, self.labels.lines
        words = lines[row][:60] if 0 <= row < len(lines) else ()
        return styled((" ".join(self.labels.tokens[word].text for word in words), MUTED))

    def _width(self, word: int) -> int:
        texts = self.labels.tokens[word].text, self.labeller.font(word) + "?"
        return max(cell_len(safe(text)) for text in texts) + 1

    def _rows_in_view(self, width: int) -> list[list[int]]:
        """A line that is too long for the screen is shown a screenful at a time."""
        room = max(1, (self.words.size.height - 3) // 3)
        rows: list[list[int]] = []
        for row in self._wrapped(width):
            if len(rows) == room and row[0] > self.labeller.cursor:
                break
            rows = [row] if len(rows) == room else [*rows, row]
        return rows

    def _wrapped(self, width: int) -> Iterator[list[int]]:
        row: list[int] = []
        used = 0
        for word in self.labeller.line:
            if row and used + self._width(word) > width:
                yield row
                row, used = [], 0
            row.append(word)
            used += self._width(word) + 1
        yield row

    def _cell(self, word: int) -> tuple[Content, Content]:
        font, width = self.labeller.font(word), self._width(word)
        if word in self.labels.labelled:
            label = (f"{font}✓", "$success")
        else:
            label = (f"{font}?", "$warning") if self.labeller.is_doubtful(word) else (font, MUTED)
        style = STYLES.get(font, "") + " reverse" * (word == self.labeller.cursor)
        text = styled((self.labels.tokens[word].text, style.strip()))
        return text.truncate(width, pad=True), styled(label).truncate(width, pad=True)

    def _class(self, number: int) -> str:
        if number >= len(self.labels.classes):
            raise ProoferError(f"There is no class {number + 1}. --classes adds more.")
        return self.labels.classes[number]

    def action_give(self, number: int) -> None:
        self.labeller.give(self._class(number))

    def action_rest(self, number: int) -> None:
        self.labeller.give_rest(self._class(number))

    action_rest_1, action_rest_2, action_rest_3, action_rest_4, action_rest_5 = (
        partialmethod(action_rest, 0),
        partialmethod(action_rest, 1),
        partialmethod(action_rest, 2),
        partialmethod(action_rest, 3),
        partialmethod(action_rest, 4),
    )

    def action_accept(self) -> None:
        rows = self._rows_in_view(self.words.size.width)
        self.labeller.accept(word for row in rows for word in row)

    def action_doubtful(self) -> None:
        self.labeller.cursor = self.labeller.next_doubtful()

    def action_next_word(self) -> None:
        self.labeller.step(+1)

    def action_previous_word(self) -> None:
        self.labeller.step(-1)

    def action_next_line(self) -> None:
        self.labeller.step_lines(+1)

    def action_previous_line(self) -> None:
        self.labeller.step_lines(-1)

    def action_next_vote(self) -> None:
        if not self.labeller.go_to_close_vote():
            self.say("No close vote is left.")

    def action_line(self) -> None:
        def go(number: str) -> None:
            if not number.strip().isdecimal():
                raise ProoferError("That is not a line's number. Type digits only.")
            self.labeller.step_lines(int(number) - 1 - self.labeller.row)

        self.field.ask("Line", go)

    def action_undo(self) -> None:
        self._follow(self.project.undo(), "Undid", "undo")

    def action_redo(self) -> None:
        self._follow(self.project.redo(), "Redid", "redo")

    def _follow(self, outcome: Outcome | None, done: str, verb: str) -> None:
        """The log is shared with proofreading, so the step may have changed the text."""
        if outcome is None:
            self.say(f"Nothing to {verb}.")
            return
        if outcome.kind == LABEL:
            self.labels.reload()
            self.say(f"{done} {counted(len(set(outcome.spans)), 'label')}.")
        else:
            self.labeller = Labeller(Labels(self.project, self.labels.classes))
            self.say(f"{done} an earlier step that was not a label: {outcome.kind}.")
        if outcome.spans:
            self.labeller.go_to_span(outcome.spans[0])
