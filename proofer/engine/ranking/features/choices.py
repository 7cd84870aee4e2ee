"""Features of a choice, wherever in the book it is made."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Postfix, Prefix

from proofer.engine.arrays import Array, group_sum
from proofer.engine.channel.channel import Channel
from proofer.engine.decoding.weighing import Weights, misreading_costs
from proofer.engine.findings import Origin
from proofer.engine.index.book import BookIndex
from proofer.engine.index.vocabulary import UNLISTED
from proofer.engine.languages import CAPITAL, COUNTED, LOWER, SUSPECT
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features.columns import Named, squashed
from proofer.engine.sources.choices import Choices
from proofer.engine.strings import picked, where_true
from proofer.engine.text.cases import Case

_TAGS = {"small": LOWER, "with a capital": CAPITAL, "by frequency": COUNTED, "as suspect": SUSPECT}


def word_features(book: BookIndex, choices: Choices, weights: Weights) -> Named:
    """What each choice is like as a word. Of several words, the rarest speaks for all."""
    forms = choices.forms
    rarest = np.arange(len(forms)), weights.word_costs.argmax(axis=1)
    form = book.forms[forms[rarest]]
    length = np.maximum(book.forms.length[forms].sum(axis=1), 1)
    yield "cost", squashed(weights.word_costs.sum(axis=1) - 12)
    yield "listed cost", np.minimum(weights.listed_costs[rarest], 32) / 8
    yield "listed", form.cost < UNLISTED
    yield from ((f"listed {name}", form.tags & tag > 0) for name, tag in _TAGS.items())
    yield "cost in print", np.minimum(form.period_cost, 20) / 4
    yield "modern cost", np.minimum(form.cost, 24) / 4
    yield "in print", form.period_cost < 20
    yield "plausible", form.plausible
    yield "compound", form.parts > 1
    yield "old spelling", form.old
    yield "quoted language", form.dictionary >= len(book.knowledge.languages)
    yield "length", np.log(length)
    yield "letters' cost here", np.minimum(weights.character_cost / (length + 1), 7)
    yield "letters' cost", np.minimum(form.character_cost / (form.length + 1), 7)
    yield "unlisted share", weights.unlisted
    yield "believed occurrences", np.log(weights.local_counts[rarest] + 0.2)
    occurrences = group_sum(book.words.key, book.tokens.counts, len(book.vocabulary.keys))
    yield "occurrences", np.log1p(occurrences[form.key])
    yield "taught", np.log(form.taught + 0.3)
    for case in Case.TITLE, Case.CAPITALS, Case.IRREGULAR:
        yield f"case {case.name.lower()}", book.forms.case[forms[:, 0]] == case
    yield "title share", weights.title[:, 0]
    yield "number", form.number
    yield "digits", form.digits > 0
    yield "marks", np.minimum(form.length - form.letters - form.digits, 3)
    yield "two scripts", (form.non_latin > 0) & (form.non_latin < form.letters)
    yield "posterior", weights.posterior
    yield "analysed", book.vocabulary.analysed(forms[rarest], weights.posterior > 0.01)


def change_features(evidence: Evidence, choices: Choices, weights: Weights) -> Named:
    """How each choice differs from what was read."""
    book, texts, distance = evidence.book, choices.text.tolist(), evidence.distances(choices)
    reads, counts = picked(book.lattice.reads, choices.type), book.lattice.counts

    def above_keeping(values: Array) -> Array:
        kept = group_sum(choices.type, values * choices.as_read, len(counts))
        return squashed(values - kept[choices.type])

    usual = Channel.of(book.vocabulary.symbols, book.knowledge.rates)
    expected, misreading = misreading_costs(book, usual, choices), weights.misreading_cost
    lengths = book.lattice.packed.lengths[choices.type]
    letters = book.forms.character_cost[choices.forms].sum(axis=1, where=choices.forms > 0)
    yield "usual misreading cost", above_keeping(expected)
    yield "misreading cost", above_keeping(misreading)
    yield "habit of this book", squashed(3 * (expected - misreading))
    yield "cost an edit", np.minimum(misreading / np.maximum(distance, 1), 14) / 3
    yield "letters' cost here", above_keeping(weights.character_cost)
    yield "letters' cost", above_keeping(letters)
    yield "distance", np.log1p(distance)
    yield "relative distance", np.minimum(distance / np.maximum(lengths, 1), 1.5)
    yield "growth", np.clip(choices.printed.lengths - lengths, -3, 3)
    for end, scorer in ("start", Prefix.similarity), ("end", Postfix.similarity):
        shared = process.cpdist(reads, texts, scorer=scorer)
        yield f"at the {end}", shared == 0
        yield f"shared {end}", np.minimum(shared, 5) / 2
    is_token = choices.type < len(book.form)
    same_key = book.forms.key[choices.forms[:, 0]] == book.words.key[choices.type * is_token]
    yield "same word", is_token & same_key
    yield "words", (choices.forms > 0).sum(axis=1)
    yield (
        "only spaces",
        where_true(bool, (a == b.replace(" ", "") for a, b in zip(reads, texts, strict=True))),
    )
    yield "deletes", choices.forms[:, 0] == 0
    yield "occurrences", np.log(counts[choices.type])
    for origin in Origin.DICTIONARY, Origin.UNLISTED, Origin.NUMBER, Origin.SPLIT:
        yield f"source {origin.name.lower()}", choices.origin & origin > 0
    # How often the channel would turn this word into the text, against how often that is read.
    printed = weights.local_counts[:, 0] + len(book.tokens) * np.exp(-weights.word_costs[:, 0])
    explained = np.log(printed / counts[choices.type] + 1e-20) - misreading
    yield "explains", squashed(explained) * ~choices.as_read
    memory, seen = book.knowledge.memory, np.zeros((2, len(reads)))
    for row, read in enumerate(reads if memory else ()):
        if read in memory:
            seen[:, row] = memory[read][texts[row]], memory[read].total()
    yield "made before", np.log1p(seen[0])
    yield "corrected before", np.log1p(seen[1])
