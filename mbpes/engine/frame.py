"""The activations of a network for one block of cases."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from mbpes.engine.arrays import Floats

if TYPE_CHECKING:
    from mbpes.engine.network import Network

LOW, HIGH = 0, -1
"""The two ends of a value. In a frame without bounds they are the same one."""

_NARROW = 32


class Frame:
    """Arrays for `width` cases, and every step's NumPy calls bound to them.

    Binding once leaves a run with no Python but a loop over the calls, which is most of the cost
    of a single case. Complete cases need one end of each truth and not two, at half the work.
    """

    def __init__(self, network: Network, width: int, *, has_bounds: bool) -> None:
        self.width = width
        self.has_bounds = has_bounds
        self.ends = 2 if has_bounds else 1
        self.quantities = np.zeros((network.quantity_count, width))
        self.quantities[network.constant_rows] = network.constants[:, None]
        self.missing = np.zeros((network.quantity_count, width), dtype=bool)
        self.values = np.zeros((network.value_count, self.ends, width))
        """[row, end, case]: truths, and the evidence for and against each concept."""
        self.met_conflict = False
        self._inputs = self.quantities[: len(network.inputs)]
        self._missing_inputs = self.missing[: len(network.inputs)]
        self._spread = width < _NARROW and not network.trainable
        self._scratch = np.empty(network.widest_step * self.ends * width)
        self._measuring = [call for step in network.calculations for call in step.forward(self)]
        connectives = [step for step in network.steps if step not in network.comparisons]
        self._comparing = [call for step in network.comparisons for call in step.forward(self)]
        self._connecting = [call for step in connectives for call in step.forward(self)]

    def scratch(self, *shape: int) -> Floats:
        """Room that holds until the step ends."""
        return self._scratch[: math.prod(shape)].reshape(shape)

    def filled(self, value: float, like: Floats) -> Floats:
        """A constant to combine with `like`: fmax and fmin are slow against a single number."""
        return np.full(like.shape if self.width < _NARROW else self.width, value)

    def per_row(self, numbers: Floats, like: Floats) -> Floats:
        """One number for each row of `like`, shaped to combine with it."""
        column = numbers.reshape(-1, *[1] * (like.ndim - 1))
        # Broadcasting along a short axis costs more than the arithmetic does.
        return np.broadcast_to(column, like.shape).copy() if self._spread else column

    @np.errstate(all="ignore")
    def measure(self, inputs: Floats) -> None:
        """Fill `quantities` and `missing` from values laid out as [input, case]."""
        self._inputs[...] = inputs
        if self.has_bounds:
            np.isnan(self._inputs, out=self._missing_inputs)
        for call in self._measuring:
            call()

    @np.errstate(all="ignore")
    def infer(self) -> None:
        """Fill `values` from the quantities."""
        for call in self._comparing:
            call()
        self.connect()

    def compare(self, quantities: Floats) -> Floats:
        """Fill in only the comparisons, from these quantities, and give `values`."""
        self.quantities[...] = quantities
        for call in self._comparing:
            call()
        return self.values

    def connect(self) -> None:
        """Fill the rest of `values` from the comparisons."""
        self.met_conflict = False
        for call in self._connecting:
            call()
