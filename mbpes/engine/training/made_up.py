"""Cases that could have been, made from real ones."""

from __future__ import annotations

import numpy as np

from mbpes.engine.arrays import Floats
from mbpes.engine.cases import Cases
from mbpes.engine.training.conditions import is_skewed
from mbpes.engine.training.kernel import Distances
from mbpes.grammar.limits import MAX_SOFT
from mbpes.kb.base import RuleBase

_NEIGHBOURS, _FAVOUR_TO_NEAREST = 40, 1.5
_JITTER, _FURTHEST = 0.55, 1.5
_SWAP = 0.1
_SCATTER = 2.0


def made_up_cases(
    base: RuleBase, cases: Cases, distances: Distances, count: int, rng: np.random.Generator
) -> Cases:
    """Each is its parent, moved part of the way to a near neighbour and shaken a little."""
    nearest = np.argsort(distances, axis=1, kind="stable")[:, 1 : _NEIGHBOURS + 1]
    parents = np.arange(count) % len(cases)
    ranks = nearest.shape[1] * rng.random(count) ** _FAVOUR_TO_NEAREST
    partners = nearest[parents, ranks.astype(int)]
    # Near ones keep what is particular to a few like cases, and far ones fill the gaps.
    reach = rng.uniform(0, _FURTHEST, count)
    way = rng.uniform(0, 0.6, count) * np.minimum(reach, 1)
    values = np.empty((len(cases.names), count))
    for row in np.argsort(cases.names):
        column, out = (
            np.where(np.abs(cases.values[row]) <= MAX_SOFT, cases.values[row], np.nan),
            values[row],
        )
        own, other = column[parents], column[partners]
        other = np.where(np.isnan(other), own, other)
        present = column[~np.isnan(column)]
        if base.accepted_inputs[cases.names[row]].kind != "number" or not len(present):
            stranger = column[rng.integers(len(column), size=count)]
            other = np.where(rng.random(count) < way, other, own)
            out[:] = np.where(rng.random(count) < _SWAP, stranger, other)
        else:
            out[:] = _between(own, other, way, present, rng.normal(0, _JITTER * reach))
    return Cases(cases.names, values)


@np.errstate(over="ignore")
def _between(own: Floats, other: Floats, way: Floats, present: Floats, jitter: Floats) -> Floats:
    """Amounts move by factors, so that 0 stays 0; nor does a value that both cases share move."""
    if is_skewed(present):
        both = (own > 0) & (other > 0)
        gaps = np.log(np.where(both, other, 1)) - np.log(np.where(both, own, 1))
        moved = own * np.exp(way * gaps + jitter * _shake(gaps, np.log(present[present > 0])))
    else:
        moved = own + way * (other - own) + jitter * _shake(other - own, present) * (own != other)
    kept: Floats = np.clip(moved, present.min(), present.max())
    return kept


def _shake(gaps: Floats, values: Floats) -> float:
    """Little where neighbours are alike in this input, and much where it tells them apart."""
    spread = float(values.std())
    return min(float(np.mean(np.nan_to_num(gaps) ** 2)) / spread, spread) if spread else 0.0


@np.errstate(over="ignore", invalid="ignore")
def scattered_cases(base: RuleBase, cases: Cases, count: int, rng: np.random.Generator) -> Cases:
    """Each input comes from a case of its own, and half of the numbers are moved far from there."""
    values = np.empty((len(cases.names), count))
    for row in np.argsort(cases.names):
        column, declared = cases.values[row], base.accepted_inputs[cases.names[row]]
        present = column[np.abs(column) <= MAX_SOFT]
        values[row] = rng.choice(present, count) if len(present) else np.nan
        if declared.kind == "number" and len(present):
            shift = rng.normal(0, _SCATTER, count) * rng.integers(2, size=count)
            moved = values[row] + shift * present.std()
            values[row] = values[row] * np.exp(shift) if is_skewed(present) else moved
            values[row] = values[row].clip(*declared.range or (-MAX_SOFT, MAX_SOFT))
    return Cases(cases.names, values)
