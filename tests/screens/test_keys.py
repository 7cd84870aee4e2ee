import random
from pathlib import Path

import pytest
from textual._xterm_parser import XTermParser
from textual.events import Key, Paste

from proofer.errors import ProoferError
from proofer.screens import preferences
from proofer.screens.hits.checklist import Checklist
from proofer.screens.hits.concordance import Concordance
from proofer.screens.hits.furniture import FurnitureList
from proofer.screens.keys import keys_file, on_latin_keyboard
from proofer.screens.progress import ProgressScreen, SampleScreen
from proofer.screens.review.screen import ReviewScreen
from proofer.screens.start import StartScreen
from proofer.screens.widgets import field

SCREENS = (
    ReviewScreen,
    Concordance,
    Checklist,
    FurnitureList,
    ProgressScreen,
    SampleScreen,
    StartScreen,
)
TABLES = {"field": field.COMMANDS} | {
    section: commands for screen in SCREENS for section, commands in screen.tables().items()
}


@pytest.mark.parametrize("section", TABLES)
def test_every_key_is_documented(section):
    manual = (Path(__file__).parents[2] / "docs/keys.md").read_text(encoding="utf-8")
    table = manual.split(f"`[{section}]`\n")[1].split("\n#")[0]
    rows = [row.strip("| ").split(" | ") for row in table.splitlines() if row.startswith("| ")]
    documented = {row[-1].strip("`"): row[0].replace("`", "") for row in rows[1:]}
    assert documented == {each.name: each.labels or "palette" for each in TABLES[section]}


@pytest.mark.parametrize("screen", SCREENS)
def test_every_command_has_keys_of_its_own(screen):
    commands = [command for table in screen.tables().values() for command in table]
    keys = [key for command in commands for key in command.keys.split()]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("layout", "sent", "meant"),
    [
        ("Russian", "т з Г ctrl+я .", "n p U ctrl+z /"),
        ("Bulgarian phonetic", "н п У ctrl+з ь", "n p U ctrl+z x"),
        ("Bulgarian BDS", "х з К ctrl+ю е", "n p U ctrl+z e"),
    ],
)
def test_keys_keep_their_places(layout, sent, meant):
    assert [on_latin_keyboard(key, layout) for key in sent.split()] == meant.split()


async def test_cyrillic_keys_command_the_screen_and_type_in_the_field(at, project):
    async with at(project) as person:
        await person.press("у", "ctrl+г", *"тут", "enter")
        assert "тут its" in person.text
        await person.press("г", "ctrl+p", *"keyboard", "enter", *"bds", "enter", "х")
        assert person.session.item.text == "rnill"
    assert preferences.recall("keyboard") == "Bulgarian BDS"


async def test_a_bulgarian_book_points_out_the_other_layouts(at, project_of):
    async with at(project_of(language="bg")) as person:
        await person.press("т")
        assert "Russian layout" in person.screen


async def test_escape_with_a_letter_on_its_heels_is_two_keys(at, project):
    async with at(project) as person:
        await person.press("e")
        person.app.post_message(Key("alt+n", "n"))
        await person.press()
        assert person.session.item.text == "rnill" and not person.review.field.display


def test_escape_is_not_lost_before_enter():
    assert [key.key for key in XTermParser().feed("\x1b\r")] == ["escape", "enter"]


async def test_pasted_text_is_never_taken_for_keys(at, project):
    async with at(project) as person:
        person.app.post_message(Paste("a\nk"))
        await person.press("e", "ctrl+u")
        person.app.post_message(Paste("near\nto"))
        await person.press("enter")
        assert "near to its" in person.text and len(project.events("decision")) == 1


async def test_remapped_keys_work_and_are_shown(at, project):
    keys_file().write_text('[review]\nkeep = "n f5"\n', encoding="utf-8-sig")
    async with at(project) as person:
        assert "n keep" in person.screen and "n next" not in person.screen
        await person.press("space", "т")
        assert "Kept witli" in person.screen and len(project.events("decision")) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[review\n", "line 1"),
        ("[reviews]\n", "reviews is not one of the sections"),
        ("[review]\nkep = 'k'\n", "no command kep"),
        ("[review]\nkeep = 'control+k'\n", "not a list of keys"),
        ("[review]\nkeep = 'k'\nedit = 'k'\n", "gives k to two commands"),
    ],
)
def test_a_bad_key_file_is_explained(project, content, cause):
    keys_file().write_text(content)
    with pytest.raises(ProoferError, match=cause):
        ReviewScreen(project)


async def test_help_and_the_palette_reach_every_command(at, project):
    async with at(project, (100, 90)) as person:
        titles = {command.title for command in person.review.commands}
        offered = {title for title, *_ in person.review.palette()}
        assert titles - offered == {"Accept another candidate", "Find a command by name"}
        await person.press("?")
        assert all(title in person.screen for title in titles)


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_is_typed_nothing_breaks_and_all_can_be_undone(at, project_of, seed):
    lot = random.Random(seed)
    keys = [key for table in TABLES.values() for each in table for key in each.keys.split()]
    # These leave the app, or lead to what does.
    barred = {"q", "ctrl+q", "ctrl+c", "ctrl+p", ":", "X"}
    keys = [key for key in keys if key not in barred] + ["enter", "escape"] * 15
    project = project_of(
        {"1.txt": "\n \nrnill\f\fwitli tlie", "2.txt": "-", "3.txt": "a gar-\ndeu\n"}
    )
    async with at(project, lot.choice([(80, 24), (30, 8)])) as person:
        fresh = person.text
        for _ in range(10):
            await person.press(*lot.choices(keys, k=20))
        assert project.events("decision")
        while project.undo():
            pass
        assert person.text == fresh


async def test_a_remapped_key_wins_over_a_default_of_another_section(at, project):
    keys_file().write_text('[everywhere]\nhelp = "w"\n')
    async with at(project) as person:
        await person.press("w")
        assert "Remap them" in person.screen
