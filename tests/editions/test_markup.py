"""An edition of a text with markup has what a reader would see, and none of the markup."""

import random
from pathlib import Path

import pytest

from proofer import formats
from proofer.document import Edit
from proofer.editions.pdf.words import page_words

SHOWN = {
    "page.html": (
        "<html><head><title>Site</title><script>a < b</script></head>\n<body><!-- x -->\n"
        "<h1>\n The ferry\n</h1><p>It left the <a href='a_b'>quay</a> on\n   Monday, "
        "&amp; the caf&eacute; shut.<sup>1</sup></p><ul>\n<li>flour</li>\n<li>salt</li></ul>"
        "<table><tr><th>Place</th> <th>Range</th></tr>\n<tr><td>Quay</td><td>9</td></tr></table>"
        "<pre>x  = 1\n  y &lt; 2</pre><script src='a.js'></script></body></html>",
        "The ferry\n\nIt left the quay on Monday, & the café shut.¹\n\n• flour\n\n• salt\n\n"
        "Place\tRange\nQuay\t9\n\nx  = 1\n  y < 2\n",
    ),
    "notes.md": (
        "---\ntitle: Notes\n---\nThe ferry\n=====\n\n> It left the [*old* quay](http://x.org/a_(b))"
        " at **six**.[^1] 2 * 3 is $a_1 * b_2$, \\*not\\* `x_*y*`.\n\n- flour\n- salt\n\n"
        "| Place | Range |\n|:--|--:|\n|Quay|9|\n\n```\nx = '<b>1</b>'\n```\n\n[^1]: A note.\n",
        "The ferry\n\nIt left the old quay at six.[1] 2 * 3 is $a_1 * b_2$, *not* x_*y*.\n\n"
        "• flour\n\n• salt\n\nPlace\tRange\nQuay\t9\n\nx = '<b>1</b>'\n\n[1] A note.\n",
    ),
    "paper.tex": (
        "\\documentclass{book}\n\\title{The Ferry}\n\\begin{document}\n\\maketitle\n"
        "\\section{The \\emph{first} day}\\label{one}\n% a $ comment\n"
        "Mr.~Lee's caf\\'{e}\\footnote{An inn.} was\n``shut''---5\\% of {\\em it}\\ldots{} or "
        "$x^2$ \\cite{lee}.\n\\end{document}\n",
        "The Ferry\n\nThe first day\n\n"
        "Mr.\xa0Lee's café [An inn.] was “shut”—5% of it… or $x^2$ [lee].\n",
    ),
    "film.vtt": (
        "WEBVTT\n\nintro\n00:01.000 --> 00:03.500 align:start\n<v Anna>It is <i>late</i>.\n\n"
        "00:04.000 --> 00:06.000\nThe boat has left, and\n\n00:07.000 --> 00:09.000\nwe wait.\n",
        "Anna: It is late.\n\nThe boat has left, and we wait.\n",
    ),
    "page.wiki": (
        "== The ferry ==\n\n{{sc|The}} {{SIC|shp|ship}} of C{{ae}}sar left the [[Port|quay]] "
        "{{hws|be|before}}\n{{hwe|fore|before}} ''six''.<ref>Or seven.</ref>{{nop}}\n",
        "The ferry\n\nThe shp of Cæsar left the quay before six. [Or seven.]\n",
    ),
    "proofread.txt": (
        "It was the 4^{th} man[oe]uvre of the <i>Spectator</i>, and it was\n"
        "-----File: 013.png-----\nmade to-*day.[** typo?]\n",
        "It was the 4th manœuvre of the Spectator, and it was made to-day.\n",
    ),
    "guide.rst": (
        "The ferry\n=========\n\nIt left at **six**, by `the map <http://x.org>`_ and ``a*b*``.\n",
        "The ferry\n\nIt left at six, by the map and a*b*.\n",
    ),
    "noise.txt": ("If a <b and c> d, {it} costs $5 * 2 | 7% \\ more.\n",) * 2,
}


@pytest.mark.parametrize("name", SHOWN)
def test_running_text_has_the_words_without_the_markup(edition, name):
    typed, shown = SHOWN[name]
    assert edition("prose", [formats.read(Path(name), typed.encode())])[0].decode() == shown


def test_markup_that_a_person_typed_is_shown_too(pages, edition):
    edits = [[Edit(2, 13, "<b>th&eacute;</b>")]]
    assert edition("prose", pages("A caf&eacute;."), edits)[0].decode() == "A thé.\n"


def test_furniture_is_left_out_of_pages_with_markup(pages, edition):
    line = "and the driver told me that it had been a <i>very</i> hard year\n"
    text = edition("prose", pages(*(f"THE FERRY {n}\n\n{line * 9}" for n in range(7, 12))))[0]
    assert b"FERRY" not in text and text.count(b"a very hard") == 45


def test_broken_and_mixed_markup_loses_no_word_that_follows_it(edition):
    for seed in range(200):
        rng = random.Random(seed)
        samples = rng.choices([typed for typed, _ in SHOWN.values()], k=4)
        scraps = "".join(it[(at := rng.randrange(len(it))) : at + 60] for it in samples)
        document = formats.read(Path("a.md"), f"So {scraps}\n\nLast words".encode())
        assert b"Last words" in edition("prose", [document])[0], seed


@pytest.mark.parametrize("name", ["notes.md", "guide.rst", "page.wiki", "page.html"])
def test_spaces_at_the_ends_of_lines_change_nothing(edition, name):
    typed, shown = SHOWN[name]
    document = formats.read(Path(name), typed.replace("\n", " \n").encode())
    assert edition("prose", [document])[0].decode().split() == shown.split()


def test_a_header_does_not_swallow_the_cue_under_it(edition):
    typed = b"WEBVTT\n \n00:01.000 --> 00:03.500\nIt is late.\n"
    assert edition("prose", [formats.read(Path("a.vtt"), typed)])[0] == b"It is late.\n"


@pytest.mark.parametrize("name", SHOWN)
def test_a_pdfs_hidden_text_has_no_markup(name):
    typed, shown = SHOWN[name]
    (page,) = page_words(formats.read(Path(name), typed.encode()), [])
    hidden = "".join(word.text for line in page.lines for word in line)
    assert "".join(hidden.split()) == "".join(shown.split())
