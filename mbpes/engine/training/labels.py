"""A column of labels, read as the outcomes of one DIAGNOSIS."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mbpes.engine.arrays import Flags, Indices
from mbpes.errors import MbpesError, counted, did_you_mean
from mbpes.grammar.syntax import Diagnosis
from mbpes.kb.cell_words import DASHES, MISSING_WORDS

NOTHING = "none"
"""In an ANY OF, the label of a case for which no outcome holds."""

_SEVERAL = re.compile(r"[+;,&]")
_EITHER = re.compile(r"[/|]")
_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Labels:
    """The flags are [outcome, case], with the outcomes in order of name, as in a verdict."""

    outcomes: tuple[str, ...]
    exclusive: bool
    certain: Flags
    possible: Flags
    """The certain outcomes, and both sides of a label such as `T1/T2`."""
    known: Flags
    """[case]: whether it has a label at all."""

    @classmethod
    def read(
        cls,
        diagnosis: Diagnosis,
        groups: Mapping[str, Sequence[str]],
        texts: Sequence[str],
        place: Callable[[int], str],
    ) -> Labels:
        """`place` says where a case stands, for the error that a label is no outcome."""
        spelling = _Spelling(diagnosis, groups)
        distinct = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        meanings = [spelling.meaning(text) for text in distinct]
        wrong = [text for text, meaning in zip(distinct, meanings, strict=True) if meaning is None]
        if wrong:
            lines = [f"{place(texts.index(t))}: {spelling.refusal(t)}" for t in wrong[:_MOST_NAMED]]
            if more := len(wrong[_MOST_NAMED:]):
                lines.append(f"And {counted(more, 'more such label')}.")
            raise MbpesError("\n".join([*lines, spelling.hint()]))
        outcomes = tuple(sorted(outcome.name for outcome in diagnosis.outcomes))
        certain, possible = np.zeros((2, len(outcomes), len(distinct)), dtype=bool)
        for code, meaning in enumerate(meanings):
            for choices in meaning or ():
                rows = [outcomes.index(name) for name in choices]
                possible[rows, code] = True
                certain[rows, code] |= len(rows) == 1
        known = np.array([bool(meaning) for meaning in meanings], dtype=bool)
        found = cls(outcomes, diagnosis.exclusive, certain, possible, known)
        return found.take(np.array([distinct[text] for text in texts], dtype=np.intp))

    @classmethod
    def join(cls, parts: Sequence[Labels]) -> Labels:
        arrays = zip(*((part.certain, part.possible, part.known) for part in parts), strict=True)
        return cls(parts[0].outcomes, parts[0].exclusive, *map(np.hstack, arrays))

    def take(self, positions: Indices) -> Labels:
        flags = self.certain[:, positions], self.possible[:, positions], self.known[positions]
        return Labels(self.outcomes, self.exclusive, *flags)

    def without(self, cases: Flags) -> Labels:
        """With these cases' labels blank."""
        flags = self.certain & ~cases, self.possible & ~cases, self.known & ~cases
        return Labels(self.outcomes, self.exclusive, *flags)

    def right(self, holding: Flags) -> Flags:
        """[case]: whether the outcomes that hold are those of the label. No diagnosis is wrong."""
        either = self.possible & ~self.certain
        astray = (holding & ~self.possible) | (self.certain & ~holding)
        unanswered = either.any(axis=0) & ~(holding & either).any(axis=0)
        right: Flags = self.known & ~astray.any(axis=0) & ~unanswered
        return right

    def text(self, case: int) -> str:
        """One case's label in the base's own names, such as `T1/T2` or `GD+HKS`."""
        if not self.known[case]:
            return ""
        certain, possible = self.certain[:, case], self.possible[:, case]
        either = "/".join(self.outcomes[row] for row in np.flatnonzero(possible & ~certain))
        names = [*(self.outcomes[row] for row in np.flatnonzero(certain)), either]
        return "+".join(filter(None, names)) or NOTHING


class _Spelling:
    """The ways in which a label may name outcomes."""

    def __init__(self, diagnosis: Diagnosis, groups: Mapping[str, Sequence[str]]) -> None:
        self._diagnosis = diagnosis
        own = {outcome.name for outcome in diagnosis.outcomes}
        # Later entries win, so a name goes before an alias, and that before a title.
        self._exact: dict[str, frozenset[str]] = {
            **{name: frozenset(each) for name, each in groups.items() if own.issuperset(each)},
            **{o.title: frozenset([o.name]) for o in diagnosis.outcomes if o.title},
            **{alias: frozenset([o.name]) for o in diagnosis.outcomes for alias in o.aliases},
            **{o.name: frozenset([o.name]) for o in diagnosis.outcomes},
        }
        self._loose = {_folded(spelling): names for spelling, names in self._exact.items()}

    def meaning(self, text: str) -> list[frozenset[str]] | None:
        """For each finding in a cell, the outcomes that it may be. None if it cannot be read."""
        if whole := self._named(text):
            return [whole]
        if _folded(text) == NOTHING and not self._diagnosis.exclusive:
            return [frozenset()]
        if text.strip().casefold() in MISSING_WORDS or not text.strip().strip(DASHES):
            return []
        findings = [self._named(part) or self._either(part) for part in _SEVERAL.split(text)]
        if not all(findings) or (self._diagnosis.exclusive and len(findings) > 1):
            return None
        return findings

    def refusal(self, text: str) -> str:
        name, shown = self._diagnosis.name, repr(text[:60])
        if all(map(self._named, _SEVERAL.split(text))):
            return f"{shown} names several outcomes, but {name} is a ONE OF. Write / for either."
        return f"{shown} is no outcome of {name}.{did_you_mean(text, self._exact)}"

    def hint(self) -> str:
        names = ", ".join(outcome.name for outcome in self._diagnosis.outcomes)
        return f"The outcomes are {names}. Mend the label, or give its outcome an ALIAS."

    def _named(self, text: str) -> frozenset[str]:
        return self._exact.get(text.strip()) or self._loose.get(_folded(text), frozenset())

    def _either(self, text: str) -> frozenset[str]:
        choices = [self._named(part) for part in _EITHER.split(text)]
        return frozenset().union(*choices) if all(choices) else frozenset()


def _folded(text: str) -> str:
    """Without case or spacing. A spreadsheet may have saved the label 3 as 3.0."""
    folded = re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", text).casefold())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", folded)
