"""What the rules say of a case before any is grown, as one voice among the teacher's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Floats
from mbpes.engine.cases import Cases
from mbpes.engine.evidence import probabilities
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.lessons import SHARPNESS

_CASES_TO_STRAY = 400
"""Tuned on this many, rules have strayed so far that the starting ones get half of the voice."""
_DISCREDITED = 0.2
"""The starting rules lose their voice when tuning alone mends this share of the labels."""


class Vote(NamedTuple):
    """Each is [outcome, case]."""

    shares: Floats
    """Probabilities, with a last row for "none of these"."""
    evidence: Floats
    """Of the tuned rules."""


class Opinion:
    """The starting rules speak as far as the cases bear them out, and the tuned ones for the rest.

    Tuned rules have taken on the habits of one source of labels, and carry over less well.
    """

    def __init__(self, start: Reasoner, tuned: Reasoner, examples: Examples) -> None:
        self._start, self.tuned, self._examples = start, tuned, examples
        self.mistakes = self._mistakes(tuned)
        """Of the tuned rules, by DIAGNOSIS."""

    def vote(self, cases: Cases, outcomes: Sequence[str]) -> Vote:
        first = probabilities(_evidence(self._start, cases, outcomes), SHARPNESS)
        evidence = _evidence(self.tuned, cases, outcomes)
        tuned = probabilities(evidence, SHARPNESS)
        mixed = tuned + self._standing * (first - tuned)
        # A missed fault is the costly error, so the starting rules may only speak against health.
        healthy = np.array([*(self.tuned.base.outcomes[name].healthy for name in outcomes), False])
        health = np.minimum(mixed[healthy], tuned[healthy])
        mixed *= (1 - health.sum(axis=0)) / np.maximum(mixed[~healthy].sum(axis=0), 1e-300)
        mixed[healthy] = health
        return Vote(mixed, evidence)

    @cached_property
    def _standing(self) -> float:
        mended = sum(self._mistakes(self._start).values()) - sum(self.mistakes.values())
        labels = sum(each.known.sum() for each in self._examples.labels.values())
        credit = np.clip(2 * (1 - mended / (_DISCREDITED * labels)), 0, 1)
        return float(credit * labels / (labels + _CASES_TO_STRAY))

    def _mistakes(self, rules: Reasoner) -> dict[str, int]:
        verdicts = rules.diagnose_cases(self._examples.cases).verdicts
        return {
            name: int((labels.known & ~labels.right(verdicts[name].holding)).sum())
            for name, labels in self._examples.labels.items()
        }


def _evidence(rules: Reasoner, cases: Cases, outcomes: Sequence[str]) -> Floats:
    evidence = rules.network.evidence(cases.aligned(rules.network.inputs)).reported
    return evidence[[rules.concept_rows[name] for name in outcomes]]
