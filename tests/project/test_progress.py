from dataclasses import replace

import numpy as np
import pytest

from proofer.engine.config import UNFLAGGED_A_WORD
from proofer.project import concordance, estimate, statistics
from tests.project.conftest import TableEngine, open_project


def test_history_falls_as_questions_are_answered(project):
    while item := project.next():
        project.decide(item, item.text)
    points = statistics.history(project)
    assert [point.decisions for point in points] == list(range(len(points)))
    assert points[0].errors_left > 5 > 0.5 > points[-1].errors_left


def test_the_guess_counts_unflagged_errors_in_what_nobody_has_read(engine, book):
    count = round(20 / UNFLAGGED_A_WORD)

    class Modest(TableEngine):
        def analyse(self, *arguments):
            return replace(super().analyse(*arguments), unflagged_errors=50, word_count=count)

    with open_project(book, language="en", engine=Modest()) as project:
        assert statistics.summary(project).errors_left > 55
        project.apply(concordance.automatic(project))
        while item := project.next():
            project.decide(item, item.text)
        assert 20 < statistics.summary(project).errors_left < 25
        project.mark_read(project.pages()[0])
        assert 7 < statistics.summary(project).errors_left < 12
        project.mark_read(project.pages()[1])
        assert statistics.summary(project).errors_left == 0


def test_a_sample_counts_errors_that_nothing_flags(project_of):
    project = project_of("".join(f"line {number} is wrung\n" for number in range(200)))
    assert estimate.remaining(project) is None
    for _ in range(40):
        sample = estimate.draw(project)
        assert estimate.draw(project) == sample and not project.is_read(sample.span)
        estimate.check(project, sample, sample.text.replace("wrung", "wrong"))
    left = estimate.remaining(project)
    assert project.text(0).count("wrung") == 160
    assert left.errors == pytest.approx(160) and left.low < 160 < left.high

    for start in range(len(text := project.documents[0].text) // 2):
        if text.startswith("wrung", start):
            project.edit(0, start, start + 5, "wrong")
    assert estimate.remaining(project).errors == pytest.approx(project.text(0).count("wrung"))


def test_nothing_is_left_to_draw_in_a_book_that_was_read(project):
    while sample := estimate.draw(project):
        estimate.check(project, sample, sample.text)
    assert all(project.is_read(page) for page in project.pages())
    assert estimate.remaining(project)[:3] == (0, 0, 0)


@pytest.mark.parametrize("mean", [0.05, 0.5, 2])
def test_the_interval_covers_clustered_counts(mean):
    lot = np.random.default_rng(1)
    samples = lot.negative_binomial(mean, 0.5, (2000, 40)).tolist()
    intervals = [estimate.total_interval(sample) for sample in samples]
    assert np.mean([low <= 40 * mean <= high for _, low, high in intervals]) >= 0.93
    assert np.median([high for *_, high in intervals]) < 40 * mean * 1.5 + 10


def test_no_errors_are_guessed_in_a_language_that_proofer_lacks(engine, tmp_path):
    (page := tmp_path / "1.txt").write_text(
        "Ψάχνω το βιβλίο που άφησα χθες στο τραπέζι. " * 9, "utf-8"
    )
    with open_project(page) as project:
        assert statistics.summary(project).errors_left is None
