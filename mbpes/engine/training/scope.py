"""What training may change in a base, and what new rules may read and conclude."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from mbpes.engine.training.examples import Examples
from mbpes.engine.training.rules import conjuncts
from mbpes.grammar import syntax as s
from mbpes.kb.base import RuleBase
from mbpes.kb.queries import concepts_read, concluded_by, concluders, names_in, rules_behind

Lead = tuple[str, bool]
"""A quantity, and whether more of it counts in favour."""

_MOSTLY_MISSING = 0.5


class Scope:
    def __init__(self, base: RuleBase, examples: Examples, taught: Iterable[str]) -> None:
        self.base, self._examples = base, examples
        self.taught = frozenset(taught)
        self._written = [rule for rule in base.rules.values() if rule.learned_from is None]
        self._needs: dict[str, frozenset[str]] = {}
        for name, value in base.lets.items():
            self._needs[name] = self.needs(value)
        self.unseen = frozenset(base.outcomes.keys() - self._seen())
        """The outcomes that have no training case."""
        # With no healthy case, nothing would check whatever tells health from faults.
        unchecked = [o for o in self.unseen & self.taught if base.outcomes[o].healthy]
        guarding = rules_behind(base, unchecked)
        self._closed = self.unseen.union(*(concluded_by(base.rules[each]) for each in guarding))
        self._lacks_health = bool(unchecked)
        self._closed -= base.outcomes.keys() - self.unseen
        self.frozen = frozenset(guarding).union(
            label
            for label, rule in base.rules.items()
            if rule.fixed or not self.unseen.isdisjoint(concluded_by(rule))
        )

    def _seen(self) -> set[str]:
        seen = {name for name, column in self._examples.observed.items() if (abs(column) > 0).any()}
        for labels in self._examples.labels.values():
            seen.update(np.array(labels.outcomes)[labels.possible.any(axis=1)].tolist())
        return seen

    @cached_property
    def signs(self) -> dict[str, tuple[bool, bool]]:
        """The concepts that a new rule may conclude, and whether for and whether against.

        With no healthy case, a rule against a fault would hand its cases to health.
        """
        base, found = self.base, {}
        behind = {c for name in self.taught for c in (name, *self._under(name))}
        for concept, labels in concluders(base).items():
            rules = [base.rules[label] for label in labels]
            is_settled = concept not in base.outcomes and all(rule.fixed for rule in rules)
            if concept in behind and concept not in self._closed and not is_settled:
                # Nothing outweighs a certainty of ±1, but a lesser one could be undone.
                fixed = [
                    each.certainty.value
                    for rule in rules
                    for each in rule.conclusions
                    if rule.fixed and each.concept.name == concept
                ]
                found[concept] = (
                    not any(-1 < value < 0 for value in fixed),
                    not any(0 < value < 1 for value in fixed) and not self._lacks_health,
                )
        return found

    def _under(self, concept: str) -> frozenset[str]:
        return self._inner[self._diagnosis_of.get(concept, concept)]

    @cached_property
    def _diagnosis_of(self) -> dict[str, str]:
        return {o.name: f":{each.name}" for each in self.base.diagnoses for o in each.outcomes}

    @cached_property
    def _inner(self) -> dict[str, frozenset[str]]:
        """The concepts that each DIAGNOSIS rests on; those of other taught concepts as one."""
        others = self.taught - self._diagnosis_of.keys()
        found = dict.fromkeys(others, self._read_behind(others))
        for each in self.base.diagnoses:
            found[f":{each.name}"] = self._read_behind(o.name for o in each.outcomes)
        return found

    def _read_behind(self, concepts: Iterable[str]) -> frozenset[str]:
        rules = (self.base.rules[label] for label in rules_behind(self.base, concepts))
        return frozenset(name for r in rules for name in concepts_read(self.base, r.premise))

    def off_limits(self, concept: str) -> frozenset[str]:
        """The inputs and concepts that a new rule for this concept must not come to need."""
        served = [
            barred
            for name, barred in self._barred.items()
            if self._diagnosis_of.get(concept) == name or concept in self._inner[name]
        ]
        return self._unreliable.union(*served)

    @cached_property
    def _unreliable(self) -> frozenset[str]:
        """Inputs that the data mostly lacks, or that the author expects to be missing."""
        cases = self._examples.cases
        shares = zip(cases.names, np.isnan(cases.values).mean(axis=1), strict=True)
        given = {name for name, share in shares if share <= _MOSTLY_MISSING}
        nodes = (node for rule in self._written for node in s.walk(rule.premise))
        asked = [names_in(node) for node in nodes if isinstance(node, s.IsUnknown)]
        history = self.base.accepted_inputs.keys() - self.base.inputs.keys() - self.needed
        return frozenset(self.base.accepted_inputs.keys() - given).union(history, *asked)

    @cached_property
    def _barred(self) -> dict[str, frozenset[str]]:
        """By DIAGNOSIS: what the author has a use for, and yet answers it without."""
        base, barred = self.base, {}
        premises = [rule.premise for rule in self._written] + [each.premise for each in base.advice]
        used = {name for each in (*premises, *base.lets.values()) for name in names_in(each)}
        used -= {name for value in base.lets.values() for name in self.needs(value)} - self.needed
        for test in base.tests:
            used |= base.inputs.keys() - {given.input.name for given in test.given}
        for diagnosis in base.diagnoses:
            name = f":{diagnosis.name}"
            rules = [
                base.rules[r] for r in rules_behind(base, (o.name for o in diagnosis.outcomes))
            ]
            needs = [self.needs(rule.premise) for rule in rules if rule.learned_from is None]
            optional = used.difference(*needs) & base.inputs.keys() if needs else set()
            barred[name] = frozenset(optional | (set(base.concepts) - self._inner[name]))
        return barred

    @cached_property
    def needed(self) -> frozenset[str]:
        """The inputs that the author's own rules need."""
        return frozenset().union(*(self.needs(rule.premise) for rule in self._written))

    def needs(self, node: s.Expression) -> frozenset[str]:
        """The inputs and concepts without which an expression may be unknown."""
        match node:
            case s.Name(name):
                return self._needs.get(name, frozenset([name]))
            case s.IsUnknown():
                return frozenset()
            case s.Call("default", (_, fallback)):
                return self.needs(fallback)
        return frozenset().union(*map(self.needs, s.children(node)))

    @cached_property
    def gates(self) -> dict[str, frozenset[str]]:
        """For each concept, those that every written rule in its favour passes through."""
        base = self.base
        found: dict[str, frozenset[str]] = {}
        for rule in sorted(self._written, key=lambda rule: base.levels[rule.label]):
            parts = [part for part in conjuncts(rule.premise) if isinstance(part, s.Name)]
            names = [name for part in parts for name in concepts_read(base, part)]
            through = frozenset(names).union(*(found.get(name, ()) for name in names))
            for each in rule.conclusions:
                if each.certainty.value > 0 and not rule.fixed:
                    found[each.concept.name] = found.get(each.concept.name, through) & through
        return found

    @cached_property
    def leads(self) -> dict[str, set[Lead]]:
        """For each concept, the quantities that raise it in the author's rules, and which way."""
        found: dict[str, set[Lead]] = {name: set() for name in self.base.concepts}
        for rule in sorted(self._written, key=lambda rule: self.base.levels[rule.label]):
            leads = _leads(rule.premise, found)
            for each in rule.conclusions:
                found[each.concept.name] |= leads if each.certainty.value > 0 else opposite(leads)
        return found


def opposite(leads: Iterable[Lead]) -> set[Lead]:
    return {(subject, not upward) for subject, upward in leads}


def _leads(node: s.Expression, known: Mapping[str, set[Lead]]) -> set[Lead]:
    match node:
        case s.Name(name):
            return known.get(name, {(name, True)})
        case s.Not(part):
            return opposite(_leads(part, known))
        case s.Compare(s.Name(name), "<" | "<=" | ">" | ">=" as operator, s.Number()):
            return {(name, operator[0] == ">")}
        case s.And() | s.Or() | s.AtLeast() | s.Link():
            return set().union(*(_leads(part, known) for part in s.children(node)))
    return set()
