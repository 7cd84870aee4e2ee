import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from proofer import open_project
from proofer.cli import main
from proofer.project import State, estimate, statistics, sweep


async def test_a_concordance_accepts_all_but_the_unticked_and_undoes_as_one(at, project):
    async with at(project) as person:
        fresh = person.text
        await person.press("c")
        assert person.screen.count("[x]") == 3
        await person.press("down", "space", "enter")
        assert "with its" in person.text and "witli much" in person.text and "with a" in person.text
        assert "witli → with in 2 places, 1 kept" in person.screen
        assert person.session.item.text == "rnill"
        await person.press("u")
        assert person.text == fresh


async def test_a_key_typed_straight_after_a_batch_answers_the_next_question(at, project):
    async with at(project) as person:
        await person.press("c", "space", "enter", "enter")
        assert "mill witli its" in person.text


async def test_a_concordance_of_a_confusion_takes_a_typed_replacement(at, project):
    async with at(project) as person:
        await person.press("C", "enter")
        assert person.screen.count("[x]") == 5
        await person.press("e", "end", "e", "enter", "enter")
        assert person.text.count("thee ") == 2 and person.text.count("with ") == 3


async def test_find_and_replace_leaves_the_unticked_undecided(at, project):
    async with at(project) as person:
        await person.press("R", *r"wit(li)\b", "enter", *r"\1d", "enter", "a", "space", "enter")
        assert (
            "lid its" in person.text and person.text.count("witli") + person.text.count("lid") == 3
        )
        assert statistics.summary(project).kept == 0
        await person.press("r", *"a b", "enter", *"one b", "enter", "enter")
        assert "one bas ket" in person.text


@pytest.mark.parametrize("pattern", ["(", "a{99999999}", "(?R)"])
async def test_a_bad_pattern_is_explained(at, project, pattern):
    async with at(project) as person:
        await person.press("R", *pattern, "enter", "enter")
        assert "The pattern" in person.screen and person.app.screen is person.review


async def test_automatic_edits_come_least_certain_first_and_can_be_reverted(at, project):
    async with at(project) as person:
        await person.press("A")
        assert person.screen.index("96%") < person.screen.index("98%")
        assert "a common word" in person.screen
        await person.press("space")
        assert "gar-\ndeu" in person.text
        await person.press("u", "enter", "g")
        assert "gar-\nden" in person.text
        assert (person.session.item.text, person.session.item.state) == ("tlie", State.AUTOMATIC)


@pytest.mark.parametrize("title", sweep.SWEEPS)
async def test_each_sweep_opens_from_the_palette(at, project_of, title):
    page = 'An arid "day, to-day and today and today, in the hоuse (of old§.\n'
    project = project_of({"1.txt": page})
    async with at(project) as person:
        await person.press("ctrl+p", *f"sweep: {title}", "enter")
        assert title in person.screen
        assert len(person.app.screen.hits) == len(sweep.SWEEPS[title](project))


async def test_checked_passages_give_an_estimate(at, project):
    async with at(project) as person:
        await person.press("enter", "P")
        assert "no passage has been checked" in person.screen
        await person.press("t", "enter", "e", *"So ", "enter", "q")
        assert "So " in person.text
        assert estimate.remaining(project).passages == 1
        assert "95% interval" in person.screen


async def test_a_random_check_says_so_and_its_answer_is_counted(at, project):
    for _ in range(14):
        project.edit(0, 0, 2, "We")
    async with at(project) as person:
        await person.press("enter")
        assert "Random check" in person.screen
        await person.press("enter", "P")
        assert "1 of 1 right" in person.screen


async def test_an_empty_list_takes_every_key(at, project):
    async with at(project) as person:
        await person.press("D", "enter", "space", "e", "g", "end", "up", "q")
        await person.press("r", *"zebra", "enter", "enter", "space", "e", "g", "enter")
        assert person.app.screen is person.review
        assert statistics.summary(project).decisions == 0


async def test_an_unticked_twin_stays_though_its_word_is_in_no_dictionary(at, project):
    async with at(project) as person:
        await person.press("r", *"witli", "enter", *"with", "enter", "space", "enter")
        assert "witli its" in person.text and person.text.count("with ") == 2


async def test_reverting_one_row_leaves_its_twins(at, project):
    async with at(project) as person:
        await person.press("A", "down", "space")
        assert person.text.count("tlie") == 1 and "tlie → the" in person.screen


@pytest.mark.parametrize("keys", ["k", "d", "l delete delete x enter"])
async def test_a_random_check_counts_however_it_is_rejected(at, project, keys):
    for _ in range(15):
        project.edit(0, 0, 2, "We")
    async with at(project) as person:
        assert "Random check" in person.screen
        await person.press(*keys.split(), "P")
        assert "0 of 1 right" in person.screen


async def test_page_furniture_is_listed_and_can_be_taken_back(at, project_of, tmp_path):
    body = "{}\nThe {} came down to the water, and\nwent up again by the old road.\n"
    pages = {f"{n}.txt": body.format(n + 10, name) for n, name in enumerate(["cat", "dog", "fox"])}
    async with at(project := project_of(pages)) as person:
        await person.press("end", "H", "F")
        assert person.screen.count("page number") == 3 and "[x] went up again" in person.screen
        await person.press("space", "space", "u")
        assert "[ ] 10" in person.screen and "[x] 11" in person.screen
    prose = project.export(tmp_path / "out", "prose").files[0].read_text()
    assert "10" in prose and "11" not in prose and prose.count("went up") == 2


async def test_a_conflict_and_a_second_round_name_the_people(at, engine, project_of, tmp_path):
    project_of().close()
    stores = [shutil.copy(tmp_path / "book.proofer", tmp_path / f"{n}.proofer") for n in "ab"]
    for store, author, answer in zip(stores, ["anna", "ben"], ["hill", "mill"], strict=True):
        with open_project(store=store, author=author, engine=engine) as project:
            project.edit(0, 12, 17, answer)
            if author == "anna":
                project.edit(0, 0, 2, "They")
    CliRunner().invoke(
        main, ["merge", *map(str, stores), "--out", str(both := tmp_path / "c.proofer")]
    )
    with open_project(store=both, author="cleo", engine=engine) as project:
        async with at(project) as person:
            assert all(
                each in person.screen for each in ("Two people", "anna", "ben", "1 conflict")
            )
            await person.press("2")
            assert "the mill" in person.text and "conflict" not in person.screen
    with open_project(store=both, author="cleo", changes_by="anna", engine=engine) as project:
        async with at(project) as person:
            assert "changes by anna" in person.screen and person.session.item.current == "They"
            await person.press("enter")
            assert project.item_at(0, 0).author == "cleo" and person.text.startswith("They")
            await person.press("u")
            assert person.session.item.via == "review"


async def test_a_row_can_be_answered_by_editing_its_line(at, project):
    async with at(project) as person:
        await person.press("A", "down", "l", "delete", "s", "enter", "enter")
        assert "saw she rnill" in person.text and "from the road" in person.text
        assert statistics.summary(project).decisions == 2


async def test_the_field_of_a_sweep_row_opens_behind_the_suspect(project_of, at):
    async with at(project_of({"1.txt": "He sat by the ro§e, the rose and the rose.\n"})) as person:
        await person.press("S", "enter", "e", "backspace", "s", "enter")
        assert person.text.startswith("He sat by the rose,")


async def test_candidates_that_were_ranked_by_a_vote_show_no_chances(project, at):
    async with at(project) as person:
        assert "60%" in person.screen
        person.session.show(replace(person.session.item, by_vote=True))
        person.review.show()
        await person.press()
        assert "60%" not in person.screen and "Enter with" in person.screen
