"""A cell such as `<5` stands for a range. A case is tried at the ends of each, and between them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from mbpes.engine.arrays import Flags, Floats, Indices
from mbpes.engine.cases import Cases
from mbpes.engine.evidence import Evidence
from mbpes.engine.verdict import OPEN, Verdict

MOST_CENSORED = 8
"""A case's further censored cells count as missing."""

Thresholds = Mapping[str, Sequence[float]]
"""The numbers that rules compare each input with."""

_NUMBERS_AT_ONCE = 1 << 20
_SHARES_OF_LIMIT = np.array([0.2, 0.5])
_MULTIPLES_OF_LIMIT = np.array([1.2, 1.5, 2, 3, 5, 10, 30, 100])
_AT_AN_END = -1


class Trials:
    """`values` is [input, trial]. A case's trials are adjacent, and its first has every low end.

    They are every combination of ends. A rule on a band, such as BETWEEN, can be true between two
    ends at which it is false, so with `thresholds` each cell is also tried at inner points, with
    the other cells all low and all high.
    """

    def __init__(
        self, cases: Cases, names: tuple[str, ...], thresholds: Thresholds | None = None
    ) -> None:
        self._names = names
        self._censored, flags = _censored_cells(cases, names)
        rank = flags.cumsum(axis=0)
        self._bits: Indices = np.where(flags & (rank <= MOST_CENSORED), 1 << rank >> 1, 0)
        self.case, self._high_ends, self._moved, points = self._plan(cases, thresholds)
        self.first: Indices = np.searchsorted(self.case, np.arange(len(cases)))
        self.values: Floats = cases.aligned(names).take(self.case, axis=1)
        for place, (name, bits) in enumerate(zip(self._censored, self._bits, strict=True)):
            row = self.values[names.index(name)]
            upper = cases.censored[name].upper[self.case]
            np.copyto(row, upper, where=self._high_ends & bits[self.case] > 0)
            np.copyto(row, points, where=self._moved == place)
            row[(flags[place] & (bits == 0))[self.case]] = np.nan
        self._hold_level_between_limits(cases)

    @classmethod
    def in_pieces(
        cls,
        cases: Cases,
        names: tuple[str, ...],
        numbers_per_trial: int,
        thresholds: Thresholds | None = None,
    ) -> Iterator[tuple[Indices, Trials]]:
        """The positions and the trials of a few cases at a time, to bound the memory."""
        _, flags = _censored_cells(cases, names)
        cells = np.minimum(flags.sum(axis=0), MOST_CENSORED)
        total = ((1 << cells) + cells * len(_MULTIPLES_OF_LIMIT)).cumsum()
        piece = total // max(_NUMBERS_AT_ONCE // max(numbers_per_trial, 1), 1 << MOST_CENSORED)
        cuts = [0, *(np.flatnonzero(np.diff(piece)) + 1).tolist(), len(cases)]
        for start, stop in pairwise(cuts):
            positions = np.arange(start, stop)
            yield positions, cls(cases.take(positions), names, thresholds)

    def _plan(
        self, cases: Cases, thresholds: Thresholds | None
    ) -> tuple[Indices, Indices, Indices, Floats]:
        """For each trial: its case, the cells at their high ends, the one within, and where."""
        all_high = self._bits.sum(axis=0)
        case = np.repeat(np.arange(len(cases)), all_high + 1)
        high_ends = np.arange(len(case)) - np.searchsorted(case, case)
        plans = [(case, high_ends, np.full(len(case), _AT_AN_END), np.zeros(len(case)))]
        for place, name in enumerate(self._censored if thresholds is not None else ()):
            bits = self._bits[place]
            case, points = _inner_points(cases, name, bits > 0, (thresholds or {}).get(name, ()))
            moved, others = np.full(len(case), place), (all_high ^ bits)[case]
            plans.append((case, np.zeros_like(case), moved, points))
            plans.append(
                (case[others > 0], others[others > 0], moved[others > 0], points[others > 0])
            )
        case, high_ends, moved, points = map(np.concatenate, zip(*plans, strict=True))
        order = case.argsort(kind="stable")
        return case[order], high_ends[order], moved[order], points[order]

    def _hold_level_between_limits(self, cases: Cases) -> None:
        """From `<1` to `<2` only the detection limit has changed."""
        for name, now in cases.censored.items():
            before = cases.censored.get(f"{name}.previous")
            if before and f"{name}.rise" in self._names:
                rise = self.values[self._names.index(f"{name}.rise")]
                rise[(now.below_limit & before.below_limit)[self.case] & np.isnan(rise)] = 0.0

    def ends(self) -> tuple[Floats, Floats]:
        """The least and the greatest value of each [input, case]."""
        return self.values[:, self.first], self.greatest(self.values)

    def in_all(self, flags: Flags) -> Flags:
        return flags if self._plain else np.logical_and.reduceat(flags, self.first, axis=-1)

    def in_any(self, flags: Flags) -> Flags:
        return flags if self._plain else np.logical_or.reduceat(flags, self.first, axis=-1)

    def greatest(self, numbers: Floats) -> Floats:
        return numbers if self._plain else np.maximum.reduceat(numbers, self.first, axis=-1)

    @property
    def _plain(self) -> bool:
        return len(self.case) == len(self.first)

    def span(self, evidence: Evidence) -> Evidence:
        """Each case's evidence: reported at the low ends, with bounds that span the trials."""
        low, high = -self.greatest(-evidence.low), self.greatest(evidence.high)
        conflicts = None if evidence.conflicts is None else self.in_all(evidence.conflicts)
        return Evidence(evidence.reported[:, self.first], low, high, conflicts)

    def agree(self, verdict: Verdict) -> Verdict:
        """Each case's verdict: that of its trials, or `open` if they differ."""
        differs = self.in_any(_differs(verdict, self.first[self.case]))
        status = np.where(differs, OPEN, verdict.status[self.first])
        return Verdict(status, self.in_all(verdict.holding), self.in_any(verdict.candidates))

    def unsettling(self, verdict: Verdict) -> Flags:
        """[input, case]: the cells within whose range the answer differs."""
        flags = np.zeros((len(self._names), len(self.first)), dtype=bool)
        for place, (name, bits) in enumerate(zip(self._censored, self._bits, strict=True)):
            other_end = self.first[self.case] + (self._high_ends ^ bits[self.case])
            only_this_moved = (self._moved == _AT_AN_END) | (self._moved == place)
            differs = _differs(verdict, other_end) & only_this_moved
            flags[self._names.index(name)] = self.in_any(differs)
        return flags


def _censored_cells(cases: Cases, names: tuple[str, ...]) -> tuple[list[str], Flags]:
    censored = sorted(cases.censored.keys() & names)
    flags = np.array([~np.isnan(cases.censored[name].upper) for name in censored], dtype=bool)
    return censored, flags.reshape(len(censored), len(cases))


@np.errstate(invalid="ignore", over="ignore")
def _inner_points(
    cases: Cases, name: str, tried: Flags, thresholds: Sequence[float]
) -> tuple[Indices, Floats]:
    """Cases and points: at and between the input's thresholds, and a spread for ratios to meet."""
    chosen = np.flatnonzero(tried)
    limits = cases.censored[name]
    low, high = cases.values[cases.names.index(name), chosen, None], limits.upper[chosen, None]
    below = limits.below_limit[chosen, None]
    marks = np.unique(thresholds)
    marks = np.concatenate([marks, (marks[1:] + marks[:-1]) / 2])
    points = np.hstack(
        [
            np.where(below, low + (high - low) * _SHARES_OF_LIMIT, np.nan),
            np.where(below, np.nan, low * _MULTIPLES_OF_LIMIT),
            np.broadcast_to(marks, (len(chosen), len(marks))),
        ]
    )
    within = (low < points) & (points < high)
    return chosen[within.nonzero()[0]], points[within]


def _differs(verdict: Verdict, others: Indices) -> Flags:
    other_holding = (verdict.holding != verdict.holding[:, others]).any(axis=0)
    differs: Flags = other_holding | (verdict.status != verdict.status[others])
    return differs
