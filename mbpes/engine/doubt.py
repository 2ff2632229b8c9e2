"""Following an undecided answer back to the missing inputs and conflicts that cause it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Flags, Floats, Indices, Scatter, indices
from mbpes.engine.comparisons import Comparison
from mbpes.engine.evidence import Evidence, certainty
from mbpes.engine.frame import Frame
from mbpes.engine.network import Network
from mbpes.engine.operators import Connective, spread


class Doubt(NamedTuple):
    inputs: Floats
    """[input, case]: each missing input's share of the doubt; 0 where it cannot matter."""
    conflicts: Flags
    """[concept, case]: the conflicts that stand on an outcome or leave one in doubt."""


@np.errstate(all="ignore")
def trace_doubt(
    network: Network, inputs: Floats, evidence: Evidence, outcomes: Indices, in_doubt: Flags
) -> Doubt:
    """Pass the width of each doubtful outcome's bounds down to the inputs.

    Every node shares its doubt among the operands that could still move it, so an input that
    alone blocks a strong rule gets more than one of many that a weak rule waits for.
    """
    widths = in_doubt * (certainty(evidence.high[outcomes]) - certainty(evidence.low[outcomes]))
    # Near ±1 two certainties can be the same number while their evidence still differs.
    widths = np.where(in_doubt, np.maximum(widths, 1e-9), 0.0)
    sides = network.sides[:, outcomes]
    into_sides = Scatter(sides.ravel())
    read, belief_rows = _beliefs(network)
    shares = np.zeros(inputs.shape)
    reached = np.zeros(evidence.low.shape, dtype=bool)
    reached[outcomes] = True
    for block in network.blocks(inputs.shape[1], has_bounds=True):
        frame = network.run(inputs[:, block], has_bounds=True)
        sway = spread(frame.values[sides.ravel()]).reshape(2, -1, frame.width)
        seeds = np.where(sway > 0, widths[:, block] * sway / sway.sum(axis=0), 0.0)
        doubt = np.zeros((network.value_count, frame.width))
        into_sides.add(doubt, seeds.reshape(-1, frame.width))
        shares[:, block] = _pass_down(network, frame, doubt)[: len(inputs)]
        reached[read, block] |= doubt[belief_rows] > 0
        network.give_back(frame)
    return Doubt(shares, reached & evidence.conflict_flags())


def _beliefs(network: Network) -> tuple[Indices, Sequence[int]]:
    """The concepts that rules read, and the rows of their truths."""
    beliefs = network.graph.beliefs
    read = [(place, name) for place, name in enumerate(network.concepts) if name in beliefs]
    rows = [network.value_rows[beliefs[name]] for _, name in read]
    return indices([place for place, _ in read]), rows


def doubt_on_quantities(network: Network, frame: Frame, doubt: Floats) -> Floats:
    """Pass the doubt on a frame's values down to the quantities that are compared."""
    on_quantities = np.zeros(frame.quantities.shape)
    for step in reversed(network.steps):
        if isinstance(step, Comparison):
            step.pass_doubt(doubt, on_quantities)
        elif isinstance(step, Connective) and doubt[step.rows].any():
            step.pass_doubt(frame, doubt)
    return on_quantities


def _pass_down(network: Network, frame: Frame, doubt: Floats) -> Floats:
    on_quantities = doubt_on_quantities(network, frame, doubt)
    for calculation in reversed(network.calculations):
        calculation.pass_doubt(frame, on_quantities)
    return on_quantities
