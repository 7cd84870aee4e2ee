"""The whole way from a dictionary's files or project to a TEI Lex-0 file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.errors import ProoferError
from proofer.outputs import Outputs
from proofer.progress import Progress, unwatched
from proofer.project import default_store, open_project
from proofer.tagging.classes import FontMap, class_names, own_fonts, read_tokens
from proofer.tagging.entries import Token, find_blocks
from proofer.tagging.labels import Labels
from proofer.tagging.lex0 import write_lex0
from proofer.tagging.profile import Profile, Role, load_profile
from proofer.tagging.voting import read_votes


class Report(NamedTuple):
    entries: int
    notices: list[str]
    failures: list[tuple[Path, ProoferError]]


def tag_files(
    inputs: Sequence[Path],
    profile_name: Path,
    out: Path,
    typography: Path | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Report:
    profile = load_profile(profile_name)
    _check_output(out, [*inputs, profile_name, *filter(None, [typography])])
    book = formats.read_book(inputs, encoding)
    fonts = [own_fonts(document) for document in book.documents]
    notices = []
    if typography:
        votes = read_votes(book.documents, typography, class_names(profile.classes))
        fonts = [FontMap((vote.start, vote.end, vote.font) for vote in line) for line in votes]
        if close := sum(vote.is_close for line in votes for vote in line):
            notices.append(f"Close votes: {close:,}. `proofer label --typography` shows them.")
    if (store := default_store(inputs)).exists():
        notices.append(f"The corrections and labels in {store} are not used; --store uses them.")
    tokens = [
        token for pair in zip(book.documents, fonts, strict=True) for token in read_tokens(*pair)
    ]
    return Report(_write(tokens, profile, inputs[0].stem, out, force), notices, book.failures)


def tag_project(
    store: Path, profile_name: Path, out: Path, progress: Progress = unwatched, force: bool = False
) -> Report:
    profile = load_profile(profile_name)
    with open_project(store=store, read_only=True, progress=progress) as project:
        _check_output(out, [store, profile_name, *(page.path for page in project.documents)])
        labels = Labels(project, profile.classes)
        failures = project.failures
    tokens = labels.classified()
    guessed = sum(
        token.font is not None and labels.tokens[word].font is None and word not in labels.labelled
        for word, token in enumerate(tokens)
    )
    notices = [f"The tagger gave {guessed:,} unlabelled words their class."] if guessed else []
    title = store.name.partition(".")[0]
    return Report(_write(tokens, profile, title, out, force), notices, failures)


def _check_output(out: Path, inputs: Iterable[Path]) -> None:
    if out.is_dir():
        raise ProoferError(f"{out} is a folder. Give --out the name of a file.")
    formats.check_output(out, inputs)


def _write(tokens: Sequence[Token], profile: Profile, title: str, out: Path, force: bool) -> int:
    blocks = find_blocks(tokens, profile)
    entries = sum(block.kind == "entry" for block in blocks)
    if not entries:
        raise ProoferError(_why_no_entries(tokens, profile))
    with Outputs(out.parent, force) as outputs:
        outputs.write(out.name, write_lex0(blocks, profile, title))
    return entries


def _why_no_entries(tokens: Sequence[Token], profile: Profile) -> str:
    fonts = Counter(token.font for token in tokens if token.font)
    if not fonts:
        return "No word has a class. Label some with `proofer label`, or give --typography."
    wanted = " or ".join(profile.roles[Role.LEMMA])
    if fonts.keys() & set(profile.roles[Role.LEMMA]):
        return f'entries.begin: no {profile.begin} begins in {wanted}. Try "line" or "word".'
    found = ", ".join(font for font, _ in fonts.most_common(9))
    return f"roles.lemma: no word is in {wanted}. Name one of the text's: {found}."
