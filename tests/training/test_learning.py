"""What training finds, on synthetic data whose truth is known."""

import itertools

import numpy as np
import pytest

import mbpes
from mbpes.api.training import read_examples, train
from mbpes.engine.training.forest import Forest
from mbpes.engine.training.kernel import Kernel
from mbpes.engine.training.rules import conjuncts
from mbpes.engine.training.settings import CancelledError, Settings
from mbpes.grammar.syntax import Link

PAPER = """\
R1: IF a1 AND a2 THEN b1 (0.8)
R2: IF a3 THEN b1 (0.2)
R3: IF a3 AND a4 THEN b2 (0.5)
R4: IF a4 THEN b2 (-0.1)
R5: IF a5 THEN b3 (0.9)
R6: IF b1 AND b2 THEN c1 (0.7)
R7: IF b2 THEN c2 (0.8)
R8: IF b3 THEN c2 (0.6)
R9: IF c1 AND c2 THEN c3 (0.8)
"""
UNCHECKED = Settings(hold_out=False)


def accuracy(system, training, rows):
    examples = read_examples(system, rows)
    results = system.with_rules(training.text).diagnose_many(examples.cases)
    return examples.labels[system.diagnosis.name].right(results.verdict.holding).mean()


def paper_rows(*concepts):
    truth = mbpes.load_text(PAPER.replace("0.7", "0.95").replace("0.5", "0.9"))
    columns = {f"a{n}": row for n, row in enumerate(np.random.default_rng(0).random((5, 200)), 1)}
    columns |= {name: truth.diagnose_many(columns).certainties[name] for name in concepts}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def test_trained_rules_do_better_on_new_cases(pump, trained, inspections):
    assert trained.kept and trained.held_out.before.accuracy < 0.75
    assert accuracy(pump, trained, inspections(500, seed=1)) > 0.92


def test_the_papers_example_reports_on_both_subnetworks():
    training = train(mbpes.load_text(PAPER), paper_rows("c3"), settings=Settings(error_threshold=0))
    first, second = training.subnetworks
    assert (len(first.rules), first.targets) == (8, "derived")
    assert (second.rules, second.targets) == (("R9",), "data")
    assert first.error < first.start_error and second.error < second.start_error
    assert training.after.error < training.before.error / 10


def test_observed_concepts_give_back_the_true_certainties():
    rows = paper_rows("b1", "b2", "b3", "c1", "c2", "c3")
    training = train(mbpes.load_text(PAPER), rows, settings=Settings(error_threshold=1e-4))
    found = {label: r.conclusions[0].certainty.value for label, r in training.base.rules.items()}
    assert [found["R3"], found["R6"], found["R5"]] == pytest.approx([0.9, 0.95, 0.9], abs=0.04)
    assert {each.targets for each in training.subnetworks} == {"data"}


def test_a_subnetwork_stops_at_the_threshold_or_the_cap():
    system, rows = mbpes.load_text(PAPER), paper_rows("c1", "c2", "c3")
    loose = train(system, rows, settings=Settings(error_threshold=0.005, hold_out=False))
    capped = train(system, rows, settings=Settings(max_iterations=2, grow=False, hold_out=False))
    assert loose.subnetworks[0].converged and 0 < loose.subnetworks[0].iterations < 100
    assert (capped.subnetworks[0].converged, capped.subnetworks[0].iterations) == (False, 2)


def test_bpes_trains_one_network():
    training = train(mbpes.load_text(PAPER), paper_rows("c3"), settings=Settings(method="bpes"))
    assert training.kept and [each.number for each in training.subnetworks] == [0]


@pytest.mark.parametrize("kind", ["ONE", "ANY"])
def test_declarations_alone_are_enough_even_with_blanks_and_limits(kind, inspections):
    system = mbpes.load_text(
        "INPUT vibration, temperature\nINPUT grease ONE OF fresh, old\n"
        f"DIAGNOSIS fault {kind} OF sound HEALTHY, worn, hot\n"
    )

    def spoiled(rows):
        for row in rows:
            row["temperature"] = None if row["vibration"] > 6 else row["temperature"]
            row["vibration"] = "<2" if row["vibration"] < 2 else row["vibration"]
        return rows

    training = train(system, spoiled(inspections(300)), settings=UNCHECKED)
    assert accuracy(system, training, spoiled(inspections(300, seed=1))) > 0.88


def test_a_rule_that_is_too_wide_gains_a_link():
    system = mbpes.load_text("INPUT a, b YES/NO\nINPUT n\nR: IF a THEN x (0.8)\n")
    cases = enumerate(itertools.product((0, 1), (0, 1), range(20)))
    rows = [{"a": a, "b": b, "n": n % 20, "x": 0.8 * a * b} for n, (a, b, _) in cases]
    training = train(system, rows, settings=Settings(max_rules=1))
    assert "R: IF a AND b THEN x" in training.text


def test_a_rule_and_a_link_that_reach_zero_are_dropped():
    system = mbpes.load_text(
        "INPUT a, b, c YES/NO\nR1: IF a AND c [0.4] THEN x (0.8)\nR2: IF b THEN x (0.4)\n"
    )
    rows = [
        {"a": a, "b": b, "c": c, "x": 0.8 * a} for a, b, c in itertools.product((0, 1), repeat=3)
    ]
    training = train(system, rows, settings=Settings(hold_out=False, error_threshold=0))
    assert training.base.rules.keys() == {"R1"} and "IF a THEN" in training.text


def test_a_product_theory_learns_to_count_partial_matches():
    names = [f"p{n}" for n in range(7)]
    system = mbpes.load_text(
        f"SET AND = PRODUCT\nINPUT {', '.join(names)} YES/NO\nDIAGNOSIS site ONE OF motif, other\n"
        f"R1: IF {' AND '.join(names)} THEN motif (0.9)\nR2: IF NOT motif THEN other (0.9)\n"
    )
    rows = [
        {**dict(zip(names, bits, strict=True)), "site": "motif" if sum(bits) > 4 else "other"}
        for bits in itertools.product((0, 1), repeat=7)
    ]
    training = train(system, rows, settings=UNCHECKED)
    assert all(isinstance(part, Link) for part in conjuncts(training.base.rules["R1"].premise)[:7])
    cases = [{name: row[name] for name in names} for row in rows]
    found = system.with_rules(training.base).diagnose_many(cases)
    by_matches = {count: set() for count in range(8)}
    for row, diagnosis in zip(cases, found.diagnosis, strict=True):
        by_matches[sum(row.values())].add(diagnosis)
    assert by_matches[6] == {"motif"} and by_matches[3] == {"other"}
    assert training.before.accuracy < 0.8 < 0.85 < training.after.accuracy


def test_probabilities_are_calibrated_on_new_cases():
    system, rng = mbpes.load_text("INPUT x\nDIAGNOSIS kind ONE OF a, b\n"), np.random.default_rng(0)
    x = rng.uniform(0, 10, 5500)
    is_a = rng.random(5500) < np.where(x > 5, 0.75, 0.25)
    rows = [{"x": value, "kind": "a" if flag else "b"} for value, flag in zip(x, is_a, strict=True)]
    results = system.with_rules(train(system, rows[:1500]).base).diagnose_many({"x": x[1500:]})
    confidence = np.maximum(*results.probabilities.values()).mean()
    assert confidence == pytest.approx(np.mean((results.diagnosis == "a") == is_a[1500:]), abs=0.08)


def test_retraining_on_a_few_more_cases_moves_little(pump, trained, inspections):
    system, cases = pump.with_rules(trained.base), read_examples(pump, inspections(500, 2)).cases
    again = train(system, inspections(500) + inspections(10, seed=3), settings=UNCHECKED)
    before, after = (pump.with_rules(t.base).diagnose_many(cases) for t in (trained, again))
    assert np.mean(before.diagnosis != after.diagnosis) < 0.03


def test_progress_rises_reports_errors_and_can_cancel(pump, inspections):
    seen = []

    def listen(progress):
        seen.append(progress)
        if progress.done > 0.1:
            raise CancelledError

    with pytest.raises(CancelledError):
        train(pump, inspections(100), progress=listen)
    assert [each.done for each in seen] == sorted(each.done for each in seen)
    errors = [each.errors[1] for each in seen if 1 in each.errors]
    assert errors[-1] < errors[0]


def test_the_teachers_own_guesses_do_not_peek_at_the_label():
    rng = np.random.default_rng(0)
    values = rng.random((4, 200))
    for answers, (low, high) in (values[0] > 0.5, (0.9, 1)), (rng.random(200) > 0.5, (0.35, 0.65)):
        labels = np.array([~answers, answers], dtype=float)
        for model in Kernel(values, np.zeros(4, bool), labels), Forest(values.T > 0.5, labels, rng):
            assert low <= np.mean(model.guesses.argmax(axis=0) == answers) <= high


def test_on_the_public_gas_data_training_gains_on_held_out_cases(public_data):
    training = train(mbpes.load("transformer:expert"), public_data / "dga" / "pooled.csv")
    assert training.held_out.after.accuracy > training.held_out.before.accuracy + 0.03
    assert len(training.base.rules) <= 100
