"""Features of a gap between two words, and of what may have been printed there."""

import re
from collections import Counter

import numpy as np

from proofer.engine.arrays import Array, group_max, group_sum, moving_mean
from proofer.engine.index.lattice import Kind
from proofer.engine.marks.gaps import marks_in, outline
from proofer.engine.ranking.features.columns import Named, log_share, squashed
from proofer.engine.ranking.features.readers import confidence_features, foremost, votes
from proofer.engine.ranking.gaps import GapEvidence
from proofer.engine.strings import numbered
from proofer.engine.text.cases import Case
from proofer.engine.text.pairs import paired_quotes
from proofer.engine.text.tokens import words_of

_CLASH = re.compile(r"[,;:][.,;:!?]|(?<![.!?])\.\.(?!\.)|''")  # hardly ever printed
_CLASSES = (".", ",", ";", ":", "!?", "'", '"', "-", "()[]", "$£€", "§", "*†‡", "&=+<>/%°#")


def gap_features(evidence: GapEvidence, chosen: Array) -> Named:
    yield from _changes(evidence, chosen)
    yield from _habits(evidence, chosen)
    yield from _neighbours(evidence, evidence.choices.gap[chosen])
    yield from _readers(evidence, chosen)


def _by_class(marks: list[Counter[str]]) -> Array:
    """How many marks of each class there are, and last how many others."""
    counts = np.zeros((len(marks), len(_CLASSES) + 1), np.float32)
    for row, counted in enumerate(marks):
        for mark, count in counted.items():
            if not mark.isalnum():
                counts[row, next((n for n, c in enumerate(_CLASSES) if mark in c), -1)] += count
    return np.minimum(counts, 3)


def _changes(evidence: GapEvidence, chosen: Array) -> Named:
    """What the change is, wherever it is made."""
    used, row = np.unique(evidence.choices.change[chosen], return_inverse=True)
    changes, knowledge = [evidence.changes[n] for n in used], evidence.words.book.knowledge
    read, proposed = ([Counter(marks_in(change[side])) for change in changes] for side in (0, 1))
    for name, marks in {
        "has": read,
        "drops": [a - b for a, b in zip(read, proposed, strict=True)],
        "adds": [b - a for a, b in zip(read, proposed, strict=True)],
    }.items():
        names = (f"{name} {marks}" for marks in (*_CLASSES, "others"))
        yield from zip(names, _by_class(marks)[row].T, strict=True)

    memory, totals = knowledge.model.gaps, Counter[str]()
    for (text, _), count in memory.items():
        totals[text] += count
    own = "".join(language.special_characters for language in knowledge.languages)
    counts, size = evidence.gaps.counts, len(evidence.gaps)
    described = [
        {
            "changes": a != b,
            "only spacing": a != b and marks_in(a) == marks_in(b),
            "marks clash": _CLASH.search(marks_in(a)) is not None,
            "new marks clash": _CLASH.search(marks_in(b)) is not None,
            "ends a line": "\n" in a,
            "ends a paragraph": a.count("\n") > 1,
            "space before": a[:1].isspace(),
            "space after": a[-1:].isspace(),
            "closes up before": a[:1].isspace() > b[:1].isspace(),
            "keeps the first mark": marks_in(a)[:1] == marks_in(b)[:1],
            "keeps the last mark": marks_in(a)[-1:] == marks_in(b)[-1:],
            "drops a native mark": any(char in own and char not in b for char in a),
            "share of the gaps": np.log((counts[outline(a)] + counts[a] + 1) / (size + 100)),
            "share of the new gap": np.log((counts[outline(b)] + counts[b] + 1) / (size + 100)),
            "added words": np.log1p(len(added)),
            "added letters": np.log1p(sum(map(len, added))),
            "added words listed": knowledge.lists(added).mean() if added else 0,
            "made before": np.log1p(memory[a, b]),
            "met before": np.log1p(totals[a]),
            "share made before": 3 * memory[a, b] / (totals[a] + 1),
        }
        for a, b in changes
        for added in [words_of(b).lower().split()]
    ]
    for name in described[0]:
        yield name, np.array([each[name] for each in described], np.float32)[row]


def _habits(evidence: GapEvidence, chosen: Array) -> Named:
    """How the change fits here, and how the same marks fare elsewhere in this book."""
    words, gaps, choices = evidence.words, evidence.gaps, evidence.choices
    book, gap = words.book, choices.gap[chosen]
    yield "book's errors", log_share(words.wrong)
    yield "book's size", np.log(np.clip(len(gaps), 100, 40_000)) / 2
    yield "has a print model", len(book.knowledge.models.printed) > 0
    yield "capitalises nouns", any(each.capitalised_nouns for each in book.knowledge.languages)
    yield "book's rare gaps", log_share(np.bincount(gaps.type)[gaps.type] < 3 + len(gaps) / 5000)
    yield from zip(
        ("gain by words", "gain by classes"), squashed(evidence.gains[chosen].T), strict=True
    )
    yield "gain by case", squashed(evidence.case_gain[chosen])
    belief = 1 / (1 + np.exp(2 - evidence.gains.mean(axis=1).clip(-20, 20)))
    best = group_max(choices.gap, belief * ~evidence.keeps, len(gaps), 0)
    yield "best belief", 3 * best[gap]
    yield "book's doubtful marks", log_share(best[best > 0] > 0.5)
    change = choices.change[chosen]
    others = np.bincount(choices.change)[change] - 1
    yield (
        "belief elsewhere",
        3 * (np.bincount(choices.change, belief)[change] - belief[chosen]) / (others + 1),
    )

    names, marks = numbered(
        [*map(marks_in, gaps.texts), *(marks_in(b) for _, b in evidence.changes)]
    )
    read, proposed = marks[gaps.type], marks[len(gaps.texts) + change]
    word = np.append(book.tokens.word, -1)
    for name, neighbour in {
        "word before": np.append(book.words.key, 0)[word[gaps.before]],
        "word after": np.append(book.form, 0)[word[gaps.after]],
        "case after": np.append(book.words.case, Case.NONE)[word[gaps.after]].astype(np.int64),
    }.items():
        seen = np.sort(neighbour * len(names) + read)
        for whose, these in ("read", read[gap]), ("proposed", proposed):
            keys = neighbour[gap] * len(names) + these
            together = (
                seen.searchsorted(keys, "right") - seen.searchsorted(keys) - (these == read[gap])
            )
            by_chance = (
                np.bincount(neighbour)[neighbour[gap]]
                * np.bincount(read, minlength=len(names))[these]
            )
            yield (
                f"{whose} with the {name}",
                np.log((together + 0.3) / (by_chance / len(gaps) + 0.3)),
            )
        yield f"count of the {name}", np.log(np.bincount(neighbour)[neighbour[gap]]) / 2

    for name, paired, kind in (
        ("quotes", paired_quotes(book.tokens.code_points), "'\""),
        ("brackets", book.paired_brackets, "()[]"),
    ):
        inside = paired.searchsorted(gaps.end) - paired.searchsorted(gaps.start)
        every = np.array([sum(map(marks.count, kind)) for marks in names])[read]
        yield f"paired {name}", np.minimum(inside[gap], 2)
        yield f"book's lone {name}", (every[gap] > 0) * 3 * (1 - inside.sum() / (every.sum() + 2))
    for kind in "'", '"', "-", ":":
        yield f"book's {kind}", log_share(np.array([kind in marks for marks in names])[read])


def _neighbours(evidence: GapEvidence, gap: Array) -> Named:
    words, gaps = evidence.words, evidence.gaps
    book, edges = words.book, words.edges
    form, word = book.words, book.tokens.word
    by_token = {
        "length": np.log(form.length.clip(1, 10))[word],
        "number": (form.digits > 0)[word],
        "title": (form.case == Case.TITLE)[word],
        "capitals": (form.case == Case.CAPITALS)[word],
        "title share": words.weights.title[edges.choice[words.keep], 0],
        "plausible": form.plausible[word],
        "cost": squashed(form.cost.clip(0, 25) - 10)[word],
        "wrong": words.wrong,
        "disputed": book.disputed,
    }
    for side, token in ("before", gaps.before[gap]), ("after", gaps.after[gap]):
        yield f"nothing {side}", (token < 0) | (token == len(word))
        yield from (
            (f"{name} {side}", np.append(column, 0)[token]) for name, column in by_token.items()
        )
    before = gaps.before[gap]
    for reach in 4, 50:
        yield (
            f"errors within {reach}",
            np.log(moving_mean(words.wrong, reach) + 0.3 / reach)[before],
        )
    usual = words.weights.title[edges.choice[words.keep], 0]
    yield (
        "unusual capital after",
        3 * np.append((form.case == Case.TITLE)[word] * (1 - usual), 0)[gaps.after[gap]],
    )
    yield "small letter after", np.append((form.case == Case.SMALL)[word], 0)[gaps.after[gap]]
    yield "verse", 3 * book.tokens.verse[before]
    yield "foreign", book.foreign[before] > 0
    yield "in a heading", book.tokens.in_heading[before]
    yield "joined over", squashed(words.best_gain(edges.tokens > 1))[before]
    yield "read as letters", squashed(words.best_gain(edges.kind == Kind.WIDE))[before]
    yield from confidence_features("own", evidence.confidence[gap])


def _readers(evidence: GapEvidence, chosen: Array) -> Named:
    agreements, gaps, choices = evidence.words.agreements, evidence.gaps, evidence.choices
    gap, change = choices.gap[chosen], choices.change[chosen]
    after = np.minimum(gaps.after, len(evidence.words.keep) - 1)
    reads, differs, agrees = [], [], []
    about: dict[str, dict[str, Array | float]] = {}
    belief = np.tanh(evidence.gains.mean(axis=1) / 3)
    for bit, agreement in enumerate(agreements):
        reader, by_it = agreement.reader, choices.read_by >> bit & 1
        disputed = group_sum(choices.gap, by_it, len(gaps)) > 0
        was_read = reader.gap_read[after]
        reads.append(by_it[chosen] > 0)
        differs.append(disputed[gap])
        agrees.append((was_read & ~disputed)[gap])
        made = np.bincount(choices.change, by_it)[change] - by_it[chosen]
        beliefs = np.bincount(choices.change, by_it * belief)[change] - (by_it * belief)[chosen]
        about[reader.name] = {
            "share of gaps disputed": log_share(disputed[was_read]) + 3,
            "disputes near": 5 * moving_mean(disputed, 10)[gap],
            "count of this change": np.log1p(made),
            "share of this change": 3 * made / np.bincount(gaps.type)[gaps.type[gap]],
            "verdict on this change": 3 * beliefs / (made + 2),
            "verdict on its changes": 3 * (by_it @ belief) / (by_it.sum() + 5),
        }
    yield from votes("for it", agreements, reads)
    yield from votes("for the text", agreements, agrees)
    yield from votes("against the text", agreements, differs)
    rival, ally = foremost(agreements, differs, len(gap)), foremost(agreements, agrees, len(gap))
    yield "rival's standing", 3 * rival(lambda each: each.standing)
    yield "rival read the scan", rival(lambda each: each.reader.kind == "scan")
    for name in _ABOUT_A_RIVAL:
        yield f"rival's {name}", rival(lambda each, name=name: about[each.reader.name][name])
    for whose, pick in ("rival's", rival), ("ally's", ally):
        confidence = pick(lambda each: each.reader.gap_confidence[after[gap]], np.nan)
        yield from confidence_features(whose, confidence)


_ABOUT_A_RIVAL = (
    *("share of gaps disputed", "disputes near", "count of this change", "share of this change"),
    *("verdict on this change", "verdict on its changes"),
)
