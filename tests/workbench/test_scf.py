import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofer.errors import ProoferError
from proofer.workbench import scf
from proofer.workbench.records import Option, Record

texts = st.text("aж<&\"' \n\t\r\f\x1b\x9b", max_size=6)
shares = st.floats(0, 1)
options = st.builds(
    Option, texts, st.dictionaries(st.sampled_from([*scf.OWN_SCORES, "lm"]), shares), st.just(-1)
)
records = st.builds(
    Record,
    texts,
    texts,
    gap=texts,
    others=st.lists(texts, max_size=2).map(tuple),
    in_lexicon=st.none() | st.booleans(),
    doubt=st.none() | shares,
    options=st.none() | st.lists(options, max_size=2),
    foreign=st.just({"origin": "elsewhere"}),
)


def read(xml):
    return list(scf.read(io.BytesIO(xml if isinstance(xml, bytes) else xml.encode()), "In").records)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(records, min_size=1, max_size=3))
def test_records_survive_the_file_and_hold_no_terminal_controls(written):
    file = io.BytesIO()
    scf.write(file, {}, written)
    assert read(file.getvalue()) == written
    assert not {"\x1b", "\x9b"} & set(file.getvalue().decode())


def test_the_reports_own_layout_is_read():
    xml = """<?xml version="1.0" encoding="windows-1251"?><SCF>
      <record addr="7" wOCR="бода" wOrig="вода" inLex="false">
        <cands><cand vCand="вода" score0="2.5E-4" score1="0.875"/></cands></record></SCF>"""
    [record] = read(xml.encode("cp1251"))
    assert record.options == [Option("вода", {"frequency": 0.00025, "similarity": 0.875})]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "not whole SCF"),
        ("<SCF/>", "no SCF records"),
        ('<SCF><record wOCR="a" wOrig="a" addr="0"/>', "not whole SCF"),
        ('<SCF>\n<record wOCR="a" addr="0"/></SCF>', "line 2: wOrig is missing"),
        ('<SCF><record wOCR="a" wOrig="a" addr="x"/></SCF>', "not a whole number"),
        ('<SCF><record wOCR="a" wOrig="a" addr="0" inLex="yes"/></SCF>', "neither true nor"),
        ('<SCF threshold="high"><record wOCR="a" wOrig="a" addr="0"/></SCF>', "from 0 to 1"),
        (
            '<SCF><record wOCR="a" wOrig="a" addr="0"><cands><cand vCand="b" lm="1.5"/></cands>'
            "</record></SCF>",
            'lm="1.5" is not a number from 0 to 1',
        ),
    ],
)
def test_bad_files_are_refused_with_the_cause(xml, cause):
    with pytest.raises(ProoferError, match=cause):
        read(xml)


def test_entities_do_not_read_other_files(write):
    note = write("note.txt", "private")
    xml = f"""<!DOCTYPE SCF [<!ENTITY e SYSTEM "{note.as_uri()}">]>
        <SCF><record wOCR="&e;" wOrig="a" addr="0"/></SCF>"""
    with pytest.raises(ProoferError, match="not whole SCF"):
        read(xml)
