"""Where the error stays high: grow rules and links, retune, and keep those that matter."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mbpes.engine.arrays import Floats
from mbpes.engine.training import pruning
from mbpes.engine.training.conditions import Condition, conditions_for, truths_of
from mbpes.engine.training.draft import Draft
from mbpes.engine.training.growth import Grower
from mbpes.engine.training.learner import Survey
from mbpes.engine.training.links import linked_rules
from mbpes.engine.training.opinion import Opinion
from mbpes.engine.training.prospect import Prospect
from mbpes.engine.training.rules import conjuncts, unchecked
from mbpes.engine.training.teacher import with_made_up_cases
from mbpes.engine.training.vetting import vet
from mbpes.grammar.syntax import Rule
from mbpes.kb.base import RuleBase

ROUNDS, ROUNDS_TO_RESUME = 6, 2
POLISHING = "Polishing all together"

_MOST_RULES, _MORE_THAN_WRITTEN = 100, 20
_RULES_PER_ROUND, _LINKS_PER_ROUND = 24, 2
_OVERGROWTH = 1.3
_RETUNE, _LAST = 50, 110
# Real cases alone give chance gains of a few units, which made-up ones average away.
_LEAST_GAIN, _MORE_FOR_A_LINK = 4.0, 2.0
_LEAST_GAIN_TAUGHT, _GAIN_TO_SHARE = (0.1, 1.0), 3.0
_GOOD_ENOUGH = 0.005
_MISTAKES_TO_STUDY = 12
_GROWING = "Growing rules and links"


def restructure(draft: Draft, ungrown: RuleBase, rounds: int) -> None:
    """`ungrown` has the tuned numbers and no new rule. Its mistakes say how much is to be done."""
    opinion = Opinion(draft.task.start, unchecked(ungrown, draft.functions), draft.examples)
    mistakes = opinion.mistakes
    settled = {
        outcome
        for name, labels in draft.examples.labels.items()
        for outcome in labels.outcomes
        if mistakes[name] <= _GOOD_ENOUGH * labels.known.sum()
    }
    conditions = conditions_for(draft.scope, draft.functions, draft.given.cases)
    lessons = draft.given
    if sum(mistakes.values()) >= min(_MISTAKES_TO_STUDY, len(draft.examples) / 2):
        lessons = with_made_up_cases(lessons, draft.scope, opinion, conditions, draft.rng)
        draft.teach(lessons)
    has_teacher = lessons is not draft.given
    draft.distrust = 1.0 if draft.settings.strict else lessons.noise * has_teacher
    least = _least_gain_taught(conditions) / lessons.noise**0.5 if has_teacher else _LEAST_GAIN
    if draft.new_rules or has_teacher:
        draft.tune(_GROWING, _RETUNE if draft.new_rules else _RETUNE // 2, 0.3, 0.35)
    premises = [each.premise for each in conditions]
    truths = truths_of(draft.start, draft.functions, premises, draft.lessons.cases)
    tuned = draft.base
    for since, until in itertools.pairwise(np.linspace(0.35, 0.8, rounds + 1).tolist()):
        prospect, most = Prospect(draft, conditions, truths), int(_room(draft) * _OVERGROWTH)
        dropped = _least_useful(draft, prospect.survey, prospect.sample_weights, most, least)
        grown = _grow(draft, prospect, settled, least) if conditions else {}
        if not grown:
            break
        draft.edit({**dropped, **grown})
        vet(draft)
        if draft.tune(_GROWING, _RETUNE, since, until)[-1] <= draft.settings.error_threshold:
            break
    if draft.base is not tuned or draft.new_rules or has_teacher:
        _prune(draft, least)
        _polish(draft)


def _least_gain_taught(conditions: Sequence[Condition]) -> float:
    """Among many quantities the truth lies in many small rules; among few, those are clutter."""
    subjects = len({each.subject for each in conditions})
    return float(np.clip(_GAIN_TO_SHARE / subjects, *_LEAST_GAIN_TAUGHT))


def _room(draft: Draft) -> int:
    """How many new rules there may be."""
    rules, limit = draft.start.rules.values(), draft.settings.max_rules
    if limit is None:
        limit = max(_MOST_RULES, sum(r.learned_from is None for r in rules) + _MORE_THAN_WRITTEN)
    return max(limit - len(rules), 0)


def _grow(draft: Draft, prospect: Prospect, settled: set[str], least: float) -> dict[str, Rule]:
    """A written rule gains one link at most, and none in strict training."""
    unlinked = [
        prospect.base.rules[label]
        for label in draft.tuned.labels
        if label not in draft.scope.frozen
        and (first := draft.start.rules.get(label))
        and first.learned_from is None
        and settled.isdisjoint(each.concept.name for each in first.conclusions)
        and len(conjuncts(draft.base.rules[label].premise)) <= len(conjuncts(first.premise))
    ]
    most = 0 if draft.settings.strict else _LINKS_PER_ROUND
    links = linked_rules(prospect, unlinked, most, least + _MORE_FOR_A_LINK)
    grown = {rule.label: rule for rule in links}
    rules = Grower(prospect).rules(min(_RULES_PER_ROUND, _room(draft)), least, settled)
    for rule, label in zip(rules, _free_labels(draft), strict=False):
        grown[label] = draft.anchors[label] = replace(rule, label=label)
    return grown


def _free_labels(draft: Draft) -> Iterator[str]:
    labels = (f"L{number}" for number in itertools.count(1))
    return (each for each in labels if each not in draft.anchors and each not in draft.start.rules)


def _least_useful(
    draft: Draft, survey: Survey, weights: Floats, most: int, least: float
) -> dict[str, None]:
    """The new rules to drop: those of little use, and all but the `most` useful."""
    use = pruning.usefulness(draft.tuned, survey, weights, draft.new_rules)
    ranked = sorted(use, key=lambda label: -use[label])
    return {label: None for at, label in enumerate(ranked) if at >= most or use[label] < least}


def _prune(draft: Draft, least: float) -> None:
    """A fifth at a time, so that the rest can take over what the dropped rules did."""
    while draft.new_rules:
        cases, weights = draft.sample()
        most = max(_room(draft), int(0.8 * len(draft.new_rules)))
        draft.edit(_least_useful(draft, draft.tuned.survey(cases, draft.rng), weights, most, least))
        if len(draft.new_rules) <= _room(draft):
            break
        draft.tune("Pruning", _RETUNE, 0.8, 0.8)


def _polish(draft: Draft) -> None:
    """New premises are rounded and pinned first, so that the certainties can make up for it."""
    _simplify(draft)
    draft.tune(POLISHING, _LAST, 0.8, 0.9)
    rounded = draft.tuned.numbers.rules(tidy=True)
    draft.edit({label: rounded[label] for label in draft.new_rules if label in rounded})
    _simplify(draft)
    draft.pinned.update(draft.new_rules)
    vet(draft)  # A premise that was just restored has not been counted yet.
    draft.tune(POLISHING, _LAST, 0.9, 1.0)


def _simplify(draft: Draft) -> None:
    draft.edit(pruning.without_dead_parts(draft.base, draft.new_rules, draft.start))
    rules, product = draft.base.rules, draft.base.product
    truths = draft.truths_of_new_rules(draft.lessons)
    draft.edit({k: pruning.without_idle_conditions(rules[k], truths[k], product) for k in truths})
    vet(draft)
