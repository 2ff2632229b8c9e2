"""What training did to each rule, in the terms that a reviewer asks about."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.rules import Edits, conjuncts, numbers_of, quantity_of
from mbpes.grammar import syntax as s
from mbpes.grammar.printer import learned_text, render, render_within
from mbpes.kb.base import RuleBase
from mbpes.kb.build import from_text
from mbpes.kb.editing import rewrite

KINDS = ("retuned", "linked", "weakened", "contradicted", "dropped", "new")

_WEAKENED, _CONTRADICTED = 0.8, 0.35
_LINE = 100
_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?")


class Change(NamedTuple):
    label: str
    kind: str
    """One of KINDS."""
    before: s.Rule | None
    after: s.Rule | None

    @property
    def size(self) -> float:
        """A rough measure, to put large changes before small ones."""
        old, new = (numbers_of(rule) if rule else {} for rule in (self.before, self.after))
        size = 0.0
        for key in sorted(old.keys() | new.keys()):
            was, now = (each[key][0].value if key in each else 0.0 for each in (old, new))
            if key[0] in ("certainty", "weight"):
                size += abs(now - was)
            elif was and now:
                size += abs(now - was) / (abs(now) + abs(was))
        return size

    @property
    def moved(self) -> list[tuple[str, float, float]]:
        """Each threshold that has moved: its quantity, what it was, and what it is."""
        old, new = (numbers_of(rule) if rule else {} for rule in (self.before, self.after))
        return [
            (quantity_of(key), number.value, new[key][0].value)
            for key, (number, _) in old.items()
            if key[0] == "threshold" and key in new and new[key][0].value != number.value
        ]

    @property
    def outdates_its_reason(self) -> bool:
        """Whether the rule's BECAUSE quotes a threshold that has moved."""
        quoted = map(float, _NUMBER.findall(self.after.because if self.after else ""))
        return not {abs(was) for _, was, _ in self.moved}.isdisjoint(quoted)


def edits_between(start: RuleBase, draft: RuleBase) -> Edits:
    labels = {**start.rules, **draft.rules}
    return {k: draft.rules.get(k) for k in labels if draft.rules.get(k) != start.rules.get(k)}


def changes_of(start: RuleBase, edits: Edits) -> list[Change]:
    """Grouped by kind, and within a kind in the order of the text."""
    pairs = ((label, start.rules.get(label), after) for label, after in edits.items())
    changes = [Change(label, _kind(before, after), before, after) for label, before, after in pairs]
    return sorted(changes, key=lambda change: KINDS.index(change.kind))


def _kind(before: s.Rule | None, after: s.Rule | None) -> str:
    if before is None or after is None:
        return "new" if after else "dropped"
    now = {each.concept.name: each.certainty.value for each in after.conclusions}
    left = min(
        (
            now.get(c.concept.name, 0) / c.certainty.value
            for c in before.conclusions
            if c.certainty.value
        ),
        default=1,
    )
    if left < _WEAKENED:
        return "contradicted" if left < _CONTRADICTED else "weakened"
    return "linked" if _links(after) > _links(before) else "retuned"


def _links(rule: s.Rule) -> int:
    return sum(isinstance(node, s.Link) for node in s.walk(rule.premise))


def rebuilt(start: Reasoner, edits: Edits, notes: Sequence[s.Statement] = ()) -> RuleBase:
    """The starting text with these edits, read back. `notes` are SET and TRAINED ON."""
    base = start.base
    replaced = {label: rule for label, rule in edits.items() if label in base.rules}
    in_place = [each for each in notes if isinstance(each, s.Setting) and base.scale is not None]
    text = rewrite(base, replaced, in_place)
    lines = [render(each) for each in notes if each not in in_place]
    added = [rule for label, rule in edits.items() if rule and label not in base.rules]
    for _, alike in groupby(added, lambda rule: rule.conclusions[0].concept):
        lines += ["", *(line for rule in alike for line in _wrapped(rule))]
    if lines:
        line_end = "\r\n" if "\r\n" in text else "\n"
        heading = [] if base.trained_on else ["# ---- Written by training", ""]
        opening = "" if text.endswith("\n") else line_end
        text += opening + "".join(line + line_end for line in ["", *heading, *lines])
    return from_text(text, base.sources[0].name, lambda _: start.functions)


def _wrapped(rule: s.Rule) -> list[str]:
    if len(render(rule)) <= _LINE:
        return [render(rule)]
    first, *others = (render_within(part, rule.premise) for part in conjuncts(rule.premise))
    lines = [f"{rule.label}: IF {first}"]
    for part in others:
        if len(lines[-1]) + len(f" AND {part}") <= _LINE:
            lines[-1] += f" AND {part}"
        else:
            lines.append(f"    AND {part}")
    return [*lines, f"    THEN {', '.join(map(render, rule.conclusions))} {learned_text(rule)}"]


def renumbering(start: RuleBase, edits: Edits) -> dict[str, str]:
    """Labels for the new rules that run on without gaps, with those on one concept together."""
    new = [rule for label, rule in edits.items() if rule and label not in start.rules]
    order = {
        name: place
        for place, name in enumerate({**start.outcomes, **dict.fromkeys(start.concepts)})
    }
    new.sort(
        key=lambda rule: (order[rule.conclusions[0].concept.name], render(replace(rule, label="")))
    )
    last = max((int(k[1:]) for k in start.rules if k[0] == "L" and k[1:].isdecimal()), default=0)
    return {rule.label: f"L{number}" for number, rule in enumerate(new, last + 1)}


def relabelled(start: RuleBase, edits: Edits, labels: dict[str, str]) -> Edits:
    """A new rule that `labels` lacks gets one that no text can have."""
    found = {label: rule for label, rule in edits.items() if label in start.rules}
    for old in {**labels, **edits}:
        if old not in start.rules and (rule := edits.get(old)):
            label = labels.get(old, f"{old} of a trial")
            found[label] = replace(rule, label=label)
    return found
