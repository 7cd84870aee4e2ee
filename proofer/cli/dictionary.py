"""`proofer dictionary`: list, add, remove, measure, export and build dictionaries."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofer.cli import options, output
from proofer.errors import ProoferError
from proofer.wording import one_line

if TYPE_CHECKING:
    from proofer.engine.languages import Source
    from proofer.vocabulary.storage import Dictionaries

KINDS = ("words", "names", "abbreviations", "text", "hunspell", "hfstol")
_DETECTABLE_SIZE = 200  # characters
_SKIPS_SHOWN = 5

language = click.option("--lang", "language", metavar="CODE", help="The language, such as de.")
store = click.option(
    "--store", type=options.PATH, metavar="FILE", help="For this project only, not all your work."
)
name = click.option("--name", help="What to call the dictionary.")
replace = click.option("--replace", is_flag=True, help="Replace a dictionary of the same name.")


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, add, remove and build dictionaries."""
    if context.invoked_subcommand is None:
        context.invoke(list_all)


@command.command("list")
@language
@store
@options.as_json
def list_all(language: str | None, store: Path | None, as_json: bool) -> None:
    """Show the languages, and what has been added to them."""
    from proofer.engine.languages import known_codes, parse_codes
    from proofer.vocabulary.listing import added_rows, language_rows

    rows = []
    codes = parse_codes(language) if language else known_codes()
    if store:
        with _dictionaries(language, store, read_only=True) as dictionaries:
            codes, rows = (
                dictionaries.codes,
                added_rows(dictionaries.codes[0], dictionaries.sources(), dictionaries.title),
            )
    rows = [row for code in codes for row in language_rows(code)] + rows
    if as_json:
        output.print_json([row._asdict() for row in rows])
    else:
        output.print_table(("Language", "Name", "Kind", "From", "Holds"), rows, left=5)


@command.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@language
@store
@click.option("--kind", type=click.Choice(KINDS), help="Told from the file if absent.")
@name
@replace
@options.encoding
def add(
    files: Sequence[Path],
    language: str | None,
    store: Path | None,
    kind: str | None,
    name: str | None,
    replace: bool,
    encoding: str | None,
) -> None:
    """Add word lists, running text, hunspell dictionaries or .hfstol analysers.

    Every word in them is trusted, so add proofread text and never raw OCR.
    """
    from proofer.vocabulary.importing import import_dictionary

    imported = [import_dictionary(path, kind, name, encoding) for path in files]
    sources = [each.source for each in imported]
    texts = [source.data.decode() for source in sources if source.kind in ("text", "words")]
    with _dictionaries(
        language, store, texts if len(texts) == len(sources) else ()
    ) as dictionaries:
        dictionaries.add(sources, replace)
        for source, skipped in imported:
            _announce(source, dictionaries)
            if skipped:
                output.warn(f"Headings, totals and lines with no word, left out: {skipped:,}.")


@command.command()
@click.argument("names", metavar="NAME...", nargs=-1)
@language
@store
@click.option("--all", "everything", is_flag=True, help="All, and a language that you created.")
def remove(
    names: Sequence[str], language: str | None, store: Path | None, everything: bool
) -> None:
    """Remove dictionaries that were added. The files they came from stay."""
    from proofer.vocabulary.creation import delete_language
    from proofer.vocabulary.listing import language_holding

    if bool(names) == everything:
        raise ProoferError("say what to remove. Give names from `dictionary list`, or --all.")
    if names and not (language or store):
        language = language_holding(names[0])
    with _dictionaries(language, store) as dictionaries:
        names = names or [source.name for source in dictionaries.sources()]
        dictionaries.remove(names)
        output.say(f"Removed {', '.join(names) or 'nothing'} from {dictionaries.title}.")
        if everything and not store and delete_language(dictionaries.codes[0]):
            output.say(f"Removed your description of {dictionaries.title}.")


@command.command()
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=options.PATH)
@options.language
@store
@click.option("--unknown", type=click.IntRange(0), default=20, help="Unknown words to show.")
@options.encoding
@options.as_json
def coverage(
    inputs: Sequence[Path],
    language: str | None,
    store: Path | None,
    unknown: int,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Show how much of a text, or of a project's, each dictionary knows."""
    from proofer.vocabulary.coverage import measure_coverage

    if not inputs and not store:
        raise ProoferError("there is no text to measure. Name files, or a project with --store.")
    texts = _texts(inputs, encoding)
    with (
        _dictionaries(language, store, texts, read_only=True) as dictionaries,
        options.progress_bar() as bar,
    ):
        found = measure_coverage(dictionaries.languages(bar), texts or dictionaries.texts())
    found = found._replace(unknown=found.unknown[:unknown])
    if as_json:
        shares = [share._asdict() for share in found.shares]
        output.print_json(found._asdict() | {"shares": shares})
        return
    header = "Dictionary", f"Of {found.words:,} words", f"Of {found.distinct:,} distinct"
    output.print_table(
        header, [(s.dictionary, f"{s.words:.1%}", f"{s.distinct:.1%}") for s in found.shares]
    )
    if found.unknown:
        output.print_table(
            ("Unknown", "Times"), [(word, f"{times:,}") for word, times in found.unknown]
        )


@command.command()
@click.argument("code")
@options.inputs
@click.option("--name", help="The language's name, such as Hungarian.")
@options.encoding
def create(code: str, inputs: Sequence[Path], name: str | None, encoding: str | None) -> None:
    """Make a new language from proofread text alone."""
    from proofer.vocabulary.creation import create_language
    from proofer.vocabulary.importing import name_from, read_texts, text_source
    from proofer.vocabulary.listing import size_of

    texts = read_texts(inputs, encoding)
    text = text_source(name_from(inputs[0].resolve().stem), texts, str(inputs[0]))
    alphabet = create_language(code, one_line(name or code), text)
    output.say(
        f"Created {name or code} (--lang {code}) from {size_of(text)}. Its letters: {alphabet}"
    )


@command.command()
@language
@store
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="The list to write.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=100_000,
    show_default=True,
    help="How many of the language's commonest words join all of yours.",
)
@click.option("--replace", is_flag=True, help="Replace the file if it exists.")
def export(language: str | None, store: Path | None, out: Path, limit: int, replace: bool) -> None:
    """Write a word list for Tesseract's --user-words."""
    from proofer import formats
    from proofer.files import write_atomically
    from proofer.vocabulary.tesseract import tesseract_words

    formats.check_output(out, [store] if store else [])
    if out.exists() and not replace:
        raise ProoferError(f"{out} exists. Choose another --out, or give --replace.")
    with (
        _dictionaries(language, store, read_only=True) as dictionaries,
        options.progress_bar() as bar,
    ):
        words = tesseract_words(dictionaries.languages(bar), limit)
    write_atomically(out, "".join(f"{word}\n" for word in words).encode())
    output.say(f"Wrote {len(words):,} words to {out}.")


@command.command(context_settings={"show_default": True})
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@language
@store
@click.option(
    "--like",
    type=options.PATH,
    metavar="INPUT",
    multiple=True,
    help="Prefer pages on this text's topic. By default the project's, or the first page's.",
)
@click.option("--pages", type=click.IntRange(1), default=100, help="Pages to try at most.")
@click.option("--megabytes", type=options.Number(0.001, 100), default=20, help="To download.")
@click.option("--seconds", type=options.Number(0.1, 86_400), default=180, help="To take at most.")
@click.option("--delay", type=options.Number(0, 3600), default=1, help="Seconds between requests.")
@name
@replace
def crawl(
    urls: Sequence[str],
    language: str | None,
    store: Path | None,
    like: Sequence[Path],
    pages: int,
    megabytes: float,
    seconds: float,
    delay: float,
    name: str | None,
    replace: bool,
) -> None:
    """Add the text of web pages, and of those they link to on the same site.

    It obeys robots.txt, and sends nothing of your text.
    """
    from proofer.vocabulary import crawling, fetching, importing

    starts = crawling.web_addresses(urls)
    name = importing.checked_name(name or importing.name_from(fetching.site_of(starts[0])))
    limits = crawling.Limits(pages, round(megabytes * 2**20), seconds, delay)
    texts = _texts(like, None)
    with _dictionaries(language, store, texts) as dictionaries:
        if not replace:
            dictionaries.check_free(name)
        with options.progress_bar() as bar:
            main = dictionaries.languages(bar)[0]
            harvest = crawling.crawl(starts, main, texts or dictionaries.texts(), limits, bar)
        skips = [f"{url}: {reason}" for url, reason in harvest.skipped.items()]
        if not harvest.pages:
            cause = skips[0] if skips else f"the limit on {harvest.limit} was reached"
            raise ProoferError(f"no page could be used ({cause}). Check the address and limits.")
        for skip in skips[:_SKIPS_SHOWN]:
            output.warn(f"Skipped {skip}.")
        ending = f" Stopped at the limit on {harvest.limit}." if harvest.limit else ""
        output.say(f"Pages used: {len(harvest.pages):,}. Skipped: {len(skips):,}.{ending}")
        source = importing.text_source(name, harvest.paragraphs, urls[0])
        dictionaries.add([source], replace)
        _announce(source, dictionaries)


@contextmanager
def _dictionaries(
    language: str | None, store: Path | None, texts: Sequence[str] = (), read_only: bool = False
) -> Iterator["Dictionaries"]:
    """The project's, or the user's for the language that is given or that `texts` are in."""
    from proofer.engine.languages import UNKNOWN_LANGUAGE, detect_language, parse_codes
    from proofer.vocabulary.storage import ProjectDictionaries, UserDictionaries

    if store:
        from proofer.project import open_project

        with open_project(store=store, read_only=read_only) as project:
            if language and parse_codes(language)[0] != project.language.partition("+")[0]:
                raise ProoferError(f"{store} is in {project.language}. Leave out --lang.")
            yield ProjectDictionaries(project)
    elif language:
        yield UserDictionaries(language)
    elif sum(map(len, texts)) >= (1 if read_only else _DETECTABLE_SIZE):
        if (detected := detect_language("\n".join(texts))) == UNKNOWN_LANGUAGE:
            raise ProoferError(
                "this text is in none of proofer's languages. Give --lang, "
                "or make a language from it with `proofer dictionary create`."
            )
        yield UserDictionaries(detected)
    else:
        raise ProoferError("which language is this for? Give --lang, or a project with --store.")


def _texts(inputs: Sequence[Path], encoding: str | None) -> list[str]:
    from proofer import formats

    if not inputs:
        return []
    book = formats.read_book(inputs, encoding)
    for _, error in book.failures:
        output.warn(f"Skipped {error}")
    return [document.text for document in book.documents]


def _announce(source: "Source", dictionaries: "Dictionaries") -> None:
    from proofer.vocabulary.listing import size_of

    output.say(f"Added {source.name} ({source.kind}, {size_of(source)}) to {dictionaries.title}.")
