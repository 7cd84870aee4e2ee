import json

import pytest

import proofer
from proofer.cli.dictionary import KINDS as OFFERED_KINDS
from proofer.engine.automata.automaton import look_up
from proofer.engine.languages import ADDED, detect_language, known_codes, load_language
from proofer.engine.languages.sources import KINDS
from proofer.vocabulary import importing
from proofer.vocabulary.wordlists import parse_word_list


def is_added(word, code="en"):
    return bool(look_up(load_language(code).words, [word])[1][0] & ADDED)


def added(dictionary, *arguments):
    rows = json.loads(dictionary("list", "--json", *arguments))
    return [(row["name"], row["kind"], row["owner"]) for row in rows if row["owner"] != "proofer"]


@pytest.mark.parametrize(
    "text",
    [
        "garefowl\t1200\nMühle\t3\n",
        "garefowl 1200\nMühle  3",
        "   1200 garefowl\n      3 Mühle\n",
        "word,count\ngarefowl,1200\nMühle,3\n,\n",
        'Birds of the north\n\n"word";"count"\n"garefowl";"1.200"\n"Mühle";"3"\n',
        '# a comment\ngarefowl,"1,200"\nMu\u0308hle,3.0\n',
        "1\tgarefowl\tnoun\t1 200\n2\tMühle\tnoun\t3\n",
        "garefowl 1000\nMühle 3\ngarefowl 200\n",
    ],
)
def test_counted_lists_as_people_save_them(text):
    assert parse_word_list(text).data.decode() == "garefowl\t1200\nMühle\t3\n"


@pytest.mark.parametrize(
    "text",
    [
        "word,count\nauk,1200\nsmew,3\nskua,7\nTotal,1210\n",
        "auk;0,5\nsmew;0,3333\nskua;0,1666\n;\nИтого;1\n",
        "auk\nsmew\nskua\nWords in all: 3\n",
    ],
)
def test_a_total_is_not_a_word(text):
    lines = parse_word_list(text).data.decode().splitlines()
    assert [line.split("\t")[0] for line in lines] == ["auk", "smew", "skua"]


def test_the_word_total_is_a_word():
    assert parse_word_list("auk 9\nsmew 8\nskua 7\ntotal 6").data.endswith(b"total\t6\n")


def test_relative_frequencies_keep_their_proportions():
    assert parse_word_list("auk 0,02\nsmew 1e-4").data == b"auk\t200\nsmew\t1\n"


def test_a_first_word_with_no_count_is_not_taken_for_a_header():
    assert parse_word_list("auk,\nsmew,4\nskua,2") == (b"auk\nsmew\t4\nskua\t2\n", 0)


def test_a_list_without_counts_keeps_every_word():
    parsed = parse_word_list("auk\nNew Romney\nSt.\n1914\nsmew 4\n")
    assert parsed == (b"auk\nNew\nRomney\nSt\nsmew\t4\n", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_add_list_and_remove(dictionary, write, encoding):
    path = write("My birds.DIC", "snowfleck\r\ngarefowlé\r\n", encoding)
    assert "My-birds (words, 2 words) to English" in dictionary("add", path, "--lang", "en")
    assert added(dictionary) == [("My-birds", "words", "you")]
    assert is_added("garefowlé")
    dictionary("remove", "My-birds")
    assert added(dictionary) == []
    assert not is_added("garefowlé")
    assert path.exists()


def test_running_text_finds_its_language_and_feeds_the_context(dictionary, write):
    text = "The snowfleck is seen on the shore in the winter, and leaves in the spring.\n" * 4
    assert "(text, 60 words) to English" in dictionary("add", write("notes.txt", text))
    assert load_language("en").texts == [text]


def test_ocr_beside_its_truth_is_not_learned(dictionary, write):
    write("pages/1.gt.txt", "the snowfleck flies")
    dictionary("add", write("pages/1.ocr.txt", "the snowflcck flies").parent, "--lang", "en")
    assert is_added("snowfleck")
    assert not is_added("snowflcck")


def test_a_name_is_not_taken_over_unasked(dictionary, write):
    dictionary("add", write("a/birds.txt", "snowfleck"), "--lang", "en")
    other = write("b/Birds.txt", "Zorbo")
    assert "--replace" in dictionary("add", other, "--lang", "en", fails=True)
    assert is_added("snowfleck")
    dictionary("add", other, "--lang", "en", "--replace", "--kind", "names")
    assert added(dictionary) == [("birds", "names", "you")]


def test_the_command_offers_every_kind():
    assert OFFERED_KINDS == KINDS


def test_bad_input_adds_nothing(dictionary, write, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "MAX_BYTES", 2**20)
    good = write("good.txt", "snowfleck")
    for arguments, cause in [
        ([tmp_path / "absent.txt"], "no such file"),
        ([write("empty.txt", "")], "no words"),
        ([write("numbers.txt", "1\n2\n")], "no words"),
        ([write("image.txt", bytes(range(256)) * 4)], "binary"),
        ([write("large.txt", "auk\n" * 2**19)], "over 1 MB"),
        ([write("other/good.txt", "auk")], "one name"),
        (["--name", "../escape"], "cannot name"),
    ]:
        assert cause in dictionary("add", good, *arguments, "--lang", "en", fails=True)
    assert "--lang" in dictionary("add", good, fails=True)
    assert "unknown language" in dictionary("add", good, "--lang", "xx", fails=True)
    assert "no dictionary called" in dictionary("remove", "good", fails=True)
    assert added(dictionary) == []


def test_a_projects_dictionary_is_its_own_and_can_be_undone(dictionary, write, tmp_path):
    store = tmp_path / "book.proofer"
    proofer.open_project(write("book.txt", "A snowfleck flew by."), store, "en").close()
    dictionary("add", write("birds.txt", "snowfleck"), "--store", store)
    assert added(dictionary, "--store", store) == [("birds", "words", "book.proofer")]
    assert not is_added("snowfleck")
    assert json.loads(dictionary("coverage", "--store", store, "--json"))["unknown"] == []

    dictionary("remove", "birds", "--store", store)
    assert added(dictionary, "--store", store) == []
    with proofer.open_project(store=store) as project:
        project.undo()
    assert len(added(dictionary, "--store", store)) == 1
    assert "is in en" in dictionary("list", "--store", store, "--lang", "de", fails=True)


def test_coverage(dictionary, write):
    dictionary("add", write("birds.txt", "snowfleck"), "--lang", "en")
    page = write("page.txt", "The snow-\nfleck and tbe sea-gull, and tbe 12.")
    report = json.loads(dictionary("coverage", page, "--json"))
    assert (report["words"], report["distinct"], report["unknown"]) == (8, 6, [["tbe", 2]])
    shares = {share["dictionary"]: share["words"] for share in report["shares"]}
    assert shares == {"English": 5 / 8, "birds": 1 / 8, "all together": 6 / 8}
    assert "75.0%" in dictionary("coverage", page)


def test_export_for_tesseract(dictionary, write, tmp_path):
    dictionary("add", write("names.txt", "McZorb"), "--lang", "en", "--kind", "names")
    out = tmp_path / "eng.user-words"
    dictionary("export", "--lang", "en", "--out", out, "--limit", 3000)
    words = out.read_text("utf-8").splitlines()
    assert words[:2] == ["McZorb", "the"]
    assert len(words) == 3001
    assert "London" in words
    assert "--replace" in dictionary("export", "--lang", "en", "--out", out, fails=True)


@pytest.mark.parametrize("code", ["nb", "norsk"])
def test_a_language_from_text_alone(dictionary, write, norwegian, code):
    sentence = "Hun hadde ikke noe å si til meg, men etter middag ble hun med ut på sjøen igjen"
    path = write("saga.txt", norwegian)
    assert "dictionary create" in dictionary("add", path, fails=True)
    assert "åø" in dictionary("create", code, path, "--name", 'Norsk "A"')
    language = load_language(code)
    assert (language.name, language.sample[0]) == ('Norsk "A"', "og")
    assert ("rn", "m") in language.look_alikes
    assert detect_language(sentence) == code
    assert detect_language("He rowed out on the lake with his sons") == "en"

    assert "already" in dictionary("create", code, path, fails=True)
    for bad in ("../nb", "und", "unknown"):
        assert "cannot be" in dictionary("create", bad, path, fails=True)
    assert "too few" in dictionary("create", "nn", write("short.txt", "ein to tre"), fails=True)
    dictionary("remove", "saga")
    dictionary("remove", "--all", "--lang", code)
    assert detect_language(sentence) == "unknown"
    assert code not in known_codes()


def test_the_engine_corrects_a_created_language(dictionary, write, norwegian):
    from proofer.engine.engine import Engine

    dictionary("create", "nb", write("saga.txt", norwegian))
    assert Engine("nb").suggest("fiskercn")[0].text == "fiskeren"
