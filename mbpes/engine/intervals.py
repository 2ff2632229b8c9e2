"""Interval arithmetic: bounds on a network's values while inputs move between two ends."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Flags, Floats
from mbpes.engine.doubt import doubt_on_quantities
from mbpes.engine.frame import HIGH, LOW, Frame
from mbpes.engine.network import Network
from mbpes.engine.quantities import OPERATIONS, Absence, Calculation, Fallback

_MOST_CORNERS = 256
"""A function with more is tried only with all its arguments low and all high."""


class Intervals(NamedTuple):
    """Each is [quantity, case]. A quantity that is missing or nowhere defined is NaN."""

    low: Floats
    high: Floats
    partly_undefined: Flags


@np.errstate(all="ignore")
def measure_between(network: Network, frame: Frame, low: Floats, high: Floats) -> Intervals:
    """The quantities of all inputs from `low` to `high`, [input, case]."""
    frame.measure(low)  # What is missing does not depend on the values.
    quantities = frame.quantities
    intervals = Intervals(quantities.copy(), quantities.copy(), np.zeros_like(frame.missing))
    intervals.high[: len(high)] = high
    for calculation in network.calculations:
        _calculate(calculation, frame, intervals)
    return intervals


@np.errstate(all="ignore")
def infer_within(network: Network, frame: Frame, intervals: Intervals) -> None:
    """Fill a measured frame with bounds that hold throughout these intervals."""
    for step in network.comparisons:
        truths = frame.values[step.rows]
        at_low = frame.compare(intervals.low)[step.rows].copy()
        frame.compare(intervals.high)
        np.minimum(truths[:, LOW], at_low[:, LOW], out=truths[:, LOW])
        np.maximum(truths[:, HIGH], at_low[:, HIGH], out=truths[:, HIGH])
        truths[:, LOW] *= ~intervals.partly_undefined[step.quantities]
    frame.connect()


def either_side(network: Network, intervals: Intervals, doubt: Floats) -> list[Intervals]:
    """The intervals below and above the hard threshold in most doubt; none if there is none.

    Taken together, `x < 3` and `x >= 3` are both unknown in any interval that has 3 in it.
    """
    low, high = intervals.low.copy(), intervals.high.copy()
    for step in network.comparisons:
        edges = step.edges[:, None]
        crossed = (low[step.quantities] < edges) & (edges < high[step.quantities])
        cases = np.flatnonzero(crossed.any(axis=0))
        chosen = np.where(crossed, doubt[step.rows], -1.0)[:, cases].argmax(axis=0)
        high[step.quantities[chosen], cases] = np.nextafter(edges[chosen, 0], -np.inf)
        low[step.quantities[chosen], cases] = np.nextafter(edges[chosen, 0], np.inf)
        if len(cases):
            return [intervals._replace(high=high), intervals._replace(low=low)]
    return []


@np.errstate(all="ignore")
def blame_inputs(network: Network, frame: Frame, intervals: Intervals, doubt: Floats) -> Floats:
    """[input, case]: pass the doubt on a frame's values down to the inputs that move."""
    moves = (intervals.low < intervals.high) | intervals.partly_undefined
    blame = doubt_on_quantities(network, frame, doubt) * moves
    for calculation in reversed(network.calculations):
        moving = moves[calculation.arguments]
        shares = moving * blame[calculation.rows] / np.maximum(moving.sum(axis=0), 1)
        np.add.at(blame, calculation.arguments, shares)
    return blame[: len(network.inputs)]


def _calculate(calculation: Calculation, frame: Frame, intervals: Intervals) -> None:
    rows, arguments = calculation.rows, calculation.arguments
    if isinstance(calculation, Fallback):
        first, second = arguments
        for each in intervals:
            each[rows] = np.where(frame.missing[first], each[second], each[first])
    elif not isinstance(calculation, Absence):
        given = Intervals._make(each.take(arguments, axis=0) for each in intervals)
        low, high, undefined = _extremes(calculation, given)
        low[frame.missing[rows]] = high[frame.missing[rows]] = np.nan
        intervals.low[rows], intervals.high[rows] = low, high
        intervals.partly_undefined[rows] = undefined & ~np.isnan(low)


def _extremes(calculation: Calculation, given: Intervals) -> Intervals:
    """Each operation keeps its direction on either side of an argument's 0."""
    points = list(map(_turning_points, given.low, given.high))
    few = prod(map(len, points)) <= _MOST_CORNERS
    corners = product(*points) if few else (given.low, given.high)
    results = np.array([calculation.apply(*corner) for corner in corners])
    low, high = np.fmin.reduce(results), np.fmax.reduce(results)
    if calculation.operation is OPERATIONS["/"]:
        # Just below a divisor of 0 lies the infinity that is opposite to the one at 0.
        pole = (given.low[1] < 0) & (given.high[1] >= 0) & (np.isinf(low) | np.isinf(high))
        low[pole], high[pole] = -np.inf, np.inf
    return Intervals(low, high, np.isnan(results).any(axis=0) | given.partly_undefined.any(axis=0))


def _turning_points(low: Floats, high: Floats) -> list[Floats]:
    if not (low < high).any():
        return [low]
    spans_zero = (low < 0) & (high > 0)
    return [low, high, np.where(spans_zero, 0.0, low)] if spans_zero.any() else [low, high]
