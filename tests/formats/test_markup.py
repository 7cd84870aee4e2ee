"""Markup is kept from the engine, the words between it are not, and noise is not taken for it."""

import json
import random
import re
import zlib
from itertools import pairwise
from pathlib import Path

import pytest

from proofer import formats
from proofer.document import Edit

# What is not prose stands between ⟦ and ⟧.
MARKED = {
    "html": "⟦<p class='a'>⟧Tbe ⟦<i>⟧old⟦</i>⟧ mill⟦<br/>⟧was⟦&nbsp;⟧shut⟦<!-- so -->⟧.⟦</p>⟧",
    "web page": "⟦<!DOCTYPE html><html><style>p {}</style>⟧Tbe ⟦<pre>⟧mill⟦</pre></html>⟧",
    "inside words": "a ⟦caf&eacute;⟧, ⟦<b>T</b>he⟧ ⟦CO<sub>2</sub>⟧ in all⟦<sup>1</sup>⟧",
    "broken word": "an ⟦&aelig;s-\nthetic⟧ view",
    "unknown tags": "See ⟦<place>⟧York⟦</place>⟧ at ⟦https://example.org/tbe_map⟧.",
    "headings": "⟦##⟧ Tbe mill\n\n⟦-⟧ one ⟦**⟧big⟦**⟧ wheel\n⟦>⟧ and ⟦`tbe code`⟧ here",
    "links": "A ⟦[⟧good map⟦](maps/tbe.png) ![tbe](a.png)⟧ and note⟦[^1]⟧\n\n⟦[^1]:⟧ Lost.",
    "references": "A ⟦[⟧good map⟦][tbe]⟧\n\n⟦[tbe]: https://example.org⟧",
    "addresses": r"Ask ⟦tbe.man@example.org⟧ or ⟦@tbelibrary⟧ for ⟦C:\Scans\vol_l⟧, ⟦~/scans/tbe⟧.",
    "rst": "See ⟦``mill.rnotor``⟧ in tbe\n\n⟦.. code-block:: text\n\n   tbe code⟧\n\nend",
    "asciidoc": "⟦[source,c]\n----\ntbe code\n----⟧\nSee ⟦<<tbe>>⟧ and tbe ⟦{name}⟧",
    "org": "⟦#+TITLE: tbe⟧\n⟦*⟧ Tbe ⟦=rnotor=⟧\n⟦#+begin_src c\ntbe\n#+end_src⟧",
    "chapter": "⟦\\chapter{⟧Mill⟦}⟧\nA ⟦caf\\'e⟧ stood⟦\\footnote{⟧Tbe one⟦} % tbe⟧",
    "spaced formulas": "So ⟦$ x + y $⟧ is\n\n⟦$$\na\n\nb\n$$⟧",
    "front matter": "⟦---\ntitle: tbe\n---⟧\nTbe mill",
    "table": "⟦|⟧ Tbe ⟦|⟧ mill ⟦|\n|:--|--:|\n|⟧mill⟦|⟧nine⟦|\n\n```\nx = tbe\n```⟧\n",
    "emphasis": "One ⟦*⟧small⟦*⟧ boat, ⟦_⟧con\namore⟦_⟧, and 2 * 3 * 4",
    "formulas": r"It is ⟦$\frac{a}{b}$⟧, ⟦$x$⟧ or ⟦\( c \approx h \)⟧, ⟦$$a+b$$⟧ for $5 or $6.",
    "commands": r"See ⟦\emph{⟧tbe⟦}⟧ note ⟦\cite{tbe one}⟧ on ⟦\alpha⟧ rays",
    "environment": "So ⟦\\begin{align} tbe &= b \\end{align}⟧ holds",
    "latex": "⟦\\documentclass{book}\n\\title{Tbe}\n\\begin{document}\n\\section{⟧Tbe mill⟦}"
    '\\label{tbe}⟧\nIt is ⟦gr\\"un⟧ ⟦% tbe note⟧\nand ⟦$a b$ {\\it⟧ old⟦}\n\\end{document}⟧',
    "srt": "⟦1\n00:00:01,000 --> 00:00:03,500⟧\n⟦{\\an8}<i>⟧l think⟦</i>⟧\n\n"
    "⟦2\n00:00:04,000 --> 00:00:05,000⟧\n12 men\n",
    "vtt": "⟦WEBVTT\nKind: captions⟧\n\n⟦NOTE tbe\nnote⟧\n\n"
    "⟦intro\n00:01.000 --> 00:03.500 align:start⟧\n⟦<v Old Tom>⟧l ⟦<00:02.000><c.loud>⟧think\n",
    "ass": "⟦[Script Info]\nDialogue: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,⟧l think⟦\\N⟧so",
    "wikisource": "⟦{{nop}}⟧\n⟦{{sc|⟧Tbe⟦}} [[Author:Tom|⟧old man⟦]] ''⟧was⟦''⟧ "
    "in ⟦hou{{ls}}e {{SIC|tbe end}}⟧ now⟦<ref>⟧A note⟦</ref>⟧",
    "proofreaders": "⟦-----File: 012.png-----⟧\n⟦<sc>⟧Tbe⟦</sc>⟧ ⟦[oe]sophagus⟧,⟦[A]⟧ "
    "⟦4^{th}⟧ ⟦to-*day⟧⟦[** typo?]⟧\n⟦/*⟧\nverse\n⟦*/⟧\n⟦[Footnote A:⟧ See [it] now.⟦]⟧".replace(
        "⟧⟦", ""
    ),
}
NOISE = [
    "if a <b and c> d, or <the ferry> left &c; AT&T",
    "It cost $5, or $6 with tbe $ sign; $ 12 and §4$",
    "a {stray} brace } and \\vas he \\Vith them? * * tbe*re _ _",
    "the | rule | and # sign\n# 12\n> so [1] and [A] ``quoted'' to-day--now",
    "{{ ]] [[ '' == <> \\( \\[ <!-",
]


def shown(document):
    edges = sorted(edge for span in document.markup for edge in span)
    parts = [document.text[start:end] for start, end in pairwise([0, *edges, None])]
    return "".join(f"⟦{part}⟧" if n % 2 else part for n, part in enumerate(parts))


def hidden(marked):
    """White space at the edge of markup may be taken either way."""
    return re.sub(r"⟧(\s*)⟦", r"\1", re.sub(r"(\s+)⟧", r"⟧\1", marked))


def read(marked, name="page.txt"):
    return formats.read(Path(name), re.sub("[⟦⟧]", "", marked).encode())


@pytest.mark.parametrize("kind", MARKED)
def test_markup_is_told_from_the_content(kind):
    assert hidden(shown(read(MARKED[kind]))) == hidden(MARKED[kind])


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("a.md", "⟦1.⟧ Tbe mill\n\nSee\n\n    ⟦tbe code⟧\n"),
        ("a.TEX", "Tbe mill ⟦% tbe note⟧\nstood"),
        ("a.wiki", "⟦:⟧Tbe ⟦''⟧mill⟦''⟧"),
    ],
)
def test_a_suffix_settles_what_could_be_noise(name, marked):
    assert hidden(shown(read(marked, name))) == marked
    assert read(marked).markup == ()


@pytest.mark.parametrize("text", NOISE)
def test_stray_signs_are_not_markup(text):
    assert shown(read(text)) == text


def test_next_to_nothing_of_real_ocr_is_taken_for_markup(shared):
    documents = [formats.read(path) for path in sorted(shared.glob("corpus/dev/*/*.ocr.txt"))[::5]]
    masked = sum(end - start for document in documents for start, end in document.markup)
    assert masked < sum(len(document.text) for document in documents) / 20_000


def test_any_mixture_gives_ordered_spans_within_the_text():
    pieces = re.findall(r"\w+|\W{1,3}", re.sub("[⟦⟧]", "", " ".join([*MARKED.values(), *NOISE])))
    for seed in range(150):
        rng = random.Random(seed)
        text = "Then it was\n" * 9 + "".join(rng.choices(pieces, k=60))
        document = read(text, rng.choice(["a.txt", "a.md", "a.tex", "a.wiki"]))
        edges = [-1, *(edge for span in document.markup for edge in span), len(text) + 1]
        assert all(left < right for left, right in pairwise(edges)), seed


def test_templates_that_never_close_hide_nothing_and_are_not_parsed():
    assert shown(read("{{nop}}\n\n" + "{{a|" * 50_000)).count("⟦") == 1


def test_a_web_page_keeps_its_encoding():
    page = "<html><meta charset='cp1252'><p>Tbe café</p></html>"
    document = formats.read(Path("page.html"), page.encode("cp1252"))
    edit = Edit(page.index("Tbe"), page.index(" café"), "ѣ")
    assert formats.write(document, [edit]) == page.replace("Tbe", "&#1123;").encode("cp1252")


def test_snapshots_old_and_new_restore_the_markup():
    document = read(MARKED["srt"])
    known = document.path, document.text, document.source, document.encoding
    old = zlib.compress(json.dumps(["text", document.pages, [], []]).encode())
    for saved in (formats.snapshot(document), old):
        assert formats.restore(*known, saved).markup == document.markup != ()
