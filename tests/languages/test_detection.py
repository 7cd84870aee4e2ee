import pytest

from proofer.engine.languages import detect_language

BULGARIAN = "Вчера отидохме в планината и се върнахме късно вечерта, защото пътят беше затворен. "
ENGLISH = "The keeper said that he would not open the gate before the morning had come. "
FRENCH = "Mais non, mon cher ami, je ne vous ai jamais dit une chose pareille. "
RUSSIAN = "Он долго смотрел в окно и думал о том, что ему скажут завтра на службе. "


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Tlie old rnan walked slowly clown tbe lane", "en"),
        ("Es ſey ein Theil der Thiere, die ſich nicht rühren", "de"),
        ("Онъ былъ въ то время еще молодъ и не имѣлъ никакого состоянія", "ru"),
        ("Тѣ бѣха дошли въ града, за да търсятъ мѫжа си", "bg"),
        ("Wiime wuonna oliwat wiljawarat warsin wähäiset", "fi"),
        ("Мон эрян велесэ ды важодян школасо", "myv"),
        ("hello world", "en"),
        ("Guten Morgen", "de"),
        ("привет", "ru"),
        ("", "en"),
        ("καλημέρα", "en"),
        ("1234 ... !", "en"),
    ],
)
def test_short_noisy_and_old_texts(text, code):
    assert detect_language(text) == code


def test_a_mixed_text_names_its_main_language_first():
    assert detect_language((BULGARIAN * 6 + ENGLISH) * 5) == "bg+en"
    assert detect_language((BULGARIAN + ENGLISH * 3) * 5) == "en+bg"


def test_french_passages_do_not_pass_for_english():
    assert detect_language((RUSSIAN * 3 + FRENCH) * 5) == "ru+fr"


def test_a_long_text_is_sampled_throughout():
    assert detect_language(ENGLISH * 200 + RUSSIAN * 20_000) == "ru"


def test_every_set_of_the_corpus(shared):
    for folder in (shared / "corpus" / "dev").iterdir():
        text = "\n".join(path.read_text("utf-8") for path in sorted(folder.glob("*.ocr.txt")))
        mixed = {"bg-mixed": "bg+en", "ru-mixed": "ru+fr"}
        expected = mixed.get(folder.name, folder.name.split("-")[0])
        assert detect_language(text) == expected
