"""The labels that could only teach the wrong thing."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mbpes.engine.arrays import Flags
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.stand_ins import lacking_health
from mbpes.engine.verdict import OPEN


def disputed(start: Reasoner, examples: Examples) -> dict[str, Flags]:
    """By DIAGNOSIS with no healthy case: the faulty cases that the rules call healthy."""
    lacking = lacking_health(start.base, examples)
    verdicts = start.diagnose_cases(examples.cases).verdicts if lacking else {}
    return {
        name: verdicts[name].holding[healthy].any(axis=0) & examples.labels[name].known
        for name, healthy in lacking.items()
    }


def unanswerable(start: Reasoner, examples: Examples) -> dict[str, Flags]:
    """By DIAGNOSIS: the cases left open by a blank, unless they are half of all or more.

    To answer them, training would guess from the other inputs, in rules untrue of whole cases.
    """
    has_blank = np.isnan(examples.cases.values).any(axis=0)
    if not has_blank.any():
        return {}
    verdicts, found = start.diagnose_cases(examples.cases).verdicts, {}
    for name, labels in examples.labels.items():
        left_open = has_blank & (verdicts[name].status == OPEN) & labels.known
        if 2 * left_open.sum() < labels.known.sum():
            found[name] = left_open
    return found


def without_misleading_labels(start: Reasoner, examples: Examples) -> Examples:
    labels = dict(examples.labels)
    for name, cases in *disputed(start, examples).items(), *unanswerable(start, examples).items():
        labels[name] = labels[name].without(cases)
    return replace(examples, labels=labels)
