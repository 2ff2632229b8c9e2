"""What a user should know of how the data suits the rules, before trusting any score."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mbpes.engine.reasoner import Reasoner
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.set_aside import disputed, unanswerable
from mbpes.errors import counted


def notes_on(start: Reasoner, examples: Examples) -> Iterator[str]:
    for labels in examples.labels.values():
        if lacking := np.array(labels.outcomes)[~labels.possible.any(axis=1)].tolist():
            yield f"The data has no case of {', '.join(lacking)}: those rules are left alone."
    for name, cases in disputed(start, examples).items():
        if count := int(cases.sum()):
            yield (
                f"{name}: nothing is learned from {counted(count, 'faulty case')} that the rules "
                "call healthy. Add healthy cases, to show how far health reaches."
            )
    for name, cases in unanswerable(start, examples).items():
        if count := int(cases.sum()):
            yield f"{name}: nothing is learned from {counted(count, 'case')} left open by a blank."
    seen = {each.fingerprint: each.data for each in start.base.trained_on}
    for each in (each for each in examples.data if each.fingerprint in seen):
        then = f", as {seen[each.fingerprint]}" * (seen[each.fingerprint] != each.data)
        yield (
            f"The starting rules were trained on the cases of {each.data}{then}, so their held-out "
            "score is flattered. To let new cases count in full, start from the untrained rules."
        )
