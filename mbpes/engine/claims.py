"""Holding a verdict that a case's trials agree on to every value between them."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from mbpes.engine.advice import SHOWN_FROM
from mbpes.engine.arrays import Flags, Indices
from mbpes.engine.evidence import Evidence, evidence_of
from mbpes.engine.frame import Frame
from mbpes.engine.network import Network
from mbpes.engine.proof import Parts, Prover
from mbpes.engine.trials import Trials
from mbpes.engine.verdict import DECIDED, INCONCLUSIVE, OPEN, Judge, Verdict


class VerdictClaims:
    """That outcomes hold or are ruled out, and that the `advised` concepts stay to one side of ½.

    `advised` has the rows of the concepts whose bounds ADVICE reads.
    """

    def __init__(self, network: Network, judges: Mapping[str, Judge], advised: Indices) -> None:
        self._network, self._judges, self._advised = network, judges, advised
        groups = [*(judge.rows for judge in judges.values()), advised]
        concepts = np.concatenate([np.tile(rows, 2) for rows in groups])
        self._cuts = np.cumsum([2 * len(rows) for rows in groups[:-1]])
        self._prover = Prover(network, network.sides[:, concepts], self._read, moot=self._moot)

    def uphold(self, trials: Trials, evidence: Evidence, verdicts: Mapping[str, Verdict]) -> None:
        """Amend, in place, the evidence and the verdicts that each case's trials have given."""
        claims = self._claims(evidence, verdicts)
        by_judge = np.split(claims, self._cuts)
        for claimed, verdict in zip(by_judge, verdicts.values(), strict=False):
            claimed[len(verdict.holding) :] &= _answered(verdict)
        proved = self._prover.prove(claims, *trials.ends())
        failed = np.split(proved.lost, self._cuts)
        for lost, verdict in zip(failed, verdicts.values(), strict=False):
            not_holding, not_ruled_out = np.split(lost, 2)
            verdict.holding[not_holding] = False
            verdict.candidates[not_ruled_out] = True
            verdict.status[lost.any(axis=0)] = OPEN
        for block, frame, _ in self._prover.frames(proved.against):
            bounds, cases = self._network.bounds(frame), proved.against.case[block]
            np.minimum.at(evidence.low.T, cases, bounds.low.T)
            np.maximum.at(evidence.high.T, cases, bounds.high.T)

    def unsettling(self, trials: Trials, name: str, agreed: Verdict) -> Flags:
        """[input, case]: for undecided cases whose trials do give an answer, the cells at fault."""
        claims = np.zeros((self._prover.rows.shape[1], len(agreed.status)), dtype=bool)
        claimed = np.split(claims, self._cuts)[list(self._judges).index(name)]
        claimed[:] = np.vstack([agreed.holding, ~agreed.candidates])
        parts = Parts(np.arange(len(agreed.status)), *trials.ends())
        cells = np.zeros(parts.low.shape, dtype=bool)
        answered = _answered(agreed)
        cells[:, answered] = self._prover.blame(parts.take(answered), claims)[1] > 0
        return cells | (parts.low < parts.high) & answered & ~cells.any(axis=0)

    def _moot(self, lost: Flags) -> Flags:
        """Once a case is open, no more candidates are sought for it."""
        moot = lost.copy()
        for of_judge in np.split(moot, self._cuts)[:-1]:
            of_judge[len(of_judge) // 2 :] = of_judge.any(axis=0)
        return moot

    def _read(self, frame: Frame) -> Flags:
        bounds = self._network.bounds(frame)
        verdicts = {name: judge.verdict(bounds) for name, judge in self._judges.items()}
        return self._claims(bounds, verdicts)

    def _claims(self, evidence: Evidence, verdicts: Mapping[str, Verdict]) -> Flags:
        outcomes = [
            flags for each in verdicts.values() for flags in (each.holding, ~each.candidates)
        ]
        true = evidence.low[self._advised] >= evidence_of(SHOWN_FROM)
        false = evidence.high[self._advised] <= evidence_of(1 - SHOWN_FROM)
        return np.vstack([*outcomes, true, false])


def _answered(verdict: Verdict) -> Flags:
    answered: Flags = (verdict.status == DECIDED) | (verdict.status == INCONCLUSIVE)
    return answered
