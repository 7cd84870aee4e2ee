"""Knowing when to stop: the errors left over time, and the random sample that measures them."""

from textual.app import ComposeResult
from textual.content import Content
from textual_plot import HiResMode

from proofer.project import Outcome, Project, estimate, statistics
from proofer.screens.base import BaseScreen
from proofer.screens.keys import UNDOING, Command
from proofer.screens.reports import History, Report
from proofer.screens.text import KEY, MUTED, styled, wrapped
from proofer.screens.widgets.field import Aids
from proofer.screens.widgets.plot import Plot
from proofer.screens.widgets.rows import Lines
from proofer.screens.widgets.scans import SEEING, ScanPanels
from proofer.wording import counted

PLOTTED_POINTS = 400


def _figure(name: str, value: str, remark: str = "") -> Content:
    return styled((f"{name:<21}", MUTED), (value, "bold"), (f"  {remark}", MUTED))


def _measured(project: Project) -> Content:
    name = "Errors left, sampled"
    if left := estimate.remaining(project):
        interval = f"95% interval {left.low:,.0f} to {left.high:,.0f}"
        passages = counted(left.passages, "passage")
        return _figure(name, f" {left.errors:,.0f}", f"{interval}, from {passages}")
    return _figure(name, " ?", "no passage has been checked yet")


class ProgressScreen(BaseScreen):
    SECTION = "progress"
    KEYS = (
        Command("sample", "enter s", "Check random passages", "check random passages"),
        Command("axis", "t", "Plot against time, or against decisions", "time or decisions"),
    )
    DEFAULT_CSS = """
    ProgressScreen > Lines { height: 8; padding: 1 2; background: $surface; }
    ProgressScreen > Plot { height: 1fr; margin-right: 2; }
    """

    def __init__(self, project: Project, aids: Aids) -> None:
        super().__init__()
        self.project, self.aids = project, aids
        self.by_time = True
        self.figures = Lines(self._figures)
        self.plot = Plot()
        self.set_heading("Progress", self.project.store.stem)

    def body(self) -> ComposeResult:
        yield from (self.figures, self.plot)

    def on_screen_resume(self) -> None:
        self.figures.refresh()
        self._draw_plot()

    def _figures(self, width: int) -> list[Content]:
        now = statistics.summary(self.project)
        precision = _figure("Random checks", " ?", "none has come up yet")
        if checks := statistics.precision(self.project):
            interval = f"95% interval {checks.low:.0%} to {checks.high:.0%}"
            precision = _figure(
                "Random checks", f" {checks.right} of {checks.checked} right", interval
            )
        share = now.expected_precision
        expected = f"{share:.0%} should be exactly right" if share and now.automatic else ""
        aside = f"{now.deferred:,} deferred, {now.illegible:,} illegible"
        return [
            _figure(
                "Decisions",
                f" {now.decisions:,}",
                f"{now.corrected:,} corrected, {now.kept:,} kept",
            ),
            _figure("Automatic edits", f" {now.automatic:,}", expected),
            precision,
            _figure("Flags to go", f" {now.flagged:,}", aside),
            _figure(
                "Errors left, guessed",
                " ?" if now.errors_left is None else f" roughly {now.errors_left:,.0f}",
                f"in {now.words:,} words, {now.read_words:,} of them marked as read",
            ),
            _measured(self.project),
        ]

    def _draw_plot(self) -> None:
        points = statistics.history(self.project)
        points = [*points[: -1 : len(points) // PLOTTED_POINTS + 1], *points[-1:]]
        self.plot.clear()
        along = [point.seconds / 60 if self.by_time else point.decisions for point in points]
        errors = [point.errors_left for point in points]
        colour = self.app.current_theme.primary
        self.plot.plot(along, errors, line_style=colour, hires_mode=HiResMode.BRAILLE)
        self.plot.set_xlimits(0, max([*along, 0]) or 1)
        self.plot.set_ylimits(0, max([*errors, 1]) * 1.05)
        self.plot.set_xlabel("minutes of work" if self.by_time else "decisions")
        self.plot.set_ylabel("errors left")

    def action_axis(self) -> None:
        self.by_time = not self.by_time
        self._draw_plot()

    def action_sample(self) -> None:
        self.app.push_screen(SampleScreen(self.project, self.aids))


class SampleScreen(BaseScreen):
    """Shows no flags: the errors that the engine cannot see are the point of the sample."""

    SECTION = "sample"
    KEYS = (
        Command("right", "enter space", "The passage is right as it stands", "all right"),
        Command("edit", "e", "Correct the passage", "correct it"),
        *UNDOING,
        *SEEING,
    )
    DEFAULT_CSS = """
    SampleScreen > #passage { height: 9; padding: 1 2 0 2; }
    SampleScreen > #estimate { height: 1fr; padding: 1 2; }
    """

    def __init__(self, project: Project, aids: Aids) -> None:
        super().__init__()
        self.project, self.aids = project, aids
        self.sample = estimate.draw(self.project)
        self.scans = ScanPanels(self, project)
        self.parts = [self.scans, History(project, self._draw_another)]
        self.passage = Lines(self._passage, "passage")
        self.figure = Lines(lambda width: [_measured(self.project)], "estimate")
        self.set_heading("Random passages", "each one that you check narrows the estimate")

    def body(self) -> ComposeResult:
        yield self.passage
        yield from self.scans.widgets
        yield self.figure

    def on_screen_resume(self) -> None:
        self.scans.show(self.sample and self.sample.span)

    def _passage(self, width: int) -> list[Content]:
        if not self.sample:
            return [styled("Every passage has been read.")]
        before, after = self.project.context(self.sample.span, width)
        return [
            styled("Is every word between the arrows right?"),
            Content(),
            styled((before[-width:], MUTED)),
            *wrapped(styled(("▸ ", KEY), (self.sample.text, "bold"), (" ◂", KEY)), width),
            styled((after.lstrip(), MUTED)),
        ]

    def _draw_another(self, outcome: Outcome) -> None:
        self.sample = estimate.draw(self.project)
        self.scans.show(self.sample and self.sample.span)
        self.passage.refresh()
        self.figure.refresh()

    def _check(self, text: str) -> Report:
        assert self.sample
        done = "Right as it stood" if text == self.sample.text else "Corrected"
        outcome = estimate.check(self.project, self.sample, text)
        self._draw_another(outcome)
        return Report(done, outcome)

    def action_right(self) -> Report | None:
        return self._check(self.sample.text) if self.sample else None

    def action_edit(self) -> None:
        if sample := self.sample:
            self.field.ask("The passage as it should be", self._check, sample.text, 0, self.aids)
