import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.research import registry as registry_module
from wearable_vo2.research.monitoring.overview import overview
from wearable_vo2.research.predict import predict_rows
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.research.training import candidates
from wearable_vo2.research.training.candidates import CANDIDATES

PROBES = simulated_cohort(5, seed=3)


def estimates(model, home=None):
    return [row[:4] for row in predict_rows(PROBES, model, home=home).rows]


def test_promotion_and_rollback(run, csv_of, train_quickly):
    def promoted():
        return [row["version"] for row in csv_of("models") if row["promoted"] == "true"]

    for seed in range(3):
        train_quickly(seed=seed)
    assert promoted() == ["v1"]
    run("models", "promote", "v3")
    assert promoted() == ["v3"]
    assert estimates("promoted") == estimates("v3") != estimates("v1")
    run("models", "rollback")
    assert promoted() == ["v1"]
    assert "v1 (promoted)" in run("models", "show").stdout
    run("models", "rollback")
    assert promoted() == []
    assert run("models", "rollback").exit_code == run("models", "promote", "v9").exit_code == 1


def test_home_may_stand_before_or_after_the_subcommand(run, train_quickly, tmp_path):
    train_quickly(home=tmp_path)
    assert "v1" in run("models", "--home", tmp_path, "show", "1").stdout
    assert "v1" in run("models", "show", "1", "--home", tmp_path).stdout


@pytest.mark.parametrize("candidate", CANDIDATES)
def test_every_candidate_opens_from_skops_and_refits_to_the_same_model(train_quickly, monkeypatch, home, candidate):
    train_quickly(simulated_cohort(60), candidates=(candidate,), keep=(4,), folds=2)
    upgraded = shutil.copytree(home, home.with_name("upgraded"))
    with monkeypatch.context() as patch:
        patch.delattr(candidates, "fit")
        stored = estimates("v1")
    monkeypatch.setattr("sklearn.__version__", "99.0")
    monkeypatch.setattr("skops.io.load", lambda *args, **kwargs: pytest.fail("another release's file was opened"))
    assert estimates("v1", upgraded) == stored


def test_a_run_that_dies_while_storing_leaves_no_version(train_quickly, monkeypatch):
    train_quickly()
    with monkeypatch.context() as patch:
        patch.setattr(registry_module, "write_atomically", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            train_quickly(seed=1)
    assert Registry().numbers() == [1]
    assert train_quickly().number == 2
    assert estimates("v2") == estimates("v1")


def test_versions_stored_at_once_get_a_number_each(train_quickly):
    card, model = train_quickly(), Registry().load(1)
    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(lambda _: Registry().add(card, model).number, range(4))) == [2, 3, 4, 5]


def test_the_first_stored_format_still_opens():
    home = Path(__file__).parent / "home_format_1"
    (row,) = predict_rows([{"id": 1, "sex": "female", "age": 40, "bmi": 24}], "promoted", home=home).rows
    assert row.vo2max == pytest.approx(37.35, abs=0.05)
    assert (len(overview(home).pairs), len(overview(home).queue)) == (5, 1)


@pytest.mark.parametrize(("content", "cause"), [(json.dumps({"format": 99}), "newer wearable-vo2"), ("{", "damaged")])
def test_a_newer_or_damaged_file_is_refused_clearly(train_quickly, home, content, cause):
    train_quickly()
    (home / "research" / "models" / "v1" / "card.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        Registry().cards()


def test_a_kill_at_any_write_of_the_first_version_leaves_it_promoted_or_absent(train_quickly, monkeypatch, tmp_path):
    card, model = train_quickly(), Registry().load(1)
    for writes in range(5):
        registry, left = Registry(tmp_path / str(writes)), iter(range(writes))
        with monkeypatch.context() as patch, suppress(StopIteration):
            patch.setattr("os.fsync", lambda _, left=left: next(left))
            patch.setattr(registry_module, "remove_drafts", lambda _: None)
            registry.add(card, model, promote=True)
        assert (registry.numbers(), registry.promoted()) in (([], None), ([1], 1))
        registry.add(card, model, promote=True)
        assert registry.promoted() == 1


def test_a_first_model_that_lost_weight_and_height_is_not_promoted(run, save):
    rows = [
        {key: value for key, value in row.items() if key not in ("weight_kg", "height_cm")}
        | {"weight": round(row["weight_kg"] * 2.2), "height": round(row["height_cm"] / 2.54)}
        for row in simulated_cohort(150)
    ]
    result = run("train", save(rows), "--candidates", "ols")
    assert "v1 is not promoted: it learnt without weight and height" in result.stderr
    assert Registry().promoted() is None
    assert "learnt without weight" in run("models", "promote", "v1").stderr


def test_only_a_version_that_beats_the_shipped_model_takes_its_place(train_quickly):
    rows = simulated_cohort(150)
    as_shipped = [row | {"vo2max": each.vo2max} for row, each in zip(rows, predict_rows(rows).rows, strict=True)]
    weak = train_quickly(as_shipped)
    assert ("does not beat the shipped model" in weak.shortcomings[0], Registry().promoted()) == (True, None)
    assert (train_quickly().shortcomings, Registry().promoted()) == ((), 2)
    assert ("v2" in [each.other for each in train_quickly(seed=1).comparisons], Registry().promoted()) == (True, 2)
