"""Cases together with their right answers."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mbpes.engine.arrays import Flags, Floats, Indices, Objects, indices, objects
from mbpes.engine.cases import Cases, Column
from mbpes.engine.training.labels import Labels
from mbpes.errors import MbpesError, counted
from mbpes.grammar.syntax import TrainedOn
from mbpes.kb.base import Input, RuleBase

_MOST_PROBLEMS = 10


@dataclass(frozen=True, eq=False)
class Examples:
    cases: Cases
    labels: Mapping[str, Labels]
    """By DIAGNOSIS, for those that the data has a column for."""
    observed: Mapping[str, Floats]
    """By concept: the certainty in the column of that name, or NaN."""
    rows: Indices
    files: Objects
    """With `rows`, where each case came from."""
    groups: Objects
    """Cases of one group, such as an asset's samples, are never split. Empty text is no group."""
    data: tuple[TrainedOn, ...]
    notes: tuple[str, ...] = ()
    """What the user should know about how the data was read."""

    @classmethod
    def read(
        cls,
        base: RuleBase,
        cases: Cases,
        targets: Mapping[str, Column],
        *,
        name: str = "the cases",
        rows: Sequence[int] | None = None,
        groups: Sequence[str] | None = None,
    ) -> Examples:
        """`targets` holds columns named after a DIAGNOSIS or a concept.

        Invalid rows are refused, and rows with no target at all are left out with a note.
        """
        numbers = indices(range(1, len(cases) + 1) if rows is None else rows)
        _refuse_problems(name, cases.problems)
        labels = {
            each.name: Labels.read(
                each,
                base.groups,
                ["" if cell is None else str(cell) for cell in targets[each.name]],
                lambda case: f"{name}, row {numbers[case]}",
            )
            for each in base.diagnoses
            if each.name in targets
        }
        columns = {c: targets[c] for c in base.concepts if c in targets and c not in labels}
        observed = {c: _certainties(name, c, column, numbers) for c, column in columns.items()}
        labels = _labels_of_columns(base, observed) | labels
        blank = [""] * len(cases)
        found = cls(
            cases, labels, observed, numbers, objects([name] * len(cases)),
            objects(blank if groups is None else groups), (),
        )  # fmt: skip
        kept = found.take(np.flatnonzero(found.answered))
        lost = len(found) - len(kept)
        notes = (f"{name}: left out {counted(lost, 'row')} with no label.",) if lost else ()
        return replace(kept, data=(TrainedOn(name, kept.fingerprint()),), notes=notes)

    @classmethod
    def join(cls, parts: Sequence[Examples]) -> Examples:
        """One after another. A column that only some have is blank in the rest."""
        like = {name: labels for part in parts for name, labels in part.labels.items()}
        concepts = dict.fromkeys(name for part in parts for name in part.observed)
        return cls(
            Cases.join([part.cases for part in parts]),
            {
                name: Labels.join([p.labels.get(name) or _blank(labels, len(p)) for p in parts])
                for name, labels in like.items()
            },
            {
                name: np.hstack([p.observed.get(name, np.full(len(p), np.nan)) for p in parts])
                for name in concepts
            },
            np.hstack([part.rows for part in parts]),
            np.hstack([part.files for part in parts]),
            np.hstack([part.groups for part in parts]),
            tuple(dict.fromkeys(each for part in parts for each in part.data)),
            tuple(note for part in parts for note in part.notes),
        )

    def blank_but_for(self, cases: Cases, labels: Mapping[str, Labels]) -> Examples:
        """Cases from no file, with the same columns of targets. All but `labels` are blank."""
        count, blank = len(cases), objects([""] * len(cases))
        labels = {name: labels.get(name) or _blank(own, count) for name, own in self.labels.items()}
        observed = dict.fromkeys(self.observed, np.full(count, np.nan))
        return Examples(cases, labels, observed, np.arange(count), blank, blank, ())

    def __len__(self) -> int:
        return len(self.cases)

    def take(self, positions: Indices) -> Examples:
        """Some of the cases. `data` still names the whole of what they came from."""
        return replace(
            self,
            cases=self.cases.take(positions),
            labels={name: labels.take(positions) for name, labels in self.labels.items()},
            observed={name: column[positions] for name, column in self.observed.items()},
            rows=self.rows[positions],
            files=self.files[positions],
            groups=self.groups[positions],
        )

    def place(self, case: int) -> str:
        return f"{self.files[case]}, row {self.rows[case]}"

    @property
    def answered(self) -> Flags:
        """[case]: whether it has any target."""
        flags = [labels.known for labels in self.labels.values()]
        flags += [~np.isnan(column) for column in self.observed.values()]
        answered: Flags = np.any([np.zeros(len(self), dtype=bool), *flags], axis=0)
        return answered

    def fingerprint(self) -> str:
        """Of the values and the answers, whatever the file's format and order."""
        given = zip(self.cases.names, self.cases.values, strict=True)
        columns = {name: row for name, row in given if not np.isnan(row).all()} | {**self.observed}
        for labels in self.labels.values():
            pairs = zip(labels.outcomes, labels.possible, strict=True)
            columns |= {name: row.astype(float) for name, row in pairs if row.any()}
        names = sorted(columns)
        table = np.array([columns[name] for name in names]).reshape(len(names), len(self))
        table = np.where(np.isnan(table), np.inf, table + 0.0).astype("<f8")
        in_order = table[:, np.lexsort(table)] if names else table
        return hashlib.sha256("\n".join(names).encode() + in_order.tobytes()).hexdigest()[:8]


def _refuse_problems(name: str, problems: Mapping[int, Sequence[str]]) -> None:
    if problems:
        lines = [f"{name}: {'; '.join(problems[c])}" for c in sorted(problems)[:_MOST_PROBLEMS]]
        advice = f"Mend or remove the {counted(len(problems), 'invalid row')} first."
        raise MbpesError("\n".join([*lines, advice]))


def _certainties(name: str, concept: str, column: Column, rows: Indices) -> Floats:
    """A concept's column holds yes, no, or certainties from -1 to 1."""

    def read(wanted: Input) -> Cases:
        return Cases.read({concept: wanted}, {concept: column}, len(rows), rows)

    facts, numbers = read(Input(concept, "fact")), read(Input(concept, "number", range=(-1, 1)))
    _refuse_problems(name, {c: p for c, p in numbers.problems.items() if c in facts.problems})
    certainties: Floats = np.where(np.isnan(facts.values[0]), numbers.values[0], facts.values[0])
    return certainties


def _labels_of_columns(base: RuleBase, observed: Mapping[str, Floats]) -> dict[str, Labels]:
    """A yes/no column for every outcome of a DIAGNOSIS is as good as a label."""
    found = {}
    for diagnosis in base.diagnoses:
        outcomes = tuple(sorted(outcome.name for outcome in diagnosis.outcomes))
        if outcomes and all(name in observed for name in outcomes):
            table = np.array([observed[name] for name in outcomes])
            known = ~np.isnan(table).any(axis=0)
            if known.any() and np.isin(table[:, known], (0, 1)).all():
                known &= (table.sum(axis=0) == 1) | (not diagnosis.exclusive)
                flags = (table == 1) & known
                found[diagnosis.name] = Labels(outcomes, diagnosis.exclusive, flags, flags, known)
    return found


def _blank(like: Labels, count: int) -> Labels:
    flags = np.zeros((len(like.outcomes), count), dtype=bool)
    return Labels(like.outcomes, like.exclusive, flags, flags, np.zeros(count, dtype=bool))
