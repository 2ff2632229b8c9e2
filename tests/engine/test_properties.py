import json
import random

import pytest

import mbpes
from mbpes.engine.fields import json_texts
from mbpes.engine.partition import partition
from mbpes.engine.records import record_fields
from tests.support.plain import Plain
from tests.support.random_bases import random_base, random_case

SEEDS = range(25)


def columns(cases, base):
    return {name: [case.get(name) for case in cases] for name in base.inputs}


def draw(seed, missing, count=25):
    rng = random.Random(seed)
    return [random_case(rng, missing) for _ in range(count)]


@pytest.mark.parametrize("missing", [0, 0.25])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_network_equals_the_plain_evaluator(seed, missing):
    system = mbpes.load_text(random_base(seed).text)
    cases = draw(seed, missing)
    results = system.diagnose_many(columns(cases, system.base))
    for case, result in zip(cases, results, strict=True):
        plain = Plain(system.base, case)
        assert result.certainties == pytest.approx(plain.certainties, abs=1e-6)
        for concept, bounds in plain.bounds.items():
            assert result.bounds[concept] == pytest.approx(bounds, abs=1e-6)
        assert set(result.holding) == plain.holding()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_completion_stays_within_the_bounds_and_keeps_what_holds(seed):
    system = mbpes.load_text(random_base(seed, defaults=False).text)
    for case in draw(seed, 0.25, count=10):
        partial = system.diagnose(case)
        filled = [other | case for other in draw(seed + 1, 0, count=40)]
        completions = system.diagnose_many(columns(filled, system.base))
        for concept, (low, high) in partial.bounds.items():
            assert completions.bounds[concept][0].min() >= low - 1e-9
            assert completions.bounds[concept][1].max() <= high + 1e-9
        for holding in completions.holding:
            assert set(partial.holding) <= set(holding) <= set(partial.candidates)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_open_case_asks_for_all_that_it_needs_and_only_what_is_missing(seed):
    system = mbpes.load_text(random_base(seed, defaults=False, certain=False).text)
    for case, truth in zip(draw(seed, 0.4, count=10), draw(seed + 1, 0), strict=False):
        result = system.diagnose(case)
        assert bool(result.ask) == (result.status == "open")
        assert not set(result.ask) & set(case)
        answered = system.diagnose(case | {name: truth[name] for name in result.ask})
        assert answered.status != "open"
        assert set(answered.holding) == set(system.diagnose(truth | case).holding)


@pytest.mark.parametrize("seed", SEEDS)
def test_shuffling_the_statements_changes_nothing(seed):
    base = random_base(seed)
    lines = base.text.splitlines()
    random.Random(seed).shuffle(lines)
    written, shuffled = mbpes.load_text(base.text), mbpes.load_text("\n".join(lines))
    cases = columns(draw(seed, 0.2), base)
    assert shuffled.diagnose_many(cases).records() == written.diagnose_many(cases).records()
    assert partition(shuffled.base) == partition(written.base)


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_a_case_gets_the_same_answer_alone_and_in_a_batch(seed):
    system = mbpes.load_text(random_base(seed).text)
    cases = draw(seed, 0, count=12) + draw(seed, 0.3, count=12)
    cases += [cases[0] | {"x": "<2", "y": ">7"}, cases[1] | {"z": -1}]
    batch = system.diagnose_many(columns(cases, system.base)).records()
    for case, together in zip(cases, batch, strict=True):
        alone = system.diagnose(case).record()
        if alone["status"] == "invalid":
            together["problems"] = [each.split("column ")[1] for each in together["problems"]]
        assert alone == together


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_json_by_column_is_the_json_of_each_record(seed):
    more = 'SET SCALE = 2 ADVICE hot: "Cool it, 50 % or 一半." WITHIN 1 DAY'
    system = mbpes.load_text(random_base(seed).text + more)
    cases = [*draw(seed, 0), *draw(seed, 0.3), {"x": "<2"}, {"x": 'a "word"\n'}]
    results = system.diagnose_many(columns(cases, system.base))
    expected = [json.dumps(each, ensure_ascii=False) for each in results.records()]
    assert list(json_texts(record_fields(results), len(results))) == expected


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_an_explanation_adds_up_to_the_certainty(seed):
    system = mbpes.load_text(random_base(seed, certain=False).text)
    for case in draw(seed, 0.2, count=4):
        explanation = system.explain(case)
        plain = Plain(system.base, case)
        for account in map(explanation.account, system.base.concepts):
            for each in account.contributions:
                truth = plain.truth(each.rule.premise)
                assert each.premise.truth == pytest.approx(truth, abs=1e-6)
            if any(each.fired for each in account.contributions):
                assert sum(each.share for each in account.contributions) == pytest.approx(1)
        assert all(outcome in explanation.why_not(outcome) for outcome in explanation.rivals)
