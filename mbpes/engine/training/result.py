"""The outcome of training: the text, what changed, and how far it can be trusted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.changes import Change, rebuilt
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.rules import Edits, edited, unchecked
from mbpes.engine.training.safeguards import Forbidden, Guard
from mbpes.engine.training.scoring import Answers, Score
from mbpes.engine.training.set_aside import disputed
from mbpes.engine.training.settings import Settings
from mbpes.engine.training.subnetworks import SubNetworkReport
from mbpes.engine.verdict import OPEN
from mbpes.grammar import syntax as s
from mbpes.grammar.diagnostics import RuleError
from mbpes.grammar.printer import render
from mbpes.kb.base import RuleBase

_EFFORT = 25_000
"""Effects are measured for the largest changes, until this many rules have been compiled."""


class Trial(NamedTuple):
    """What the same training made of part of the cases, and the rest, which it never saw."""

    edits: Edits
    unseen: Examples


class HeldOut(NamedTuple):
    """`after` is the score of the trials. The final text has seen these cases, and so has none."""

    before: Score
    after: Score
    folds: int


class Effect(NamedTuple):
    """What one change adds on held-out cases, with all the others made."""

    cases: int
    right: int
    """How many more are right with it than without."""
    error: float


class Disagreement(NamedTuple):
    """A training case that the result still gets wrong: perhaps the label is."""

    case: int
    place: str
    label: str
    diagnosis: str
    certainty: float


class Selection(NamedTuple):
    base: RuleBase
    text: str
    score: Score
    """On the training cases."""
    held_out: Score | None
    """Of the trials, without the rejected changes. Choosing by it makes it optimistic."""
    problems: list[str]
    """Why it should not be saved: a TEST that would fail, say."""


@dataclass(frozen=True, eq=False)
class Training:
    reasoner: Reasoner = field(repr=False)
    """Of the starting rules."""
    examples: Examples = field(repr=False)
    settings: Settings
    base: RuleBase = field(repr=False)
    """The trained rules, or the starting ones if nothing was kept."""
    kept: bool
    reason: str
    held_out: HeldOut | None = None
    subnetworks: Sequence[SubNetworkReport] = field(default=(), repr=False)
    changes: Sequence[Change] = field(default=(), repr=False)
    left_out: Sequence[Forbidden] = field(default=(), repr=False)
    notes: Sequence[str] = ()
    trials: Sequence[Trial] = field(default=(), repr=False)

    @property
    def start(self) -> RuleBase:
        return self.reasoner.base

    @property
    def text(self) -> str:
        return self.base.text

    @cached_property
    def before(self) -> Score:
        """On the training cases, like `after`, which is therefore optimistic."""
        return Answers.of(self.reasoner, self.examples).score(self.start.scale)

    @cached_property
    def after(self) -> Score:
        return Answers.of(self._trained, self.examples).score(self.base.scale)

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """By label. A change that no trial made has none, nor have the least of very many."""
        found, effort = {}, 0
        whole = [self._try(trial, ()) for trial in self.trials] if self.changes else []
        for change in sorted(self.changes, key=lambda change: -change.size):
            tried = [at for at, trial in enumerate(self.trials) if change.label in trial.edits]
            effort += len(tried) * len(self.base.rules)
            if tried and effort <= _EFFORT:
                made = Answers.join([whole[at] for at in tried])
                undone = Answers.join([self._try(self.trials[at], [change.label]) for at in tried])
                error = (
                    made.score(self.base.scale or 1).error
                    - undone.score(self.base.scale or 1).error
                )
                gained = made.right_count - undone.right_count
                found[change.label] = Effect(len(made.lessons), gained, error)
        return found

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """Those that the rules are surest of come first."""
        results, found = self._trained.diagnose_cases(self.examples.cases), []
        left_out = {each.case for each in self.left_out}
        untaught = disputed(self.reasoner, self.examples)
        for name, labels in self.examples.labels.items():
            answers = results.others.get(name, results)
            # A case that is open for want of a value says nothing about its label.
            answered = labels.known & (answers.verdict.status != OPEN)
            answered &= ~untaught.get(name, np.False_)
            wrong = np.flatnonzero(answered & ~labels.right(answers.verdict.holding)).tolist()
            for case in (case for case in wrong if case not in left_out):
                holding = answers.holding[case]
                said = "+".join(holding) or answers.status[case]
                sure = float(answers.certainties[holding[0]][case]) if holding else 0.0
                found.append(
                    Disagreement(case, self.examples.place(case), labels.text(case), said, sure)
                )
        return sorted(found, key=lambda each: -each.certainty)

    def select(self, labels: Collection[str]) -> Selection:
        """The starting rules with only these changes made."""
        edits = {each.label: each.after for each in self.changes if each.label in labels}
        rejected = [each.label for each in self.changes if each.label not in labels]
        notes = closing_notes(self.start, self.base.scale, self.examples) if edits else []
        try:
            base = rebuilt(self.reasoner, edits, notes)
            score = Answers.of(self._compiled(base), self.examples).score(base.scale)
        except RuleError as error:
            problems = [each.message for each in error.diagnostics]
            return Selection(self.start, self.start.text, self.before, None, problems)
        held_out = self.held_out.before if self.held_out else None
        if edits and self.trials:
            answers = Answers.join([self._try(trial, rejected) for trial in self.trials])
            held_out = answers.score(base.scale)
        return Selection(base, base.text, score, held_out, Guard(self.reasoner).problems(edits))

    def scores(self) -> dict[str, Any]:
        held_out = self.held_out and {
            "folds": self.held_out.folds,
            "before": self.held_out.before._asdict(),
            "after": self.held_out.after._asdict(),
        }
        training = {"before": self.before._asdict(), "after": self.after._asdict()}
        return {
            "kept": self.kept,
            "reason": self.reason,
            "held_out": held_out,
            "training": training,
        }

    def record(self) -> dict[str, Any]:
        """All of it but the text, as plain values."""
        return {
            **self.scores(),
            "cases": len(self.examples),
            "rules": {"before": len(self.start.rules), "after": len(self.base.rules)},
            "scale": self.base.scale,
            "settings": asdict(self.settings),
            "subnetworks": [asdict(each) for each in self.subnetworks],
            "changes": [self._change_record(each) for each in self.changes],
            "left_out": [each._asdict() for each in self.left_out],
            "disagreements": [each._asdict() for each in self.disagreements],
            "notes": list(self.notes),
        }

    def _change_record(self, change: Change) -> dict[str, Any]:
        effect = self.effects.get(change.label)
        return {
            "rule": change.label,
            "change": change.kind,
            "before": change.before and render(change.before),
            "after": change.after and render(change.after),
            "held_out_cases": effect and effect.cases,
            "held_out_right": effect and effect.right,
            "held_out_error": effect and effect.error,
        }

    @cached_property
    def _trained(self) -> Reasoner:
        return self._compiled(self.base) if self.kept else self.reasoner

    def _compiled(self, base: RuleBase) -> Reasoner:
        return Reasoner(base, self.reasoner.functions)

    def _try(self, trial: Trial, without: Collection[str]) -> Answers:
        edits = {label: rule for label, rule in trial.edits.items() if label not in without}
        return answers_of(self.reasoner, Trial(edits, trial.unseen))


def answers_of(start: Reasoner, trial: Trial) -> Answers:
    return Answers.of(unchecked(edited(start.base, trial.edits), start.functions), trial.unseen)


def closing_notes(start: RuleBase, scale: float | None, examples: Examples) -> list[s.Statement]:
    """What a trained text says of itself."""
    setting = [] if scale is None else [s.Setting("SCALE", scale)]
    return [*setting, *(each for each in examples.data if each not in start.trained_on)]
