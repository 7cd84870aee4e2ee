"""All that a part's result depends on, other than its text."""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID, uuid4

from proofer.document import Document
from proofer.progress import Progress, unwatched
from proofer.wording import listed

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

_ENGINES_KEPT = 2
_TELLING = 200  # characters; in fewer, the language is a guess


@dataclass(frozen=True)
class Settings:
    language: str | None = None  # detected in each part if None
    model: bytes | None = field(default=None, repr=False)
    encoding: str | None = None
    neural: bool = False
    threshold: float | None = None
    precision: float | None = None
    edition: str | None = None  # such as pdf; results then hold edits, and no corrected files
    explains: bool = False  # results hold every page, with the reasons for its changes
    language_is_assumed: bool = False  # it is the model's, and the text may have another
    # A cluster's workers outlive a run, and the user's dictionaries may change before the next.
    run: UUID = field(default_factory=uuid4, repr=False)

    def with_model(self, path: Path | None) -> "Settings":
        """With the model in this file, and its language unless one is named."""
        if path is None:
            return self
        from proofer.engine.model import Model

        model = Model.load(path)
        return replace(
            self,
            language=self.language or model.language,
            model=path.read_bytes(),
            language_is_assumed=not self.language,
        )

    def language_of(self, documents: list[Document], notices: list[str]) -> str:
        from proofer.engine.languages.description import NO_DICTIONARY, UNKNOWN_LANGUAGE
        from proofer.engine.languages.detection import detect

        given = self.language
        if given and (given == NO_DICTIONARY or not self.language_is_assumed):
            return given
        text = "\n".join(page.text for page in documents)
        detected, looks_like = detect(text)
        if not given and detected == UNKNOWN_LANGUAGE:
            notices.append(
                f"The language of {listed([page.path for page in documents], 2)} is unknown"
                f"{f' (it looks like {looks_like})' if looks_like else ''}, so nothing was changed "
                "there. If `proofer dictionary list` has it, name it with --lang. Otherwise add it "
                "with `proofer dictionary create`, or give --lang und to go by the text alone."
            )
        if given and len(text) >= _TELLING and {*given.split("+")}.isdisjoint(detected.split("+")):
            remedy = "" if detected == UNKNOWN_LANGUAGE else f" or give --lang {detected}"
            notices.append(
                f"{documents[0].path} reads as {looks_like or detected}, but was corrected as "
                f"{given}, the model's language. If that is wrong, leave out --model{remedy}."
            )
        return given or detected

    def engine(self, language: str, progress: Progress = unwatched) -> "Engine":
        """Making one takes longer than correcting a page, so a process keeps the last few."""
        from proofer.engine.engine import Engine
        from proofer.engine.model import Model

        kept = _place_for_engine(self, language)
        if not kept:
            model = Model.from_bytes(self.model) if self.model else None
            kept.append(Engine(language, model, neural=self.neural, progress=progress))
        return copy(kept[0])


@lru_cache(_ENGINES_KEPT)
def _place_for_engine(settings: Settings, language: str) -> list["Engine"]:
    return []
