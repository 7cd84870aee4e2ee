"""What the panel says when it has no question."""

from collections.abc import Callable

from proofer.project import Project
from proofer.screens.candidates import Notice
from proofer.screens.text import KEY, MUTED, bar, styled
from proofer.wording import counted


def waiting(project: Project, held_keys: int, seconds: int) -> Notice:
    task, done = project.working or ("Starting", 0)
    lines = [styled(task), bar(done, 28), styled()]
    if held_keys:
        lines += [styled(f"{counted(held_keys, 'key')} will follow.")]
        lines += [styled(("Esc", KEY), " forgets them.")]
    else:
        lines += [styled(("You can read meanwhile.", MUTED))]
    if seconds > 2:
        wait = f"{seconds} s so far. The first run with a language takes the longest."
        lines += [styled(), styled((wait, MUTED))]
    return lines


def finished(project: Project, key_for: Callable[[str], str]) -> Notice:
    headline = "No flags are left." if project.ready else "The engine has stopped."
    if project.starting:
        headline = "Still reading the book…"
    steps = {}
    if project.step(None):
        headline, steps = "Learning found more flags.", {"next": "go to the first"}
    steps |= {
        "export": "export the text",
        "automatic": "check automatic edits",
        "sweep": "closing sweep",
        "progress": "estimate what is left",
        "right": "go to any word",
    }
    lines = [styled((key_for(name), KEY), f"  {step}") for name, step in steps.items()]
    return [styled((headline, "bold")), styled(), *lines]
