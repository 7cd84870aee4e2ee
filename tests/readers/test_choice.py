import pytest

from proofer.readers.scan.choice import PP_OCR, Trial
from proofer.scans.strips import Transcript


@pytest.mark.parametrize(
    ("line", "language", "is_old"),
    [
        ("und diese Menschen haben immer wieder davon gesprochen und", "de", False),
        ("und diese Menfchen haben immer wieder davon gesprochen und", "de", True),
        ("und diese Mcnsdhen haben immer wieder davon gesprochen und", "de", False),
        ("und diese Mcnsdhen haben immer wiebcr davon gesprochen und", "de", True),
        ("und diese Menfchen haben immer wieder davon gesprochen und", "und", False),
    ],
)
def test_an_f_for_an_s_or_many_garbles_suggest_old_type(line, language, is_old):
    assert Trial.of(PP_OCR, [Transcript(line)], language).suggests_old_type == is_old
