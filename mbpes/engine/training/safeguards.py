"""What the author has settled, and training must respect: FIXED rules and TESTs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mbpes.engine.arrays import Flags
from mbpes.engine.expectations import cases_of, run_tests
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.changes import rebuilt
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.labels import Labels
from mbpes.engine.training.rules import Edits, edited
from mbpes.grammar import syntax as s
from mbpes.grammar.diagnostics import RuleError


class Forbidden(NamedTuple):
    """A case whose label no training could reach."""

    case: int
    place: str
    label: str
    rules: tuple[str, ...]
    """The FIXED rules that stand in its way."""


def forbidden(start: Reasoner, examples: Examples) -> list[Forbidden]:
    """The cases in which a FIXED rule is certain of something other than the label."""
    base = start.base
    found: dict[int, Forbidden] = {}
    settled = [r for r in base.rules.values() if r.fixed and any(map(_is_certain, r.conclusions))]
    if not settled or not examples.labels:
        return []
    fires = _certainly_fire(start, settled, examples)
    for rule, fired in zip(settled, fires, strict=True):
        for labels in examples.labels.values():
            for case in np.flatnonzero(fired & labels.known & _contradicts(rule, labels)).tolist():
                known = found.get(case) or Forbidden(
                    case, examples.place(case), labels.text(case), ()
                )
                found[case] = known._replace(rules=tuple(dict.fromkeys([*known.rules, rule.label])))
    return [found[case] for case in sorted(found)]


def _is_certain(conclusion: s.Conclusion) -> bool:
    return abs(conclusion.certainty.value) == 1


def _certainly_fire(start: Reasoner, rules: Sequence[s.Rule], examples: Examples) -> list[Flags]:
    """Each rule concludes a concept of its own, so that bounds and limits count as in use."""
    base, names = start.base, [f"{rule.label} fires" for rule in rules]
    probes = {
        name: s.Rule(name, rule.premise, (s.Conclusion(s.Name(name), s.Number(1.0)),))
        for name, rule in zip(names, rules, strict=True)
    }
    probed = Reasoner(
        edited(replace(base, concepts=(*base.concepts, *names)), probes), start.functions
    )
    low = probed.diagnose_cases(examples.cases).evidence.low
    return [low[probed.concept_rows[name]] == np.inf for name in names]


def _contradicts(rule: s.Rule, labels: Labels) -> Flags:
    sure = {
        each.concept.name: each.certainty.value for each in rule.conclusions if _is_certain(each)
    }
    signs = np.array([sure.get(name, 0) for name in labels.outcomes])[:, None]
    ruled_out, imposed = signs < 0, signs > 0
    nothing_left = labels.possible.any(axis=0) & ~(labels.possible & ~ruled_out).any(axis=0)
    clashes = (imposed & ~labels.possible) | (ruled_out & labels.certain)
    return np.asarray(clashes.any(axis=0) | nothing_left)


class Guard:
    """Checks drafts against the TESTs that the starting rules pass."""

    def __init__(self, start: Reasoner) -> None:
        self._start = start
        self._passed = [each.passed for each in run_tests(start)]

    def problems(self, edits: Edits) -> list[str]:
        """What would be wrong with the text that has these edits."""
        try:
            checked = run_tests(Reasoner(rebuilt(self._start, edits), self._start.functions))
        except RuleError as error:
            return [each.message for each in error.diagnostics]
        return [
            f'TEST "{each.test.title}" would fail.'
            for each, passed in zip(checked, self._passed, strict=True)
            if passed and not each.passed
        ]

    def harmless(self, edits: Edits, tick: Callable[[], object]) -> Edits:
        """As many of the edits as break nothing. The earlier ones have the first claim."""
        kept: dict[str, s.Rule | None] = {}
        pending = [list(edits)]
        while pending:
            tick()
            labels = pending.pop()
            trial = kept | {label: edits[label] for label in labels}
            if not self.problems(trial):
                kept = trial
            elif half := len(labels) // 2:
                pending += [labels[half:], labels[:half]]
        return kept

    def tests_as(self, like: Examples) -> Examples:
        """The passing TESTs that expect an outcome, as examples with the targets of `like`."""
        base = self._start.base
        taught = {name for labels in like.labels.values() for name in labels.outcomes}
        tests = [
            test
            for test, passed in zip(base.tests, self._passed, strict=True)
            if passed and _expected(test, negated=False) & taught
        ]
        labels = {name: _labels_of(tests, labels) for name, labels in like.labels.items()}
        return like.blank_but_for(cases_of(base, tests), labels)


def _expected(test: s.TestStatement, *, negated: bool) -> set[str]:
    return {e.name.name for e in test.expectations if e.negated == negated and not e.between}


def _labels_of(tests: Sequence[s.TestStatement], like: Labels) -> Labels:
    def named(*, negated: bool) -> Flags:
        flags = [[name in _expected(t, negated=negated) for t in tests] for name in like.outcomes]
        return np.array(flags, dtype=bool).reshape(len(like.outcomes), len(tests))

    certain = named(negated=False)
    possible = certain if like.exclusive else ~named(negated=True)
    return Labels(like.outcomes, like.exclusive, certain, possible, certain.sum(axis=0) > 0)
