from hypothesis import given, settings
from hypothesis import strategies as st

from proofer.document import Edit, apply_edits
from proofer.project.offsets import Offsets, counterpart, word_differences

TEXT = st.text("ab c,", max_size=14)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@st.composite
def edited(draw):
    text = draw(TEXT)
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    spans = sorted(set(zip(cuts[::2], cuts[1::2], strict=False)))
    return text, [Edit(start, end, draw(st.text("xy ", max_size=3))) for start, end in spans]


@seeded
@given(edited(), st.data())
def test_a_corrected_range_maps_to_the_original_that_gave_it(case, data):
    text, edits = case
    offsets = Offsets(text, edits)
    start = data.draw(st.integers(0, len(offsets.text)))
    end = data.draw(st.integers(start, len(offsets.text)))
    left, right = offsets.to_original(start, end)
    low, high = offsets.to_corrected(left, right)
    inside = [edit for edit in edits if left <= edit.start and edit.end <= right]
    assert low <= start <= end <= high
    assert Offsets(text[left:right], inside, left).text == offsets.text[low:high]


@seeded
@given(TEXT, TEXT)
def test_word_differences_turn_one_text_into_the_other(old, new):
    assert apply_edits(old, word_differences(old, new)) == new


def test_differences_cover_whole_words():
    edits = word_differences("tlie depa rtment can't go", "the department cannot go")
    assert edits == [Edit(0, 4, "the"), Edit(5, 16, "department"), Edit(17, 22, "cannot")]


def test_counterpart_follows_the_letters():
    assert counterpart("tlie liouse", "the house", 5, 11) == (4, 9)
