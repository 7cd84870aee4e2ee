"""What the screen says around the question: its heading, its status line, and when it has none."""

from collections.abc import Callable

from textual.content import Content

from proofer.engine.languages.description import UNKNOWN_LANGUAGE
from proofer.project import Project, statistics
from proofer.screens.review.candidates import Notice
from proofer.screens.review.session import ReviewSession
from proofer.screens.text import KEY, MUTED, bar, styled
from proofer.wording import counted

NO_LANGUAGE = (
    "proofer lacks this book's language, so it corrects nothing by itself. To go on, open it with "
    "--lang CODE if it is in `proofer dictionary list`, or with --lang und to learn from the book "
    "alone, or add the language with `proofer dictionary create`."
)


def heading(session: ReviewSession) -> tuple[str, str, str]:
    project = session.project
    detail = f"page {session.page_number + 1} of {len(session.pages)}"
    order = "most useful first" if session.order == "useful" else "reading order"
    order = "reading through" if session.by_line else order
    if project.ready:
        is_unknown = project.language == UNKNOWN_LANGUAGE
        detail += f" · {'unknown language' if is_unknown else project.language}"
    if project.scope.changes_by:
        order = f"changes by {project.scope.changes_by}"
    if project.scope.choice:
        order = f"pages {project.scope.choice} · {order}"
    if project.ready and (working := project.working):
        task, done = working
        order = f"{task[:1].lower()}{task[1:]} {done:.0%} · {order}"
    return project.store.stem, detail, order


def status(project: Project, width: int) -> tuple[Content, Content]:
    now = statistics.summary(project)
    share = now.decisions / max(1, now.decisions + now.flagged)
    left = styled(bar(share, max(4, width // 10), "$success"), f" {now.decisions:,} decided")
    if not project.ready:
        return left, Content()
    left += f" · {now.flagged:,} to go"
    left += f" · {counted(now.conflicts, 'conflict')}" if now.conflicts else ""
    automatic = f"{now.automatic:,} automatic"
    wordings = [automatic]  # the longest first
    if project.language == UNKNOWN_LANGUAGE:
        wordings[:0] = ["nothing automatic in this language"]
    elif precision := now.wanted_precision or now.expected_precision:
        claim = f"{automatic}, {round(precision * 100, 1):g}% should be"
        wordings[:0] = f"{claim} exactly right", f"{claim} right"
    fitting = (each for each in wordings if left.cell_length + len(each) + 4 <= width)
    return left, styled((next(fitting, ""), MUTED))


def remarks(project: Project) -> list[str]:
    """What the person should know of how the book was read. The list only grows."""
    lacks_language = project.ready and project.language == UNKNOWN_LANGUAGE
    return [NO_LANGUAGE] * lacks_language + project.notices


def waiting(session: ReviewSession, seconds: int) -> Notice:
    task, done = session.project.working or ("Starting", 0)
    lines = [styled(task), bar(done, 28), styled()]
    if session.held:
        lines += [styled(f"{counted(len(session.held), 'key')} will follow.")]
        lines += [styled(("Esc", KEY), " forgets them.")]
    else:
        lines += [styled(("You can read meanwhile.", MUTED))]
    if seconds > 2:
        wait = f"{seconds} s so far. The first run with a language takes the longest."
        lines += [styled(), styled((wait, MUTED))]
    return lines


def missing_line(text: str, key_for: Callable[[str], str]) -> Notice:
    steps = {"accept": "put it in", "edit": "correct it first", "keep": "it is no text"}
    lines = [styled(("The scan has a line here", MUTED)), styled((text, "bold")), styled()]
    return [*lines, *_steps(steps, key_for)]


def _steps(steps: dict[str, str], key_for: Callable[[str], str]) -> list[Content]:
    return [styled((f"{key_for(name):<5}", KEY), f" {step}") for name, step in steps.items()]


def finished(project: Project, key_for: Callable[[str], str]) -> Notice:
    headline = "No flags are left." if project.ready else "The engine has stopped."
    if project.starting:
        headline = "Still reading the book…"
    steps = {}
    if project.step(None):
        headline, steps = "Learning found more flags.", {"next": "go to the first"}
    steps |= {
        "sweep": "closing sweep",
        "automatic": "check automatic edits",
        "read_through": "read straight through",
        "progress": "estimate what is left",
        "export": "export the text",
        "export_as": "export a PDF or e-book",
    }
    return [styled((headline, "bold")), styled(), *_steps(steps, key_for)]
