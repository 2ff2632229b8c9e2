"""A cell such as `<5` is answered for every value in it."""

import random

import numpy as np
import pytest

import mbpes
from tests.support.random_bases import NUMBERS, random_base, random_case

BANDS = [
    ("a / b BETWEEN 0.31 AND 0.32", {"a": "<5", "b": 10}),
    ("a / b = 0.31", {"a": "<5", "b": 10}),
    ("a / b BETWEEN 0.31 AND 0.3100001", {"a": "<5", "b": "<5"}),
    ("b / a BETWEEN 0.00031 AND 0.00032", {"a": ">5000", "b": 10}),
    ("abs(a - b) < 0.001", {"a": "<5", "b": 3.3}),
    ("a * (5 - a) > 6.2 AND a * b < 24", {"a": "<5", "b": 10}),
    ("1 / (a - b) < -1000", {"a": "<5", "b": 3.3}),
    ("sqrt(a - b) < 0.01", {"a": "<5", "b": 3.3}),
    ("a BETWEEN 1.1 AND 1.2 AND b BETWEEN 3.1 AND 3.2", {"a": "<5", "b": "<5"}),
    ("default(a, 0) / b BETWEEN 0.31 AND 0.32 ~ 1%", {"a": "<5", "b": 10}),
    ("a.rise BETWEEN 8.3 AND 8.31", {"a": 10, "a.previous": "<5", "b": 1}),
]
STATE = "INPUT a, b DIAGNOSIS state ONE OF ok, bad IF b >= 0 THEN ok (0.5)\n"


@pytest.mark.parametrize(("band", "case"), BANDS)
def test_a_narrow_band_of_arithmetic_leaves_the_case_open(band, case):
    result = mbpes.load_text(f"{STATE}IF {band} THEN bad (0.9)").diagnose(case)
    cells = {name for name, cell in case.items() if isinstance(cell, str)}
    assert (result.status, set(result.candidates)) == ("open", {"ok", "bad"})
    assert set(result.ask) == cells
    assert "measure more finely" in result.problems[0]
    assert result.bounds["bad"][1] >= 0.5


@pytest.mark.parametrize(("band", "case"), BANDS)
@pytest.mark.parametrize("premise", ["NOT ({})", "NOT banded"])
def test_advice_does_not_overlook_a_band(band, case, premise):
    rules = f'{STATE}ADVICE IF {premise.format(band)}: "Carry on."\n'
    system = mbpes.load_text(rules + f"IF {band} THEN banded" * ("banded" in premise))
    result = system.diagnose(case)
    assert (result.diagnosis, result.advice) == ("ok", [])
    assert system.diagnose(dict.fromkeys(case, 1) | {"a": 50}).advice


@pytest.mark.parametrize(
    ("premise", "case"),
    [
        ("a / b < 0.3 OR a / b >= 0.3", {"a": "<5", "b": 10}),
        ("a / b < 0.3 OR a / b >= 0.3", {"a": ">1", "b": 10}),
        ("a > 0 OR a <= 0", {"a": "<5", "b": "<5"}),
        ("a + b < 3 OR a + b >= 3", {"a": "<5", "b": "<5"}),
        ("NOT (a / (a + b) > 2)", {"a": "<5", "b": "<5"}),
        ("a * (5 - a) < 6.3", {"a": "<5", "b": 1}),
        ("a < 9 OR a / b BETWEEN 0.31 AND 0.32", {"a": "<5", "b": "<5"}),
    ],
)
def test_a_threshold_that_changes_nothing_leaves_the_case_decided(premise, case):
    rules = f'{STATE}IF {premise} THEN bad (0.9) ADVICE IF {premise}: "Act."'
    result = mbpes.load_text(rules).diagnose(case)
    assert (result.diagnosis, [each.text for each in result.advice]) == ("bad", ["Act."])


def test_a_cell_that_does_not_matter_is_not_named():
    rules = f"{STATE}INPUT c IF a / b BETWEEN 0.31 AND 0.32 AND c < 9 THEN bad (0.9)"
    assert mbpes.load_text(rules).diagnose({"a": "<5", "b": 10, "c": "<5"}).ask == ["a"]


def test_a_case_that_cannot_be_proved_is_open():
    rules = f"{STATE}IF a * b - b * a < 0.0001 THEN bad (0.9)"
    result = mbpes.load_text(rules).diagnose({"a": "<5", "b": "<5"})
    assert (result.status, result.ask) == ("open", ["a", "b"])


def narrow_bands(rng):
    lines = []
    for outcome in ("hot", "worn", "well"):
        x, y = rng.sample(NUMBERS, 2)
        quantity = rng.choice([f"{x} / {y}", f"{x} * {y}", f"{x} - {y} / 3", "ratio"])
        start = round(rng.uniform(0.1, 3), 2)
        band = f"{quantity} BETWEEN {start} AND {start + 0.03:.2f}"
        lines.append(f"IF {band} THEN {outcome} ({rng.choice([0.95, -0.95])})")
        lines.append(f'ADVICE IF NOT ({band}): "Clear of {outcome}."')
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(20))
def test_no_value_within_the_cells_overturns_an_answer(seed):
    rng, spread = random.Random(seed), np.random.default_rng(seed)
    system = mbpes.load_text(random_base(seed).text + narrow_bands(rng))
    for _ in range(12):
        case = random_case(rng, 0.05)
        dense = {name: [value] * 2000 for name, value in case.items()}
        for name in rng.sample(NUMBERS, rng.choice([1, 1, 2, 3])):
            limit, below = rng.choice([0.5, 2, 5, 8]), rng.random() < 0.7
            case[name] = f"{'<' if below else '>'}{limit}"
            dense[name] = spread.uniform(*((0, limit) if below else (limit, 10)), 2000)
        result, within = system.diagnose(case), system.diagnose_many(dense)
        for holding in set(within.holding):
            assert set(result.holding) <= set(holding), case
            if result.status in ("decided", "inconclusive"):
                assert set(result.holding) == set(holding), case
        assert all(set(result.advice) <= set(advice) for advice in set(within.advice)), case
