"""Where the entries of a dictionary begin and end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from proofer.tagging.profile import Profile, Role


class Token(NamedTuple):
    """A word with its class, and what it is the first word of."""

    text: str
    font: str | None
    begins: Literal["word", "line", "paragraph"] = "word"


@dataclass
class Block:
    kind: Literal["entry", "heading", "prose"]
    tokens: list[Token]

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)


def find_blocks(tokens: Iterable[Token], profile: Profile) -> list[Block]:
    """Every token, in order, in an entry, a heading or the prose outside entries."""
    blocks: list[Block] = []
    lemma_classes = profile.roles[Role.LEMMA]
    for paragraph in _paragraphs(tokens):
        whole = Block("heading", paragraph)
        if profile.heading.occurs_in(whole.text):
            blocks.append(whole)
            continue
        if paragraph[0].font in lemma_classes:
            blocks.append(Block("entry", []))
            # Title pages and prefaces use the other classes freely, so they count only from here.
            lemma_classes = profile.roles[Role.LEMMA] + profile.other_lemma_classes
        elif not blocks or blocks[-1].kind != "entry":
            blocks.append(Block("prose", []))
        for token in paragraph:
            if _begins_entry(token, blocks[-1], profile):
                blocks.append(Block("entry", []))
            blocks[-1].tokens.append(token)
    return blocks


def _paragraphs(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    paragraph: list[Token] = []
    for token in tokens:
        if paragraph and token.begins == "paragraph":
            yield paragraph
            paragraph = []
        paragraph.append(token)
    if paragraph:
        yield paragraph


def _begins_entry(token: Token, block: Block, profile: Profile) -> bool:
    """Whether a token inside a paragraph begins an entry. A lemma may have several words."""
    lemma_classes = profile.roles[Role.LEMMA]
    return (
        (profile.begin == "word" or profile.begin == token.begins == "line")
        and token.font in lemma_classes
        and bool(block.tokens)
        and (block.tokens[-1].font not in lemma_classes or block.tokens[-1].text.endswith("."))
    )
