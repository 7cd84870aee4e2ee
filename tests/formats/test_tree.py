"""The tree's short cuts give what the general way gives."""

import pytest

from proofer.formats.patching.tree import parse, parse_html


@pytest.mark.parametrize(
    ("written", "attributes"),
    [
        (' a="1"\n b = "x y" /', {"a": "1", "b": "x y"}),
        (" a='1' b=''", {"a": "1", "b": ""}),
        (''' a='"' b="'"''', {"a": '"', "b": "'"}),
        (' a="&lt;"', {"a": "<"}),
        (' a=1 b="2"', {"a": "1", "b": "2"}),
        (' a="1" hidden', {"a": "1", "hidden": ""}),
    ],
)
def test_attributes_read_alike_in_any_quoting(written, attributes):
    assert parse_html(f"<p{written}>", ignored="(?!)").elements[0].attributes == attributes


def test_an_empty_element_does_not_take_its_parents_end_tag():
    content = "<a><a>one</a><a/>two</a>"
    root = parse(content)
    assert [content[each.start : each.end] for each in root.elements] == ["<a>one</a>", "<a/>"]
    assert (root.text, root.end) == ("onetwo", len(content))
