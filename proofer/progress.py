"""How slow work reports its progress, without knowing who is watching."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done and the share of it that is finished, from 0 to 1."""


def unwatched(task: str, done: float) -> None:
    """The `Progress` of work that nobody is watching."""
