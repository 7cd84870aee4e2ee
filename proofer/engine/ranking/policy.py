"""Which changes only a person may make, however sure the ranker is.

A noisy book is no evidence that `mm` after a number is a speck. So whatever no later check could
restore (a word, a mark, a number, a unit, a numeral) needs evidence about that very thing: another
reader saw the page so, the model was taught so, or this book misreads that mark elsewhere too.
"""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.engine import config
from proofer.engine.arrays import Array, moving_mean
from proofer.engine.index.book import BookIndex
from proofer.engine.languages import LOWER
from proofer.engine.ranking.habits import Change, Habits, closes_up, lost_marks, unquotes_a_line
from proofer.engine.strings import where_true
from proofer.engine.text.cases import Case
from proofer.engine.text.pairs import BRACKETS
from proofer.engine.text.tokens import preceding, words_of
from proofer.engine.text.typesetting import BREAK, plain

_NUMERAL = re.compile("(?=.)M{0,3}(?:C[MD]|D?C{0,4})(?:X[CL]|L?X{0,4})(?:I[XV]|V?I{0,4})")
_ADDRESS = re.compile(
    r"://|\w@\w+\.\w|^www\.|\w\.(?:com|org|net|edu|txt|pdf|html?|jpg)\b|\w[/\\]\w+[/\\]"
)
_UNIT = re.compile(r"\S{1,3}(?:[/·]\w{1,3})*")  # after a number
_ELIDED = re.compile(r"^[a-z]'(?!')|(?<!')'[a-z]$", re.IGNORECASE)
_BRACKETS = {*BRACKETS, *BRACKETS.values()}
_NAME_CASE = re.compile(r"[A-Za-z][a-z]*[A-Z][a-z]+|[A-Z][a-z][A-Z]|[a-z]{1,2}[A-Z]{2,}")
_STRESS_MARK = "\u0300"  # in plain form it stands apart only where it makes no letter
_LONGEST_BRAND = 8
_STANZA, _PHRASE = 80, 12  # tokens
_OPERATORS = tuple("=^+*/<>×÷")


def guarded(book: BookIndex, changes: list[Change], answers: Mapping[int, str]) -> Array:
    """`answers` has what a person says that some of the book's words are."""
    policy = _Policy(book, Habits.of(book, changes, answers))
    return np.fromiter(map(policy.needs_a_person, changes), np.bool_, len(changes))


def _exact_tokens(book: BookIndex) -> tuple[Array, Array]:
    """Numbers, units, codes and numerals; and those numerals that may also be part of a word."""
    tokens, words = book.tokens, book.words
    number, small = words.number[tokens.word], (words.case == Case.SMALL)[tokens.word]
    short = where_true(_UNIT.fullmatch, tokens.words)[tokens.word] & (tokens.oddness == 0)
    unit = preceding(number & (tokens.mark == 0)) & short
    capitals = (words.case == Case.CAPITALS) | ((words.case == Case.TITLE) & (words.letters == 1))
    code = (words.digits > 0) & capitals & (words.letters <= 2 * words.digits)
    numeral = (where_true(_is_numeral, tokens.words) & (words.length > 1))[tokens.word]
    # Where a sentence begins, `II` is more often a misread word than a numeral.
    numeral &= ~(tokens.opens_sentence & (tokens.mark == 0) & ~small) & (tokens.oddness == 0)
    return number | unit | code[tokens.word] | (numeral & ~small), numeral & small


def _loose_capitals(book: BookIndex) -> Array:
    """The tokens such as `And` that have a capital after no mark at all."""
    tokens, words = book.tokens, book.words
    common = (words.case == Case.TITLE) & (words.cost < config.COMMON_WORD)
    common &= ~(words.period_title > 0.3)
    return np.flatnonzero(
        common[tokens.word] & ~tokens.opens_sentence & preceding(tokens.mark == 0)
    )


def _dialect(book: BookIndex) -> Array:
    """By token: older print has it and no dictionary does, as with others close by."""
    unlisted = book.printed_but_unlisted
    dialect: Array = unlisted & (moving_mean(unlisted, _PHRASE) * _PHRASE >= 1)
    return dialect


class _Policy:
    def __init__(self, book: BookIndex, habits: Habits) -> None:
        self.book, self.habits, self.text = book, habits, book.tokens.text
        self.exact, self.exact_alone = (each.tolist() for each in _exact_tokens(book))
        self.closed: list[bool] = ((book.foreign > 1) | book.fragment).tolist()
        self.foreign: list[bool] = (book.foreign > 0).tolist()
        self.plausible: list[bool] = book.words.plausible[book.tokens.word].tolist()
        self.dialect: list[bool] = _dialect(book).tolist()
        self.loose_capitals = _loose_capitals(book)
        old = [each[:2] for each in book.knowledge.variants if each.old and all(each[:2])]
        self.spellings = {*old, *((printed, modern) for modern, printed in old)}

    def needs_a_person(self, change: Change) -> bool:
        read = self.text[change.start : change.end]
        tokens = slice(max(change.first, 0), change.first + (change.tokens or 1))
        if any(self.closed[tokens]) or self._breaks_a_pair(change, read):
            return True
        if change.seen:
            return self._overlooked(change, read) or (
                not change.tokens and self._adds_too_much(change, read)
            )
        if any(self.foreign[tokens]) or (change.tokens == 1 and self.dialect[change.first]):
            return True
        if self._is_a_habit(change, read):
            return False
        if any(self.exact[tokens]) and (change.tokens or self._within_a_number(change)):
            return True
        if change.tokens == 1 and self.exact_alone[change.first]:
            return True
        if change.told and self._rewords(change, read):
            return True
        attested = change.taught or change.told
        if not attested and self._respells(change, read):
            return True
        if read.isalpha() and change.text.isalpha() and len(read) > 2 and read[1:].islower():
            return self._is_elision(change, read)  # most changes
        return (
            _digits(change.text) not in ("", _digits(read))
            or (not attested and self._loses_something(change, read))
            or _changes_a_numeral(read, change.text)
            or self._is_elision(change, read)
            or self._in_a_formula(change, read)
            or self._recases_a_name(change, read)
            or _ADDRESS.search(read) is not None
        )

    def _loses_something(self, change: Change, read: str) -> bool:
        return (
            self._deletes_a_word(change, read)
            or self._loses_a_mark(change)
            or _loses_a_hyphen(read, change.text)
            or (self.habits.kept_hyphens and closes_up(read, change.text))
            or self._stops_a_verse(change, read)
        )

    def _is_a_habit(self, change: Change, read: str) -> bool:
        """One digit for one letter, as in `1 shall`, where the book has many as plain as this."""
        return (
            len(read) == len(change.text) == 1
            and read.isdigit()
            and change.text.isalpha()
            and change.chance > config.SURE_CHANCE
            and self.habits.sure[read, change.text] >= config.HABIT_PLACES
            and not self._in_a_formula(change, read)
        )

    def _breaks_a_pair(self, change: Change, read: str) -> bool:
        if _BRACKETS.isdisjoint(read + change.text):
            return False
        low, high = np.searchsorted(self.book.paired_brackets, [change.start, change.end])
        needed = Counter(self.text[place] for place in self.book.paired_brackets[low:high])
        added = Counter(filter(_BRACKETS.__contains__, change.text)) - Counter(read)
        return bool(needed - Counter(change.text)) or bool(added and not change.seen)

    def _overlooked(self, change: Change, read: str) -> bool:
        """A reader omits what it cannot read: a fraction, or the `»` before each quoted line."""
        if change.tokens:
            return not change.text.strip() and read.strip().isdigit()
        return self.habits.quoted_lines and unquotes_a_line(self.text, change)

    def _respells(self, change: Change, read: str) -> bool:
        """One book may have both `dass` and `daß`, and may mark a word's stress."""
        if change.tokens != 1:
            return False
        word, text = plain(read).lower(), plain(change.text).lower()
        if word != text == word.replace(_STRESS_MARK, ""):
            return True
        return self.plausible[change.first] and any(
            word.replace(one, other) == text
            for one, other in self.spellings
            if one in word and other in text
        )

    def _adds_too_much(self, change: Change, read: str) -> bool:
        """A dropped line, a page number or an echo of the words around has no sure place here."""
        added = words_of(change.text.removeprefix(read.strip())).split()
        around = words_of(self.text[max(change.start - 30, 0) : change.end + 30]).split()
        echoes = any(word in around and len(word) > 3 for word in added)
        return len(added) > config.MOST_WORDS_RESTORED or echoes or bool(_digits("".join(added)))

    def _within_a_number(self, change: Change) -> bool:
        return self.text[change.end : change.end + 2].lstrip()[:1].isdigit()

    def _rewords(self, change: Change, read: str) -> bool:
        """A language model may paraphrase what was printed rightly."""
        if not change.tokens:
            return words_of(read) != words_of(change.text)
        words = self.book.tokens.word[change.first : change.first + change.tokens]
        unlike = Levenshtein.normalized_distance(plain(read).lower(), change.text.lower()) > 0.5
        return bool(unlike and self.book.words.plausible[words].all())

    def _deletes_a_word(self, change: Change, read: str) -> bool:
        return bool(
            change.tokens
            and change.text.count(" ") < read.count(" ") + read.count("\n") + (not change.text)
            and Counter(words_of(change.text).split()) < Counter(words_of(read).split())
        )

    def _loses_a_mark(self, change: Change) -> bool:
        own = {int(self.book.tokens.word[change.first])}
        lost = lost_marks(self.text[change.start : change.end], change.text)
        return any(
            len(self.habits.misread_beside[mark] - own) < config.DEBRIS_WORDS for mark in lost
        )

    def _stops_a_verse(self, change: Change, read: str) -> bool:
        """Among loose capitals, one more does not make a comma a stop."""
        low, high = self.loose_capitals.searchsorted(change.first + np.array([-1, 1]) * _STANZA)
        return bool("," in read and "." in change.text and "." not in read and high > low)

    def _is_elision(self, change: Change, read: str) -> bool:
        """An apostrophe beside a letter may stand for others that the author left out."""
        around = plain(self.text[max(change.start - 1, 0) : change.end + 1])
        if "'" not in around:
            return False
        if not change.tokens:  # it would go: 'orse, an'
            return _ELIDED.search(around) is not None and "'" not in plain(change.text)
        text = plain(change.text)  # the letters would be supplied: pow'r, goin'
        head, _, tail = around.partition("'")
        supplied = text.startswith(words_of(head)) and text.endswith(words_of(tail))
        whole = "'" not in text and " " not in text
        return supplied and len(text) >= len(read) and whole and text != plain(read)

    def _in_a_formula(self, change: Change, read: str) -> bool:
        before = self.text[max(change.start - 3, 0) : change.start].rstrip(" ")
        after = self.text[change.end : change.end + 3].lstrip(" ")
        beside = before.endswith(_OPERATORS) or after.startswith(_OPERATORS)
        around = self.text[max(change.start - 40, 0) : change.end + 40]
        is_operator = read.strip() in _OPERATORS and any(sign in around for sign in "=<>")
        return is_operator or (len(read.strip()) == 1 and beside)

    def _recases_a_name(self, change: Change, read: str) -> bool:
        """Such as iPhone or mRNA, which no dictionary has in small letters."""
        # Fraktur's final s is read as a capital inside one compound after another.
        if self.habits.inner_capitals and len(read) > _LONGEST_BRAND:
            return False
        listed = self.book.words.tags[self.book.tokens.word[change.first]] & LOWER
        return bool(
            read.lower() == change.text.lower() and not listed and _NAME_CASE.fullmatch(read)
        )


def _is_numeral(word: str) -> bool:
    return (word.isupper() or word.islower()) and _NUMERAL.fullmatch(word.upper()) is not None


def _changes_a_numeral(read: str, text: str) -> bool:
    return read.isupper() and _is_numeral(read) and _is_numeral(text) and read != text.upper()


def _loses_a_hyphen(read: str, text: str) -> bool:
    """At a line's end, where it may be a compound's own."""
    return "\n" in read and BREAK.search(read) is not None and BREAK.search(text) is None


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
