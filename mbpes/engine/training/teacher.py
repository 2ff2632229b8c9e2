"""A smooth model of the labels, which answers made-up cases between the real ones.

Rules that are grown on a few hundred cases fit their accidents. Rules that must also agree with
the teacher on thousands of cases nearby do not. The teacher is thrown away after training.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mbpes.engine.arrays import Flags, Floats
from mbpes.engine.cases import Cases
from mbpes.engine.training.conditions import Condition, truths_of, values_of
from mbpes.engine.training.forest import Forest
from mbpes.engine.training.kernel import Kernel
from mbpes.engine.training.lessons import Choice, Lessons, handicap, join
from mbpes.engine.training.made_up import made_up_cases
from mbpes.engine.training.opinion import Opinion
from mbpes.engine.training.scope import Scope

_MOST_CASES = 1500
"""The teacher costs the cube of its cases, and past this many the real ones do well alone."""
_MADE_UP_PER_CASE, _FEWEST_MADE_UP, _MOST_MADE_UP = 20, 2000, 12_000
_MADE_UP_SHARE = 0.8

_NOISY, _LEAST_NOISE = 0.15, 0.2
_TEMPERATURE = 0.21

_CASES_OF_TRUST = 70
_LEAST_TRUST = 0.05
_FOREST_SHARE, _LEAD = 0.55, 10.0
_HEAD_START = 0.7
"""The kernel learns only what this share of the rules' opinion leaves unexplained, so that far
from every case the rules have the last word."""


class _Teacher:
    """A kernel model of one ONE OF, which gives way to a forest as far as that does better."""

    def __init__(
        self,
        opinion: Opinion,
        conditions: Sequence[Condition],
        cases: Cases,
        choice: Choice,
        rng: np.random.Generator,
    ) -> None:
        self._base, self._functions = opinion.tuned.base, opinion.tuned.functions
        self._premises = [each.premise for each in conditions if each.upward]
        self._names = sorted({each.subject for each in conditions})
        choices = {name for name, each in self._base.inputs.items() if each.kind == "choice"}
        is_choice = np.array([name in choices for name in self._names])
        labels, expected = choice.shares, _head_start(opinion.vote(cases, choice.outcomes).shares)
        self.kernel = Kernel(self._values(cases), is_choice, labels - expected)
        self._forest = Forest(self._features(cases), labels, rng)
        smooth, trees = (
            float(np.mean(labels[guesses.argmax(axis=0), np.arange(len(cases))] == 0))
            for guesses in (self.kernel.guesses + expected, self._forest.guesses)
        )
        self._forest_share = float(np.clip(_FOREST_SHARE + _LEAD * (smooth - trees), 0, 0.8))
        self.noise = float(np.clip(min(smooth, trees) / _NOISY, _LEAST_NOISE, 1))
        """Where labels are easy to foresee, answers are sharper and a small gain is no accident."""

    def scores(self, cases: Cases, believed: Floats) -> Floats:
        smooth = _head_start(believed) + self.kernel.scores(self._values(cases))
        scores = (1 - self._forest_share) * smooth
        if self._forest_share:
            scores += self._forest_share * self._forest.scores(self._features(cases))
        return scores

    def _values(self, cases: Cases) -> Floats:
        return values_of(self._base, self._functions, self._names, cases)[0]

    def _features(self, cases: Cases) -> Flags:
        return truths_of(self._base, self._functions, self._premises, cases) > 0.5


def _head_start(believed: Floats) -> Floats:
    """No label is ever "none of these", so that part of an opinion is no help."""
    start: Floats = _HEAD_START * believed
    start[-1] = 0
    return start


def with_made_up_cases(
    lessons: Lessons,
    scope: Scope,
    opinion: Opinion,
    conditions: Sequence[Condition],
    rng: np.random.Generator,
) -> Lessons:
    """The lessons, and more for each ONE OF. The rules' `opinion` has a say in the answers."""
    known = lessons.take(np.sort(rng.permutation(len(lessons))[:_MOST_CASES]))
    labelled = [np.flatnonzero(choice.shares.any(axis=0)) for choice in known.choices]
    if not conditions or min(map(len, labelled), default=0) < 2 or len(lessons) > 2 * _MOST_CASES:
        return lessons
    teachers = [
        _Teacher(opinion, conditions, known.cases.take(cases), choice.take(cases), rng)
        for choice, cases in zip(known.choices, labelled, strict=True)
    ]
    count = int(np.clip(_MADE_UP_PER_CASE * len(known), _FEWEST_MADE_UP, _MOST_MADE_UP))
    cases = made_up_cases(
        scope.base, known.cases.take(labelled[0]), teachers[0].kernel.distances, count, rng
    )
    total, choices = float(lessons.weights.sum()), []
    for choice, teacher in zip(known.choices, teachers, strict=True):
        shares = _answers(scope, choice, teacher, opinion, cases, total)
        starts = handicap(scope.base, choice.outcomes, shares)
        choices.append(Choice(choice.outcomes, shares, np.zeros(count, dtype=bool), starts))
    free = np.ones((len(known.ranges.concepts), count))
    weights = np.full(count, _MADE_UP_SHARE * total / count, dtype=float)
    ranges = known.ranges._replace(low=-free, high=free)
    noise = lessons.noise * max(teacher.noise for teacher in teachers)
    given = replace(lessons, weights=lessons.weights * (1 - _MADE_UP_SHARE), noise=noise)
    return join([given, Lessons(cases, tuple(choices), ranges, weights, weights < 0, noise)])


def _answers(
    scope: Scope, choice: Choice, teacher: _Teacher, opinion: Opinion, cases: Cases, count: float
) -> Floats:
    """Probabilities from the teacher's scores and the rules' vote, which `count` cases dilute."""
    believed, evidence = opinion.vote(cases, choice.outcomes)
    scores, noise = teacher.scores(cases, believed), teacher.noise
    trust = _LEAST_TRUST + (1 - _LEAST_TRUST) * _CASES_OF_TRUST / (count + _CASES_OF_TRUST)
    leader = believed.argmax(axis=0)
    trusted = trust * (leader < len(evidence))
    blend = ((1 - trusted) * scores + trusted * believed) / (_TEMPERATURE * noise**0.2)
    unseen = np.array([*(name in scope.unseen for name in choice.outcomes), False])
    odds = np.exp(blend - blend.max(axis=0)) * ~unseen[:, None]
    shares = odds / np.maximum(odds.sum(axis=0), 1e-300)
    # The data says nothing of an outcome that it lacks, so there the starting rules are right.
    settled = unseen[leader] | (evidence == np.inf).any(axis=0)
    shares[:, settled] = believed[:, settled]
    shares[:-1][evidence == -np.inf] = 0
    shares[-1] *= shares.argmax(axis=0) < len(evidence)
    total = shares.sum(axis=0)
    answers: Floats = shares / np.maximum(total, 1e-300) * (total > 0.05)
    return answers
