"""One fit of a base to some examples: its numbers, and then its structure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mbpes.engine.training.draft import Draft
from mbpes.engine.training.pruning import without_dead_parts
from mbpes.engine.training.restructuring import POLISHING, ROUNDS, ROUNDS_TO_RESUME, restructure
from mbpes.engine.training.rules import edited, softened
from mbpes.engine.training.subnetworks import SubNetworkReport, train_subnetworks
from mbpes.engine.training.vetting import vet
from mbpes.grammar.syntax import Rule
from mbpes.kb.base import RuleBase

_TRUTHS_OF_NO_MATCH = 0.002, 0.02, 0.08, 0.15, 0.3
_LAST_SLACK = 0.08
"""Nothing is retuned after the last vetting, so it drops only what is plainly false."""


@dataclass(frozen=True)
class Fit:
    base: RuleBase
    """With rounded numbers, but not yet with its text."""
    anchors: Mapping[str, Rule]
    subnetworks: list[SubNetworkReport]
    ungrown: RuleBase
    """As it stood when only its numbers had been tuned."""


def fit(draft: Draft) -> Fit:
    steps, threshold = draft.settings.max_iterations, draft.settings.error_threshold
    if draft.start.product and draft.settings.grow:
        _soften(draft)
    if draft.settings.method == "mbpes":
        reports = train_subnetworks(draft, until=0.15)
        errors = draft.tune(POLISHING, 2 * steps, 0.15, 0.3)
    else:
        errors = draft.tune("Training the whole network", 3 * steps, 0, 0.3)
        needed = next((at for at, error in enumerate(errors) if error <= threshold), len(errors))
        figures = errors[0], errors[-1], needed, errors[-1] <= threshold
        reports = [SubNetworkReport(0, tuple(draft.start.rules), "data", *figures)]
    ungrown = draft.base
    if draft.settings.grow and errors[-1] > threshold:
        restructure(draft, ungrown, ROUNDS)
    return Fit(_finished(draft), draft.anchors, reports, ungrown)


def resume(draft: Draft, trial: Fit) -> Fit:
    """Carry on from a fit to fewer of the same cases, so that its rules keep their labels."""
    draft.base, draft.anchors = trial.base, dict(trial.anchors)
    if not draft.new_rules:
        errors = draft.tune(POLISHING, draft.settings.max_iterations, 0, 0.3)
    if draft.new_rules or (draft.settings.grow and errors[-1] > draft.settings.error_threshold):
        restructure(draft, trial.ungrown, ROUNDS_TO_RESUME)
    return replace(trial, base=_finished(draft), anchors=draft.anchors)


def _soften(draft: Draft) -> None:
    """A product of exact matches has no gradient once two fail, so try weaker links first."""
    strict, base, cases = draft.learner(), draft.base, draft.sample()[0]
    rules = [base.rules[label] for label in strict.labels if label not in draft.scope.frozen]
    best: tuple[float, dict[str, Rule]] = strict.loss(cases), {}
    for floor in _TRUTHS_OF_NO_MATCH:
        edits = {rule.label: softened(rule, floor) for rule in rules if rule.learned_from is None}
        draft.base = edited(base, edits)
        best = min(best, (draft.learner().loss(cases), edits), key=lambda each: each[0])
    draft.base = edited(base, best[1])
    draft.anchors |= best[1]


def _finished(draft: Draft) -> RuleBase:
    draft.edit(draft.tuned.numbers.rules(tidy=True))
    draft.edit(without_dead_parts(draft.base, draft.base.rules, draft.start))
    vet(draft, _LAST_SLACK, restore=False)
    return draft.base
