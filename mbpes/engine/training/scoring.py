"""How well rules answer examples, measured through the same reasoner that users get."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Flags, Floats
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.lessons import SHARPNESS, Lessons, join, lessons_of
from mbpes.engine.training.rounding import rounded

_SCALES = np.geomspace(0.5, 12, 48)
_SCALE_PULL = 1.5
_FEW = 30


class Score(NamedTuple):
    cases: int
    accuracy: float | None
    """The share of labels met; no diagnosis is wrong. None where the data has no labels."""
    error: float
    """The paper's ½ Σ (target − output)², as a mean. A ONE OF's outputs are its probabilities."""

    accuracies: dict[str, float]
    """By DIAGNOSIS."""

    def beats(self, other: Score) -> bool:
        """More labels right at under twice the error, or as many right with less error."""
        gained = (self.accuracy or 0) - (other.accuracy or 0)
        return (
            self.accuracy != 0
            and gained >= 0
            and self.error < other.error * (2 if gained else 0.999)
        )


class Answers(NamedTuple):
    """What some rules made of some examples."""

    lessons: Lessons
    evidence: Floats
    """[taught concept, case]."""
    right: dict[str, Flags]
    """By DIAGNOSIS, one for each label."""

    @classmethod
    def of(cls, reasoner: Reasoner, examples: Examples) -> Answers:
        results = reasoner.diagnose_cases(examples.cases)
        lessons = lessons_of(reasoner.base, examples, groups=False)
        rows = [reasoner.concept_rows[name] for name in lessons.concepts]
        right = {
            name: labels.right(results.verdicts[name].holding)[labels.known]
            for name, labels in examples.labels.items()
        }
        return cls(lessons, results.evidence.reported[rows], right)

    @classmethod
    def join(cls, parts: Sequence[Answers]) -> Answers:
        right = {name: np.hstack([part.right[name] for part in parts]) for name in parts[0].right}
        evidence = np.hstack([part.evidence for part in parts])
        return cls(join([part.lessons for part in parts]), evidence, right)

    @property
    def right_count(self) -> int:
        return sum(int(each.sum()) for each in self.right.values())

    def is_too_close_to(self, other: Answers) -> bool:
        """Whether the lead in labels right, on the same cases, is within its standard error."""
        differing = sum(int((own != other.right[name]).sum()) for name, own in self.right.items())
        return (self.right_count - other.right_count) ** 2 < differing

    def score(self, scale: float | None = None) -> Score:
        """Rules with no SCALE are given the one that suits them best, so as to compare fairly."""
        count, labels = len(self.lessons), sum(map(len, self.right.values()))
        errors = self.lessons.errors(self.evidence, np.arange(count), scale or self.best_scale())
        accuracy = self.right_count / labels if labels else None
        accuracies = {name: float(each.mean()) for name, each in self.right.items() if len(each)}
        return Score(count, accuracy, float(errors.squared.sum() / count), accuracies)

    def best_scale(self) -> float:
        """The k whose probabilities err least. With few cases it leans toward caution."""
        cases = np.arange(len(self.lessons))
        cautious = SHARPNESS * (len(cases) / (len(cases) + _FEW)) ** 0.5
        losses = _SCALE_PULL * np.log(_SCALES / cautious) ** 2
        for at, scale in enumerate(_SCALES if self.lessons.choices else ()):
            losses[at] += self.lessons.errors(self.evidence, cases, scale).squared.sum()
        best = float(_SCALES[losses.argmin()])
        return rounded(best, best / 15)
