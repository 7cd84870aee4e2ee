from proofer.screens import preferences
from proofer.screens.start import StartScreen


async def test_the_newest_project_is_one_key_away(at, tmp_path):
    for name in ("old", "gone", "new"):
        (tmp_path / f"{name}.proofer").touch()
        preferences.remember_project(tmp_path / f"{name}.proofer")
    (tmp_path / "gone.proofer").unlink()
    async with at(start := StartScreen(tmp_path)) as person:
        assert "gone" not in person.screen
        await person.press("enter")
    assert start.picked.path == (tmp_path / "new.proofer").resolve()


async def test_the_picker_opens_a_file_in_a_folder(at, tmp_path):
    (tmp_path / "том [1]").mkdir()
    (tmp_path / "том [1]/page.txt").touch()
    async with at(start := StartScreen(tmp_path)) as person:
        await person.press("end", "enter", "left", "enter", "down", "enter")
    assert start.picked.path == tmp_path / "том [1]/page.txt"


async def test_a_folder_opens_as_a_book(at, tmp_path):
    (tmp_path / "pages").mkdir()
    async with at(start := StartScreen(tmp_path)) as person:
        await person.press("end", "o")
    assert start.picked.path == tmp_path / "pages"
