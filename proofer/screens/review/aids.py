"""What needs the dictionary: completions, and candidates for a span that the person chose."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from proofer.errors import ProoferError
from proofer.project import Item, Project
from proofer.project.typing_aids import Completer


class TypingAids:
    """The dictionary loads in a thread when it is first wanted."""

    def __init__(self, project: Project) -> None:
        self._completer = Completer(project)
        self._loader = threading.Thread(target=self._load, daemon=True)
        self._engine_lock = threading.Lock()
        self._characters = ""

    def special_characters(self) -> str:
        with suppress(ProoferError):  # a broken language file must not keep anyone from typing
            self._characters = self._characters or self._completer.special_characters()
        return self._characters

    def _load(self) -> None:
        with self._engine_lock, suppress(ProoferError, OSError):  # the worker reports the same
            self._completer.load_dictionary()

    def complete(self, prefix: str) -> Sequence[str]:
        if self._loader.ident is None:
            self._loader.start()
        return self._completer.complete(prefix)

    def with_candidates(self, item: Item) -> Item:
        """Slow, so it is for a thread."""
        with self._engine_lock, suppress(ProoferError, OSError):
            return self._completer.with_candidates(item)
        return item
