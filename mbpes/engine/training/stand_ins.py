"""Where the data has no healthy case, the starting rules' idea of health stands in for it.

Otherwise nothing would show where health ends, and training would move that line at will.
"""

from __future__ import annotations

import numpy as np

from mbpes.engine.arrays import Flags
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.labels import Labels
from mbpes.engine.training.made_up import scattered_cases
from mbpes.kb.base import RuleBase

_TRIED, _MOST = 4000, 1000


def lacking_health(base: RuleBase, examples: Examples) -> dict[str, Flags]:
    """For each DIAGNOSIS whose HEALTHY outcome has no case: which of its outcomes that is."""
    found = {}
    for name, labels in examples.labels.items():
        healthy = np.array([base.outcomes[outcome].healthy for outcome in labels.outcomes])
        if healthy.any() and not labels.possible[healthy].any():
            found[name] = healthy
    return found


def stand_ins(start: Reasoner, examples: Examples, rng: np.random.Generator) -> list[Examples]:
    """Made-up cases that the rules call healthy, and others that they call faulty."""
    lacking = lacking_health(start.base, examples)
    if not lacking:
        return []
    cases = scattered_cases(start.base, examples.cases, _TRIED, rng)
    verdicts, found = start.diagnose_cases(cases).verdicts, []
    for name, healthy in lacking.items():
        holding, like = verdicts[name].holding, examples.labels[name]
        for side in healthy[:, None], ~healthy[:, None]:
            known: Flags = np.logical_or.reduce(holding & side)
            # In a ONE OF any fault will do, so that real cases may still teach which it is.
            certain = holding & side & (not like.exclusive or side.sum() == 1)
            labels = Labels(like.outcomes, like.exclusive, certain, side & known, known)
            if known.any():
                made_up = examples.blank_but_for(cases, {name: labels})
                found.append(made_up.take(np.flatnonzero(known)[:_MOST]))
    return found
