"""The operator that turns quantities into truths: hard and soft comparisons, and facts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import TOLERANCE, Call, Flags, Floats, Scatter, indices
from mbpes.engine.dag import Stage
from mbpes.engine.frame import HIGH, LOW, Frame
from mbpes.engine.operators import Step

_TINY = 1e-300


class Threshold(NamedTuple):
    """`threshold` and `width` are slots in the network's numbers; a hard one has a width of 0."""

    quantity: int
    direction: int
    """1 for "above", −1 for "below"."""
    threshold: int
    width: int
    percent: bool = False
    inclusive: bool = False


class Comparison(Step):
    """truth = clip((x − start) · slope, 0, 1), where a percent ramp's x is already a logarithm.

    A hard comparison has an infinite slope. An undefined x gives NaN, which `fmax` makes false.
    """

    def __init__(self, stage: Stage, quantity_rows: list[int]) -> None:
        super().__init__(stage)
        table = indices([threshold for (threshold,) in stage.settings]).T.copy()
        quantities, self._direction, self._threshold, self._width, percent, inclusive = table
        self.quantities = indices(quantity_rows)[quantities]
        self._percent: Flags = percent > 0
        self._inclusive: Flags = inclusive > 0
        self._start, self._slope = np.empty((2, self.size))

    @np.errstate(all="ignore")
    def tune(self, numbers: Floats, strongest: float) -> None:
        threshold, width = numbers[self._threshold], numbers[self._width]
        self._soft = width > 0
        self._centre = np.where(self._percent, np.log(threshold), threshold)
        self._half = np.where(self._percent, np.log1p(width / 100), width)
        self._centre_by_threshold = np.where(self._percent, 1 / threshold, 1.0)
        self._half_by_width = np.where(self._percent, 1 / (100 + width), 1.0)
        # Narrowed by a rounding error, so that a value at either end is exactly true or false.
        rounding = 4 * np.spacing(np.abs(self._centre) + self._half + self._percent)
        half = np.maximum(self._half - rounding, self._half / 2)
        margin = np.where(self._inclusive, 1, -1) * (TOLERANCE * np.abs(threshold) + _TINY)
        self._start[:] = self._centre - self._direction * np.where(self._soft, half, margin)
        self._slope[:] = self._direction * np.where(self._soft, 0.5 / half, np.inf)

    @property
    def edges(self) -> Floats:
        """Where each hard comparison turns; NaN for a soft one."""
        return np.where(self._soft, np.nan, self._start)

    def forward(self, frame: Frame) -> Iterator[Call]:
        out = frame.values[self.rows]
        truth = frame.scratch(self.size, frame.width) if frame.has_bounds else out[:, LOW]
        yield partial(frame.quantities.take, self.quantities, 0, truth, "clip")
        yield partial(np.subtract, truth, frame.per_row(self._start, truth), truth)
        yield partial(np.multiply, truth, frame.per_row(self._slope, truth), truth)
        yield partial(np.fmax, truth, frame.filled(0.0, truth), truth)
        yield partial(np.fmin, truth, frame.filled(1.0, truth), truth)
        if frame.has_bounds:
            # A missing quantity is NaN too, so its low end is already 0.
            missing = np.empty(truth.shape, dtype=bool)
            yield partial(frame.missing.take, self.quantities, 0, missing, "clip")
            yield partial(np.copyto, out[:, LOW], truth)
            yield partial(np.maximum, truth, missing, out=out[:, HIGH])

    def backward(self, frame: Frame, errors: Floats, gradient: Floats) -> None:
        # truth = ½ + direction · (x − centre) / (2 · half) on the ramp, and flat off it.
        offset = frame.values[self.rows, LOW] - 0.5
        error = errors[self.rows].sum(axis=1) if frame.has_bounds else errors[self.rows, LOW]
        error = error * (np.abs(offset) < 0.5)
        per_half = np.where(self._soft, -1 / self._half, 0.0)
        by_centre = error.sum(axis=1) * per_half * self._direction / 2
        by_half = np.einsum("rc,rc->r", error, offset) * per_half
        np.add.at(gradient, self._threshold, by_centre * self._centre_by_threshold)
        np.add.at(gradient, self._width, by_half * self._half_by_width)

    def pass_doubt(self, doubt: Floats, quantity_doubt: Floats) -> None:
        self._scatter.add(quantity_doubt, doubt[self.rows])

    @cached_property
    def _scatter(self) -> Scatter:
        return Scatter(self.quantities)
