"""Several people: authors, ranges of pages, second rounds, and merging."""

import getpass
import json
import shutil
from itertools import permutations
from random import Random

import pytest

from proofer import ProoferError
from proofer.project import State, concordance, merge, statistics
from tests.project.conftest import open_project
from tests.project.test_log import act_at_random, picture
from tests.project.test_pages import correct

pytestmark = pytest.mark.usefixtures("engine")


@pytest.fixture
def work(book, tmp_path):
    """Opens a person's own store of the book."""

    def work(author, store=None, **options):
        store = tmp_path / f"{store or author}.proofer"
        return open_project(book, store, "en", author=author, **options)

    return work


@pytest.fixture
def merged(work, tmp_path):
    def merged(*names, author="editor", out="all"):
        merge([tmp_path / f"{name}.proofer" for name in names], tmp_path / f"{out}.proofer")
        return work(author, out)

    return merged


def test_the_author_is_the_user_unless_named(book):
    with open_project(book, language="en") as project:
        correct(project, 0, "pond", "pool")
        assert project.authors == [getpass.getuser()]
    with pytest.raises(ProoferError, match="no name"):
        open_project(book, author=" ")


def test_undo_takes_back_only_ones_own_steps(work):
    with work("anna", "shared") as project:
        correct(project, 0, "pond", "pool")
    with work("ben", "shared") as project:
        assert project.undo() is None
        correct(project, 1, "field", "fold")
    with work("anna", "shared") as project:
        assert project.undo() and project.undo() is None
        assert "pond" in project.text(0) and "fold" in project.text(1)
    with work("ben", "shared") as project:
        assert project.redo() is None
        correct(project, 1, "far", "away")
    with work("anna", "shared") as project:
        assert project.redo() and "pool" in project.text(0)


def test_pages_confine_the_questions_but_not_the_learning(work):
    with work("anna", pages="2-") as project:
        assert {hit.span.document for hit in concordance.automatic(project)} == {1}
        assert project.step(None, 1, "reading").span.document == 1
        while item := project.next():
            assert item.span.document == 1
            project.decide(item, item.candidates[0].text if item.candidates else item.text)
        assert "the house with its" in project.text(0)
    with work("anna") as project:
        assert project.next().span.document == 0


@pytest.mark.parametrize("pages", ["", "0", "3", "2-1", "a", "1 2", "1-2-3", "-"])
def test_a_range_that_the_book_lacks_is_refused(work, pages):
    with pytest.raises(ProoferError, match="no range of this book's 2 pages"):
        work("anna", pages=pages)


def test_a_second_round_steps_through_one_persons_changes(work):
    with work("anna", "shared") as project:
        for document, old, new in (1, "field", "fold"), (0, "pond", "pool"), (0, "met", "met"):
            correct(project, document, old, new)
    with pytest.raises(ProoferError, match="Name one of anna"):
        work("ben", "shared", changes_by="ana")
    with work("ben", "shared", changes_by="anna") as project:
        assert [hit.text for hit in concordance.changes_by(project, "anna")] == ["pond", "field"]
        item = project.next()
        assert (item.via, item.author, item.candidates[0][:3:2]) == (
            "review",
            "anna",
            ("pool", "anna"),
        )
        project.decide(item, "pool")
        project.decide(project.next(), "field")
        assert project.next() is None
        assert [hit.text for hit in concordance.changes_by(project, "ben")] == []


def test_where_people_differ_is_the_first_question(work, merged, tmp_path):
    for author, answer in ("anna", "house"), ("ben", "louse"), ("cleo", "house"):
        with work(author) as project:
            correct(project, 0, "liouse", answer)
            correct(project, 0, "witli", "with")
            project.note(project.item_at(0, 0).span, f"seen by {author}")
    with merged("anna", "ben", "cleo") as project:
        item = project.next()
        assert (item.via, item.state, item.current) == ("conflict", State.FLAGGED, "liouse")
        assert item.reason == "anna, ben and cleo differ"
        assert [(each.text, each.reason) for each in item.candidates] == [
            ("house", "anna, cleo"),
            ("louse", "ben"),
        ]
        assert [lesson.answer for lesson in project.lessons()] == ["with"]
        assert list(project.notes().values()) == ["seen by anna; seen by ben; seen by cleo"]
        assert [person[:5] for person in statistics.by_person(project)][1] == ("ben", 2, 1, 0, 1)
        assert "differ in 1 place" in project.export(tmp_path / "out").notices[0]
        [truth] = project.export(tmp_path / "out", "jsonl").files
        rows = map(json.loads, truth.read_text().splitlines())
        assert len([row for row in rows if row["kind"] == "conflict"]) == 3
        project.defer(item)
        assert project.next().via == "queue"
        project.decide(item, "house")
        assert statistics.summary(project).conflicts == 0
    with merged("anna", "ben", "cleo") as project:
        assert statistics.summary(project).conflicts == 0 and "the house" in project.text(0)


@pytest.mark.parametrize(
    ("other", "answers"),
    [
        ([("liouse", "house"), ("witli", "with")], None),
        ([("liouse", "louse"), ("witli", "with")], ["house with", "louse with"]),
        ([("liouse", "liouse")], ["house with", "liouse witli"]),
    ],
)
def test_answers_over_different_spans_are_compared_by_their_text(work, merged, other, answers):
    with work("anna") as project:
        correct(project, 0, "liouse witli", "house with")
    with work("ben") as project:
        for old, new in other:
            correct(project, 0, old, new)
    with merged("anna", "ben") as project:
        item = project.next()
        if answers:
            assert [each.text for each in item.candidates] == answers
        else:
            assert item.via == "queue" and "the house with its" in project.text(0)


def test_copies_that_went_on_apart_share_their_past(work, merged, tmp_path):
    with work("anna") as project:
        correct(project, 0, "pond", "pool")
        correct(project, 1, "field", "fold")
    shutil.copy(tmp_path / "anna.proofer", tmp_path / "ben.proofer")
    with work("ben") as project:
        correct(project, 0, "pond", "pound")  # he has seen her answer, so this is no conflict
    with work("anna") as project:
        project.undo()
    with merged("anna", "ben", author="anna") as project:
        assert (project.decisions, len(project.ledger.conflicts)) == (2, 0)
        assert "pound" in project.text(0) and "field" in project.text(1)
        assert project.redo() and "fold" in project.text(1)


def test_decisions_reach_a_page_that_one_person_had_read_again(work, merged, book):
    for author, old, new in ("anna", "field", "fold"), ("ben", "far", "away"):
        with work(author) as project:
            correct(project, 1, old, new)
    (book / "2.txt").write_text("7\n" + (book / "2.txt").read_text())
    (book / "1a.txt").write_text("A page that was missing.")
    work("anna", reread=True).close()
    with merged("ben", "anna") as project:
        assert project.names == ["1.txt", "1a.txt", "2.txt"]
        assert project.text(2).startswith("7\n") and "fold\n" in project.text(2)
        assert "away from" in project.text(2) and project.misfits() == []


@pytest.mark.parametrize("name", ["1.txt", "other.txt"])
def test_stores_of_two_books_are_refused_and_nothing_is_written(work, tmp_path, name):
    work("anna").close()
    (page := tmp_path / name).write_text("A quite different story of a king begins here.")
    open_project(page, tmp_path / "ben.proofer", "en").close()
    before = (tmp_path / "anna.proofer").read_bytes()
    for out in ("all.proofer", "anna.proofer"):
        with pytest.raises(ProoferError, match="same book"):
            merge([tmp_path / "anna.proofer", tmp_path / "ben.proofer"], tmp_path / out)
    assert not (tmp_path / "all.proofer").exists()
    assert (tmp_path / "anna.proofer").read_bytes() == before


def log_of(project):
    return [event._replace(data=dict(event.data)) for event in project.log.events.values()]


def claims(project):
    records = [*project.ledger.rulings, *project.ledger.conflicts]
    return {(c.event.time, c.span, c.entry.text) for record in records for c in record.claims}


@pytest.mark.parametrize("seed", range(8))
def test_merging_in_any_order_gives_one_result_and_loses_nothing(work, merged, tmp_path, seed):
    lot, names = Random(seed), ["anna", "ben", "cleo"]
    with work("anna") as project:
        for _ in range(4):
            act_at_random(project, lot)
    shutil.copy(tmp_path / "anna.proofer", tmp_path / "ben.proofer")
    for author in lot.choices(names, k=5) + names:
        if lot.random() < 0.2 and (tmp_path / f"{author}.proofer").exists():
            merged("anna", out=author).close()
        with work(author) as project:
            for _ in range(3):
                lot.choice(
                    [project.undo, project.redo, *[lambda: act_at_random(project, lot)] * 6]
                )()
    times, standing, known = set(), {}, {}
    for name in names:
        with work(name) as project:
            known[name] = {event.time for event in project.log.events.values()}
            standing[name] = claims(project)
            times |= known[name]

    with merged(*names) as project:
        expected = log_of(project), picture(project)
        assert sorted(event.time for event in expected[0]) == sorted(times)
        # An answer is gone only if someone who had seen it replaced it or took it back.
        for claim in set().union(*standing.values()) - claims(project):
            assert any(claim[0] in known[name] and claim not in standing[name] for name in names)
    for number, (first, second, third) in enumerate(lot.sample(list(permutations(names)), 2)):
        merged(first, second, out=f"pair-{number}").close()
        with merged(third, f"pair-{number}", first, out=f"all-{number}") as project:
            assert (log_of(project), picture(project)) == expected
    with merged(*names, author=names[seed % 3]) as project:
        assert (log_of(project), picture(project)) == expected
        undone = 0
        while project.undo():
            undone += 1
        assert all(event.author != project.author for event in project.log.live)
        without = picture(project)
    with work(names[seed % 3], "all") as project:
        assert picture(project) == without
        assert all(project.redo() for _ in range(undone)) and picture(project) == expected[1]
