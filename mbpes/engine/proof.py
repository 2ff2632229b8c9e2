"""What all of a case's trials agree on must also be true between them.

Interval arithmetic proves that for the whole range of the cells, as a rule at once. Where it
cannot, the range is halved until each part is proved, or a value is found that says otherwise.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import TOLERANCE, Flags, Floats, Indices
from mbpes.engine.frame import Frame
from mbpes.engine.intervals import (
    Intervals,
    blame_inputs,
    either_side,
    infer_within,
    measure_between,
)
from mbpes.engine.network import Network

MOST_PARTS = 1000
"""A claim that so many parts of a case's range have not proved is given up."""

_CASES_AT_ONCE = 256
_FINEST = TOLERANCE / 8
_STRIDE = 4
_CUTS_AT_ONCE = 2
_FARTHEST = 1e30
_LEAST_BLAME = 1e-12


class Parts(NamedTuple):
    """Parts of cases' ranges: each one's case, and its ends as [input, part]."""

    case: Indices
    low: Floats
    high: Floats

    def take(self, chosen: Indices | Flags) -> Parts:
        return Parts(self.case[chosen], self.low[:, chosen], self.high[:, chosen])

    @classmethod
    def join(cls, several: Sequence[Parts]) -> Parts:
        return cls(*(np.hstack(arrays) for arrays in zip(*several, strict=True)))


class Proved(NamedTuple):
    lost: Flags
    """[claim, case]: those that are not true throughout."""
    against: Parts
    """The points at which they are false, or the parts in which they stayed in doubt."""


@dataclass(frozen=True)
class Prover:
    network: Network
    rows: Indices
    """[row, claim]: the values that each claim is about."""
    read: Callable[[Frame], Flags]
    """[claim, part]: what a frame's bounds establish."""
    fill: Callable[[Frame, Indices], None] | None = None
    """Sets a frame's given rows for these cases."""
    moot: Callable[[Flags], Flags] = np.copy
    """[claim, case]: what needs no more proof once these claims are lost, themselves included."""

    def prove(self, claims: Flags, low: Floats, high: Floats) -> Proved:
        """Check `claims`, [claim, case], for all inputs from `low` to `high`, [input, case]."""
        whole, claims = Parts(np.arange(low.shape[1]), low, high), claims.copy()
        parts = whole.take(np.flatnonzero(claims.any(axis=0) & (low < high).any(axis=0)))
        doubtful = parts.case[self._unproved(parts, claims).any(axis=0)]
        lost, against = np.zeros_like(claims), [whole.take(doubtful[:0])]
        for start in range(0, len(doubtful), _CASES_AT_ONCE):
            cases = doubtful[start : start + _CASES_AT_ONCE]
            for parts, failing in self._search(whole, cases, claims):
                claim, part = failing.nonzero()
                lost[claim, parts.case[part]] = True
                claims[:, cases] &= ~self.moot(lost[:, cases])
                _, first = np.unique(parts.case[part] * len(claims) + claim, return_index=True)
                against.append(parts.take(np.unique(part[first])))
        return Proved(lost, Parts.join(against))

    def frames(self, parts: Parts) -> Iterator[tuple[Indices, Frame, Intervals]]:
        """Blocks of parts with their bounds. A short block is filled up with its last part."""
        count = len(parts.case)
        width = next(self.network.blocks(max(2 * count - 1, 1), has_bounds=True)).stop
        for start in range(0, count, width):
            block = np.minimum(np.arange(start, start + width), count - 1)
            frame = self.network.borrow(width, has_bounds=True)
            if self.fill:
                self.fill(frame, parts.case[block])
            low, high = parts.low[:, block], parts.high[:, block]
            intervals = measure_between(self.network, frame, low, high)
            infer_within(self.network, frame, intervals)
            yield block, frame, intervals
            self.network.give_back(frame)

    def _search(self, whole: Parts, cases: Indices, claims: Flags) -> Iterator[tuple[Parts, Flags]]:
        """Parts and the claims that fail in them, which the caller then takes out of `claims`."""
        parts, spent = whole.take(cases), np.zeros(len(cases), dtype=np.intp)
        while len(parts.case):
            spent += np.bincount(np.searchsorted(cases, parts.case), minlength=len(cases))
            unproved, blame = self.blame(parts, claims)
            doubtful = np.flatnonzero(unproved.any(axis=0))
            parts, unproved, blame = parts.take(doubtful), unproved[:, doubtful], blame[:, doubtful]
            middle, widths = _middles(parts, whole)
            # At a low end, 0 makes ratios that no other value does.
            points = Parts(np.tile(parts.case, 2), *[np.hstack([middle, parts.low])] * 2)
            yield points, self._unproved(points, claims)
            last = (spent[np.searchsorted(cases, parts.case)] >= MOST_PARTS) | ~widths.any(axis=0)
            yield parts, unproved & claims[:, parts.case] & last
            doubtful = np.flatnonzero((unproved & claims[:, parts.case]).any(axis=0))
            parts, blame = parts.take(doubtful), blame[:, doubtful]
            for _ in range(_CUTS_AT_ONCE):
                parts, blame = _halves(parts, whole, blame)

    def _unproved(self, parts: Parts, claims: Flags) -> Flags:
        unproved = claims[:, parts.case]
        for block, frame, _ in self.frames(parts):
            unproved[:, block] &= ~self.read(frame)
        return unproved

    def blame(self, parts: Parts, claims: Flags) -> tuple[Flags, Floats]:
        """The unproved claims, and each input's share in the doubt about them."""
        unproved, blame = claims[:, parts.case], np.zeros(parts.low.shape)
        for block, frame, intervals in self.frames(parts):
            in_doubt = claims[:, parts.case[block]] & ~self.read(frame)
            doubt = np.zeros((self.network.value_count, frame.width))
            claim, part = in_doubt.nonzero()
            doubt[self.rows[:, claim], part] = 1.0
            blame[:, block] = blame_inputs(self.network, frame, intervals, doubt)
            if sides := either_side(self.network, intervals, doubt):
                in_doubt &= ~np.all([self._read(frame, side) for side in sides], axis=0)
            unproved[:, block] = in_doubt
        return unproved, blame

    def _read(self, frame: Frame, intervals: Intervals) -> Flags:
        infer_within(self.network, frame, intervals)
        return self.read(frame)


@np.errstate(invalid="ignore", over="ignore")
def _middles(parts: Parts, whole: Parts) -> tuple[Floats, Floats]:
    """Middles and widths on an axis that is linear up to a cell's limit and logarithmic beyond."""
    ranges = whole.take(parts.case)
    limit = np.where(np.isfinite(ranges.low) & (ranges.low != 0), ranges.low, ranges.high)
    unit = np.where(np.isfinite(limit) & (limit != 0), np.abs(limit), 1.0)
    low, high = (np.arcsinh((ends / unit).clip(-_FARTHEST, _FARTHEST)) for ends in parts[1:])
    moves = parts.low < parts.high
    middle = (np.sinh((low + high) / 2) * unit).clip(parts.low, parts.high)
    return np.where(moves, middle, parts.low), np.where(moves, np.fmax(high - low, _FINEST), 0.0)


def _halves(parts: Parts, whole: Parts, blame: Floats) -> tuple[Parts, Floats]:
    """Cut each part in its most telling cell. One that is narrow enough becomes a point."""
    middle, widths = _middles(parts, whole)
    at = (widths * (blame + _LEAST_BLAME)).argmax(axis=0), np.arange(len(parts.case))
    cut, wide = middle[at], widths[at] > _FINEST
    # A ratio stays in doubt all the way down to 0/0, so that way is gone in ever longer strides.
    cut *= np.where(parts.low[at] == 0, np.minimum(_STRIDE * widths[at], 1.0), 1.0)
    lower, upper = parts._replace(high=parts.high.copy()), parts._replace(low=parts.low.copy())
    lower.high[at] = upper.low[at] = np.where(wide, cut, parts.low[at])
    return Parts.join([lower, upper.take(wide)]), np.hstack([blame, blame[:, wide]])
