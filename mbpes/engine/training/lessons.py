"""What the network should answer for each case, and the error of what it does answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Flags, Floats, Indices
from mbpes.engine.cases import Cases
from mbpes.engine.evidence import SUPPORT, certainty, probabilities
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.labels import Labels
from mbpes.kb.base import RuleBase

SHARPNESS = 3.0
"""The k of softmax(k·E) while training. SCALE is fitted afterwards, on held-out cases."""

FIRM = 0.8
"""A label asks this much certainty of an ANY OF outcome or a GROUP, and no more."""


_FALSE_ALARM_WEIGHT = 3.0  # So that even odds settle at the support threshold: 0.8 / (1 + 3).
_GROUP_WEIGHT = 0.3
_MISSED_FAULT_ODDS = 0.9


class Choice(NamedTuple):
    """The targets of a ONE OF. Arrays are [outcome, case], with a last row for "none of these"."""

    outcomes: tuple[str, ...]
    shares: Floats
    """The wanted probabilities; all 0 for a case with no label."""
    either: Flags
    """[case]: whether any outcome with a share will do."""
    handicap: Floats
    """Added to the evidence in training only, so that a fault must beat health by a margin."""

    def take(self, cases: Indices) -> Choice:
        shares, handicap = self.shares.take(cases, axis=1), self.handicap.take(cases, axis=1)
        return Choice(self.outcomes, shares, self.either[cases], handicap)

    def wanted(self, found: Floats) -> Floats:
        """The targets, where those of `T1/T2` are shared out as the network itself leans."""
        if not self.either.any():
            return self.shares
        leaning = self.shares * (found + 1e-300)
        return np.where(self.either, leaning / np.maximum(leaning.sum(axis=0), 1e-308), self.shares)


class Ranges(NamedTuple):
    """The certainty wanted of some concepts, as [concept, case]. From -1 to 1 asks nothing."""

    concepts: tuple[str, ...]
    low: Floats
    high: Floats
    under: Floats
    over: Floats
    """[concept, 1]: the weight of falling short, and of overshooting."""

    def take(self, cases: Indices) -> Ranges:
        return self._replace(low=self.low.take(cases, axis=1), high=self.high.take(cases, axis=1))

    def select(self, rows: Indices) -> Ranges:
        return Ranges(tuple(self.concepts[row] for row in rows), *(a[rows] for a in self[1:]))


class Errors(NamedTuple):
    """Each is [concept, case], for the concepts of `Lessons.concepts`."""

    loss: Floats
    slope: Floats
    """Of the loss, by the concept's evidence."""
    curvature: Floats
    squared: Floats
    """The paper's ½ (target − output)². A ONE OF's outputs are its probabilities."""


@dataclass(frozen=True, eq=False)
class Lessons:
    cases: Cases
    choices: tuple[Choice, ...]
    ranges: Ranges
    weights: Floats
    """[case]: how many real cases each stands for."""
    real: Flags
    """[case]: whether it is one of the user's, counted once."""
    noise: float
    """How far such targets typically stray from the truth. Every penalty is in this unit."""

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def concepts(self) -> tuple[str, ...]:
        """Those with targets. One may stand twice, as an outcome and as a column."""
        return (*(name for each in self.choices for name in each.outcomes), *self.ranges.concepts)

    def take(self, cases: Indices) -> Lessons:
        choices = tuple(choice.take(cases) for choice in self.choices)
        parts = self.ranges.take(cases), self.weights[cases], self.real[cases]
        return Lessons(self.cases.take(cases), choices, *parts, self.noise)

    def presence(self, cases: Indices) -> dict[str, tuple[Floats, Floats]]:
        """By concept: how far it is present in each of these cases, and how far absent."""
        ranges = self.ranges.take(cases)
        ends = zip(ranges.concepts, ranges.low >= SUPPORT, ranges.high < SUPPORT, strict=True)
        found = {name: (present * 1.0, absent * 1.0) for name, present, absent in ends}
        for choice in self.choices:
            shares = choice.shares[:-1, cases]
            found |= zip(
                choice.outcomes, zip(shares, shares.sum(axis=0) - shares, strict=True), strict=True
            )
        return found

    def errors(self, evidence: Floats, cases: Indices, scale: float | None = None) -> Errors:
        """For evidence as [concept, case]. A `scale` measures as in use, with no handicap."""
        parts, start = [], 0
        for choice in self.choices:
            stop = start + len(choice.outcomes)
            parts.append(_cross_entropy(choice.take(cases), evidence[start:stop], scale))
            start = stop
        if self.ranges.concepts or not parts:
            parts.append(_squared_error(self.ranges.take(cases), evidence[start:]))
        return parts[0] if len(parts) == 1 else Errors(*map(np.vstack, zip(*parts, strict=True)))


def _cross_entropy(choice: Choice, evidence: Floats, scale: float | None) -> Errors:
    if scale is None:
        scale, evidence = SHARPNESS, evidence + choice.handicap[:-1]
    found = probabilities(evidence, scale)
    wanted = choice.wanted(found)
    found *= wanted.sum(axis=0)
    loss = wanted * np.log((wanted + 1e-12) / (found + 1e-12))
    miss = (found - wanted)[:-1]
    loss[0] += loss[-1]
    return Errors(loss[:-1], scale * miss, scale**2 * (found * (1 - found))[:-1], miss**2 / 2)


def _squared_error(ranges: Ranges, evidence: Floats) -> Errors:
    found = certainty(evidence)
    miss = found - np.clip(found, ranges.low, ranges.high)
    is_under = found < ranges.low
    weight = np.where(is_under, ranges.under, ranges.over)
    rise = 1 - np.abs(found)
    squared = miss**2 / 2
    curvature = weight * rise**2 * (is_under | (found >= ranges.high))
    return Errors(weight * squared, weight * miss * rise, curvature, squared)


def lessons_of(base: RuleBase, examples: Examples, *, groups: bool = True) -> Lessons:
    """One lesson for each example, with targets from labels, GROUPs and concepts' columns."""
    wanted: dict[str, _Range] = {}
    for labels in examples.labels.values():
        wanted |= _group_ranges(base.groups, labels) if groups else {}
        for row, name in enumerate(() if labels.exclusive else labels.outcomes):
            firm = _label_range(labels.certain[row], labels.known & ~labels.possible[row])
            wanted[name] = _Range(*firm, 1.0, _FALSE_ALARM_WEIGHT)
    for name, column in examples.observed.items():
        wanted[name] = _observed_range(column, wanted.get(name))
    count, names = len(examples), tuple(sorted(wanted))
    low, high, under, over = (np.array([wanted[name][at] for name in names]) for at in range(4))
    ends = low.reshape(len(names), count), high.reshape(len(names), count)
    ranges = Ranges(names, *ends, under.reshape(-1, 1), over.reshape(-1, 1))
    choices = tuple(
        _choice(base, labels) for labels in examples.labels.values() if labels.exclusive
    )
    noise = 1.0 if choices else 0.3 if examples.labels else 0.005
    return Lessons(examples.cases, choices, ranges, np.ones(count), np.ones(count, bool), noise)


def join(parts: Sequence[Lessons]) -> Lessons:
    """Lessons with the same targets, one after another."""
    first = parts[0]
    choices = tuple(
        Choice(alike[0].outcomes, *map(np.hstack, zip(*(each[1:] for each in alike), strict=True)))
        for alike in zip(*(part.choices for part in parts), strict=True)
    )
    return Lessons(
        Cases.join([part.cases for part in parts]),
        choices,
        first.ranges._replace(
            low=np.hstack([part.ranges.low for part in parts]),
            high=np.hstack([part.ranges.high for part in parts]),
        ),
        np.hstack([part.weights for part in parts]),
        np.hstack([part.real for part in parts]),
        first.noise,
    )


def at_both_ends(lessons: Lessons) -> Lessons:
    """A case with cells such as `<5` must be right at 0 and at 5, so it is taught at both."""
    cases = lessons.cases
    lower = replace(lessons, cases=Cases(cases.names, cases.values))
    limited = [limits.below_limit for limits in cases.censored.values()]
    if not np.any(limited):
        return lower
    values, twice = cases.values.copy(), np.any(limited, axis=0)
    for name, limits in cases.censored.items():
        np.copyto(values[cases.names.index(name)], limits.upper, where=limits.below_limit)
    lower = replace(lower, weights=lessons.weights / (1 + twice))
    upper = replace(lower, cases=Cases(cases.names, values), real=np.zeros_like(twice))
    return join([lower, upper.take(np.flatnonzero(twice))])


def handicap(base: RuleBase, outcomes: Sequence[str], shares: Floats) -> Floats:
    """Calling a fault healthy is the costly error, so health has a start in cases of a fault."""
    healthy = np.array([*(base.outcomes[name].healthy for name in outcomes), False])
    start: Floats = healthy[:, None] * shares[:-1][~healthy[:-1]].sum(axis=0)
    return start * _MISSED_FAULT_ODDS / SHARPNESS


def _choice(base: RuleBase, labels: Labels) -> Choice:
    count = labels.possible.sum(axis=0)
    shares = np.vstack([labels.possible / np.maximum(count, 1), np.zeros(len(count))])
    return Choice(labels.outcomes, shares, count > 1, handicap(base, labels.outcomes, shares))


class _Range(NamedTuple):
    low: Floats
    high: Floats
    under: float = 1.0
    over: float = 1.0


def _label_range(present: Flags, absent: Flags) -> tuple[Floats, Floats]:
    return np.where(present, FIRM, -1.0), np.where(absent, 0.0, 1.0)


def _group_ranges(groups: Mapping[str, Sequence[str]], labels: Labels) -> dict[str, _Range]:
    ranges = {}
    for name, members in groups.items():
        inside = np.isin(labels.outcomes, members)
        if inside.sum() == len(members):
            may_be = labels.possible[inside].any(axis=0)
            alone: Flags = np.logical_and(may_be, ~labels.possible[~inside].any(axis=0))
            firm = _label_range(alone | labels.certain[inside].any(axis=0), labels.known & ~may_be)
            ranges[name] = _Range(*firm, _GROUP_WEIGHT, _GROUP_WEIGHT)
    return ranges


def _observed_range(column: Floats, of_labels: _Range | None) -> _Range:
    """A 0 is met by any disbelief, unless the column itself holds some. Labels fill the blanks."""
    blank = of_labels or _Range(np.array(-1.0), np.array(1.0))
    low = column if (column < 0).any() else np.where(column == 0, -1.0, column)
    low, high = (
        np.where(np.isnan(column), blank.low, low),
        np.where(np.isnan(column), blank.high, column),
    )
    return _Range(low, high)
