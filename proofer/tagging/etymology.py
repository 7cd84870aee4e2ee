"""Groups the parts of an etymology into cited words: a language, its forms and their gloss."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from proofer.tagging.profile import Profile, Role
from proofer.tagging.roles import Part

# The grammar of a cited word is a regular expression over one symbol for each part.
SYMBOLS = {
    Role.LANGUAGE: "L",
    Role.LABEL: "B",
    Role.FORM: "F",
    Role.GRAMMAR: "G",
    Role.USAGE: "G",
    Role.DEFINITION: "D",
}
CONNECTOR, PROSE, MARKS = "c", "x", " ,()—?"
ASIDE = regex.compile(r"\([^()]*\)")
CITED_WORD = regex.compile(
    r"""
    (?: (?: L [ ]? (?: \( G \) [ ] )? )+                  # oe. | g. (dial.)
        (?: [BG] [ ] )* | B [ ] )?                        # teut. base | √
    F
    (?:
        ,? [ ] (?: [cG] [ ] )* F                          # a variant, or an inflected form
      | [ ] G (?! [ G]* F )
      | [ ] \( (?: [cGB] [ ] )* F (?: ,? [ ] F )* \?? \)  # the same in brackets
    )*
    (?: ,? [ ] (?: c [ ] )? D (?: ,? [ ] D )* )?
    """,
    regex.VERBOSE,
)


class CitedWord(NamedTuple):
    parts: Sequence[Part]
    relation: str  # etymon or cognate
    language: str  # a language tag


def group_cited_words(parts: Sequence[Part], profile: Profile) -> Iterator[Part | CitedWord]:
    """The parts in order, grouped where they cite a word. A form merely mentioned stays a part."""
    parts = list(_single_marks(parts))
    symbols = "".join(_symbol(part, profile) for part in parts)
    ancestors = set(profile.descent.get(profile.language, ()))
    previous: CitedWord | None = None
    done = 0
    for match in CITED_WORD.finditer(symbols):
        before, inside = parts[done : match.start()], parts[match.start() : match.end()]
        gap = symbols[done : match.start()]
        names = [part.text.lower() for part in inside if part.role == Role.LANGUAGE]
        tags = {profile.language_tags.get(name, "und") for name in names}
        prose = "".join(part.text for part in before if part.role in (Role.ETYMOLOGY, Role.TEXT))
        prose = ASIDE.sub("", prose)
        if previous and not tags and set(gap) <= set(f"{MARKS}{CONNECTOR}G") - {")"}:
            previous = previous._replace(parts=list(map(_as_label, inside)))
        elif tags or "B" in match[0] or profile.etymon_cue.occurs_in(prose):
            in_list = "B" not in match[0] and set(gap) <= set(f" ,{CONNECTOR}")
            expected = not tags or bool(tags & ancestors)
            relation = _relation(prose, expected, previous if in_list else None, profile)
            previous = CitedWord(list(map(_as_label, inside)), relation, _language(tags))
            if relation == "etymon":
                ancestors.update(*(profile.descent.get(tag, ()) for tag in tags))
        else:
            previous = None
        yield from map(_as_prose, before)
        yield from [previous] if previous else map(_as_prose, inside)
        done = match.end()
    yield from map(_as_prose, parts[done:])


def _as_label(part: Part) -> Part:
    return part._replace(role=Role.LABEL) if part.role == Role.ETYMOLOGY else part


def _as_prose(part: Part) -> Part:
    return part._replace(role=Role.ETYMOLOGY) if part.role in (Role.FORM, Role.LABEL) else part


def _single_marks(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        if part.is_punctuation and len(part.text) > 1:
            yield from (Part(Role.TEXT, mark) for mark in part.text)
        else:
            yield part


def _symbol(part: Part, profile: Profile) -> str:
    if part.role in SYMBOLS:
        return SYMBOLS[part.role]
    if part.is_punctuation and part.text in MARKS:
        return part.text
    return CONNECTOR if part.text in profile.connectors else PROSE


def _relation(
    prose: str, is_ancestor: bool, listed_after: CitedWord | None, profile: Profile
) -> str:
    """The words before a cited word decide; then the list that it is in; then its language."""
    if profile.etymon_cue.occurs_in(prose):
        return "etymon"
    if profile.cognate_cue.occurs_in(prose) or (
        listed_after and listed_after.relation == "cognate"
    ):
        return "cognate"
    return "etymon" if is_ancestor else "cognate"


def _language(tags: set[str]) -> str:
    return "mul" if len(tags) > 1 else next(iter(tags), "und")
