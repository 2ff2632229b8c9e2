"""The places for new rules, in keeping with how the author reasons."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mbpes.engine.arrays import Flags, Indices, indices
from mbpes.engine.training.conditions import allowed
from mbpes.engine.training.prospect import Prospect
from mbpes.engine.training.scope import Lead, opposite

_SOUND_GATE = 0.5
_MOST_OPENINGS = 24


@dataclass
class Opening:
    """A rule may stand under the concept `gate`, if any, and conclude the concepts in `rows`."""

    gate: str | None
    rows: Indices
    signs: Flags
    """[for or against, row]."""
    conditions: Flags
    leads: Flags | None
    """The conditions that may come first, where not all may."""
    promise: float = math.inf
    """The gain when it was last searched."""


def openings(prospect: Prospect, settled: set[str]) -> list[Opening]:
    """Those with the most error to remove come first."""
    found = [each for each in _all_openings(prospect, settled) if each.signs.any()]
    room = (prospect.slope**2 / (prospect.curvature + prospect.weights[:, None] + 1e-12)).sum(0)
    return sorted(found, key=lambda each: -room[each.rows].sum())[:_MOST_OPENINGS]


def _all_openings(prospect: Prospect, settled: set[str]) -> Iterator[Opening]:
    """Only concepts with targets of their own get rules: others would lose their meaning."""
    base, read = prospect.base, prospect.learner.network.graph.beliefs
    alone = (prospect.scope.signs.keys() & prospect.scope.taught) - settled
    if prospect.is_strict:
        # GROUPs are the author's line of reasoning, and a rule against one may leave no answer.
        alone -= base.groups.keys()
    gates = {name: _sound_gates(prospect, name) for name in alone}
    for diagnosis in (each for each in base.diagnoses if each.exclusive):
        rivals = sorted({o.name for o in diagnosis.outcomes} & gates.keys() - read.keys())
        led = {name for name in rivals if _leads(prospect, name)}
        alone -= set(rivals) - led
        for gate in (None, *sorted(set().union(*map(gates.__getitem__, rivals)))) if rivals else ():
            own = [n not in led and (not gates[n] or gate in gates[n]) for n in rivals]
            against = [gate is not None or each for each in own]
            yield _opening(prospect, gate, rivals, [own, against], math.inf)
    for name in sorted(alone):
        gate = max(sorted(gates[name]), key=prospect.rank.__getitem__, default=None)
        if gate is None and (leads := _leads(prospect, name)):
            yield _opening(prospect, None, [name], [[True], [False]], 0, leads)
            yield _opening(prospect, None, [name], [[False], [True]], 0, opposite(leads))
        else:
            is_last = name in base.outcomes and name not in read
            ceiling = math.inf if is_last else prospect.rank[name]
            yield _opening(prospect, gate, [name], [[True], [True]], ceiling)


def _leads(prospect: Prospect, concept: str) -> set[Lead]:
    """A rule about health or a GROUP must start from what the author looks at for it."""
    outcome = prospect.base.outcomes.get(concept)
    if not (outcome.healthy if outcome else concept in prospect.base.groups):
        return set()
    return prospect.scope.leads[concept] & {(c.subject, c.upward) for c in prospect.conditions}


def _sound_gates(prospect: Prospect, concept: str) -> set[str]:
    """The author's gates, but for one that shuts out most cases of this very concept.

    Strict training takes the narrowest alone, behind which only the nearest rivals are left.
    """
    shares = prospect.presence[concept][0] * prospect.weights
    shares /= shares.sum() or 1
    gates = prospect.scope.gates.get(concept, ())
    sound = {gate for gate in gates if prospect.belief(gate) @ shares >= _SOUND_GATE}
    if prospect.is_strict and sound:
        return {min(sorted(sound), key=lambda gate: prospect.belief(gate) @ prospect.weights)}
    return sound


def _opening(
    prospect: Prospect,
    gate: str | None,
    names: list[str],
    signs: list[list[bool]],
    ceiling: float,
    leads: set[Lead] | None = None,
) -> Opening:
    """Reading only concepts that rank below `ceiling` can make no cycle."""
    scope, conditions = prospect.scope, prospect.conditions
    barred = {name for name, rank in prospect.rank.items() if rank >= ceiling or name == gate}
    return Opening(
        gate,
        indices([prospect.learner.concept_rows[name] for name in names]),
        np.array([scope.signs[name] for name in names]).T & np.array(signs),
        allowed(conditions, scope.off_limits(names[0]) | barred),
        np.array([(each.subject, each.upward) in leads for each in conditions]) if leads else None,
    )
