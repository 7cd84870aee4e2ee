"""Filling in the regular forms that a small word list lacks."""

from collections.abc import Iterator, Mapping

import numpy as np

from proofer.engine.languages.entries import CAPITAL, COUNTED, LOWER, SUSPECT, Entries

_SHORTEST_STEM = 3
_RARITY = 3.0  # in nats, against the rarest of the forms that imply it


def completed(entries: Entries, paradigms: Mapping[str, str]) -> Entries:
    """A stem that is listed with all the endings of a key also gets those of its value.

    With `"-s -ed" = "-ing"`, a list that has `walks` and `walked` gains `walking`.
    """
    known = {
        word: (cost, tags)
        for word, cost, tags in zip(
            entries.strings(), entries.costs.tolist(), entries.tags.tolist(), strict=True
        )
        if not tags & SUSPECT
    }
    unseen = entries.costs[entries.tags & COUNTED > 0].max(initial=0) + 1
    found: dict[str, tuple[float, int]] = {}
    for witnesses, endings in paradigms.items():
        for stem, cost, tags in _stems(known, _endings(witnesses)):
            entry = round(max(cost + _RARITY, unseen)), tags & (LOWER | CAPITAL) or COUNTED
            for form in (stem + ending for ending in _endings(endings)):
                if form not in known:
                    found[form] = min(entry, found.get(form, entry))
    costs, tags = np.array(list(found.values())).reshape(-1, 2).T
    return Entries.joined([entries, Entries.of(list(found), costs, tags)])


def _endings(text: str) -> list[str]:
    return [ending.removeprefix("-") for ending in text.split()]


def _stems(
    known: Mapping[str, tuple[float, int]], endings: list[str]
) -> Iterator[tuple[str, float, int]]:
    first = max(endings, key=len)
    for word in [word for word in known if word.endswith(first)]:
        stem = word.removesuffix(first)
        if len(stem) >= _SHORTEST_STEM and all(stem + ending in known for ending in endings):
            yield stem, *max(known[stem + ending] for ending in endings)
