"""Where added dictionaries are kept: in the user's folder, or in one project's log."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofer.engine.languages import Language, Source, load_language, parse_codes
from proofer.engine.languages.description import NO_DICTIONARY, UNKNOWN_LANGUAGE, describe
from proofer.engine.languages.sources import user_path, user_sources
from proofer.errors import ProoferError
from proofer.files import write_atomically
from proofer.progress import Progress
from proofer.vocabulary.wordlists import parse_word_list

if TYPE_CHECKING:
    from proofer.project import Project


class Dictionaries(ABC):
    title: str
    codes: tuple[str, ...]  # dictionaries join the first

    @abstractmethod
    def sources(self) -> list[Source]: ...

    @abstractmethod
    def languages(self, progress: Progress) -> list[Language]:
        """As the engine will have them."""

    def texts(self) -> list[str]:
        """The text that is being proofread, if there is one."""
        return []

    def add(self, sources: Sequence[Source], replace: bool = False) -> None:
        """All of them or, if a name is taken, none."""
        held = {source.name.casefold(): source for source in self.sources()}
        if len({source.name.casefold() for source in sources}) < len(sources):
            raise ProoferError("two of these files have one name. Add them singly, with --name.")
        for source in sources:
            if not replace and held.get(source.name.casefold(), source) != source:
                raise _taken(self.title, source.name)
        for source in sources:
            self._put(source, held.get(source.name.casefold()))

    def check_free(self, name: str) -> None:
        if any(source.name.casefold() == name.casefold() for source in self.sources()):
            raise _taken(self.title, name)

    def remove(self, names: Sequence[str]) -> None:
        held = {source.name: source for source in self.sources()}
        for name in names:
            if name not in held:
                raise ProoferError(
                    f"{self.title} has no dictionary called {name}. See `proofer dictionary list`."
                )
        for name in dict.fromkeys(names):
            self._drop(held[name])

    @abstractmethod
    def _put(self, source: Source, replaced: Source | None) -> None: ...

    @abstractmethod
    def _drop(self, source: Source) -> None: ...


class UserDictionaries(Dictionaries):
    def __init__(self, language: str) -> None:
        self.codes = parse_codes(language)
        self.title = describe(self.codes[0]).name

    def sources(self) -> list[Source]:
        return user_sources(self.codes[0])

    def languages(self, progress: Progress) -> list[Language]:
        return [load_language(code, progress) for code in self.codes]

    def _put(self, source: Source, replaced: Source | None) -> None:
        # The old spelling of the name is kept, as some file systems take the two for one.
        name = replaced.name if replaced else source.name
        write_atomically(user_path(self.codes[0], source.kind, name), source.data)
        if replaced and replaced.kind != source.kind:
            self._drop(replaced)

    def _drop(self, source: Source) -> None:
        user_path(self.codes[0], source.kind, source.name).unlink()


class ProjectDictionaries(Dictionaries):
    """Each change is an event in the log, and can be undone on the review screen."""

    def __init__(self, project: "Project") -> None:
        self.project = project
        if project.language in (NO_DICTIONARY, UNKNOWN_LANGUAGE):
            raise ProoferError(f"{project.store} uses no dictionary. Reopen it with --lang.")
        self.codes = parse_codes(project.language)
        self.title = project.store.name

    def sources(self) -> list[Source]:
        attachments = self.project.attachments("dictionary")
        return [Source(each.details["source_kind"], each.name, each.data) for each in attachments]

    def languages(self, progress: Progress) -> list[Language]:
        main, *others = (load_language(code, progress) for code in self.codes)
        sources = self.sources()
        if accepted := parse_word_list("\n".join(self.project.words)).data:
            sources.append(Source("words", "added while proofreading", accepted))
        return [main.extended(sources, progress), *others]

    def texts(self) -> list[str]:
        return [document.text for document in self.project.documents]

    def _put(self, source: Source, replaced: Source | None) -> None:
        name = replaced.name if replaced else source.name
        self.project.attach("dictionary", name, source.data, source_kind=source.kind)

    def _drop(self, source: Source) -> None:
        self.project.detach("dictionary", source.name)


def _taken(title: str, name: str) -> ProoferError:
    return ProoferError(
        f"{title} already has a dictionary called {name}. Give another --name, or --replace."
    )
