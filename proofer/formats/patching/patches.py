"""Small changes to markup, as edits of the file's content."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from proofer.document import Edit, apply_edits
from proofer.formats.patching.tree import ATTRIBUTE, REFERENCE, Element, Text, unescape

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHARACTER = re.compile(rf"{REFERENCE.pattern}|.", re.DOTALL)
_BARE = re.compile(r"<|&(?!#?\w+;)")
_TOKEN = re.compile(r"[ \t\r\n]+|[^ \t\r\n]+")


def escape(text: str, quote: str = "") -> str:
    """`text` as markup. XML cannot hold control characters at all, so they become U+FFFD."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if quote:
        text = text.replace(quote, "&quot;" if quote == '"' else "&#39;")
    return NOT_IN_XML.sub("\ufffd", text)


def patched(content: str, start: int, end: int, patches: Iterable[Edit]) -> str:
    """`content[start:end]` with patches that address the whole content."""
    moved = (Edit(patch.start - start, patch.end - start, patch.text) for patch in patches)
    return apply_edits(content[start:end], moved)


def indent_start(content: str, offset: int) -> int:
    """Where the white space before `offset` begins."""
    while offset and content[offset - 1] in " \t\r\n":
        offset -= 1
    return offset


def removal(content: str, element: Element) -> Edit:
    return Edit(indent_start(content, element.start), element.end, "")


def sibling_tag(element: Element, name: str) -> str:
    """`name` with the namespace prefix that `element` has."""
    return element.tag.removesuffix(element.name) + name


def attribute_patches(
    content: str, element: Element, values: Mapping[str, str | None]
) -> list[Edit]:
    """Set attributes, in the quotes that they have. `None` removes one."""
    wanted = {name: new for name, new in values.items() if element.attributes.get(name) != new}
    if not wanted:
        return []
    patches = []
    end = element.start + 1 + len(element.tag)
    for found in ATTRIBUTE.finditer(content, end, element.inner_start - 1):
        end = found.end()
        if found[1] in wanted and found[2]:
            value = wanted.pop(found[1])
            quote = "'" if found[2][0] == "'" else '"'
            if value is None:
                patches.append(Edit(*found.span(), ""))
            else:
                patches.append(Edit(*found.span(2), quote + escape(value, quote) + quote))
    added = [(name, escape(value, '"')) for name, value in wanted.items() if value is not None]
    return [*patches, Edit(end, end, "".join(f' {name}="{value}"' for name, value in added))]


def characters(content: str, node: Text) -> Iterator[tuple[int, int, str]]:
    """Each character or reference of a text node: its range in the content, and its value."""
    for found in _CHARACTER.finditer(content, node.start, node.end):
        yield found.start(), found.end(), unescape(found[0])


def text_patches(content: str, node: Text, edits: Sequence[Edit]) -> list[Edit]:
    """Edits of a text node's value, as edits of the content. Other references stay as written."""
    if not edits:
        return []
    # HTML allows a bare & or <, which new letters after it could turn into markup.
    if not (node.cdata or _BARE.search(content, node.start, node.end)):
        starts = [
            start if n == 0 else -1
            for start, _, value in characters(content, node)
            for n in range(len(value))
        ] + [node.end]
        patches = [Edit(starts[start], starts[end], escape(text)) for start, end, text in edits]
        if all(min(patch.start, patch.end) >= 0 for patch in patches):
            return patches
    return [Edit(node.start, node.end, escape(apply_edits(node.value, edits)))]


def retext(content: str, nodes: Sequence[Text], text: str) -> list[Edit]:
    """Make `nodes` read `text` together, with each letter left in the node that has it."""
    old = "".join(node.value for node in nodes)
    owners = [(node, index) for node in nodes for index in range(len(node.value))]
    edits: dict[Text, list[Edit]] = {}
    for kind, start, end, new_start, new_end in Levenshtein.opcodes(old, text).as_list():
        if kind == "insert":
            follows = start == len(old) or (start and not old[start - 1].isspace())
            node, index = owners[start - 1 if follows else start]
            index += bool(follows)
            edits.setdefault(node, []).append(Edit(index, index, text[new_start:new_end]))
        elif kind != "equal":
            for n, (node, index) in enumerate(owners[start:end]):
                letter = text[new_start + n] if kind == "replace" else ""
                edits.setdefault(node, []).append(Edit(index, index + 1, letter))
    return [patch for node, own in edits.items() for patch in text_patches(content, node, own)]


def carry(old: str, new: str, other: str) -> str:
    """`other` with the changes from `old` to `new`, wherever it has the same words as `old`.

    Files repeat a text on several levels, with other spacing and sometimes other words.
    """
    before, after, tokens = (_TOKEN.findall(text.strip(" \t\r\n")) for text in (old, new, other))
    keys = [token if token.strip(" \t\r\n") else " " for token in tokens]
    blocks = Levenshtein.editops([token.replace("\n", " ") for token in before], keys)
    place = {m.a + n: m.b + n for m in blocks.as_matching_blocks() for n in range(m.size)}
    line_end = "\r\n" if "\r\n" in other else "\n"
    changes: list[list[int]] = []
    for kind, start, end, new_start, new_end in Levenshtein.opcodes(before, after).as_list():
        if kind != "equal" and changes and changes[-1][1] == start:
            changes[-1][1::2] = end, new_end
        elif kind != "equal":
            changes.append([start, end, new_start, new_end])
    for start, end, new_start, new_end in changes:
        text = "".join(after[new_start:new_end]).replace("\n", line_end)
        if start < end and all(n in place for n in range(start, end)):
            for n in range(start, end):
                tokens[place[n]] = text if n == start else ""
        elif start == end and start - 1 in place:
            tokens[place[start - 1]] += text
        elif start == end and start in place:
            tokens[place[start]] = text + tokens[place[start]]
    margin = len(other) - len(other.lstrip(" \t\r\n"))
    return other[:margin] + "".join(tokens) + other[max(margin, len(other.rstrip(" \t\r\n"))) :]
