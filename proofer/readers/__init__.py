"""Further readings of a book: its scans read again, and a language model's version of its text.

A reading is evidence for the engine, and never writes to the text. Start at `read_again`.
"""

from collections.abc import Iterator, Sequence

from proofer.document import Document
from proofer.processes import core_count
from proofer.progress import Progress, unwatched
from proofer.readers.results import DroppedLine, Notify, Result, unheard
from proofer.readers.settings import ChatModel, Readers

__all__ = ["ChatModel", "DroppedLine", "Notify", "Readers", "Result", "read_again", "read_all"]


def read_again(
    documents: Sequence[Document],
    language: str,
    readers: Readers,
    *,
    jobs: int | None = None,
    progress: Progress = unwatched,
    notify: Notify = unheard,
) -> Iterator[Result]:
    """Results as they come, for the documents of one book. Closing the iterator stops the work.

    A document may have several results, of which the last counts, or none. What cannot be read
    is told to `notify`, and raises nothing. Finished work is cached.
    """
    results = [Result(position) for position in range(len(documents))]
    if readers.scans:
        from proofer.readers.scan.book import read_scans

        cores = jobs or core_count()
        for result in read_scans(documents, language, readers.images, cores, progress, notify):
            results[result.document] = result
            yield result
    if model := readers.llm:
        from proofer.readers.llm import ask_model, find_doubts

        so_far = [result.readings for result in results]
        doubts = find_doubts(documents, language, so_far) if model.doubtful_only else None
        for position, reading in ask_model(documents, language, model, doubts, progress, notify):
            yield results[position]._replace(readings=(*so_far[position], reading))


def read_all(
    documents: Sequence[Document],
    language: str,
    readers: Readers,
    *,
    jobs: int | None = None,
    progress: Progress = unwatched,
    notify: Notify = unheard,
) -> list[Result]:
    """One result for each document, once all is read."""
    results = [Result(position) for position in range(len(documents))]
    for each in read_again(
        documents, language, readers, jobs=jobs, progress=progress, notify=notify
    ):
        results[each.document] = each
    return results
