"""A compiled rule base that answers cases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mbpes.engine.advice import Advice, AdviceNetwork
from mbpes.engine.arrays import Flags, Floats, indices
from mbpes.engine.cases import CaseReader, Cases
from mbpes.engine.claims import VerdictClaims
from mbpes.engine.doubt import Doubt, trace_doubt
from mbpes.engine.evidence import Evidence
from mbpes.engine.network import compile_rules
from mbpes.engine.result import Result
from mbpes.engine.results import Results
from mbpes.engine.soundness import refuse_foregone_outcomes
from mbpes.engine.trials import Thresholds, Trials
from mbpes.engine.verdict import CONFLICT, DECIDED, INVALID, Judge, Verdict
from mbpes.grammar.syntax import Between, Compare, Name, Number, children, walk
from mbpes.kb.base import Functions, RuleBase
from mbpes.kb.queries import names_in

Adviser = Callable[[Result], Iterable[Advice]]
"""Sees one case's whole result, and adds to the advice of the rules."""


class Causes(NamedTuple):
    """Why cases are undecided."""

    doubt: Doubt
    unsettling: Flags
    """[input, case]: the censored cells within whose range the answer differs."""


class Reasoner:
    """`diagnosis` names the DIAGNOSIS to answer first, in place of the base's primary one."""

    def __init__(
        self,
        base: RuleBase,
        functions: Functions | None = None,
        *,
        diagnosis: str | None = None,
        advisers: Sequence[Adviser] = (),
    ) -> None:
        self.base = base
        self.functions = dict(functions or {})
        self.advisers = tuple(advisers)
        self.network = compile_rules(base, self.functions)
        self.concept_rows = {name: row for row, name in enumerate(self.network.concepts)}
        self.judges = {each.name: Judge(each, self.concept_rows) for each in base.diagnoses}
        self.primary = self.judges[base.diagnosis(diagnosis).name]
        refuse_foregone_outcomes(self.network)

    def diagnose(self, case: Mapping[str, object]) -> Result:
        return Result(self.diagnose_cases(self._reader.read(case)))

    def diagnose_cases(self, cases: Cases) -> Results:
        if cases.censored:
            evidence, verdicts = self._infer_by_trials(cases)
        else:
            evidence, verdicts = self._infer(cases.aligned(self.network.inputs))
        if cases.problems:
            evidence = _void(list(cases.problems), evidence, verdicts.values())
        return Results(self, cases, evidence, verdicts, self.primary, self.advisers)

    def causes(self, cases: Cases, judge: Judge) -> Causes:
        shares, conflicts, unsettling = [], [], []
        for trials in self._trials(cases):
            evidence = self.network.evidence(trials.values)
            verdict = self._verdict(judge, trials.values, evidence)
            doubt = self._doubt(judge, trials.values, evidence, verdict)
            shares.append(trials.greatest(doubt.inputs))
            conflicts.append(trials.in_all(doubt.conflicts))
            cells = trials.unsettling(verdict)
            if cases.censored:
                cells |= self._claims.unsettling(trials, judge.name, trials.agree(verdict))
            unsettling.append(cells)
        return Causes(Doubt(np.hstack(shares), np.hstack(conflicts)), np.hstack(unsettling))

    @cached_property
    def advice_network(self) -> AdviceNetwork:
        return AdviceNetwork(self.base, self.functions, self.concept_rows)

    @cached_property
    def _claims(self) -> VerdictClaims:
        read = {name for each in self.base.advice for name in names_in(each.premise)}
        inner = sorted((read & self.concept_rows.keys()).difference(self.base.outcomes))
        advised = indices([self.concept_rows[name] for name in inner])
        return VerdictClaims(self.network, self.judges, advised)

    @cached_property
    def _reader(self) -> CaseReader:
        names = tuple(dict.fromkeys([*self.network.inputs, *self.base.inputs]))
        return CaseReader(self.base.accepted_inputs, names)

    @cached_property
    def thresholds(self) -> Thresholds:
        """The numbers that rules compare each name with."""
        found: dict[str, list[float]] = {}
        for node in (node for rule in self.base.rules.values() for node in walk(rule.premise)):
            sides = children(node) if isinstance(node, Compare | Between) else ()
            numbers = [side.value for side in sides if isinstance(side, Number)]
            for side in sides:
                if isinstance(side, Name):
                    found.setdefault(side.name, []).extend(numbers)
        return found

    def _trials(self, cases: Cases) -> Iterator[Trials]:
        thresholds = self.thresholds if cases.censored else None
        pieces = Trials.in_pieces(cases, self.network.inputs, len(self.concept_rows), thresholds)
        return (trials for _, trials in pieces)

    def _infer(self, inputs: Floats) -> tuple[Evidence, dict[str, Verdict]]:
        evidence = self.network.evidence(inputs)
        judges = self.judges.items()
        return evidence, {name: self._verdict(judge, inputs, evidence) for name, judge in judges}

    def _infer_by_trials(self, cases: Cases) -> tuple[Evidence, dict[str, Verdict]]:
        spans, agreed = [], []
        for trials in self._trials(cases):
            evidence, verdicts = self._infer(trials.values)
            spans.append(trials.span(evidence))
            agreed.append({name: trials.agree(verdict) for name, verdict in verdicts.items()})
            self._claims.uphold(trials, spans[-1], agreed[-1])
        joined = {name: Verdict.join([piece[name] for piece in agreed]) for name in self.judges}
        return Evidence.join(spans), joined

    def _verdict(self, judge: Judge, inputs: Floats, evidence: Evidence) -> Verdict:
        verdict = judge.verdict(evidence)
        if evidence.conflicts is not None:
            cases = np.flatnonzero(evidence.conflicts.any(axis=0) & (verdict.status != DECIDED))
            doubt = self._doubt(judge, inputs[:, cases], evidence.take(cases), verdict.take(cases))
            verdict.status[cases[doubt.conflicts.any(axis=0)]] = CONFLICT
        return verdict

    def _doubt(self, judge: Judge, inputs: Floats, evidence: Evidence, verdict: Verdict) -> Doubt:
        in_doubt = judge.in_doubt(evidence, verdict)
        return trace_doubt(self.network, inputs, evidence, judge.rows, in_doubt)


def _void(invalid: list[int], evidence: Evidence, verdicts: Iterable[Verdict]) -> Evidence:
    """Nothing is concluded from a case that holds a wrong value."""
    for verdict in verdicts:
        verdict.status[invalid] = INVALID
        verdict.holding[:, invalid] = verdict.candidates[:, invalid] = False
    reported, low, high, conflicts = evidence
    if evidence.is_exact:
        low, high = low.copy(), high.copy()
    reported[:, invalid], low[:, invalid], high[:, invalid] = 0.0, -np.inf, np.inf
    return Evidence(reported, low, high, conflicts)
