"""Changing the rules of a base in memory, which is far quicker than reading their text again."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mbpes.engine.reasoner import Reasoner
from mbpes.grammar import syntax as s
from mbpes.grammar.printer import render
from mbpes.kb.base import Functions, RuleBase
from mbpes.kb.order import rule_levels
from mbpes.kb.queries import concepts_read, names_in
from mbpes.kb.report import Report

Edits = Mapping[str, s.Rule | None]
"""By label: the rule to put in, or None to take it out."""

Key = tuple[str, str, int]
"""Names a number across versions of a rule: its kind, what it belongs to, and which of those."""


def edited(base: RuleBase, edits: Edits) -> RuleBase:
    """A draft to compile and to measure. Its text is still the old one."""
    rules = {label: rule for label, rule in {**base.rules, **edits}.items() if rule}
    reads = {label: concepts_read(base, rule.premise) for label, rule in rules.items()}
    return replace(base, rules=rules, levels=rule_levels(rules, reads, Report()))


def conjuncts(premise: s.Expression) -> tuple[s.Expression, ...]:
    return premise.parts if isinstance(premise, s.And) else (premise,)


def conjunction(parts: Iterable[s.Expression]) -> s.Expression:
    first, *others = parts
    return s.And((first, *others)) if others else first


def numbers_of(rule: s.Rule) -> dict[Key, tuple[s.Number, s.Ramp | None]]:
    """Every number that training could change, with the ramp that it belongs to."""
    found: dict[Key, tuple[s.Number, s.Ramp | None]] = {}
    seen: Counter[tuple[str, str]] = Counter()

    def add(kind: str, owner: str, number: s.Expression, ramp: s.Ramp | None = None) -> None:
        if isinstance(number, s.Number):
            found[kind, owner, seen[kind, owner]] = number, ramp
            seen[kind, owner] += 1

    for node in s.walk(rule.premise):
        if isinstance(node, s.Link):
            add("weight", " ".join(names_in(node)), node.weight)
        elif isinstance(node, s.Compare | s.Between) and node.ramp:
            sides = s.children(node)
            owner = " ".join(render(side) for side in sides if not isinstance(side, s.Number))
            owner += f" {getattr(node, 'operator', '')} {node.ramp.percent}"
            for side in sides:
                add("threshold", owner, side, node.ramp)
            add("width", owner, node.ramp.width, node.ramp)
    for conclusion in rule.conclusions:
        add("certainty", conclusion.concept.name, conclusion.certainty)
    return found


def quantity_of(threshold: Key) -> str:
    """What a threshold is compared with, as text."""
    return threshold[1].rsplit(" ", 2)[0]


def with_numbers(rule: s.Rule, values: Mapping[int, float]) -> s.Rule:
    """The rule with new values for some of its numbers, which are named by their `id`."""

    def number(node: s.Number) -> s.Number:
        return replace(node, value=values[id(node)]) if id(node) in values else node

    def visit(node: s.Expression) -> s.Expression:
        if isinstance(node, s.Number):
            return number(node)
        node = s.with_children(node, tuple(map(visit, s.children(node))))
        if isinstance(node, s.Link):
            return replace(node, weight=number(node.weight))
        if isinstance(node, s.Compare | s.Between) and node.ramp:
            return replace(node, ramp=replace(node.ramp, width=number(node.ramp.width)))
        return node

    conclusions = tuple(replace(c, certainty=number(c.certainty)) for c in rule.conclusions)
    return replace(rule, premise=visit(rule.premise), conclusions=conclusions)


def softened(rule: s.Rule, floor: float) -> s.Rule:
    """Each plain part of the rule's AND as a link, so that a partial match counts for something.

    With every part false the product is about `floor`: the more parts, the less each one weighs.
    """
    if not isinstance(rule.premise, s.And):
        return rule
    weight = math.ceil(20 * (1 - floor ** (1 / len(rule.premise.parts)))) / 20
    parts = [
        p if isinstance(p, s.Link) else s.Link(p, s.Number(weight)) for p in rule.premise.parts
    ]
    return replace(rule, premise=replace(rule.premise, parts=tuple(parts)))


def unchecked(draft: RuleBase, functions: Functions) -> Reasoner:
    """A reasoner even for a draft in which some outcome is, for now, always supported."""
    return Reasoner(replace(draft, statements=()), functions)
