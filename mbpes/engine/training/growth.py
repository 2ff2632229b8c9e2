"""Building the new rules that would lower the error most, a condition at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Flags, Indices, indices
from mbpes.engine.evidence import certainty
from mbpes.engine.training.conditions import Truths
from mbpes.engine.training.openings import Opening, openings
from mbpes.engine.training.plausibility import Amounts, is_telling, pointers, reads_true, share
from mbpes.engine.training.prospect import DAMPING, Prospect
from mbpes.engine.training.rules import conjunction, conjuncts
from mbpes.grammar import syntax as s

MOST_CONDITIONS, MOST_CONCLUSIONS = 4, 3

_WORTH_A_CONDITION, _WORTH_A_CONCLUSION = 1.15, 0.1
_WIDEST_COVER = 0.55
_FIRST_STEP = 0.5


class _Found(NamedTuple):
    gain: float
    chosen: list[int]
    truth: Truths
    steps: Amounts
    """The evidence for each of the opening's rows."""


class Grower:
    def __init__(self, prospect: Prospect) -> None:
        self._prospect, self._conditions = prospect, prospect.conditions
        kinds = [f"{each.upward} {each.subject}" for each in self._conditions]
        self._kinds = np.unique(kinds, return_inverse=True)[1]
        self._sizes = indices([len(conjuncts(each.premise)) for each in self._conditions])

    def rules(self, most: int, least_gain: float, settled: set[str]) -> Iterator[s.Rule]:
        """Unlabelled rules, best first, and none about the `settled` concepts.

        An opening is searched again only while its last gain still looks the best.
        """
        prospect = self._prospect
        places = openings(prospect, settled)
        while most > 0 and places:
            opening = max(places, key=lambda each: each.promise)
            if opening.promise < least_gain:
                return
            found = self._search(opening)
            opening.promise = found.gain
            if found.gain >= max(least_gain, 0.8 * max(each.promise for each in places)):
                most -= 1
                opening.promise *= 0.7
                moved = prospect.curvature[:, opening.rows] * found.truth[:, None] * found.steps
                prospect.slope[:, opening.rows] += moved.astype(np.float32)
                yield self._rule(opening, found)

    def _search(self, opening: Opening) -> _Found:
        """Add the most promising condition while that is worth it, and keep the best rule met."""
        prospect, usable = self._prospect, opening.conditions.copy()
        truth = prospect.belief(opening.gate) if opening.gate else np.ones_like(prospect.weights)
        figures = self._figures(opening.rows)
        usual = share(*figures.sum(axis=0)[:-1].reshape(4, -1, 1)[2:])
        compared = truth if prospect.is_strict else np.ones_like(truth)
        in_all = (compared @ figures)[:-1].reshape(4, -1, 1)[2:]
        combine = np.multiply if prospect.base.product else np.minimum
        best = _Found(0.0, [], truth, np.zeros(len(opening.rows)))
        chosen: list[int] = []
        promise, room = 0.0, MOST_CONDITIONS - bool(opening.gate)
        while room:
            active = np.flatnonzero(truth > 0.02)
            truths = prospect.truths if len(active) == len(truth) else prospect.truths[active]
            sums = (figures[active] * truth[active, None]).T @ truths
            slope, curvature, present, absent = parts = sums[:-1].reshape(4, len(usual), -1)
            if not chosen:
                pointing = pointers(parts[2:], in_all, prospect.distrust) & opening.signs[..., None]
            signs = pointing & usable & (self._sizes <= room)
            if not chosen and opening.leads is not None:
                signs &= opening.leads & is_telling(parts[2:], in_all, strict=prospect.is_strict)
            narrow = sums[-1] <= _WIDEST_COVER * prospect.weights.sum()
            steps = -slope / (curvature + DAMPING)
            true = np.array(reads_true(share(present, absent), usual))
            gains = _gains(slope, steps, signs & true & narrow)
            totals = gains.sum(axis=0)
            if totals[at := int(totals.argmax())] > best.gain * _WORTH_A_CONDITION:
                strong = steps[:, at] * (gains[:, at] > _WORTH_A_CONCLUSION * totals[at])
                narrowed = combine(truth, prospect.truths[:, at])
                best = _Found(float(totals[at]), [*chosen, at], narrowed, strong)
            # A rule that is not yet true may become so with another condition.
            hopes = totals + _gains(slope, steps, signs).sum(axis=0)
            if hopes[at := int(hopes.argmax())] <= promise:
                break
            chosen, promise = [*chosen, at], hopes[at]
            pointing = pointing & pointing[..., at, None]
            truth, room = combine(truth, prospect.truths[:, at]), room - self._sizes[at]
            # Only choices may be ruled out one after another.
            if not isinstance(getattr(self._conditions[at].premise, "part", None), s.Is):
                usable &= self._kinds != self._kinds[at]
            usable[at] = False
        return best

    def _figures(self, rows: Indices) -> Truths:
        """[case, figure]: the rows' slopes, curvatures, presence and absence, then the weight."""
        prospect = self._prospect
        names = prospect.learner.network.concepts
        presence = np.array([prospect.presence[names[row]] for row in rows]) * prospect.weights
        errors = prospect.slope[:, rows], prospect.curvature[:, rows]
        parts = *errors, *presence.transpose(1, 2, 0), prospect.weights[:, None]
        return np.hstack(parts, dtype=np.float32)

    def _rule(self, opening: Opening, found: _Found) -> s.Rule:
        names = self._prospect.learner.network.concepts
        parts = [part for at in found.chosen for part in conjuncts(self._conditions[at].premise)]
        strengths = certainty(_FIRST_STEP * found.steps.astype(float)).clip(-0.9, 0.9)
        conclusions = [
            s.Conclusion(s.Name(names[opening.rows[at]]), s.Number(value))
            for at, value in sorted(enumerate(strengths.tolist()), key=lambda pair: -pair[1])
            if value
        ]
        gate = [s.Name(opening.gate)] if opening.gate else []
        return s.Rule("", conjunction([*gate, *parts]), tuple(conclusions), learned_from=0)


def _gains(slope: Amounts, steps: Amounts, signs: Flags) -> Amounts:
    """[row, condition]: of the one best conclusion in favour, and the best few in all."""
    gains: Amounts = -slope * steps / 2 * np.where(steps > 0, signs[0], signs[1])
    in_favour = gains * (steps > 0)
    gains[(steps > 0) & (np.arange(len(gains))[:, None] != in_favour.argmax(axis=0))] = 0
    if len(gains) > MOST_CONCLUSIONS:
        gains *= gains > np.sort(gains, axis=0)[-MOST_CONCLUSIONS - 1]
    return gains
