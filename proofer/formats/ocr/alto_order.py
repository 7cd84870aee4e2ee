"""The order in which an ALTO file says that its lines are read."""

from proofer.formats.patching.tree import Element


class ReadingOrder:
    """`ReadingOrder` of version 4.3 and later decides, then `IDNEXT`, then the file's own order."""

    def __init__(self, root: Element) -> None:
        references = (ref for order in root.findall("ReadingOrder") for ref in order.iter())
        names = dict.fromkeys(name for ref in references for name in ref.get("REF").split())
        self._listed = {name: rank for rank, name in enumerate(names)}

    def arranged(self, lines: list[Element]) -> list[Element]:
        """One page's lines. One that is not listed follows the line above it in its block."""
        chained = _chained(lines)
        if not self._listed:
            return chained
        ranks: dict[Element, int] = {}
        for above, line in zip([None, *chained], chained, strict=False):
            names = (each.get("ID") for each in (line, *line.elements, *line.lineage()))
            unlisted = ranks[above] if above and above.parent is line.parent else len(self._listed)
            ranks[line] = next((self._listed[n] for n in names if n in self._listed), unlisted)
        return sorted(chained, key=ranks.__getitem__)


def _chained(lines: list[Element]) -> list[Element]:
    """Each chain of blocks whole, at the place of its first block."""
    blocks = dict.fromkeys(block for line in lines for block in line.lineage() if block is not line)
    named = {block.get("ID"): block for block in blocks if block.get("ID")}
    following = {block: named[name] for block in blocks if (name := block.get("IDNEXT")) in named}
    if not following:
        return lines
    followers = set(following.values())
    places: dict[Element, tuple[int, int]] = {}  # the start of its chain, and its number in that
    for first in sorted(following, key=followers.__contains__):  # last of all, rings
        block: Element | None = first
        while block and block not in places:
            places[block] = first.start, len(places)
            block = following.get(block)

    def place(line: Element) -> tuple[int, int]:
        return next((places[each] for each in line.lineage() if each in places), (line.start, 0))

    return sorted(lines, key=place)
