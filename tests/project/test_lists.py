import pytest

from proofer import ProoferError
from proofer.engine.findings import Confusion
from proofer.project import State, concordance, statistics
from proofer.project.search import Search
from tests.project.conftest import open_project


def changes(hits):
    return [(hit.text, hit.replacement) for hit in hits]


def test_a_batch_with_an_exception_is_one_step(project):
    first, second, third = concordance.of_word(project, "witli", "with")
    before = project.text(0), project.text(1)
    project.apply([first, third], rejected=[second])
    assert "liouse with its" in project.text(0) and "witli mucli" in project.text(0)
    assert project.item(second.span).state is State.KEPT
    assert statistics.summary(project).decisions == 1
    assert len(concordance.of_word(project, "witli")) == 0
    project.undo()
    assert (project.text(0), project.text(1)) == before


def test_a_word_is_not_found_inside_another(project):
    assert len(concordance.of_word(project, "lie")) == 2
    assert len(concordance.of_word(project, "rtment")) == 0


def test_a_confusion_lists_every_word_that_shows_it(project):
    hits = concordance.of_confusion(project, Confusion("li", "h"))
    assert {hit.replacement for hit in hits} == {"the", "house", "with", "he", "much"}
    assert project.context(hits[1].span, 11) == ("We saw the ", " witli its ")


def test_accepting_everywhere_reaches_real_words_but_not_earlier_decisions(project_of, item_for):
    project = project_of("lie, lie and lie")
    project.edit(0, 0, 3, "Lie")
    project.decide_everywhere(item_for(project, "lie", after=3), "he")
    assert project.edits(0, automatic=False) == [(0, 3, "Lie"), (5, 8, "he"), (13, 16, "he")]


def test_adding_to_the_dictionary_keeps_a_word_everywhere(project, item_for):
    project.add_to_dictionary(item_for(project, "Quillon"))
    assert project.words == ["Quillon"]
    assert item_for(project, "Quillon", 1).state is State.KEPT
    project.undo()
    assert project.words == []


def test_automatic_edits_are_listed_least_certain_first(project):
    hits = concordance.automatic(project)
    assert [hit.text for hit in hits] == ["gar-\nden", "the", "the"]
    assert all(hit.reason for hit in hits)


def test_find_and_replace_works_on_the_corrected_text(project):
    hits = concordance.find(project, r"\bthe (\w+)", r"\1's", regex=True)
    assert changes(hits)[:2] == [("the liouse", "liouse's"), ("the arid", "arid's")]
    project.apply(hits)
    assert project.text(0).startswith("We saw liouse's witli")


def test_matches_in_one_word_are_one_hit(project_of):
    project = project_of("Miſſiſſippi (a.b) ſo")
    assert changes(concordance.find(project, "ſ", "s")) == [
        ("Miſſiſſippi", "Mississippi"),
        ("ſo", "so"),
    ]
    assert changes(concordance.find(project, "A.B", r"\1", ignore_case=True)) == [("a.b", r"\1")]


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        ("(", "", "pattern is not"),
        ("a", r"\3", "replacement is not"),
        ("(a|aa)+$", "", "too long"),
        ("a{99999999}", "", "too many times"),
        ("(?x) a{9 999 999,}", "", "too many times"),
        ("((a{900}){900}){900}", "", "too many times"),
        ("(?R)", "", "calls itself"),
        ("(?P<x>(?&x))", "", "calls itself"),
    ],
)
def test_a_bad_pattern_is_explained(pattern, replacement, cause):
    with pytest.raises(ProoferError, match=cause):
        Search(pattern, replacement, is_regex=True, seconds=0.05).edits("a" * 80 + "!")


@pytest.mark.parametrize(
    ("text", "pattern", "replacement", "expected"),
    [
        ("a gar-\ndeu, a gardeu", "gardeu", "garden", "a gar-\nden, a garden"),
        ("a gar¬\n  deu", "gardeu", "kitchen garden", "a kitchen gar¬\n  den"),
        ("a gar-\ndeu b", "gardeu ", "", "a b"),
        ("ga-\nrd-\neu", "gardeu", "garden", "ga-\nrd-\nen"),
        ("well-\nknowu", "well-knowu", "well-known", "well-\nknown"),
        ("to-\nday", "to-day", "today", "to-\nday"),
        ("iu\nthe end", "iu the", "in the", "in\nthe end"),
        ("gar-\ndeu", "deu", "den", "gar-\nden"),
        ("a -\nb", "ab", "x", "a -\nb"),
    ],
)
def test_replacing_finds_broken_words_and_keeps_the_lines(
    project_of, text, pattern, replacement, expected
):
    project = project_of(text)
    project.tune(1.0)
    project.apply(concordance.find(project, pattern, replacement))
    assert project.text(0) == expected


def test_a_pattern_finds_broken_words_and_can_join_them(project_of):
    project = project_of("the wan-\ndered road")
    assert changes(concordance.find(project, r"\b(wander)ed", r"\1'd", regex=True)) == [
        ("wan-\ndered", "wan-\nder'd")
    ]
    assert changes(concordance.find(project, "wandered")) == [("wan-\ndered",) * 2]
    assert changes(concordance.find(project, r"-\n", "", regex=True))[0][1] == "wandered"


@pytest.mark.parametrize("says_untouched", [False, True])
def test_an_unticked_hit_stays_through_retraining(project_of, says_untouched):
    project = project_of("witli " * 3 + "a " * 20)
    *ticked, unticked = concordance.find(project, "witli", "with")
    outcome = project.apply(ticked, untouched=[unticked] * says_untouched)
    assert outcome.spans == tuple(hit.span for hit in ticked)
    for place in range(project.decisions_until_retraining):
        assert project.text(0).startswith("with with witli a")
        project.edit(0, 18 + 2 * place, 19 + 2 * place, "a")
    assert project.text(0).startswith("with with witli a")
    assert project.item(unticked.span).state is State.FLAGGED
    assert [lesson.text for lesson in project.lessons()].count("witli") == 2


def test_an_untouched_row_is_safe_from_what_the_others_teach(project_of):
    project = project_of("witli mucli")
    ticked, unticked = concordance.find(project, "li", "h")
    project.apply([ticked])
    assert project.text(0) == "with much"
    project.undo()
    project.apply([ticked], untouched=[unticked])
    assert project.text(0) == "with mucli"


def test_reverting_one_automatic_edit_in_a_list_leaves_its_twins(project_of):
    project = project_of("tlie tlie tlie")
    first, second, _ = concordance.automatic(project)
    project.apply([], rejected=[first])
    project.apply([], rejected=[second])
    assert project.text(0) == "tlie tlie the"
    assert changes(concordance.automatic(project)) == [("the", "the")]
    assert statistics.summary(project).automatic == 1
    assert project.edits(0, automatic=False) == []
    project.undo(), project.undo()
    assert project.text(0) == "the the the"


def test_what_was_set_aside_is_listed(project, item_for):
    project.defer(item_for(project, "mucli"))
    project.note(item_for(project, "pond").span, "see the errata")
    assert [hit.reason for hit in concordance.set_aside(project)] == [
        "note: see the errata",
        "deferred",
    ]


def test_nothing_is_replaced_inside_markup(engine, tmp_path, item_for):
    (page := tmp_path / "page.md").write_text("# Notes\n\nA thc cat, `thc` code, and thc ſ `ſ`.\n")
    with open_project(page, language="en") as project:
        project.add_rules("mine", {"ſ": "s"})
        assert len(concordance.find(project, "thc")) == 3
        assert len(concordance.find(project, "thc", "the")) == 2
        project.decide_everywhere(item_for(project, "thc"), "the")
        assert project.text(0).endswith("A the cat, `thc` code, and the s `ſ`.\n")
