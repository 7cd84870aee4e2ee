"""Writes blocks as TEI Lex-0. Markup is only ever put around the text, which keeps its order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from unicodedata import normalize

import regex
from lxml import etree
from lxml.etree import _Element as Element

from proofer.errors import ProoferError
from proofer.formats.patching.patches import NOT_IN_XML
from proofer.tagging.entries import Block
from proofer.tagging.etymology import group_cited_words
from proofer.tagging.profile import TYPES, Profile, Role
from proofer.tagging.roles import PIECE, Part, find_parts

TEI = "http://www.tei-c.org/ns/1.0"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
HOMOGRAPH = regex.compile(r"(.+?)( ?)([⁰¹²³⁴-⁹]*)", regex.DOTALL)

HEADWORDS = {Role.LEMMA, Role.RELATED}
ETYMOLOGICAL = {Role.ETYMOLOGY, Role.LANGUAGE, Role.FORM}
IN_SENSE = {Role.NUMBER, Role.USAGE, Role.DEFINITION}
# Each role's element, and the element that must surround it.
ELEMENTS = {
    Role.GRAMMAR: ("gram", "gramGrp"),
    Role.DEFINITION: ("def", None),
    Role.USAGE: ("usg", None),
    Role.AUTHOR: ("author", "bibl"),
    Role.CITATION: ("biblScope", "bibl"),
    Role.NUMBER: ("num", None),
    Role.LABEL: ("lbl", None),
    Role.REFERENCE: ("ref", "xr"),
    Role.LANGUAGE: ("lang", None),
    Role.FORM: ("orth", "form"),
}


def write_lex0(blocks: Sequence[Block], profile: Profile, title: str) -> bytes:
    """A whole TEI document. `title` serves if the profile has none."""
    title = profile.title or title
    for text in [title, profile.source, profile.licence, *(block.text for block in blocks)]:
        if found := NOT_IN_XML.search(text):
            raise ProoferError(
                f"XML cannot hold the character U+{ord(found[0]):04X} in "
                f"“{text[max(found.start() - 20, 0) : found.end() + 20]}”. Remove it first."
            )
    root = etree.Element(f"{{{TEI}}}TEI", type="lex-0", nsmap={None: TEI})
    _add_header(root, profile, title)
    body = _add(root, "text/body")
    etree.indent(root)
    writer = _Writer(profile)
    section = body
    for block in blocks:
        if block.kind == "heading":
            section = _add(body, "div")
            section.tail = "\n"
        _add_text(section, "\n")
        writer.add_block(section, block)
    writer.link_references()
    return etree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Appends nested elements, and returns the innermost, which gets the text and attributes."""
    for name in path.split("/"):
        parent = etree.SubElement(parent, f"{{{TEI}}}{name}")
    parent.text = text
    for key, value in attributes.items():
        parent.set(key, value)
    return parent


def _add_text(parent: Element, text: str) -> None:
    if (last := next(reversed(parent), None)) is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _add_header(root: Element, profile: Profile, title: str) -> None:
    header = _add(root, "teiHeader")
    description = _add(header, "fileDesc")
    _add(description, "titleStmt/title", title)
    publication = _add(description, "publicationStmt")
    _add(publication, "publisher")
    _add(publication, "availability/p", profile.licence)
    if profile.source:
        _add(_add(description, "sourceDesc/listBibl", type="dictionaries"), "bibl", profile.source)
    _add(header, "profileDesc/langUsage/language", ident=profile.language, role="objectLanguage")


class _Writer:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.plain = {None, "regular", *profile.roles.get(Role.DEFINITION, ())}
        self.uses: Counter[str] = Counter()
        self.headwords: defaultdict[str, list[str]] = defaultdict(list)
        self.references: list[Element] = []

    def add_block(self, section: Element, block: Block) -> None:
        parts = find_parts(block, self.profile)
        if block.kind != "entry":
            self._fill(_add(section, "head" if block.kind == "heading" else "p"), *parts)
            return
        main, *related = _split_at_related(parts)
        entry = self._add_entry(section, main, "mainEntry")
        for article in related:
            self._add_entry(entry, article, "relatedEntry")

    def link_references(self) -> None:
        """Points each cross-reference at its entry, where exactly one has that headword."""
        for reference in self.references:
            targets = self.headwords[_key(reference.text or "")]
            if len(targets) == 1:
                reference.set("target", f"#{targets[0]}")

    def _identify(self, element: Element, stem: str) -> str:
        self.uses[stem] += 1
        identifier = stem if self.uses[stem] == 1 else f"{stem}.{self.uses[stem]}"
        element.set(XML_ID, identifier)
        return identifier

    def _add_entry(self, parent: Element, parts: Sequence[Part], kind: str) -> Element:
        entry = _add(parent, "entry", type=kind)
        entry.set(XML_LANG, self.profile.language)
        headword = next((part.text for part in parts if part.role in HEADWORDS), "")
        identifier = self._identify(entry, _identifier(headword))
        for in_etymology, stretch in _split_at_etymology(parts):
            if in_etymology:
                self._add_etymology(_add(entry, "etym"), stretch)
            else:
                self._add_article(entry, identifier, stretch)
        return entry

    def _add_article(self, entry: Element, identifier: str, parts: Sequence[Part]) -> None:
        parent = entry
        for between, group in _groups(parts):
            role = group[-1].role if group else Role.TEXT
            if role not in {*IN_SENSE, Role.GRAMMAR} or role == Role.NUMBER:
                parent = entry
            self._add_group(parent, between)
            if role in IN_SENSE and parent is entry:
                parent = _add(entry, "sense")
                self._identify(parent, f"{identifier}.sense")
            if role in HEADWORDS:
                self._add_headword(entry, identifier, group[0])
            else:
                self._add_group(parent, group)

    def _add_headword(self, entry: Element, identifier: str, part: Part) -> None:
        is_first = entry.find(f"{{{TEI}}}form") is None
        form = _add(entry, "form", part.quotes[0], type="lemma" if is_first else "variant")
        word, space, number = HOMOGRAPH.fullmatch(part.text).groups()  # type: ignore[union-attr]
        _add(form, "orth", word).tail = space
        if number:
            _add(form, "lbl", number, type="homNum")
        _add_text(form, part.quotes[1])
        for spelling in {word, word + number}:
            self.headwords[_key(spelling)].append(identifier)

    def _add_etymology(self, etym: Element, parts: Sequence[Part]) -> None:
        loose: list[Part] = []
        for item in group_cited_words(parts, self.profile):
            if isinstance(item, Part):
                loose.append(item)
                continue
            self._add_groups(etym, loose)
            loose.clear()
            cited = _add(etym, "cit", type=item.relation)
            self._add_groups(cited, item.parts)
            for form in cited.iterchildren(f"{{{TEI}}}form"):
                form.set(XML_LANG, item.language)
        self._add_groups(etym, loose)

    def _add_groups(self, parent: Element, parts: Sequence[Part]) -> None:
        for between, group in _groups(parts):
            self._add_group(parent, between)
            self._add_group(parent, group)

    def _add_group(self, parent: Element, group: Sequence[Part]) -> None:
        if group and (wrapper := ELEMENTS.get(group[-1].role, (None, None))[1]):
            parent = _add(parent, wrapper, **({"type": "related"} if wrapper == "xr" else {}))
        for part in group:
            self._add_punctuation(parent, part.quotes[0])
            self._add_part(parent, part)
            self._add_punctuation(parent, part.quotes[1])

    def _add_part(self, parent: Element, part: Part) -> None:
        if part.is_punctuation:
            self._add_punctuation(parent, part.text)
        elif part.role not in ELEMENTS:
            wrapper = {"etym": None, "entry": "dictScrap"}.get(_name(parent), "seg")
            self._fill(_add(parent, wrapper) if wrapper else parent, part)
        else:
            is_gloss = part.role == Role.DEFINITION and _name(parent) != "sense"
            element = _add(parent, "gloss" if is_gloss else ELEMENTS[part.role][0])
            if part.role in TYPES:
                element.set("type", part.type or TYPES[part.role][0])
            if part.role == Role.REFERENCE:
                element.set("type", "entry")
                self.references.append(element)
            if part.role == Role.DEFINITION:
                self._fill(element, part)
            else:
                element.text = part.text

    def _add_punctuation(self, parent: Element, text: str) -> None:
        for piece in PIECE.findall(text) if text else ():
            if piece == " " or _name(parent) == "etym":
                _add_text(parent, piece)
            else:
                _add(parent, "pc", piece)

    def _fill(self, element: Element, part: Part) -> None:
        """Adds running text, keeping the typefaces that no element stands for."""
        for text, font in part.runs:
            if font in self.plain or font in self.profile.roles.get(part.role, ()):
                _add_text(element, text)
            else:
                _add(element, "hi", text, rend=regex.sub(r"[\p{C}\p{Z}]+", "-", str(font)))


def _key(headword: str) -> str:
    return normalize("NFC", headword).replace(" ", "")


def _identifier(headword: str) -> str:
    """Only letters that every XML validator accepts in a name. Stops are left for numbering."""
    letters = regex.sub(r"[^a-z0-9а-яα-ω]", "", normalize("NFKD", headword.casefold()))
    return letters if letters[:1].isalpha() else f"entry{letters}"


def _split_at_related(parts: Sequence[Part]) -> list[list[Part]]:
    """The entry's own parts, then each related form's. Forms in a row are variants of one."""
    articles: list[list[Part]] = [[]]
    last = Role.LEMMA
    for part in parts:
        if part.role == Role.RELATED and last != Role.RELATED and articles[-1]:
            articles.append([])
        if not part.is_punctuation:
            last = part.role
        articles[-1].append(part)
    return articles


def _split_at_etymology(parts: Sequence[Part]) -> list[tuple[bool, list[Part]]]:
    """An etymology runs from its first word to the next numbered sense, or to the end."""
    stretches: list[tuple[bool, list[Part]]] = [(False, [])]
    for part in parts:
        inside, stretch = stretches[-1]
        if inside and part.role in {*HEADWORDS, Role.NUMBER}:
            stretches.append((False, []))
        elif not inside and part.role in ETYMOLOGICAL:
            opens_bracket = stretch and stretch[-1].is_punctuation and "(" in stretch[-1].text
            stretches.append((True, [stretch.pop()] if opens_bracket else []))
        stretches[-1][1].append(part)
    return stretches


def _groups(parts: Sequence[Part]) -> list[tuple[list[Part], list[Part]]]:
    """Runs of parts that share an element, each after the text with no role that precedes it."""
    neighbours = {
        (Role.GRAMMAR, Role.GRAMMAR),
        (Role.AUTHOR, Role.CITATION),
        (Role.CITATION, Role.CITATION),
        (Role.LABEL, Role.REFERENCE),
    }
    groups: list[tuple[list[Part], list[Part]]] = []
    between: list[Part] = []
    for part in parts:
        if part.role == Role.TEXT:
            between.append(part)
            continue
        is_close = groups and all(text.text.strip() in ("", ",") for text in between)
        if is_close and (groups[-1][1][-1].role, part.role) in neighbours:
            groups[-1][1].extend([*between, part])
        else:
            groups.append((between, [part]))
        between = []
    return [*groups, (between, [])]
