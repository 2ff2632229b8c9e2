"""Keeping each new rule true of the real cases that it covers, however tuning moves it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mbpes.engine.training import pruning
from mbpes.engine.training.draft import Draft
from mbpes.grammar.syntax import Rule

_LEAST_SUPPORT, _LEAST_SUPPORT_AMID_NOISE = 3, 0.01
_MOST_ASKED = 10
_FIRING = 0.3
_SLACK = 0.03


def vet(draft: Draft, slack: float = _SLACK, *, restore: bool = True) -> None:
    """Merge twins, count each new rule's real cases, and drop what is not true of them.

    The other rules lean on one that was true before it was tuned. So with `restore` it is not
    dropped: it gets its last true premise back, and keeps that.
    """
    draft.edit(pruning.without_twins(draft.new_rules))
    edits = _true_parts(draft, slack)
    restored = {}
    for label, rule in draft.new_rules.items():
        if (true := edits[label]) and true.conclusions == rule.conclusions:
            draft.vetted[label] = rule.premise
        elif restore and label in draft.vetted and label not in draft.pinned:
            restored[label] = replace(rule, premise=draft.vetted[label])
    draft.pinned.update(restored)
    draft.edit(edits | restored)


def _true_parts(draft: Draft, slack: float) -> dict[str, Rule | None]:
    lessons = draft.given.take(np.flatnonzero(draft.given.real))
    presence = lessons.presence(np.arange(len(lessons)))
    amid_noise = _LEAST_SUPPORT_AMID_NOISE * draft.distrust * len(lessons)
    least = np.clip(amid_noise, _LEAST_SUPPORT, _MOST_ASKED)
    found = {}
    for label, truths in draft.truths_of_new_rules(lessons).items():
        truth = pruning.all_of(truths, draft.base.product)
        support = int((truth >= _FIRING).sum())
        rule = replace(draft.base.rules[label], learned_from=support)
        true = pruning.true_of_its_cases(rule, truth, presence, lessons.weights, slack)
        found[label] = true if support >= least else None
    return found
