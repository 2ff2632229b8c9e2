"""A network's trainable numbers, on the scales along which they are trained.

A certainty is trained as evidence, and a percent threshold and every width as a logarithm. Each
has a `unit`, a change that matters about as much as any other number's does.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Floats, indices
from mbpes.engine.lowering import Parameter
from mbpes.engine.network import Network
from mbpes.engine.training.rounding import round_threshold, round_width
from mbpes.engine.training.rules import Key, numbers_of, quantity_of, with_numbers
from mbpes.grammar.syntax import Ramp, Rule

STRONGEST_LEARNED = 0.95
_STRONGEST = 0.99
_WIDEST_PERCENT = 100.0
_LINEAR, _EVIDENCE, _LOGARITHM = range(3)
_UNNOTICED = 0.02
_INWARD = 0.3


class Pull(NamedTuple):
    """In cases' worth of error: `spring` grows with the distance squared, `friction` linearly."""

    spring: float
    friction: float


_WRITTEN = {"certainty": Pull(1.0, 0.3), "weight": Pull(1.0, 0.1)}
_WRITTEN_RAMP = Pull(1.0, 0.3)
_NEW = {"certainty": Pull(0.2, 0.1), "weight": Pull(0.5, 0.5)}
_TRAINED_FRICTION = 2.0
"""A trained number already rests on cases, which a few new ones must not outweigh."""
_SOFTENED = Pull(3.0, 0.0)
_NEW_RAMP = Pull(0.3, 0.0)


class Leeway(NamedTuple):
    """How far a rule may go from what was written."""

    furthest: float
    """The factor by which a threshold may move. Past it, the rule would no longer say the same."""
    least_evidence: float
    """The share that each certainty keeps."""


WIDE, NARROW = Leeway(2.0, 0.0), Leeway(1.35, 0.6)


class Origins(NamedTuple):
    """Where numbers started from, by rule."""

    start: Mapping[str, Rule]
    """The rules as training found them. Friction holds a number there."""
    anchor: Mapping[str, Rule]
    """The rules as a person last wrote them, or as they were first grown. A spring pulls there."""
    pinned: Collection[str]
    """The rules whose premises must stay as they are."""
    leeway: Leeway


class _Row(NamedTuple):
    scale: int
    sign: float
    position: float
    start: float
    anchor: float
    low: float
    high: float
    unit: float
    spring: float
    friction: float


class Numbers:
    def __init__(self, network: Network, origins: Origins) -> None:
        self._network = network
        self.parameters = network.graph.parameters
        self._slots = indices([parameter.slot for parameter in self.parameters])
        self._known: list[tuple[float | None, Ramp | None]] = []
        rows: list[_Row] = []
        label = None
        for parameter in self.parameters:
            if parameter.label != label:
                label = parameter.label
                rule = network.graph.base.rules[label]
                own = numbers_of(rule)
                keys = {id(number): (key, ramp) for key, (number, ramp) in own.items()}
                first, written = origins.start.get(label), origins.anchor.get(label)
                start = _values(first)
                anchor = start if written is first else _values(written)
                room = _room_in_bands(anchor)
            key, ramp = keys[id(parameter.number)]
            self._known.append((start.get(key), ramp))
            row = _row(parameter, rule, ramp, start.get(key), anchor.get(key), origins.leeway)
            row = _within(row, *room[key]) if key in room else row
            if label in origins.pinned and parameter.kind != "certainty":
                row = row._replace(low=row.position, high=row.position)
            is_settled = key in start and bool(network.graph.base.trained_on)
            rows.append(row._replace(friction=_TRAINED_FRICTION) if is_settled else row)
        columns = np.array(rows).reshape(-1, len(_Row._fields)).T.copy()
        self._scale, self._sign, self.position, self.start, self.anchor = columns[:5]
        self.low, self.high, self.unit, self.spring, self.friction = columns[5:]

    def apply(self) -> Floats:
        """Tune the network to `position`. Returns each number's derivative by its position."""
        values, slopes = self._values()
        numbers = self._network.numbers.copy()
        numbers[self._slots] = values
        self._network.tune(numbers)
        return slopes

    def adopt(self, other: Numbers) -> None:
        """Take the positions of the numbers that another network of the same rules has too."""
        theirs = {(p.label, id(p.number)): at for at, p in enumerate(other.parameters)}
        for at, parameter in enumerate(self.parameters):
            if (there := theirs.get((parameter.label, id(parameter.number)))) is not None:
                self.position[at] = other.position[there]
        self.apply()

    def own(self, gradient: Floats) -> Floats:
        return gradient[self._slots]

    def rules(self, *, tidy: bool = False) -> dict[str, Rule]:
        """The rules with these numbers. `tidy` rounds them, and undoes the slightest changes."""
        base = self._network.graph.base
        unmoved = np.abs(self.position - self.start) <= _UNNOTICED * self.unit
        values: dict[str, dict[int, float]] = {}
        found = zip(self.parameters, self._values()[0].tolist(), self._known, unmoved, strict=True)
        for parameter, value, (start, ramp), is_unmoved in found:
            if tidy and is_unmoved and start is not None:
                value = start
            elif tidy:
                value = _tidied(parameter, value, ramp, start, base.rules[parameter.label])
            if tidy or value != parameter.number.value:
                values.setdefault(parameter.label, {})[id(parameter.number)] = value
        return {label: with_numbers(base.rules[label], new) for label, new in values.items()}

    def _values(self) -> tuple[Floats, Floats]:
        is_evidence, is_logarithm = self._scale == _EVIDENCE, self._scale == _LOGARITHM
        power = np.exp(np.where(is_evidence, -self.position, self.position * is_logarithm))
        values = np.where(is_evidence, 1 - power, np.where(is_logarithm, power, self.position))
        return values * self._sign, power * self._sign


def _values(rule: Rule | None) -> dict[Key, float]:
    return {key: number.value for key, (number, _) in numbers_of(rule).items()} if rule else {}


def _room_in_bands(values: Mapping[Key, float]) -> dict[Key, tuple[float, float]]:
    """Thresholds on one quantity move only part of the way to each other, so no band closes."""
    by_quantity: dict[str, dict[Key, float]] = {}
    for key, value in values.items():
        if key[0] == "threshold":
            by_quantity.setdefault(quantity_of(key), {})[key] = value
    room = {}
    for ends in (each for each in by_quantity.values() if len(each) > 1):
        for key, own in ends.items():
            below = max((v for v in ends.values() if v < own), default=-math.inf)
            above = min((v for v in ends.values() if v > own), default=math.inf)
            room[key] = own + _INWARD * (below - own), own + _INWARD * (above - own)
    return room


def _within(row: _Row, least: float, most: float) -> _Row:
    if row.scale == _LOGARITHM:
        least, most = math.log(least) if least > 0 else -math.inf, math.log(most)
    low, high = max(row.low, least), min(row.high, most)
    return row._replace(low=min(low, row.position), high=max(high, row.position))


def _row(
    parameter: Parameter,
    rule: Rule,
    ramp: Ramp | None,
    start: float | None,
    anchor: float | None,
    leeway: Leeway,
) -> _Row:
    """`start` is None for a number that this training has added."""
    kind, value = parameter.kind, parameter.number.value
    if start is None:
        pull = _NEW.get(kind, _NEW_RAMP)
        if kind == "certainty" or anchor is None:
            anchor = value if ramp else 0.0
        start = anchor
        pull = _SOFTENED if kind == "weight" and anchor else pull
    else:
        pull = _WRITTEN.get(kind, _WRITTEN_RAMP)
        anchor = start if anchor is None else anchor
    if kind == "certainty":
        most = _STRONGEST if rule.learned_from is None else max(STRONGEST_LEARNED, abs(start))
        now, first, home, top = (_evidence(each) for each in (value, start, anchor, most))
        sign = math.copysign(1, value)
        least = min(leeway.least_evidence * home * (rule.learned_from is None), now)
        return _Row(_EVIDENCE, sign, now, first, home, least, top, max(1, first / 1.5), *pull)
    if ramp is None:
        return _Row(_LINEAR, 1, value, start, anchor, 0, 1, 0.5, *pull)
    if kind == "width":
        widest = max(start, anchor, _WIDEST_PERCENT) if ramp.percent else max(start, 2 * anchor)
        ends = min(start, anchor / 3), widest
        now, first, home, low, high = map(math.log, (value, start, anchor, *ends))
        return _Row(_LOGARITHM, 1, now, first, home, low, high, 1, *pull)
    if not ramp.percent:
        unit = 3 * ramp.width.value
        reach = max(abs(anchor) * (leeway.furthest - 1) * (rule.learned_from is None), unit)
        ends = min(start, anchor - reach), max(start, anchor + reach)
        return _Row(_LINEAR, 1, value, start, anchor, *ends, unit, *pull)
    unit = min(3 * math.log1p(ramp.width.value / 100), 1)
    now, first, home = map(math.log, (value, start, anchor))
    reach = min(math.log(leeway.furthest), math.inf if rule.learned_from is None else unit)
    ends = min(first, home - reach), max(first, home + reach)
    return _Row(_LOGARITHM, 1, now, first, home, *ends, unit, *pull)


def _evidence(certainty: float) -> float:
    return -math.log1p(-min(abs(certainty), _STRONGEST))


def _tidied(
    parameter: Parameter, value: float, ramp: Ramp | None, start: float | None, rule: Rule
) -> float:
    if ramp is None:
        steps = 100 if parameter.kind == "certainty" and rule.learned_from is None else 20
        most = 1 if parameter.kind == "weight" else (steps - 1) / steps
        return math.copysign(min(round(abs(value) * steps) / steps, most), parameter.number.value)
    if parameter.kind == "threshold":
        return round_threshold(value, ramp)
    widest = max(start or 0, _WIDEST_PERCENT) if ramp.percent else math.inf
    return min(round_width(value), widest)
