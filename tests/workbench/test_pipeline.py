import io
import json
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from lxml import etree

from proofer import formats
from proofer.cli import main
from proofer.workbench import proposals, scf
from proofer.workbench.records import as_document


def parsed(xml):
    root = etree.fromstring(xml.encode())
    dtd = etree.DTD(str(scf.DTD))
    assert dtd.validate(root), dtd.error_log
    return root


def record(xml, ocr):
    return parsed(xml).xpath("record[@wOCR=$ocr]", ocr=ocr)[0]


@pytest.fixture(scope="module")
def proposed(run, pair):
    return run("candidates", "--lang", "en", input=run("align", *pair))


@pytest.fixture(scope="module")
def ranked(run, proposed):
    return run("rank", input=proposed)


def test_records_address_the_ocr_and_hold_whole_words(run, pair):
    xml, text = run("align", *pair), pair[0].read_text("utf-8")
    for each in parsed(xml):
        assert text.startswith(each.get("wOCR"), int(each.get("addr")))
    assert record(xml, "depart ment").get("wOrig") == "department"
    assert record(xml, "informa-\ntion").get("page") == "2"
    assert run("align", pair[0].parent) == xml


def test_several_engines_are_aligned_to_the_first(run, write):
    texts = ["a tlie cat", "a the cot", "a t he cat", "a the cat"]
    xml = run("align", *(write(f"{n}.txt", text) for n, text in enumerate(texts)))
    assert [other.get("wOCR") for other in record(xml, "tlie")] == ["the", "t he"]


def test_archives_are_folders_and_every_second_engine_counts(run, tmp_path):
    for name in "ocr", "truth", "b", "c":
        with ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            for page in "12":
                archive.writestr(f"{page}.txt", f"page {page} of {name}")
    ocr, truth, b, c = (tmp_path / f"{name}.zip" for name in ("ocr", "truth", "b", "c"))
    last = parsed(run("align", ocr, truth, "--second", b, "--second", c))[-1]
    assert [last.get("wOrig"), *last.xpath("alt/@wOCR")] == ["truth", "b", "c"]


def test_folders_pair_by_name_and_say_what_is_left_out(write, tmp_path):
    for name in ("ocr/1.txt", "ocr/2.txt", "truth/1.gt.txt", "truth/3.gt.txt"):
        write(name, name[:3])
    result = CliRunner().invoke(main, ["align", str(tmp_path / "ocr"), str(tmp_path / "truth")])
    assert [(r.get("wOCR"), r.get("wOrig")) for r in parsed(result.stdout)] == [("ocr", "tru")]
    assert "2.txt is left out" in result.stderr
    assert "3.gt.txt is left out" in result.stderr
    assert "it has no OCR" in CliRunner().invoke(main, ["align", str(tmp_path / "truth")]).stderr


@pytest.mark.parametrize("nothing", ["", "\ufeff", " \n\f"])
def test_an_empty_file_is_refused_if_named_and_pointed_out_in_a_folder(run, write, nothing):
    empty, page = write("1.ocr.txt", nothing), write("1.gt.txt", "some words")
    assert "the OCR is empty" in run("align", empty, page, refused=True)
    assert "the ground truth is empty" in run("align", page, empty, refused=True)
    assert "the file is empty" in run("evaluate", page, page, "--corrected", empty, refused=True)
    result = CliRunner().invoke(main, ["align", str(page.parent)])
    assert result.exit_code == 0
    assert "1.ocr.txt: the OCR is empty" in result.stderr


def test_ocr_is_never_taken_for_its_own_truth(run, write, tmp_path):
    for name in "1.ocr.txt", "1.gt.txt", "2.ocr.txt":
        write(name, name)
    assert parsed(run("align", tmp_path, tmp_path)).xpath("//@wOrig") == ["1.gt.txt"]


def test_candidates_and_their_scores(proposed, ranked):
    misread = record(proposed, "daugliter")
    assert (misread.get("inLex"), misread.get("origInLex")) == ("false", "true")
    assert dict(misread.find("cands/cand").attrib) == {"vCand": "daughter"}
    for candidate in parsed(ranked).iter("cand"):
        assert all(0 <= float(candidate.get(f"score{n}")) <= 1 for n in range(7))


def test_candidates_do_not_depend_on_the_truth(run, pair, proposed):
    blind = run("candidates", "--lang", "en", input=run("align", pair[0], pair[0]))
    assert parsed(blind).xpath("//@vCand") == parsed(proposed).xpath("//@vCand")


def test_rank_adds_only_the_scores_named(run, proposed):
    once = run("rank", "similarity", input=proposed)
    twice = run("rank", "--score", "context", input=once)
    assert record(once, "daugliter").find("cands/cand").keys() == ["vCand", "score1"]
    assert record(twice, "daugliter").find("cands/cand").keys() == ["vCand", "score1", "score3"]


def test_the_pipeline_plain_files_and_correct_all_agree(run, pair, ranked, tmp_path):
    piped = json.loads(run("evaluate", "--json", input=ranked))
    assert piped == json.loads(run("evaluate", *pair, "--lang", "en", "--json"))
    assert piped["word_errors_before"] == 9
    assert piped["fixed"] >= 5
    run("correct", pair[0], "--lang", "en", "--out", tmp_path)
    written = json.loads(run("evaluate", *pair, "--corrected", tmp_path, "--json"))
    del written["detection"]
    assert written.items() <= piped.items()


def test_the_precision_is_passed_down_the_pipeline(run, pair, ranked):
    strict = run("candidates", "--lang", "en", "--precision", "0.9999", input=run("align", *pair))
    piped = json.loads(run("evaluate", "--json", input=run("rank", input=strict)))
    direct = run("evaluate", *pair, "--lang", "en", "--precision", "0.9999", "--json")
    assert piped == json.loads(direct)
    assert piped["threshold"] > json.loads(run("evaluate", "--json", input=ranked))["threshold"]


def test_markup_survives_scf(run, write):
    path = write("1.md", "# Mill\n\nSee [tbe gate](a.html 'x y') and `tbe  code`, **tbe** end.\n")
    records = list(scf.read(io.BytesIO(run("align", path, path).encode()), "").records)
    original, rebuilt = formats.read(path), as_document(records)

    def hidden(document):
        return {place for span in document.markup for place in range(*span)}

    assert hidden(rebuilt) == hidden(original) & set(range(len(rebuilt.text))) != set()


def test_nothing_is_corrected_in_an_unknown_language(run, pair):
    report = json.loads(run("evaluate", *pair, "--lang", "unknown", "--json"))
    assert (report["word_errors_before"], report["changed"]) == (9, 0)


def test_another_programs_candidate_and_score_are_kept_and_weighted(run, proposed):
    root = parsed(proposed)
    options = root.xpath("record[@wOCR='miller']/cands")[0]
    etree.SubElement(options, "cand", vCand="killer", score7="0.9")
    ranked = run("rank", input=etree.tostring(root))
    foreign = parsed(ranked).xpath("//cand[@vCand='killer']")[0]
    assert foreign.get("score7") == "0.9"
    assert float(foreign.get("score1")) > 0.7
    report = json.loads(run("evaluate", "--json", "--weight", "score7=1", input=ranked))
    assert (report["changed"], report["broken"]) == (1, 1)


def test_a_long_stream_is_written_before_it_has_all_been_read(run, pair, monkeypatch):
    monkeypatch.setattr(proposals, "BOOK", 30)
    damaged = run("align", *pair).replace('wOCR="tbe"', "")
    result = CliRunner().invoke(main, ["candidates", "--lang", "en"], damaged)
    assert 'vCand="daughter"' in result.stdout
    assert "wOCR is missing" in result.stderr


def test_unusable_requests_are_refused(run, pair, proposed, ranked, write):
    assert "no such file" in run("align", pair[0], "absent.txt", refused=True)
    assert "no OCR with ground truth" in run("align", write("lone.txt", "word"), refused=True)
    assert "`proofer candidates` first" in run("rank", input=run("align", *pair), refused=True)
    assert "beauty is no score" in run("rank", "beauty", input=proposed, refused=True)
    assert "the score lm" in run("evaluate", "--weight", "lm=1", input=ranked, refused=True)
    finished = "evaluate", *pair, "--corrected", pair[1]
    assert "finished output" in run(*finished, "--threshold", "0.5", refused=True)
    assert "its own settings" in run("tune", "--store", "p.db", "--lang", "de", refused=True)
    assert "not a number" in run("evaluate", "--weight", "context=nan", input=ranked, refused=True)
