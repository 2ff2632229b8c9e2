"""Results as plain dictionaries: the form that programs read."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from mbpes.engine.arrays import Floats
from mbpes.engine.evidence import certainty
from mbpes.engine.fields import Cells, Field, Numbers, Sometimes, plain_values

if TYPE_CHECKING:
    from mbpes.engine.results import Results

DECIMALS = 9


def has_probabilities(status: str) -> bool:
    """While the answer is open, a probability would rest on values that nobody gave."""
    return status not in ("invalid", "open", "conflict")


def records(results: Results) -> list[dict[str, Any]]:
    return plain_values(record_fields(results), len(results))


def record_fields(results: Results) -> dict[str, Field]:
    concepts, evidence = results.reasoner.network.concepts, results.evidence
    bounds = np.stack([_rounded(evidence.low), _rounded(evidence.high)], axis=1)
    spelt = cache(str)
    fields: dict[str, Field] = {
        **_answer(results),
        "certainties": Numbers(concepts, _rounded(evidence.reported)),
        "bounds": Numbers(concepts, bounds),
        "advice": Cells(results.advice, lambda advice: list(map(spelt, advice))),
        "actions": Cells(results.advice, lambda advice: [vars(each).copy() for each in advice]),
        "others": {name: _answer(other) for name, other in results.others.items()},
    }
    if probabilities := results.probabilities:
        shares = Numbers(list(probabilities), np.round(list(probabilities.values()), DECIMALS))
        fields["probabilities"] = Sometimes(shares, list(map(has_probabilities, results.status)))
    return fields


def _answer(results: Results) -> dict[str, Field]:
    return {
        "diagnosis": Cells(results.diagnosis.tolist()),
        "status": Cells(results.status.tolist()),
        "holding": Cells(results.holding, list),
        "candidates": Cells(results.candidates, list),
        "ask": Cells(results.ask, list),
        "problems": Cells(results.problems, list),
    }


def _rounded(evidence: Floats) -> Floats:
    """Without rounding noise, and still short of ±1 where the evidence is finite."""
    most = np.where(np.isinf(evidence), 1.0, 1 - 10.0**-DECIMALS)
    rounded: Floats = np.clip(certainty(evidence).round(DECIMALS), -most, most) + 0.0
    return rounded
