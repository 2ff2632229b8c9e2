"""Arithmetic on inputs. NaN is undefined, unless the frame's flag says that it is missing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mbpes.engine.arrays import TOLERANCE, Call, Floats, Scatter, indices
from mbpes.engine.dag import Stage
from mbpes.errors import MbpesError
from mbpes.kb.base import Functions

if TYPE_CHECKING:
    from mbpes.engine.frame import Frame

# Names that no rule can spell, for the operations that the compiler adds.
GAP, LOG_SCALE, UNKNOWN, RISE = "<gap>", "<log scale>", "<unknown>", "<rise>"


def _divide(top: Floats, bottom: Floats, out: Floats) -> None:
    np.divide(top, bottom + 0.0, out=out)  # Adding 0 turns -0 into 0, so that x/0 keeps its sign.


def _gap(left: Floats, right: Floats, out: Floats) -> None:
    """left − right, which is exactly 0 where they count as equal."""
    np.subtract(left, right, out=out)
    near = np.abs(out) <= TOLERANCE * np.maximum(np.abs(left), np.abs(right))
    out[(near & np.isfinite(out)) | (left == right)] = 0.0


def _log_scale(value: Floats, out: Floats) -> None:
    """A percent ramp's axis, on which zero and less lie below every threshold."""
    np.log(np.maximum(value, 0.0, out=out), out=out)


OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": _divide,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    GAP: _gap,
    LOG_SCALE: _log_scale,
}


class Calculation:
    """One operation on many quantities. The result is missing where any argument is."""

    def __init__(self, stage: Stage, operation: Callable[..., Any] | None = None) -> None:
        self.rows = stage.rows
        self.arguments = indices(stage.operands).T.copy()
        self.operation = operation

    def apply(self, *arguments: Floats) -> Floats:
        assert self.operation is not None
        out = np.empty(arguments[0].shape)
        self.operation(*arguments, out=out)
        return out

    def forward(self, frame: Frame) -> Iterator[Call]:
        assert self.operation is not None
        arguments = frame.scratch(*self.arguments.shape, frame.width)
        yield partial(frame.quantities.take, self.arguments, 0, arguments, "clip")
        yield partial(self.operation, *arguments, out=frame.quantities[self.rows])
        if frame.has_bounds:
            yield partial(self._mark_missing, frame)

    def _mark_missing(self, frame: Frame) -> None:
        missing = frame.missing.take(self.arguments, axis=0)
        np.logical_or.reduce(missing, axis=0, out=frame.missing[self.rows])

    def pass_doubt(self, frame: Frame, doubt: Floats) -> None:
        """Share each result's doubt among the missing arguments that are worth asking for."""
        missing = frame.missing[self._asked]
        shares = missing * (doubt[self.rows] / np.maximum(missing.sum(axis=0), 1))
        self._scatter.add(doubt, shares.reshape(-1, frame.width))

    @property
    def _asked(self) -> Any:
        return self.arguments

    @cached_property
    def _scatter(self) -> Scatter:
        return Scatter(self._asked.ravel())


class DomainCalculation(Calculation):
    def __init__(self, stage: Stage, name: str, function: Callable[..., Any]) -> None:
        super().__init__(stage)
        self._name, self._function = name, function

    def forward(self, frame: Frame) -> Iterator[Call]:
        yield partial(self._call, frame)

    def apply(self, *arguments: Floats) -> Floats:
        out = np.empty(arguments[0].shape)
        try:
            out.reshape(-1)[:] = self._function(*(each.ravel() for each in arguments))
        except Exception as error:
            raise MbpesError(f"The domain's function {self._name} failed: {error!r}") from error
        return out

    def _call(self, frame: Frame) -> None:
        out = frame.quantities[self.rows]
        out[:] = self.apply(*frame.quantities[self.arguments])
        self._mark_missing(frame)
        out[frame.missing[self.rows]] = np.nan


class Fallback(Calculation):
    """`default(x, value)`, and a rise that falls back on x − x.previous."""

    def __init__(self, stage: Stage, *, ask_first: bool) -> None:
        super().__init__(stage)
        self._ask_first = ask_first

    def forward(self, frame: Frame) -> Iterator[Call]:
        yield partial(self._choose, frame)

    def _choose(self, frame: Frame) -> None:
        first, second = frame.quantities.take(self.arguments, axis=0)
        lacks_first, lacks_second = frame.missing.take(self.arguments, axis=0)
        frame.quantities[self.rows] = np.where(lacks_first, second, first)
        np.logical_and(lacks_first, lacks_second, out=frame.missing[self.rows])

    @property
    def _asked(self) -> Any:
        return self.arguments[:1] if self._ask_first else self.arguments[1:]


class Absence(Calculation):
    """`x IS UNKNOWN`, as 1 or 0. It is never missing itself."""

    def forward(self, frame: Frame) -> Iterator[Call]:
        yield partial(self._flag, frame)

    def _flag(self, frame: Frame) -> None:
        frame.quantities[self.rows] = frame.missing[self.arguments[0]]


def calculation(stage: Stage, name: str, functions: Functions) -> Calculation:
    if name in ("default", RISE):
        return Fallback(stage, ask_first=name == RISE)
    if name == UNKNOWN:
        return Absence(stage)
    if name in OPERATIONS:
        return Calculation(stage, OPERATIONS[name])
    return DomainCalculation(stage, name, functions[name])
