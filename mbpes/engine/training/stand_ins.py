"""Where the data has no healthy case, the starting rules' idea of health stands in for it.

Otherwise nothing would be lost by calling everything a fault, and training would do so.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mbpes.engine.arrays import Flags
from mbpes.engine.cases import Cases
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.labels import Labels
from mbpes.engine.training.made_up import scattered_cases

_TRIED, _MOST = 4000, 1000


def with_stand_ins(
    start: Reasoner, examples: Examples, rng: np.random.Generator
) -> tuple[Examples, Examples | None]:
    """The examples without the labels that dispute that idea, and made-up healthy cases."""
    lacking = {
        name: healthy
        for name, labels in examples.labels.items()
        if (healthy := np.array([start.base.outcomes[o].healthy for o in labels.outcomes])).any()
        and not labels.possible[healthy].any()
    }
    if not lacking:
        return examples, None
    labels = dict(examples.labels)
    for name, disputed in _called_healthy(start, examples.cases, lacking).items():
        own, kept = labels[name], ~disputed.any(axis=0)
        flags = own.certain & kept, own.possible & kept, own.known & kept
        labels[name] = Labels(own.outcomes, own.exclusive, *flags)
    cases = scattered_cases(start.base, examples.cases, _TRIED, rng)
    called = _called_healthy(start, cases, lacking)
    healthy_cases = np.flatnonzero(np.vstack([*called.values()]).any(axis=0))[:_MOST]
    believed = {name: _as_labels(labels[name], each) for name, each in called.items()}
    stand_ins = examples.blank_but_for(cases, believed).take(healthy_cases)
    return replace(examples, labels=labels), stand_ins if len(stand_ins) else None


def _called_healthy(start: Reasoner, cases: Cases, healthy: dict[str, Flags]) -> dict[str, Flags]:
    """By DIAGNOSIS, as [outcome, case]."""
    verdicts = start.diagnose_cases(cases).verdicts
    return {name: verdicts[name].holding & rows[:, None] for name, rows in healthy.items()}


def _as_labels(like: Labels, holding: Flags) -> Labels:
    known: Flags = np.logical_or.reduce(holding)
    return Labels(like.outcomes, like.exclusive, holding, holding, known)
