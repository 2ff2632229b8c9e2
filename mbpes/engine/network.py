"""A rule base compiled to steps that each run many nodes on a block of cases."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from mbpes.engine import lowering, operators
from mbpes.engine.arrays import Floats, Indices, indices
from mbpes.engine.comparisons import Comparison
from mbpes.engine.dag import Stage
from mbpes.engine.evidence import Evidence
from mbpes.engine.frame import HIGH, LOW, Frame
from mbpes.engine.lowering import Lowering
from mbpes.engine.operators import Connective, Step
from mbpes.engine.quantities import Calculation, calculation
from mbpes.kb.base import Functions, RuleBase

STRONGEST_IN_TRAINING = 0.999
"""A contribution of ±1 has infinite evidence, and so no gradient."""

_BLOCK_BYTES = 8 << 20
_BLOCK_WIDTHS = 32, 2048

_CONNECTIVES: Mapping[tuple[int], type[Connective]] = {
    lowering.NEGATION: operators.Negation,
    lowering.WEIGHTING: operators.Weighting,
    lowering.KTH: operators.KthLargest,
    lowering.MAXIMUM: operators.Maximum,
    lowering.MINIMUM: operators.Minimum,
    lowering.PRODUCT: operators.Product,
    lowering.SIDE: operators.Side,
    lowering.SUM: operators.Sum,
    lowering.BELIEF: operators.Belief,
}


def compile_rules(
    base: RuleBase,
    functions: Functions,
    labels: Collection[str] | None = None,
    trainable: Collection[str] | None = None,
) -> Network:
    """The network of a base's rules, or of those with these labels."""
    graph = Lowering(base)
    graph.add_rules(base.rules.keys() if labels is None else labels, frozenset(trainable or ()))
    return Network(graph, functions, trainable=trainable is not None)


class Network:
    """Safe to share between threads, as long as nobody tunes it."""

    def __init__(self, graph: Lowering, functions: Functions, *, trainable: bool = False) -> None:
        self.graph = graph
        self.trainable = trainable
        self._lay_out_quantities(functions)
        stages, self.value_rows = graph.values.schedule()
        self.value_count = len(self.value_rows)
        self.steps = [self._step(stage) for stage in stages if stage.kind != lowering.GIVEN]
        self.comparisons = [step for step in self.steps if isinstance(step, Comparison)]
        self.concepts = tuple(sorted(graph.sides))
        sides = [graph.sides[concept] for concept in self.concepts]
        self.sides: Indices = indices(self.value_rows)[indices(sides).reshape(-1, 2).T].copy()
        """The rows of the evidence for (`sides[0]`) and against (`sides[1]`) each concept."""
        sizes = [step.size for step in self.steps] + [s.arguments.size for s in self.calculations]
        self.widest_step = max(sizes, default=0)
        self._idle: dict[tuple[int, bool], list[Frame]] = {}
        self.tune(np.array(graph.numbers))
        self._may_be_certain = not self.trainable and bool(np.isin([-1, 1], self.numbers).all())

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_idle": {}}

    def _lay_out_quantities(self, functions: Functions) -> None:
        stages, self.quantity_rows = self.graph.quantities.schedule()
        self.quantity_count = len(self.quantity_rows)
        self.inputs: tuple[str, ...] = ()
        """The inputs that it reads. They are the first rows of a frame's quantities."""
        self.constants, self.constant_rows = np.empty(0), slice(0)
        self.calculations: list[Calculation] = []
        for stage in stages:
            if stage.kind[0] == lowering.INPUT:
                self.inputs = tuple(name for (name,) in stage.settings)
            elif stage.kind[0] == lowering.CONSTANT:
                self.constants, self.constant_rows = np.ravel(stage.settings), stage.rows
            else:
                self.calculations.append(calculation(stage, stage.kind[1], functions))

    def _step(self, stage: Stage) -> Step:
        if stage.kind == lowering.COMPARISON:
            return Comparison(stage, self.quantity_rows)
        return _CONNECTIVES[stage.kind[:1]](stage)

    def tune(self, numbers: Floats) -> None:
        """Use these numbers, laid out like `graph.numbers`. Only a trainable network may change."""
        self.numbers = numbers
        for step in self.steps:
            step.tune(numbers, STRONGEST_IN_TRAINING if self.trainable else 1.0)

    @np.errstate(all="ignore")
    def gradient(self, frame: Frame, errors: Floats) -> Floats:
        """Back-propagate `errors`, a loss's derivative by the frame's values, to the numbers.

        `errors` is filled in on the way, so it ends with the derivative by every row.
        """
        gradient = np.zeros(len(self.numbers))
        for step in reversed(self.steps):
            step.backward(frame, errors, gradient)
        return gradient

    @np.errstate(all="ignore")
    def knowing_nothing(self) -> Frame:
        """The bounds of every value when each condition is unknown."""
        frame = Frame(self, 1, has_bounds=True)
        for step in self.comparisons:
            frame.values[step.rows, HIGH] = 1.0
        frame.connect()
        return frame

    def borrow(self, width: int, *, has_bounds: bool) -> Frame:
        """A frame that nobody else is using. Hand it to `give_back` to spare binding another."""
        try:
            return self._idle[width, has_bounds].pop()
        except (KeyError, IndexError):
            return Frame(self, width, has_bounds=has_bounds)

    def give_back(self, frame: Frame) -> None:
        self._idle.setdefault((frame.width, frame.has_bounds), []).append(frame)

    def blocks(self, count: int, *, has_bounds: bool) -> Iterator[slice]:
        """Runs of cases that stay in the processor's cache, all of one width: a power of two.

        The last overlaps the one before it, so that a few frames serve batches of every size.
        """
        if not count:
            return
        per_case = 8 * (self.value_count * (1 + has_bounds) + self.quantity_count)
        narrowest, widest = _BLOCK_WIDTHS
        fitting = min(max(_BLOCK_BYTES // per_case, narrowest), widest, count)
        width = 1 << (fitting.bit_length() - 1)
        for start in (*range(0, count - width, width), count - width):
            yield slice(start, start + width)

    def run(self, inputs: Floats, *, has_bounds: bool) -> Frame:
        """A borrowed frame holding the activations for values laid out as [input, case]."""
        frame = self.borrow(inputs.shape[1], has_bounds=has_bounds)
        frame.measure(inputs)
        frame.infer()
        return frame

    @np.errstate(invalid="ignore")
    def evidence(self, inputs: Floats) -> Evidence:
        """The evidence for every concept, from values laid out as [input, case]."""
        return self._evidence(inputs, has_bounds=bool(np.count_nonzero(np.isnan(inputs))))

    @np.errstate(invalid="ignore")
    def bounds(self, frame: Frame) -> Evidence:
        """The evidence in a frame that has bounds."""
        in_favour, against = frame.values.take(self.sides, axis=0)
        low, high = against[:, HIGH] - in_favour[:, LOW], against[:, LOW] - in_favour[:, HIGH]
        return _settled(against[:, LOW] - in_favour[:, LOW], low, high)

    def _evidence(self, inputs: Floats, *, has_bounds: bool) -> Evidence:
        count = inputs.shape[1]
        ends = np.empty((3 if has_bounds else 1, len(self.concepts), count))
        for block in self.blocks(count, has_bounds=has_bounds):
            frame = self.run(inputs[:, block], has_bounds=has_bounds)
            in_favour, against = frame.values.take(self.sides, axis=0)
            met_conflict = frame.met_conflict
            self.give_back(frame)
            if met_conflict and not has_bounds:
                return self._evidence(inputs, has_bounds=True)  # A conflict is an unknown.
            np.subtract(against[:, LOW], in_favour[:, LOW], out=ends[0, :, block])
            if has_bounds:
                np.subtract(against[:, HIGH], in_favour[:, LOW], out=ends[1, :, block])
                np.subtract(against[:, LOW], in_favour[:, HIGH], out=ends[2, :, block])
        if has_bounds:
            return _settled(*ends) if self._may_be_certain else Evidence(*ends)
        exact = ends[0]
        if self._may_be_certain and np.count_nonzero(np.isnan(exact)):
            return _settled(exact, exact.copy(), exact.copy())
        return Evidence(exact, exact, exact)


def _settled(reported: Floats, low: Floats, high: Floats) -> Evidence:
    """Where +1 meets −1 the sum is NaN: a bound takes the wider value, and the certainty is 0."""
    np.fmax(low, -np.inf, out=low)
    np.fmin(high, np.inf, out=high)
    conflicts = np.isnan(reported)
    if not conflicts.any():
        return Evidence(reported, low, high)
    reported[conflicts] = 0.0
    return Evidence(reported, low, high, conflicts)
