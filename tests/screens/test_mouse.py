async def test_a_click_answers_as_the_key_beside_it_would(at, project):
    async with at(project) as person:
        await person.click("5%")
        assert "wit its" in person.text
        await person.click("keep rnill")
        assert "Kept rnill" in person.screen
        await person.click("undo")
        assert "Undone: keeping rnill" in person.screen
        await person.click("doubtful  ")
        await person.click("type another")
        await person.press("ctrl+u", *"hill")
        await person.click("done")
        assert "hill wit its" in person.text


async def test_a_drag_over_words_makes_them_one_question(at, project):
    async with at(project) as person:
        await person.pilot.mouse_down(person.review.book, offset=(6, 1))
        await person.pilot.mouse_up(person.review.book, offset=(2, 1))
        await person.press("e", "ctrl+u", *"I spy", "enter")
        assert person.text.startswith("I spy the rnill")


async def test_the_field_takes_the_mouse_and_a_selection(at, project):
    async with at(project) as person:
        await person.press("l")
        await person.pilot.click(person.review.field.box, offset=(3, 0))
        await person.press(*["shift+right"] * 3, "ctrl+c", *"met ", "ctrl+v", "enter")
        assert person.text.startswith("We met saw the")


async def test_a_menu_takes_a_click(at, project):
    async with at(project) as person:
        await person.press("S")
        await person.click("Mixed scripts")
        assert "Nothing was found" in person.screen
