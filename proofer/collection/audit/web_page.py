"""A run's changes as one web page, which has no script and loads nothing."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from proofer.collection.audit.changes import AuditedPage, BookSummary
from proofer.wording import counted, without_controls

HEADING = ["Book", "Language", "Words", "Changes", "Errors before", "Errors left", "Per 100 words"]
_CHART_WIDTH, _CHART_HEIGHT, _MARGIN, _WIDEST_BAR = 900, 140, 40, 28


class _Bar(NamedTuple):
    label: str
    before: float
    left: float


def row_of(summary: BookSummary) -> list[str]:
    figures = summary.words, summary.changes, summary.errors_before, summary.errors_left
    counts = [f"{figure:,.0f}" for figure in figures]
    return [summary.book, summary.language, *counts, f"{100 * summary.error_rate:.1f}"]


def render(
    books: Sequence[BookSummary],
    pages_of: Callable[[str], Iterable[AuditedPage]],
    notes: Sequence[str],
) -> Iterator[str]:
    style = files("proofer.collection.audit").joinpath("web_page.css").read_text("utf-8")
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy"'
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>Corrections by proofer</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        "<h1>Corrections by proofer</h1>\n"
        "<p>The book with the most errors left for its length comes first. Errors are proofer's "
        "estimate of wrong words, those that it cannot point to included.</p>\n"
    )
    rows = [[*map(_text, row_of(summary))] for summary in books]
    for number, row in enumerate(rows):
        row[0] = f'<a href="#b{number}">{row[0]}</a>'
    yield _table("books", HEADING, rows)
    if notes:
        yield f"<ul>\n{''.join(f'<li>{_text(note)}</li>' for note in notes)}\n</ul>\n"
    for number, summary in enumerate(books):
        yield f'<h2 id="b{number}">{_text(summary.book)}</h2>\n'
        bars = [_Bar(_label(it), it.errors_before, it.errors_left) for it in pages_of(summary.book)]
        yield _chart(bars, f"b{number}") if bars else ""
        for place, page in enumerate(pages_of(summary.book)):
            yield _page(page, f"b{number}p{place}")
    yield "</body>\n</html>\n"


def _chart(bars: Sequence[_Bar], book: str) -> str:
    top = max(ceil(max(max(bar.before, bar.left) for bar in bars)), 1)
    step = min((_CHART_WIDTH - _MARGIN) / len(bars), _WIDEST_BAR)
    floor = _CHART_HEIGHT + 10
    shapes = [
        f'<text x="{_MARGIN - 6}" y="{y + 4}" text-anchor="end">{value:,}</text>'
        f'<line x1="{_MARGIN}" x2="{_MARGIN + step * len(bars):.1f}" y1="{y}" y2="{y}"/>'
        for value, y in [(top, floor - _CHART_HEIGHT), (0, floor)]
    ]
    for place, bar in enumerate(bars):
        x = _MARGIN + place * step
        title = f"{_text(bar.label)}: {bar.before:,.0f} before, {bar.left:,.0f} left"
        shapes.append(f'<a href="#{book}p{place}"><title>{title}</title>')
        for kind, errors in ("before", bar.before), ("left", bar.left):
            height = _CHART_HEIGHT * errors / top
            shapes.append(
                f'<rect class="{kind}" x="{x:.2f}" y="{floor - height:.1f}" '
                f'width="{0.85 * step:.2f}" height="{height:.1f}"/>'
            )
        shapes.append("</a>\n")
        if place % ceil(_MARGIN / step) == 0:
            middle = f'x="{x + 0.42 * step:.1f}" text-anchor="middle"'
            shapes.append(f'<text {middle} y="{floor + 16}">{place + 1}</text>')
    return (
        f'<figure>\n<svg viewBox="0 0 {_CHART_WIDTH + 20} {floor + 22}" '
        f'aria-label="Errors by page">\n{"".join(shapes)}</svg>\n'
        '<figcaption>Errors by page: <span class="key before"></span>corrected, '
        '<span class="key left"></span>left. A bar leads to its page.</figcaption>\n</figure>\n'
    )


def _page(page: AuditedPage, anchor: str) -> str:
    marked, rows, done, line = [], [], 0, 1
    for start, end, text, probability, reason in page.changes:
        old, new = _text(page.text[start:end]), _text(text)
        why = f"{probability:.0%}: {_text(reason)}"
        marked += [
            _text(page.text[done:start]),
            f'<span title="{why}"><del>{old}</del><ins>{new}</ins></span>',
        ]
        line += page.text.count("\n", done, start)
        rows.append([str(line), old, new, f"{probability:.0%}", _text(reason)])
        line, done = line + page.text.count("\n", start, end), end
    marked.append(_text(page.text[done:].rstrip()))
    table = _table("changes", ["Line", "OCR", "Correction", "Probability", "Reason"], rows)
    figures = (
        f"{counted(len(rows), 'change')}, about {counted(round(page.errors_left), 'error')} left"
    )
    return (
        f'<section id="{anchor}">\n<h3>{_text(_label(page))} <small>{figures}</small></h3>\n'
        f'<p class="text" lang="" dir="auto">{"".join(marked)}</p>\n'
        f"{table if rows else ''}</section>\n"
    )


def _table(kind: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[f"<th>{cell}</th>" for cell in heading]]
    lines += [[f"<td>{cell}</td>" for cell in row] for row in rows]
    body = "".join(f"<tr>{''.join(line)}</tr>\n" for line in lines)
    return f'<table class="{kind}">\n{body}</table>\n'


def _label(page: AuditedPage) -> str:
    return page.file if page.number == 1 else f"{page.file}, page {page.number}"


def _text(text: str) -> str:
    return html.escape(without_controls(text.replace("\f", "")))
