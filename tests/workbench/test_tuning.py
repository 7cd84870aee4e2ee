import pytest

from proofer import open_project
from proofer.engine.analysis import merit
from proofer.engine.engine import Engine
from proofer.engine.model import Model
from proofer.errors import ProoferError
from proofer.screens.app import ProoferApp
from proofer.screens.tuning import ROWS, TuningScreen
from proofer.workbench.records import aligned
from proofer.workbench.samples import read_samples
from proofer.workbench.trial import Setting, Verdict
from proofer.workbench.tuning import on_decisions, on_ground_truth, require_nothing_to_lose


@pytest.fixture
def tuner_for(pair):
    def tuner_for(out, model=None):
        samples = list(read_samples(pair, pytest.fail))
        return on_ground_truth(Engine("en", model), aligned(samples[0]), samples, "mill", out)

    return tuner_for


def shown(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def test_tune_find_the_optimum_look_at_a_class_and_save(tuner_for, tmp_path):
    screen = TuningScreen(tuner_for(tmp_path / "mill.model"))
    app = ProoferApp(screen)
    async with app.run_test(size=(80, 24)) as pilot:
        at_first = screen.left
        await pilot.press(*["shift+left"] * 20)
        assert screen.setting.threshold == 0.01
        assert "not saved" in shown(app)
        await pilot.press("o")
        assert screen.left <= at_first
        assert f"9 → {screen.left}" in shown(app)
        await pilot.press(*["down"] * (ROWS.index(Verdict.CORRECTED) - 1), "enter")
        assert "His daugliter [daughter] brought" in shown(app)
        await pilot.press("escape", "home", "down", "right", "s")
    saved = Model.load(tmp_path / "mill.model")
    assert (saved.threshold, saved.weights) == screen.setting
    assert saved.weights["similarity"] != 0


async def test_an_unsaved_setting_is_not_left_by_one_key(tuner_for):
    app = ProoferApp(TuningScreen(tuner_for(None)))
    async with app.run_test() as pilot:
        await pilot.press("left", "s", "q")
        assert "again leaves it" in shown(app)
        assert "--out FILE" in next(iter(app._notifications)).message


def test_a_saved_model_gives_the_probabilities_that_were_on_the_screen(tuner_for, tmp_path):
    tuner = tuner_for(tmp_path / "mill.model")
    weights = {**tuner.saved.weights, "frequency": -0.3, "context": 0.2}
    tuner.save(Setting(0.5, weights))
    again = tuner_for(None, Model.load(tmp_path / "mill.model"))
    assert again.saved == tuner.saved
    expected = tuner.trial.rank(tuner.scoring(weights)).score
    assert again.trial.rank(again.scoring(weights)).score == pytest.approx(expected, abs=1e-4)
    assert expected != pytest.approx(
        tuner.trial.rank(tuner.scoring(dict.fromkeys(weights, 0))).score
    )


def test_a_project_is_tuned_on_what_was_shown_before_each_answer(pair, tmp_path):
    with open_project([pair[0]], tmp_path / "mill.proofer", "en") as project:
        with pytest.raises(ProoferError, match="nothing to tune on"):
            on_decisions(project)
        item = project.item_at(0, project.documents[0].text.index("daugliter"))
        project.decide(item, item.text)
        tuner = on_decisions(project)
        ranking = tuner.trial.rank(tuner.scoring(tuner.saved.weights))
        before = merit(item.candidates[0].probability, item.keep)
        assert ranking.score == pytest.approx([before], abs=1e-3)
        assert tuner.trial.verdicts(ranking, 0.01).tolist() == [Verdict.INFELICITOUS_CORRECTION]
        tuner.save(tuner.saved._replace(threshold=0.93))
        assert project.tuning[0] == 0.93


def test_saved_weights_count_once_for_earlier_and_later_decisions(pair, tmp_path):
    def decide(word):
        item = project.item_at(0, project.documents[0].text.index(word))
        project.decide(item, item.text)
        return merit(item.candidates[0].probability, item.keep)

    def merits(tuner, weights):
        return tuner.trial.rank(tuner.scoring(weights)).score

    with open_project([pair[0]], tmp_path / "mill.proofer", "en") as project:
        untuned = decide("daugliter")
        tuner = on_decisions(project)
        weights = {**tuner.saved.weights, "similarity": -1.0, "confusion": -1.0}
        on_screen = merits(tuner, weights)[0]
        assert 1 - on_screen > 2 * (1 - untuned)
        tuner.save(Setting(0.5, weights))
        later = decide("cbildren")
        assert merits(on_decisions(project), weights) == pytest.approx([on_screen, later], abs=5e-4)


def test_only_the_same_model_may_be_saved_over(tmp_path):
    Model("en", threshold=0.9).save(path := tmp_path / "mill.model")
    require_nothing_to_lose(path, Model("en"))
    with pytest.raises(ProoferError, match="training would be lost"):
        require_nothing_to_lose(path, Model("de"))


def test_tune_will_not_save_over_a_file_that_is_no_model(run, pair):
    assert "not a proofer model" in run("tune", *pair, "--out", pair[1], refused=True)
