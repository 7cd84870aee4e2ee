"""Morphological analysers, each reduced to one question: is this a word?"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from proofer.engine.languages.description import Description
from proofer.engine.languages.grammar import load_grammar
from proofer.engine.languages.sources import Source
from proofer.errors import ProoferError

Analyser = Callable[[str], bool]


def shipped_analysers(description: Description) -> Iterator[Analyser]:
    if description.origins.grammar:
        grammar = load_grammar(description.origins.grammar)
        yield lambda word: grammar.accepts(word.lower())


def added_analyser(source: Source) -> Analyser:
    analyser: Analyser = _hunspell(source).lookup if source.kind == "hunspell" else _hfst(source)
    return lambda word: analyser(word) or analyser(word.capitalize())


def hunspell_forms(source: Source) -> Iterator[str]:
    """The stems, then each with one suffix or prefix. Longer chains are left to the analyser."""
    dictionary = _hunspell(source)
    rules = dictionary.aff
    entries = [
        entry
        for entry in dictionary.dic.words
        if entry.flags.isdisjoint({rules.FORBIDDENWORD, rules.ONLYINCOMPOUND})
    ]
    forbidden = {entry.stem for entry in dictionary.dic.words if rules.FORBIDDENWORD in entry.flags}
    unfinished = {rules.NEEDAFFIX, rules.ONLYINCOMPOUND, rules.CIRCUMFIX}
    yield from (entry.stem for entry in entries if rules.NEEDAFFIX not in entry.flags)
    for entry in entries:
        stem = entry.stem
        for flag in sorted(entry.flags):
            forms = [
                stem.removesuffix(affix.strip) + affix.add
                for affix in rules.SFX.get(flag, ())
                if stem.endswith(affix.strip) and unfinished.isdisjoint(affix.flags)
                if affix.cond_regexp.search(stem)
            ] + [
                affix.add + stem.removeprefix(affix.strip)
                for affix in rules.PFX.get(flag, ())
                if stem.startswith(affix.strip) and unfinished.isdisjoint(affix.flags)
                if affix.cond_regexp.search(stem)
            ]
            yield from (form for form in forms if form not in forbidden)


@cache
def _hunspell(source: Source) -> Any:
    from spylls.hunspell import Dictionary

    affixes, _, stems = source.data.partition(b"\0")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # spylls reads only files
        Path(folder, "a.aff").write_bytes(affixes)
        Path(folder, "a.dic").write_bytes(stems)
        with _distrusting(source):
            return Dictionary.from_files(str(Path(folder, "a")))


def _hfst(source: Source) -> Analyser:
    from proofer.engine.languages.transducers import acceptor

    with _distrusting(source):
        return acceptor(source.data)


@contextmanager
def _distrusting(source: Source) -> Iterator[None]:
    """Both libraries fail in many ways on a damaged file."""
    try:
        yield
    except Exception as error:
        raise ProoferError(
            f"{source.name} is not a whole {source.kind} dictionary ({error!s:.80}). "
            "Add an undamaged copy."
        ) from error
