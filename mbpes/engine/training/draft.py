"""A base in the course of training: its rules as they now stand, and the means to tune them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from mbpes.engine.arrays import Floats, Indices
from mbpes.engine.partition import SubNetwork
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.descent import descend, draw
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.learner import Learner
from mbpes.engine.training.lessons import Lessons, at_both_ends, join, lessons_of
from mbpes.engine.training.numbers import NARROW, WIDE, Origins
from mbpes.engine.training.rules import Edits, conjuncts, edited
from mbpes.engine.training.scope import Scope
from mbpes.engine.training.set_aside import without_misleading_labels
from mbpes.engine.training.settings import Settings
from mbpes.engine.training.stand_ins import stand_ins
from mbpes.grammar import syntax as s
from mbpes.kb.base import RuleBase
from mbpes.kb.queries import rules_behind

_SAMPLE = 3000
_WELL_WITHIN = 0.1
_STAND_IN_WEIGHT = 3.0

Reporter = Callable[[str, float, Mapping[int, float]], object]
"""Takes what is being done, the share of this fit that is done, and the errors."""


@dataclass(frozen=True)
class Task:
    """What every fit of one training starts from."""

    start: Reasoner
    anchor: RuleBase
    settings: Settings
    subnetworks: list[SubNetwork]
    tests: Examples
    """The passing TESTs that name an outcome. They are taught too, so that few break."""


class Draft:
    def __init__(
        self, task: Task, examples: Examples, rng: np.random.Generator, report: Reporter
    ) -> None:
        examples = without_misleading_labels(task.start, examples)
        self.task, self.examples, self.rng, self.report = task, examples, rng, report
        self.start = self.base = task.start.base
        self.functions, self.settings = task.start.functions, task.settings
        self.anchors = dict(task.anchor.rules)
        self.vetted: dict[str, s.Expression] = {}
        """For each new rule, the last premise under which it was true of its cases."""
        self.pinned: set[str] = set()
        self.distrust = 0.0
        """From 0 to 1: how far an exception in the labels is taken for a slip."""
        lessons = replace(lessons_of(self.start, examples), weights=_weights(examples))
        self.given = at_both_ends(lessons)
        self.scope = Scope(self.start, examples, lessons.concepts)
        self._settled = [_not_real(lessons_of(self.start, task.tests), 1.0)]
        for made_up in stand_ins(task.start, examples, rng):
            weight = _STAND_IN_WEIGHT * len(examples) / len(made_up)
            self._settled.append(_not_real(lessons_of(self.start, made_up), weight))
        self.teach(self.given)

    def teach(self, lessons: Lessons) -> None:
        """From now on, train on these, the TESTs and any stand-ins for healthy cases."""
        self.lessons = join([lessons, *self._settled])

    @property
    def origins(self) -> Origins:
        leeway = NARROW if self.settings.strict else WIDE
        return Origins(self.start.rules, self.anchors, self.pinned, leeway)

    @property
    def new_rules(self) -> dict[str, s.Rule]:
        return {k: rule for k, rule in self.base.rules.items() if k not in self.start.rules}

    def edit(self, edits: Edits) -> None:
        self.base = edited(self.base, edits) if edits else self.base

    def learner(self, lessons: Lessons | None = None) -> Learner:
        """A network of the rules that the targets rest on."""
        labels = rules_behind(self.base, self.scope.taught)
        trainable = set(labels) - self.scope.frozen
        return Learner(
            self.base, self.functions, labels, trainable, self.origins, lessons or self.lessons
        )

    def sample(self) -> tuple[Indices, Floats]:
        """Some of the lessons, with weights that make them stand for all."""
        weights = self.lessons.weights
        if len(weights) <= _SAMPLE:
            return np.arange(len(weights)), weights
        order = self.rng.permutation(len(weights))
        drawn = order[draw(weights[order], _SAMPLE, self.rng)]
        cases, counts = np.unique(drawn, return_counts=True)
        return cases, counts * weights.sum() / _SAMPLE

    def tune(self, doing: str, steps: int, since: float, until: float) -> list[float]:
        """Descend on the whole network, and return its error at each step."""
        self.tuned = self.learner()
        errors: list[float] = []
        for batch in descend(self.tuned, steps, self.rng):
            now = float(batch.sum())
            errors.append(0.8 * errors[-1] + 0.2 * now if errors else now)
            self.report(doing, since + (until - since) * len(errors) / steps, {0: errors[-1]})
            # Short of this, rounding could lift the error over the threshold again.
            if errors[-1] <= _WELL_WITHIN * self.settings.error_threshold:
                break
        self.edit(self.tuned.numbers.rules())
        return errors

    def truths_of_new_rules(self, lessons: Lessons) -> dict[str, Floats]:
        """For each new rule, the truths of its conditions as [condition, case]."""
        parts = {label: conjuncts(rule.premise) for label, rule in self.new_rules.items()}
        names = {label: [f"{label} {at}" for at in range(len(parts[label]))] for label in parts}
        probes = {
            name: s.Rule(name, part, ())
            for label in parts
            for name, part in zip(names[label], parts[label], strict=True)
        }
        if not probes:
            return {}
        labels = [*probes, *rules_behind(self.base, self.scope.taught)]
        base = edited(self.base, probes)
        rows = iter(
            Learner(base, self.functions, labels, (), self.origins, lessons).truths([*probes])
        )
        return {label: np.array([next(rows) for _ in each]) for label, each in parts.items()}


def _not_real(lessons: Lessons, weight: float) -> Lessons:
    both = at_both_ends(lessons)
    return replace(both, weights=both.weights * weight, real=np.zeros(len(both), dtype=bool))


def _weights(examples: Examples) -> Floats:
    """Many samples of one asset teach more than one does, but far less than as many assets."""
    _, group, sizes = np.unique(examples.groups, return_inverse=True, return_counts=True)
    weights: Floats = np.where(examples.groups == "", 1.0, sizes[group] ** -0.5)
    return weights
