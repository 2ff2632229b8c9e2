"""Where the error lies at the start of a round of growth, and the conditions that might meet it.

A candidate is judged by one Newton step: with slope G and curvature H summed over the cases
where it holds, giving it the evidence −G/H saves G²/2H of error.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mbpes.engine.evidence import certainty
from mbpes.engine.training.conditions import Condition, Truths
from mbpes.engine.training.draft import Draft
from mbpes.grammar import syntax as s
from mbpes.kb.queries import concluded_by

DAMPING = 3.0
"""Added to every curvature, so that a handful of cases earns little."""

_MOST_CONCEPTS = 100


class Prospect:
    """On a sample of the lessons. `slope` and `curvature` are [case, concept]."""

    def __init__(self, draft: Draft, conditions: Sequence[Condition], truths: Truths) -> None:
        self.scope, self.learner, self.distrust = draft.scope, draft.tuned, draft.distrust
        self.is_strict = draft.settings.strict
        self.base = self.learner.network.graph.base
        cases, self.sample_weights = draft.sample()
        self.survey = self.learner.survey(cases, draft.rng)
        self.weights = self.sample_weights.astype(np.float32)
        unit = self.sample_weights / draft.lessons.noise
        self.slope = (self.survey.slope * unit).T.astype(np.float32)
        self.curvature = (self.survey.curvature * unit).T.astype(np.float32)
        self.presence = draft.lessons.presence(cases)
        self._beliefs = certainty(self.survey.evidence).clip(0).astype(np.float32)
        self.rank = dict.fromkeys(self.base.concepts, 0)
        """The highest level of a rule that concludes each concept."""
        for label, rule in self.base.rules.items():
            for concept in concluded_by(rule):
                self.rank[concept] = max(self.rank[concept], self.base.levels[label])
        self.conditions, self.truths = list(conditions), truths[cases]
        self._offer_concepts()

    def belief(self, concept: str) -> Truths:
        """[case]."""
        belief: Truths = self._beliefs[self.learner.concept_rows[concept]]
        return belief

    def _offer_concepts(self) -> None:
        """The inner concepts that vary most are conditions too."""
        names = sorted(self.learner.network.graph.beliefs.keys() - self.base.outcomes.keys())
        beliefs = self._beliefs[[self.learner.concept_rows[name] for name in names]]
        chosen = np.argsort(-beliefs.std(axis=1), kind="stable")[:_MOST_CONCEPTS]
        for upward in (True, False):
            for name in (names[place] for place in chosen):
                premise = s.Name(name) if upward else s.Not(s.Name(name))
                self.conditions.append(Condition(premise, name, upward, frozenset([name])))
        self.truths = np.hstack([self.truths, beliefs[chosen].T, 1 - beliefs[chosen].T])
