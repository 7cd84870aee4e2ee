"""The rules of the log: everything derives from it, and undo unlearns."""

from random import Random

import pytest

from proofer.places import cache_folder
from proofer.project import Span, concordance, estimate, statistics
from proofer.project.events import Entry
from tests.project.conftest import open_project


def picture(project):
    """All that can be seen of a project."""
    documents = range(len(project.documents))
    return (
        [(project.text(at), project.marks(at), project.edits(at)) for at in documents],
        project.next(),
        project.analyse().doubt.tolist(),
        project.lessons(),
        project.notes(),
        statistics.summary(project),
        statistics.precision(project),
    )


def act_at_random(project, lot):
    document = lot.randrange(len(project.documents))
    size = len(project.documents[document].text)
    start = lot.randrange(size)
    end = min(size, start + lot.choice([0, 0, 1, 4, 15]))
    item = lot.choice([project.next(), None]) or project.item_at(document, start)
    text = lot.choice([item.text, "", "typed", *(each.text for each in item.candidates)])
    line = project.line(document, start)
    lot.choice([
        lambda: project.decide(item, text),
        lambda: project.decide(item, text),
        lambda: project.edit(document, start, end, text),
        lambda: project.retype(line, project.text(*line).replace("e", "ee", 1)),
        lambda: project.decide_everywhere(item, text),
        lambda: project.add_to_dictionary(item),
        lambda: project.apply(concordance.find(project, "i", "y")[:3]),
        lambda: project.defer(item),
        lambda: project.note(item.span, text),
        lambda: project.mark_illegible(item),
        lambda: project.mark_read(line),
        lambda: (sample := estimate.draw(project)) and estimate.check(project, sample, text),
        lambda: project.tune(lot.random()),
        lambda: project.tune(precision=0.6 + lot.random() / 3),
        lambda: project.apply([], concordance.automatic(project)[:1]),
    ])()  # fmt: skip


@pytest.mark.parametrize("seed", range(8))
def test_undo_and_redo_retrace_every_step(project, seed):
    lot = Random(seed)
    pictures = [picture(project)]
    for _ in range(40):
        act_at_random(project, lot)
        if lot.random() < 0.2 and project.undo():
            assert picture(project) == pictures[len(project.log.live)]
        pictures[len(project.log.live) :] = [picture(project)]
    for expected in reversed(pictures[:-1]):
        project.undo()
        assert picture(project) == expected
    assert project.undo() is None
    for expected in pictures[1:]:
        project.redo()
        assert picture(project) == expected


@pytest.mark.parametrize("seed", range(6))
def test_one_log_gives_one_project_with_or_without_the_cache(engine, book, seed):
    lot = Random(seed)
    with open_project([book], language="en", engine=engine) as project:
        for _ in range(30):
            act_at_random(project, lot)
        project.undo()
        expected = picture(project)
    trainings = len(engine.trainings)
    with open_project([book], engine=engine) as project:
        assert picture(project) == expected
    assert len(engine.trainings) == trainings
    for file in (cache_folder() / "checkpoints").iterdir():
        file.write_bytes(file.read_bytes()[:-50])
    with open_project([book], engine=engine) as project:
        assert picture(project) == expected
        assert project.redo()
    assert len(engine.trainings) == trainings + 1


@pytest.mark.parametrize("seed", range(8))
def test_a_retyped_line_reads_as_typed_whatever_came_before(project, seed):
    lot = Random(seed)
    for _ in range(15):
        act_at_random(project, lot)
        line = project.line(0, lot.randrange(len(project.documents[0].text)))
        letters = list(project.text(*line))
        for _ in range(3):
            at = lot.randrange(len(letters) + 1)
            letters[at : at + lot.randrange(3)] = lot.choice(["", " ", "q", ", "])
        project.mark_read(line)
        project.retype(line, "".join(letters))
        assert project.text(*line) == "".join(letters)


def test_retraining_happens_at_fixed_positions(project_of, engine):
    project = project_of("lie " * 80)
    for place in range(75):
        project.edit(0, 4 * place, 4 * place + 3, "lie")
        project.next()
    assert [len(lessons) for lessons in engine.trainings] == [0, 16, 32, 48, 72]


def test_a_new_step_ends_redo(project):
    project.edit(0, 0, 2, "I")
    project.undo()
    project.edit(0, 0, 2, "You")
    assert project.redo() is None


def test_other_kinds_of_event_are_kept_and_undone(engine, book):
    with open_project([book], language="en", engine=engine) as project:
        project.record("label", [Entry(1, 0, 4, "bold")], {"by": "key"})
    with open_project([book], engine=engine) as project:
        [event] = project.events("label")
        assert (event.entries[0][:4], event.data) == ((1, 0, 4, "bold"), {"by": "key"})
        assert project.undo()[:1] == ((Span(1, 0, 4),),)
        assert project.events("label") == []
    assert engine.trainings == []


def test_the_bookmark_yields_to_a_later_decision(project):
    project.bookmark = Span(1, 0, 4)
    assert project.bookmark == Span(1, 0, 4)
    project.edit(0, 0, 2, "I")
    assert project.bookmark == Span(0, 0, 2)
