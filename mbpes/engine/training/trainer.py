"""Training from end to end: try it on held-out cases, and only then fit all of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from mbpes.engine.arrays import Indices
from mbpes.engine.partition import partition
from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training import changes
from mbpes.engine.training.draft import Draft, Task
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.fitting import Fit, fit, resume
from mbpes.engine.training.notes import notes_on
from mbpes.engine.training.result import HeldOut, Training, Trial, answers_of, closing_notes
from mbpes.engine.training.rules import Edits
from mbpes.engine.training.safeguards import Guard, forbidden
from mbpes.engine.training.scoring import Answers
from mbpes.engine.training.settings import Listener, Progress, Settings
from mbpes.engine.training.splits import folds
from mbpes.engine.training.stand_ins import lacking_health
from mbpes.errors import MbpesError, counted
from mbpes.kb.base import Functions, RuleBase
from mbpes.kb.queries import concluders

_FOLDS = 5
_ENOUGH_HELD_OUT = 100
_LAST_FIT = 0.6
"""The work of carrying a trial on to all the cases, as a share of a whole fit."""


def train(
    base: RuleBase,
    functions: Functions | None,
    examples: Examples,
    settings: Settings | None = None,
    *,
    anchor: RuleBase | None = None,
    progress: Listener | None = None,
) -> Training:
    """Numbers are pulled toward those of `anchor`, which by default is `base` itself."""
    if not len(examples):
        raise MbpesError("There is no labelled case to train on.")
    start = Reasoner(base, functions)
    # BLAS's threads gain nothing on matrices this small, and are several times slower on a busy
    # machine. They could also make the last bits, and so the file, depend on the number of cores.
    with threadpool_limits(1, "blas"):
        return _Trainer(start, examples, settings or Settings(), anchor or base, progress).run()


class _Trainer:
    def __init__(
        self,
        start: Reasoner,
        examples: Examples,
        settings: Settings,
        anchor: RuleBase,
        progress: Listener | None,
    ) -> None:
        self._start, self._examples, self._settings = start, examples, settings
        self._progress = progress or (lambda _: None)
        self._guard = Guard(start)
        tests = self._guard.tests_as(examples)
        self._task = Task(start, anchor, settings, partition(start.base), tests)
        left_out, notes = forbidden(start, examples), list(notes_on(start, examples))
        self._usable = np.ones(len(examples), dtype=bool)
        self._usable[[each.case for each in left_out]] = False
        self._unchanged = Training(
            start, examples, settings, start.base, False, "", left_out=left_out, notes=notes
        )
        self._splits = self._split() if settings.hold_out else []
        self._fits_done = 0
        self._done = 0.0

    def run(self) -> Training:
        everything = np.arange(len(self._examples))
        if not self._usable.any():
            return replace(self._unchanged, reason="FIXED rules forbid the label of every case.")
        if healthy := self._health_that_nothing_shows():
            reason = (
                f"No case is {healthy} and no rule concludes it, so trained rules would call "
                "everything a fault. Add healthy cases, or a rule for them."
            )
            return replace(self._unchanged, reason=reason)
        if not self._settings.hold_out:
            unchecked = replace(self._unchanged, reason="No cases were held out to check it on.")
            return self._conclude(fit(self._draft(everything, "", 1.0)), unchecked, None)
        if not self._splits:
            return replace(self._unchanged, reason="There are too few distinct cases to hold out.")
        trials, last, before, after = self._try()
        held_out = HeldOut(before.score(self._start.base.scale), after.score(), len(trials))
        tried = replace(self._unchanged, held_out=held_out, subnetworks=last.subnetworks)
        cases = counted(held_out.after.cases, "held-out case")
        if not held_out.after.beats(held_out.before):
            reason = f"Training did no better than the starting rules on {cases}."
            return replace(tried, reason=reason + self._lacking(held_out))
        is_level = held_out.after.accuracy == held_out.before.accuracy
        reason = f"Training beat the starting rules on {cases}{', by its error' * is_level}."
        tried = replace(tried, trials=trials, reason=reason)
        final = resume(self._draft(everything, "All cases: ", 1.0), last)
        return self._conclude(final, tried, after.best_scale())

    def _health_that_nothing_shows(self) -> str | None:
        base, labels = self._start.base, self._examples.labels
        lacking = lacking_health(base, self._examples).items()
        names = (labels[name].outcomes[healthy.argmax()] for name, healthy in lacking)
        return next((name for name in names if not concluders(base).get(name)), None)

    def _split(self) -> list[tuple[Indices, Indices]]:
        splits = folds(self._examples, _FOLDS, self._settings.seed)
        return [(seen, unseen) for seen, unseen in splits if self._usable[seen].any()]

    def _try(self) -> tuple[list[Trial], Fit, Answers, Answers]:
        """Hold out one fold after another, until enough cases have given a clear answer."""
        held = np.cumsum([len(unseen) for _, unseen in self._splits])
        planned = min(int(np.searchsorted(held, _ENOUGH_HELD_OUT)) + 1, len(held))
        trials, befores, afters = [], [], []
        for number, (seen, unseen) in enumerate(self._splits, 1):
            last = fit(self._draft(seen, f"Trial {number}: ", _share(number, planned)))
            trials.append(Trial(self._safe_edits(last)[0], self._examples.take(unseen)))
            befores.append(Answers.of(self._start, trials[-1].unseen))
            afters.append(answers_of(self._start, trials[-1]))
            before, after = Answers.join(befores), Answers.join(afters)
            if number >= planned and not after.is_too_close_to(before):
                break
        return trials, last, before, after

    def _draft(self, positions: Indices, title: str, share: float) -> Draft:
        """`share` is this fit's part of the work that is left."""
        number, self._fits_done = self._fits_done, self._fits_done + 1
        since, part = self._done, share * (1 - self._done)

        def report(doing: str, done: float, errors: Mapping[int, float]) -> None:
            self._done = max(self._done, since + part * done)
            self._progress(Progress(title + doing, self._done, errors))

        examples = self._examples.take(positions[self._usable[positions]])
        rng = np.random.default_rng([self._settings.seed, number])
        return Draft(self._task, examples, rng, report)

    def _safe_edits(self, made: Fit) -> tuple[Edits, int]:
        """The fit's edits without those that break something, and the number of those."""
        base = self._start.base
        edits = changes.edits_between(base, made.base)
        largest_first = sorted(changes.changes_of(base, edits), key=lambda change: -change.size)
        kept = self._guard.harmless(
            {each.label: each.after for each in largest_first},
            lambda: self._progress(Progress("Checking the TESTs", self._done)),
        )
        return {label: edits[label] for label in edits if label in kept}, len(edits) - len(kept)

    def _conclude(self, made: Fit, tried: Training, scale: float | None) -> Training:
        start = self._start.base
        edits, undone = self._safe_edits(made)
        tried = replace(tried, subnetworks=made.subnetworks)
        if undone:
            note = f"Left out {counted(undone, 'change')} that would break a TEST or the base."
            tried = replace(tried, notes=[*tried.notes, note])
        if not edits:
            return replace(tried, reason="Training found nothing worth changing.", trials=())
        if not any(labels.exclusive for labels in self._examples.labels.values()):
            scale = start.scale
        elif scale is None:
            scale = answers_of(self._start, Trial(edits, self._examples)).best_scale()
        labels = changes.renumbering(start, edits)
        edits = changes.relabelled(start, edits, labels)
        # Only the last trial grew the rules that the final text has.
        trials = [
            each._replace(edits=changes.relabelled(start, each.edits, labels if is_last else {}))
            for each in tried.trials
            for is_last in [each is tried.trials[-1]]
        ]
        base = changes.rebuilt(self._start, edits, closing_notes(start, scale, self._examples))
        self._progress(Progress("Done", 1.0))
        found = changes.changes_of(start, edits)
        trained = replace(tried, base=base, kept=True, changes=found, trials=trials)
        if outdated := [each.label for each in found if each.outdates_its_reason]:
            note = f"The BECAUSE of {', '.join(outdated)} quotes a threshold that has moved."
            trained = replace(trained, notes=[*trained.notes, note])
        if tried.held_out and (trained.after.accuracy or 0) < (trained.before.accuracy or 0):
            reason = "Trained on all the cases, the rules got fewer of them right than before."
            return replace(tried, reason=reason, trials=())
        return trained

    def _lacking(self, held_out: HeldOut) -> str:
        """Where nothing at all is right, the likely cause is a column that is not there."""
        read = [name for name in self._start.network.inputs if name in self._start.base.inputs]
        empty = np.isnan(self._examples.cases.aligned(tuple(read))).all(axis=1)
        if held_out.after.accuracy != 0 or not empty.any():
            return ""
        return f" The data has no {', '.join(np.array(read)[empty])}, which the rules read."


def _share(trial: int, planned: int) -> float:
    return 1 / (max(planned - trial, 0) + 1 + _LAST_FIT)
