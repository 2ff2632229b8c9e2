"""What training never does."""

import random
import re
import subprocess
import sys

import numpy as np
import pytest

import mbpes
from mbpes.api.training import read_examples, train
from mbpes.engine.cases import Cases
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training import trainer
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.rules import conjuncts, numbers_of
from mbpes.engine.training.scoring import Answers
from mbpes.engine.training.settings import Settings
from mbpes.grammar import syntax as s
from mbpes.kb.build import from_text
from mbpes.kb.queries import inputs_read, names_in
from tests.support.random_bases import random_base, random_case

QUICK = Settings(max_iterations=15, hold_out=False)


def hard_comparisons(rule):
    nodes = s.walk(rule.premise)
    return [node for node in nodes if isinstance(node, s.Compare | s.Between) and not node.ramp]


def signs(rule):
    return {(each.concept.name, each.certainty.value > 0) for each in rule.conclusions}


@pytest.mark.parametrize("seed", range(6))
def test_on_random_bases_only_trainable_things_change_and_the_text_is_all(seed):
    text = re.sub(r"(?m)^(R\d*[05]:.*)", r"FIXED \1", random_base(seed).text)
    start, rng = from_text(text.replace("\n", "  # kept\n")), random.Random(seed)
    rows = [random_case(rng, 0.1 * (seed % 2)) for _ in range(60)]
    columns = {name: [row.get(name) for row in rows] for name in start.inputs}
    labels = ["hot" if r.get("x", 0) > 4 else "worn" if r.get("a") else "well" for r in rows]
    examples = Examples.read(start, Cases.read(start.inputs, columns, 60), {"state": labels})
    training = trainer.train(start, {}, examples, QUICK)
    loaded = from_text(training.text)
    assert training.changes and loaded.rules == training.base.rules
    assert Answers.of(Reasoner(loaded), examples).score(loaded.scale) == training.after
    assert (loaded.inputs, loaded.concepts) == (start.inputs, start.concepts)
    for label in start.rules.keys() & loaded.rules.keys():
        old, new = start.rules[label], loaded.rules[label]
        assert old == new or not old.fixed
        assert signs(new) <= signs(old)
        assert all(each in hard_comparisons(old) for each in hard_comparisons(new))
    assert all(label in loaded.rules for label, rule in start.rules.items() if rule.fixed)
    changed = tuple(f"{change.label}:" for change in training.changes)
    untouched = [line for line in start.text.splitlines() if not line.startswith(changed)]
    assert [line for line in training.text.splitlines() if line in untouched] == untouched
    assert not re.search(r"\.\d{5}", training.text)


def test_comments_and_spacing_survive_around_changed_numbers(pump, trained):
    old, new = (re.search(r"warm:.*", each.text)[0] for each in (pump, trained))
    assert old != new and re.sub(r"[\d.]+", "", old) == re.sub(r"[\d.]+", "", new)
    assert 'BECAUSE "A worn bearing shakes."' in trained.text


def test_learned_rules_are_fit_to_sign(trained):
    learned = [rule for rule in trained.base.rules.values() if rule.learned_from is not None]
    assert learned
    for rule in learned:
        assert len(conjuncts(rule.premise)) <= 4 and len(rule.conclusions) <= 3
        assert 3 <= rule.learned_from < 0.7 * len(trained.examples)
        assert all(0 < abs(each.certainty.value) <= 0.95 for each in rule.conclusions)
        if signs(rule) & {("worn", True), ("hot", True)}:
            assert "faulty" in names_in(rule.premise)


def test_an_optional_input_never_becomes_necessary(trained):
    rules = trained.base.rules.values()
    assert not any("current" in inputs_read(trained.base, rule.premise) for rule in rules)


def test_ramps_and_thresholds_stay_within_bounds(pump, trained):
    old, new = (numbers_of(each.base.rules["wear"]) for each in (pump, trained))
    for key in (key for key in old.keys() & new.keys() if key[0] != "certainty"):
        was, now = old[key][0].value, new[key][0].value
        assert now <= 100 if key[0] == "width" else was / 2 <= now < was


@pytest.mark.parametrize("most", [6, 8])
def test_max_rules_is_a_limit(pump, inspections, most):
    training = train(pump, inspections(200), settings=Settings(max_rules=most, hold_out=False))
    assert len(training.base.rules) <= most


@pytest.mark.parametrize("gate", ["IF faulty AND ", "IF "])
@pytest.mark.parametrize("kind", ["ONE OF sound", "ANY OF sound"])
def test_faulty_cases_alone_raise_no_false_alarms(pump, inspections, gate, kind):
    pump = mbpes.load_text(pump.text.replace("IF faulty AND ", gate).replace("ONE OF sound", kind))
    rows = inspections(600, seed=5)
    training = train(pump, [r for r in rows if r["fault"] != "sound"][:60], settings=QUICK)
    healthy = read_examples(pump, [row for row in rows if row["fault"] == "sound"]).cases
    before, after = (each.diagnose_many(healthy) for each in (pump, pump.with_rules(training.base)))
    assert np.mean(after.diagnosis != "sound") <= np.mean(before.diagnosis != "sound") + 0.02
    assert {change.label for change in training.changes}.isdisjoint(["at_ease", "shaking", "warm"])
    assert "no case of sound" in training.notes[0]
    assert "Add healthy cases" in training.notes[1]
    assert all(each.diagnosis != "sound" for each in training.disagreements)


@pytest.mark.parametrize("kind", ["ONE OF sound", "ANY OF sound"])
def test_faulty_cases_alone_turn_no_fault_into_health(pump, kind):
    text = pump.text.replace("IF faulty AND ", "IF ").replace("ONE OF sound", kind)
    pump, rng = mbpes.load_text(text), np.random.default_rng(0)
    rows = [
        {"vibration": 12 + n % 9, "temperature": 40 + n / 3, "fault": "worn"} for n in range(60)
    ]
    rows += [{"vibration": 1 + n / 3, "temperature": 95 + n % 9, "fault": "hot"} for n in range(60)]
    trained = pump.with_rules(train(pump, rows, settings=QUICK).base)
    grid = {"vibration": rng.uniform(0, 25, 2000), "temperature": rng.uniform(30, 110, 2000)}
    before, after = (each.diagnose_many(grid).diagnosis for each in (pump, trained))
    was_fault = np.isin(before, ["worn", "hot"])
    assert np.mean(np.isin(after[was_fault], ["worn", "hot"])) > 0.99


def test_with_no_healthy_case_or_rule_nothing_is_trained():
    system = mbpes.load_text("INPUT x\nDIAGNOSIS state ONE OF ok HEALTHY, low, high\n")
    training = train(system, [{"x": x, "state": "low" if x < 20 else "high"} for x in range(40)])
    assert not training.kept and "call everything a fault" in training.reason


def test_cases_left_open_by_a_blank_breed_no_guessing_rules():
    system = mbpes.load_text(
        "INPUT x, y\nDIAGNOSIS state ONE OF ok HEALTHY, hot, worn\n"
        "IF x < 5 ~ 1 AND y < 5 ~ 1 THEN ok (0.9)\n"
        "IF x > 5 ~ 1 THEN hot (0.9)\nIF y > 5 ~ 1 THEN worn (0.9)\n"
    )
    rng, rows = np.random.default_rng(0), []
    for n in range(240):
        state = ["ok", "hot", "worn"][n % 3]
        x, y = (rng.uniform(0, 4) + 6 * (state == fault) for fault in ("hot", "worn"))
        rows.append({"x": x, "y": y, "state": state} | ({"xy"[n % 2]: None} if n % 5 == 0 else {}))
    training = train(system, rows, settings=Settings(hold_out=False))
    assert all(rule.learned_from is None for rule in training.base.rules.values())
    assert "left open by a blank" in training.notes[0]


def test_faulty_cases_alone_still_teach_which_fault_it_is(pump):
    rows = [
        {"vibration": 9 + n % 7, "temperature": 40 + n, "fault": "hot" if n > 45 else "worn"}
        for n in range(70)
    ]
    training = train(pump, rows)
    assert training.kept and training.held_out.after.accuracy > 0.9


def test_a_trial_too_close_to_call_is_followed_by_another():
    system = mbpes.load_text("INPUT x\nDIAGNOSIS kind ONE OF a, b\nIF x > 5 ~ 1 THEN a (0.8)\n"
                             "IF x < 5 ~ 1 THEN b (0.8)\n")  # fmt: skip
    x, chance = np.random.default_rng(0).uniform(0, 10, (2, 500))

    def folds(is_a, seed):
        rows = [{"x": value, "kind": "ab"[not flag]} for value, flag in zip(x, is_a, strict=True)]
        return train(system, rows, settings=Settings(seed=seed, grow=False)).held_out.folds

    assert {folds(x > 7, seed) for seed in range(4)} == {1}
    assert max(folds(x + chance / 2 > 5.3, seed) for seed in range(4)) > 1


def test_cases_that_a_fixed_rule_forbids_are_reported(pump, inspections):
    rows = [{"vibration": 1, "temperature": 150, "fault": "sound"}, *inspections(20)]
    (left_out,) = train(pump, rows, settings=QUICK).left_out
    assert (left_out.case, left_out.label, left_out.rules) == (0, "sound", ("scalding",))


def test_a_change_that_breaks_a_test_is_left_out_and_the_rest_kept():
    system = mbpes.load_text(
        "R1: IF a THEN x (0.9)\nR2: IF b THEN y (0.9)\n"
        'TEST "firm": a = 1, b = 0 EXPECT x BETWEEN 0.85 AND 0.95\n'
    )
    rows = [{"a": n / 9, "b": 1 - n / 9, "x": n / 18, "y": 0.5 - n / 18} for n in range(10)]
    training = train(system, rows, settings=Settings(grow=False))
    assert [change.label for change in training.changes] == ["R2"]
    assert "Left out 1 change" in training.notes[-1]


def test_training_steers_clear_of_an_always_supported_outcome():
    system = mbpes.load_text(
        "DIAGNOSIS d ANY OF x\nR1: IF a THEN p (0.95)\nR2: IF NOT p THEN x (0.9)\n"
    )
    rows = [{"a": n / 20, "x": 0.9 - 0.3 * n / 20} for n in range(21)]
    training = train(system, rows, settings=Settings(grow=False))
    assert training.kept and not training.notes
    assert system.with_rules(training.text).diagnose({"a": 1}).status == "inconclusive"


def test_rules_that_are_right_already_come_back_untouched():
    system = mbpes.load_text("R1: IF a THEN x (0.9)\n")
    training = train(system, [{"a": n / 20, "x": 0.9 * n / 20} for n in range(21)])
    assert not training.kept and training.text == system.text and not training.changes


def test_a_column_that_the_rules_need_is_named_when_nothing_is_right(pump):
    rows = [{"temperature": 20 + n, "fault": "worn" if n % 2 else "sound"} for n in range(20)]
    training = train(pump, rows, settings=Settings(max_iterations=10, grow=False))
    assert not training.kept and "no vibration" in training.reason


def test_one_case_cannot_be_checked_and_so_changes_nothing(pump, inspections):
    training = train(pump, inspections(1) * 3)
    assert not training.kept and "too few" in training.reason


def test_labels_that_are_noise_do_not_score_well_on_held_out_cases():
    system, rng = mbpes.load_text("INPUT x, y\nDIAGNOSIS d ONE OF a, b\n"), random.Random(0)
    rows = [{"x": rng.random(), "y": rng.random(), "d": rng.choice("ab")} for _ in range(500)]
    assert train(system, rows).held_out.after.accuracy < 0.62


@pytest.mark.parametrize("labels", [["hot"], ["hot", "cold"]])
def test_awkward_data_gives_finite_numbers(labels):
    """A certainty of 1, a constant column, one class, x/0 and an overflow mark."""
    system = mbpes.load_text(
        "INPUT x, y, z\nLET r = x / y\nDIAGNOSIS d ONE OF hot, cold\n"
        "IF r > 2 ~ 50% THEN hot\nIF z > 1 ~ 1 AND x < 1 ~ 0.5 THEN cold (1), hot (-1)\n"
    )
    values = [(n % 4 + n // 20 if n else 1e308, n % 3, labels[n % len(labels)]) for n in range(60)]
    rows = [{"x": x, "y": y, "z": 5, "d": label} for x, y, label in values]
    training = train(system, rows, settings=QUICK)
    rules = training.base.rules.values()
    assert np.isfinite([n.value for r in rules for n, _ in numbers_of(r).values()]).all()
    assert np.isfinite(training.after.error) and training.after.error <= training.before.error


def test_a_selection_holds_only_the_chosen_changes(pump, trained):
    everything = trained.select([change.label for change in trained.changes])
    assert (everything.text, everything.score) == (trained.text, trained.after)
    assert trained.select([]).text == pump.text
    one = trained.select(["warm"])
    assert [k for k, rule in one.base.rules.items() if rule != pump.base.rules.get(k)] == ["warm"]
    assert one.held_out.accuracy < everything.held_out.accuracy
    assert max(effect.right for effect in trained.effects.values()) > 0


def test_the_same_seed_gives_the_same_file_in_any_process(pump, inspections, tmp_path):
    (tmp_path / "pump.rules").write_text(pump.text)
    script = (
        "import mbpes; from mbpes.api.training import train\n"
        "from mbpes.engine.training.settings import Settings\n"
        f"rows, settings = {inspections(300)!r}, Settings(max_iterations=10, hold_out=False)\n"
        "print(train(mbpes.load('pump.rules'), rows, settings=settings).text)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env={"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second and b"LEARNED" in first
