import json
import random

import pytest
from scipy import stats

from proofer.workbench.evaluation import evaluate
from proofer.workbench.records import Option, Record, aligned
from proofer.workbench.samples import read_samples
from proofer.workbench.significance import signed_rank_test
from proofer.workbench.trial import THRESHOLDS, Trial, Verdict, WeightedMean


def record(ocr, truth, listed="", **options):
    """`listed` says whether the dictionary has the `ocr` and the `truth`."""
    return Record(
        ocr,
        truth,
        in_lexicon="ocr" in listed,
        truth_in_lexicon="truth" in listed,
        options=[Option(text, {"probability": score}) for text, score in options.items()],
    )


CLASSES = {
    Verdict.LEFT_RIGHT: record("sun,", "sun.", "ocr truth", son=0.2),
    Verdict.CORRECTED: record("tbe", "the", "truth", the=0.9),
    Verdict.FALSE_FRIEND: record("lie", "he", "ocr truth"),
    Verdict.TOO_CAUTIOUS: record("aud", "and", "truth", **{"and": 0.4}),
    Verdict.WRONG_CANDIDATE: record("cal", "cat", "truth", call=0.8, cat=0.1),
    Verdict.WRONG_CANDIDATE_AND_BELOW_THRESHOLD: record("dcg", "dog", "truth", dig=0.3),
    Verdict.INFELICITOUS_CORRECTION: record("Thom", "Thom", them=0.6),
    Verdict.NO_CHANCE_I: record("Pica1", "Picae"),
    Verdict.NO_CHANCE_II: record("Turdns", "Turdus", turns=0.7),
}


def test_each_class_has_its_verdict():
    trial = Trial(list(CLASSES.values()))
    ranking = trial.rank(WeightedMean(trial.options)({"probability": 1}))
    assert trial.verdicts(ranking, 0.5).tolist() == list(CLASSES)


def test_the_figures_of_a_small_case():
    report = evaluate(list(CLASSES.values()), 0.5, {})
    assert (report["word_errors_before"], report["word_errors_after"]) == (7, 7)
    assert set(report["remaining"].values()) == {1}
    assert report["top"] == pytest.approx({"1": 200 / 7, "3": 300 / 7, "10": 300 / 7})
    assert report["detection"] == pytest.approx(
        {"wrong": 7, "flagged": 7, "precision": 600 / 7, "recall": 600 / 7}
    )
    assert report["coverage"]["all"] == pytest.approx(600 / 9)


def test_the_wilcoxon_test_is_paired_by_page():
    pages = [record("x" * page + "a", "a", a=0.9) for page in range(1, 7)]
    for number, each in enumerate(pages):
        each.page = number
    test = evaluate(pages, 0.5, {})["wilcoxon"]
    assert (test["pages"], test["better"], test["p_value"]) == (6, 6, 1 / 2**6)
    assert evaluate(pages, 1, {})["wilcoxon"]["p_value"] is None


@pytest.mark.parametrize("seed", range(5))
def test_the_signed_rank_test_agrees_with_scipy(seed):
    chance = random.Random(seed)
    with_ties = [[3, *(chance.randint(-3, 5) for _ in range(size))] for size in (7, 300)]
    distinct = [size * chance.choice((-1, 1, 1)) for size in range(1, 41)]
    for differences in (*with_ties, distinct):
        expected = stats.wilcoxon(differences, alternative="greater")
        assert signed_rank_test(differences) == pytest.approx(tuple(expected))


def test_errors_evaluate_and_tune_give_one_error_rate(run, write):
    truth = write("1.gt.txt", "It was, as he said, a well-known fact—none denied it. The end came")
    ocr = write("1.ocr.txt", "The end 12 It was. as be said a well known fact—nonc denied it. ~")
    errors = json.loads(run("errors", ocr, truth, "--json"))
    evaluated = json.loads(run("evaluate", ocr, truth, "--corrected", ocr, "--json"))
    trial = Trial(aligned(next(read_samples([ocr, truth], pytest.fail))))
    left = trial.errors_left(trial.rank(WeightedMean([])({})), 0.5)
    assert errors["error_rate"] == evaluated["wer_before"] == 100 * left / trial.words


def noisy_records(seed):
    """The score `good` knows the truth more often than not, and `bad` does not."""
    chance = random.Random(seed)
    for page in range(200):
        truth = chance.choice("abc")
        options = [
            Option(text, {"good": (chance.random() + (text == truth)) / 2, "bad": chance.random()})
            for text in chance.sample("abc", chance.randint(0, 3))
        ]
        guarded = chance.random() < 0.1
        yield Record(
            chance.choice("abc"), truth, 0, " ", str(page), guarded=guarded, options=options
        )


@pytest.mark.parametrize("seed", range(3))
def test_the_curve_equals_applying_each_threshold(seed):
    trial = Trial(list(noisy_records(seed)))
    ranking = trial.rank(WeightedMean(trial.options)({"good": 1, "bad": 1}))
    curve = trial.curve(ranking)
    for place, threshold in enumerate(THRESHOLDS):
        outcomes = list(zip(trial.corrected(ranking, threshold), trial.records, strict=True))
        errors = sum(text != each.truth for text, each in outcomes)
        assert curve.errors[place] == trial.errors_left(ranking, threshold) == errors
        assert curve.damaged[place] == sum(text != e.truth == e.ocr for text, e in outcomes)


def test_the_optimum_drops_a_useless_score_and_keeps_to_a_bound_on_harm():
    records = list(noisy_records(0))
    plain, best = (evaluate(records, 0.5, {}, optimise) for optimise in (False, True))
    assert best["weights"]["good"] > 5 * best["weights"]["bad"]
    assert best["word_errors_after"] < plain["word_errors_after"]
    trial = Trial([record("Thom", "Thom", them=0.6), *[record("tbe", "the", the=0.4)] * 2])
    scoring, weights = WeightedMean(trial.options), {"probability": 1}
    assert trial.optimum(scoring, weights, ()).threshold == 0.4
    assert trial.optimum(scoring, weights, (), harm=0.02).threshold > 0.6


def test_typography_is_scored_by_collapsed_words(run, write):
    paths = write("p.pred.txt", "aaaa fffFf NNN aa"), write("p.gt.txt", "aaaa fffff aaa aa")
    report = json.loads(run("evaluate", "--typography", *paths, "--json"))
    assert report["collapsed_word_error_rate"] == 25


def test_the_tables_show_the_rates(run, pair):
    tables = run("evaluate", *pair, "--corrected", pair[1])
    assert tables.splitlines()[1].split()[2:] == ["9", "0", "10.00%", "0.00%", "100.00%"]


def test_an_empty_ocr_file_is_a_dropped_page(run, write, tmp_path):
    pages = {"1.ocr.txt": "a b", "1.gt.txt": "a b", "2.ocr.txt": "", "2.gt.txt": "c d e"}
    for name, text in pages.items():
        write(name, text)
    for paths in ([tmp_path], [tmp_path, tmp_path]):
        report = json.loads(run("evaluate", "--json", input=run("align", *paths)))
        assert (report["words"], report["word_errors_before"]) == (5, 3)
