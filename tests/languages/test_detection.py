import pytest

from proofer.engine.languages import UNKNOWN_LANGUAGE, detect_language
from proofer.engine.languages.description import user_folder
from proofer.engine.languages.detection import detect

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
        ("Les enfans étoient fortis de la maifon, & n'avoient rien dit", "fr"),
        ("De menschen zijn zoo groot niet als zy wel denken", "nl"),
        ("Hvad hafva de gjort af mitt bref, frågade han äfven", "sv"),
        ("Han havde ikke kjendt nogen, der kunde gjøre det saa godt", "da"),
        ("Quando el rey dixo que su muger havia salido de la ciudad", "es"),
        ("Elle não sabia aquella historia, mas ouviu-a com attenção", "pt"),
        ("Egli avea già veduto que' principj negli studj della natura", "it"),
        ("Historja o tem dobrem i piękném dziecku była mu znana", "pl"),
        ("Wšickni lidé gsau swobodni a každý má swé práwo", "cs"),
        ("Він довго дивився у вікно і думав про те, що буде завтра", "uk"),
        ("tbe", "en"),
        ("hello world", "en"),
        ("Guten Morgen", "de"),
        ("привет", "ru"),
        ("", "en"),
        ("1234 ... !", "en"),
    ],
)
def test_short_noisy_and_old_texts(text, code):
    assert detect_language(text) == code


@pytest.mark.parametrize("times", [1, 300])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Serbian", "Стари рибар је изашао из куће пре него што је сунце изашло."),
        ("Macedonian", "Стариот рибар излезе од куќата пред да изгрее сонцето, но не се врати."),
        ("Belarusian", "Стары рыбак выйшаў з хаты, калі яшчэ было цёмна, але ён не вярнуўся."),
        ("Hungarian", "Az öreg halász még napkelte előtt elment a házból, és nem jött vissza."),
        ("Catalan", "El vell pescador va sortir de casa amb els seus fills, però no va tornar."),
        ("Norwegian", "Hun hadde ikke noe å si til meg, men etter middag ble hun med ut igjen."),
        ("Estonian", "Vana kalur läks kodust välja juba enne päikest, aga ta ei tulnud tagasi."),
        ("Slovak", "Starý rybár odišiel z domu ešte pred svitaním a už sa nikdy nevrátil."),
        ("Romanian", "Bătrânul pescar a plecat de acasă înainte de răsărit și nu s-a mai întors."),
        ("Latin", "Piscator senex ante lucem domo exiit, neque enim uxori quid ageret dixit."),
        ("", "Mvuvi mzee aliondoka nyumbani kabla jua halijachomoza, lakini hakurudi tena kwao."),
        ("", "Ο γέρος ψαράς έφυγε από το σπίτι πριν βγει ο ήλιος."),
        ("", "καλημέρα"),
        ("", "הדייג הזקן יצא מביתו לפני הזריחה"),
        ("", "老渔夫在日出之前离开了家。"),
    ],
)
def test_a_language_that_proofer_lacks_is_not_another_one(name, text, times):
    assert detect(f"{text} " * times) == (UNKNOWN_LANGUAGE, name)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [("", ("magyar", "")), ("quoted_only = true", (UNKNOWN_LANGUAGE, "Magyar"))],
)
def test_a_language_that_the_user_described(keys, expected):
    (user_folder() / "magyar").mkdir(parents=True)
    (user_folder() / "magyar" / "language.toml").write_text(
        f'name = "Magyar"\nalphabet = "abc"\n{keys}\n[words]\nfrequencies = "hu"'
    )
    assert detect("Az öreg halász még nem jött vissza, és a felesége nagyon félt.") == expected


def test_quotations_do_not_make_a_book_unknown():
    assert detect_language((ENGLISH * 2 + "Ο γέρος ψαράς έφυγε από το σπίτι. ") * 20) == "en"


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


def test_the_worst_pages_of_the_corpus_are_not_unknown(shared):
    for name in ("bg-icdar19", "fi-natlib", "ru-civil18"):
        pages = (shared / "corpus" / "dev" / name).glob("*.ocr.txt")
        assert {detect_language(path.read_text("utf-8")) for path in pages} == {name[:2]}
