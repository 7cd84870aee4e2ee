"""Punctuation that departs from the book's own habits, and case that does not fit it."""

from collections import Counter
from collections.abc import Iterator

import regex

from proofer.project.sweep.text import Suspect, Text

HABIT, SPACING_HABIT = 4, 9  # times as common as the other way
SPACED = regex.compile(r"(?<=[\p{L}\p{M}]{2})( ?)([,.;:!?”»])(?=\s|$)(?! \.)")
OPENING = regex.compile(r"(?<=^|\s)([“„«(])( ?)(?=\p{L})")
DOUBLED = regex.compile(r"(?<![.,;:] ?)(?:([,;:]) ?[,.;:]|(?<=\p{Ll}{3})(\.)\.)(?! ?\.|\w)")
DOUBLED_QUOTE = regex.compile(r"[‘’'“”\"]{2}")
LEADING = regex.compile(r"(?<=\p{L}{2}) ([,.;:])(?=(\p{L}{2,})(?![\w.]*[@/]))")
APOSTROPHE = regex.compile(r"(?<=\p{L})['’](?=\p{L})")
RUN_ON = regex.compile(r"(\p{L}+)([,;:!?.])(?=(\p{L}+)(?![\w.]*[@/]))")
SPECK = regex.compile(r"(?<=^|\s)[^\w\s\ufffc](?=\s|$)", regex.MULTILINE)
NEVER_ALONE = "'‘’`´^_~|¦\\,.·•°"
JOINT = regex.compile(r"(?<!\S)[“„«\"(]?([\p{L}\p{M}]+)([.,]?)( ?\n| )(?=([\p{L}\p{M}]+)\b)")


def stray_marks(book: Text) -> Iterator[Suspect]:
    text = book.text
    for pattern, side in (SPACED, "before"), (OPENING, "after"):
        found = [(match, match[0].strip(), " " in match[0]) for match in pattern.finditer(text)]
        counts = Counter((mark, spaced) for _, mark, spaced in found)
        for match, mark, spaced in found:
            if counts[mark, not spaced] >= SPACING_HABIT * counts[mark, spaced]:
                cure = mark if spaced else f" {mark}" if side == "before" else f"{mark} "
                reason = f"this book has {'no' if spaced else 'a'} space {side} {mark}"
                yield Suspect(*match.span(), reason, cure)
    for match in DOUBLED.finditer(text):
        yield Suspect(*match.span(), "two marks together", match[1] or match[2])
    for match in LEADING.finditer(text):
        is_speck = match[1] == "." and match[2].islower()
        if book.folded_words[match[2].lower()] > 1 or match[2] in book.known:
            cure = " " if is_speck else f"{match[1]} "
            yield Suspect(*match.span(), f"{match[1]} leans on the next word", cure)
    yield from _apostrophes(text)
    yield from _doubled_quotes(text)
    yield from _marks_between_letters(book)
    yield from _specks(text)


def _apostrophes(text: str) -> Iterator[Suspect]:
    found = list(APOSTROPHE.finditer(text))
    counts = Counter(match[0] for match in found)
    for match in found:
        if counts[other := "'" if match[0] == "’" else "’"] >= HABIT * counts[match[0]]:
            yield Suspect(*match.span(), f"this book's apostrophe is {other}", other)


def _doubled_quotes(text: str) -> Iterator[Suspect]:
    """Two single marks for a double one, where the book uses double ones."""
    doubles = {char: text.count(char) for char in '“”"'}
    pairs = [match for match in DOUBLED_QUOTE.finditer(text) if match[0][0] == match[0][1]]
    for match in pairs if sum(doubles.values()) >= len(pairs) else ():
        curly = "”" if text[match.start() - 1 : match.start()].strip() else "“"
        cure = match[0][0] if match[0][0] in doubles else max(curly, '"', key=doubles.__getitem__)
        yield Suspect(*match.span(), "two quotation marks for one", cure)


def _marks_between_letters(book: Text) -> Iterator[Suspect]:
    for match in RUN_ON.finditer(book.text):
        left, mark, right = match.groups()
        if len(left + right) > 2 and book.folded_words[(left + right).lower()] and right.islower():
            yield Suspect(*match.span(2), f"{mark} inside a word", "")
        elif mark != "." or (len(left) > 2 and left.islower() and right.istitle()):
            yield Suspect(*match.span(2), f"no space after {mark}", f"{mark} ")


def _specks(text: str) -> Iterator[Suspect]:
    """A mark that stands alone. In a row of them, as in a table of contents, it is printed."""
    for match in SPECK.finditer(text):
        start, end = match.span()
        before, after = text[max(0, start - 2) : start], text[end : end + 2]
        # After a word, a stop or a comma has more likely only slipped.
        has_slipped = match[0] in ".," and before[:1].isalnum() and before.endswith(" ")
        if match[0] in NEVER_ALONE and match[0] not in before + after and not has_slipped:
            end += after.startswith(" ")
            start -= before.endswith(" ") and end == match.end()
            yield Suspect(start, end, f"{match[0]} stands alone", "")


def case_after_stops(book: Text) -> Iterator[Suspect]:
    """A small letter after a stop, or a word that only begins sentences with no stop before it."""
    joints = list(JOINT.finditer(book.text))
    ending = Counter((joint[1], joint[2] == ".") for joint in joints)
    beginning = Counter((joint[2], joint[4]) for joint in joints)
    pairs = Counter((joint[1], joint[2], joint[4]) for joint in joints)
    run_on = Counter(joint[1] for joint in joints if joint[2] == "." and joint[4].islower())
    line_starts = Counter(joint[4][0].isupper() for joint in joints if "\n" in joint[3])
    is_verse = line_starts[True] > line_starts[False]
    commas = Counter(joint[1] for joint in joints if joint[2] == ",")
    share = (commas.total() + 1) / (len(joints) + 1)

    def suits_a_comma(word: str, following: str) -> bool:
        """Else the stop is a speck: `their` never has a comma after it, and `and` often before."""
        after, before = commas[word], beginning[",", following]
        odds = (after + share) / (ending[word, False] + 1) / share
        odds *= (before + share) / (before + beginning["", following] + 1) / share
        return odds >= 1  # against those of any two words

    for joint in joints:
        word, mark, space, following = joint.groups()
        if mark == "." and following.islower() and following in book.known:
            # An abbreviation is seldom without its stop, and a small letter often follows it.
            stopped, bare = ending[word, True], ending[word, False]
            ends_sentences = len(word) > 3 and word.islower() and 2 * run_on[word] <= stopped + 1
            if bare > stopped or ends_sentences:
                as_opener = beginning[".", following.capitalize()]
                if pairs[word, "", following] > pairs[word, ",", following]:
                    yield Suspect(*joint.span(2), f"“{word} {following}” elsewhere", "")
                elif as_opener > HABIT * (beginning[",", following] + 1):
                    yield Suspect(*joint.span(4), "a small letter after a stop", following.title())
                else:
                    cure = "," if suits_a_comma(word, following) else ""
                    yield Suspect(*joint.span(2), "a small letter after a stop", cure)
        elif mark != "." and following.istitle() and word.islower() and len(following) > 1:
            inside = beginning["", following] + beginning[",", following]
            usual = beginning[".", following] + book.words[following.lower()]
            is_opener = beginning[".", following] >= inside and usual > 2 * HABIT * inside
            if is_opener and not (is_verse and "\n" in space):
                start, end = joint.span(2) if mark else joint.span(3)
                cure = "." if mark else f".{space}"
                yield Suspect(start, end, f"{following} begins a sentence", cure)
