import random
from pathlib import Path

import pytest

from proofer import demo, formats
from proofer.collection import parts
from proofer.document import Document
from proofer.engine.findings import Reading


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "PART_SIZE", 4000)


@pytest.mark.parametrize("seed", range(5))
def test_every_file_is_in_one_part_of_bounded_size(plant, tmp_path, seed):
    chance = random.Random(seed)
    sizes = [chance.choice([0, 10, 500, 2900, 9000]) for _ in range(40)]
    plant(tmp_path, {f"{n}.txt": "x" * size for n, size in enumerate(sizes)})
    files = formats.find_files([tmp_path])
    groups = list(parts.group_files(files, None))
    assert sorted(path for paths, _ in groups for path in paths) == sorted(files)
    for paths, is_long in groups:
        size = sum(path.stat().st_size for path in paths)
        assert size == 9000 if is_long else size <= 4000 + 2900


def test_a_book_is_halved_evenly_and_markup_does_not_count(plant, tmp_path):
    plant(tmp_path / "text", {f"{n}.txt": "x" * 100 for n in range(50)})
    groups = parts.group_files(formats.find_files([tmp_path / "text"]), None)
    assert [len(paths) for paths, _ in groups] == [25, 25]
    pages = [demo.FOLDER / "page-1.hocr", tmp_path / "text/1.txt"]
    assert pages[0].stat().st_size > 4000
    assert list(parts.group_files(pages, None)) == [(pages, False)]


def test_a_long_text_is_cut_between_sentences_with_its_second_reading(page):
    text = "".join(map(page, range(30)))
    second = "A title page that only this reading has\n" * 9 + text.replace("Tbe", "The")
    stretches = list(parts.cut(Document(Path("a.txt"), text), [Reading("second", "ocr", second)]))
    assert len(stretches) == 4
    assert "".join(stretch.text for _, stretch, _ in stretches) == text
    assert "".join(other.text for _, _, (other,) in stretches) == second
    for start, stretch, (other,) in stretches:
        assert text.startswith(stretch.text, start) and stretch.text.rstrip().endswith(".")
        assert other.text.endswith(stretch.text.replace("Tbe", "The"))


def test_the_words_of_a_cut_document_keep_their_text_and_confidence(monkeypatch):
    monkeypatch.setattr(parts, "PART_SIZE", 800)
    document = formats.read(demo.FOLDER / "page-1.hocr")
    stretches = [stretch for _, stretch, _ in parts.cut(document, [])]

    def words(of):
        return [(of.text[word.start : word.end], word.confidence) for word in of.words]

    assert len(stretches) > 1
    assert [word for stretch in stretches for word in words(stretch)] == words(document)
