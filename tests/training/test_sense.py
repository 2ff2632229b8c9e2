"""Trained rules must make sense to someone who reads them. All the data here is synthetic."""

from dataclasses import replace

import numpy as np
import pytest

import mbpes
from mbpes.api.training import read_examples, train
from mbpes.engine.training.draft import Draft, Task
from mbpes.engine.training.plausibility import is_telling, pointers
from mbpes.engine.training.settings import Settings
from mbpes.engine.training.vetting import vet

UNCHECKED = Settings(hold_out=False)
TWO_KINDS = "INPUT x\nDIAGNOSIS kind ONE OF a, b\n"


def rows_of(values, is_a):
    return [{"x": x, "kind": "a" if is_a(x) else "b"} for x in values]


@pytest.mark.parametrize("ramp", ["20%", "5"])
def test_a_band_that_the_data_contradicts_does_not_turn_inside_out(ramp):
    system = mbpes.load_text(
        f"{TWO_KINDS}band: IF x > 20 ~ {ramp} AND x < 30 ~ {ramp} OR x > 40 THEN a (0.9)\n"
        "rest: IF x > 0 THEN b (0.3)\n"
    )
    rows = rows_of(np.linspace(10, 60, 200), lambda x: x > 40)
    training = train(system, rows, settings=Settings(hold_out=False, grow=False))
    band = training.base.rules["band"].premise.parts[0]
    low, high = (part.right.value for part in band.parts)
    assert (low, high) != (20, 30) and high - low >= 3


def test_a_reason_that_quotes_a_moved_threshold_is_pointed_out():
    system = mbpes.load_text(
        f'{TWO_KINDS}high: IF x > 8 ~ 30% THEN a (0.8) BECAUSE "The maker allows 8 mm/s."\n'
        'low: IF x < 8 ~ 30% THEN b (0.8) BECAUSE "Class B8 of part 10.8 allows it."\n'
    )
    training = train(system, rows_of(np.linspace(1, 12, 60), lambda x: x > 5), settings=UNCHECKED)
    assert all(change.moved for change in training.changes if change.before)
    assert training.notes == ["The BECAUSE of high quotes a threshold that has moved."]


def test_a_rule_tuned_into_falsehood_gets_its_true_premise_back():
    system = mbpes.load_text(TWO_KINDS)
    examples = read_examples(system, rows_of(range(100), lambda x: x >= 90))
    task = Task(system.reasoner, system.base, Settings(), [], examples.take(np.arange(0)))
    draft = Draft(task, examples, np.random.default_rng(0), lambda *_: None)

    def vetted(label, threshold):
        rule = f"{TWO_KINDS}{label}: IF x > {threshold} ~ 1 THEN a (0.5) LEARNED FROM 3 CASES"
        draft.edit(mbpes.load_text(rule).base.rules)
        vet(draft)
        return draft.base.rules.get(label)

    assert vetted("L1", 85).learned_from == 15
    assert vetted("L1", 10).premise.right.value == 85
    assert vetted("L2", 10) is None


def test_amid_noise_each_condition_must_point_to_the_conclusion():
    in_all = np.array([100, 100]).reshape(2, 1, 1)
    typical, contrary, niche, plain_niche = (80, 30), (30, 80), (6, 4), (9, 0)
    cases = np.array([typical, contrary, niche, plain_niche]).T[:, None]
    in_favour, against = pointers(cases, in_all, distrust=1)[:, 0].tolist()
    assert in_favour == [True, False, False, True]
    assert against == [False, True, False, False]
    assert pointers(cases, in_all, distrust=0).all()
    assert is_telling(cases, in_all, strict=False)[:, 0, :2].tolist() == [
        [True, False],
        [False, True],
    ]


@pytest.mark.parametrize(("strict", "in_corner"), [(False, "a"), (True, "b")])
def test_clean_labels_teach_an_exception_unless_training_is_strict(strict, in_corner):
    system, rng = (
        mbpes.load_text("INPUT x, y\nDIAGNOSIS kind ONE OF a, b\n"),
        np.random.default_rng(0),
    )
    x, y = rng.uniform(0, 10, (2, 600))
    is_a = (x > 6) | ((x < 2) & (y < 3))
    rows = [{"x": p, "y": q, "kind": "ab"[not f]} for p, q, f in zip(x, y, is_a, strict=True)]
    trained = system.with_rules(
        train(system, rows, settings=replace(UNCHECKED, strict=strict)).base
    )
    found = trained.diagnose_many({"x": [1, 1, 4, 8], "y": [1, 7, 1, 7]})
    assert found.diagnosis.tolist() == [in_corner, "b", "b", "a"]


def test_strict_training_keeps_written_rules_near_what_was_written():
    system = mbpes.load_text(
        f"{TWO_KINDS}high: IF x > 8 ~ 30% THEN a (0.9)\nlow: IF x < 8 ~ 30% THEN b (0.9)\n"
        "wrong: IF x < 4 THEN a (0.9)\n"
    )
    rows = rows_of(np.linspace(1, 12, 300), lambda x: x > 4)
    usual, strict = (
        train(system, rows, settings=replace(UNCHECKED, grow=False, strict=strict)).base.rules
        for strict in (False, True)
    )
    assert usual["high"].premise.right.value < 5.5 < strict["high"].premise.right.value < 8
    assert "wrong" not in usual and 0.7 < strict["wrong"].conclusions[0].certainty.value < 0.9
