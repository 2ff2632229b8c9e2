"""What to do about a case."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from mbpes.engine.arrays import TOLERANCE, Flags, Floats, Indices, Objects, indices, objects
from mbpes.engine.cases import Cases
from mbpes.engine.frame import LOW, Frame
from mbpes.engine.lowering import Lowering
from mbpes.engine.network import Network
from mbpes.engine.proof import Prover
from mbpes.engine.trials import Trials
from mbpes.kb.base import Functions, RuleBase
from mbpes.kb.queries import names_in

SHOWN_FROM = 0.5 - TOLERANCE
_MONTH = 30


@dataclass(frozen=True)
class Advice:
    text: str
    within_days: float | None = None
    provisional: bool = False
    """It belongs to a fault that is supported but does not hold."""

    @property
    def deadline(self) -> str:
        """Such as "within 7 days"; empty if there is none."""
        if self.within_days is None:
            return ""
        if self.within_days == 0:
            return "at once"
        days = self.within_days
        count, unit = (days * 24, "hour") if days < 1 else (days, "day")
        if days > _MONTH and days % _MONTH == 0:
            count, unit = days / _MONTH, "month"
        return f"within {count:g} {unit}{'' if f'{count:g}' == '1' else 's'}"

    def __str__(self) -> str:
        deadline = f" ({self.deadline})" if self.deadline else ""
        return f"{'Provisional: ' if self.provisional else ''}{self.text}{deadline}"


def most_urgent_first(advice: Iterable[Advice]) -> tuple[Advice, ...]:
    """Each text once, with its earliest deadline."""

    def urgency(each: Advice) -> tuple[float, bool, str]:
        days = math.inf if each.within_days is None else each.within_days
        return days, each.provisional, each.text

    by_text: dict[str, Advice] = {}
    for each in sorted(advice, key=urgency):
        by_text.setdefault(each.text, each)
    return tuple(by_text.values())


class AdviceNetwork:
    """The premises of a base's ADVICE, over the inputs and the concepts that were inferred."""

    def __init__(self, base: RuleBase, functions: Functions, rows: Mapping[str, int]) -> None:
        self._statements = base.advice
        premises = [statement.premise for statement in base.advice]
        names = {name for premise in premises for name in names_in(premise)}
        self.concepts = sorted(names & rows.keys())
        self.concept_rows = indices([rows[name] for name in self.concepts])
        graph = Lowering(base)
        graph.beliefs.update({name: graph.given(name, "truth") for name in self.concepts})
        truths = [graph.truth(premise) for premise in premises]
        self._network = Network(graph, functions)
        self.inputs = self._network.inputs
        value_rows = indices(self._network.value_rows)
        self._given = value_rows[indices([graph.beliefs[name] for name in self.concepts])]
        self._truths = value_rows[indices(truths)]

    def shown(self, cases: Cases, beliefs: Floats) -> Flags:
        """[statement, case], from the truths of `concepts` as [concept, end, case]."""
        network = self._network
        shown = np.empty((len(self._truths), len(cases)), dtype=bool)
        for positions, trials in Trials.in_pieces(cases, self.inputs, len(self._truths)):
            fill = partial(self._fill, beliefs[:, :, positions])
            in_trial = np.empty((len(self._truths), len(trials.case)), dtype=bool)
            for block in network.blocks(len(trials.case), has_bounds=True):
                frame = network.borrow(block.stop - block.start, has_bounds=True)
                fill(frame, trials.case[block])
                frame.measure(trials.values[:, block])
                frame.infer()
                in_trial[:, block] = self._read(frame)
                network.give_back(frame)
            agreed = trials.in_all(in_trial)
            if cases.censored:
                prover = Prover(network, self._truths[None], self._read, fill)
                agreed &= ~prover.prove(agreed, *trials.ends()).lost
            shown[:, positions[0] : positions[-1] + 1] = agreed
        return shown

    def _fill(self, beliefs: Floats, frame: Frame, cases: Indices) -> None:
        frame.values[self._given] = beliefs.take(cases, axis=2)

    def _read(self, frame: Frame) -> Flags:
        met: Flags = frame.values[self._truths, LOW] >= SHOWN_FROM
        return met

    def lists(self, definite: Flags, provisional: Flags) -> Objects:
        """Each case's advice. Cases with the same advice share one tuple."""
        packed = np.packbits(np.vstack([definite, provisional]).T, axis=1)
        patterns = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel().tolist()
        examples = {pattern: case for case, pattern in enumerate(patterns)}
        made = {
            pattern: self._list(definite[:, case], provisional[:, case])
            for pattern, case in examples.items()
        }
        return objects(list(map(made.__getitem__, patterns)))

    def _list(self, definite: Flags, provisional: Flags) -> tuple[Advice, ...]:
        shown = (
            (self._statements[i], not definite[i]) for i in np.flatnonzero(definite | provisional)
        )
        return most_urgent_first(Advice(s.text, s.within_days, unsure) for s, unsure in shown)
