"""Training each sub-network on its own, with the others held fixed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mbpes.engine.arrays import Floats, indices
from mbpes.engine.evidence import certainty
from mbpes.engine.lowering import AGAINST, FOR
from mbpes.engine.partition import SubNetwork
from mbpes.engine.training.descent import descend
from mbpes.engine.training.draft import Draft
from mbpes.engine.training.learner import Learner
from mbpes.engine.training.lessons import Lessons, Ranges

_MOST_WAVES = 12
"""Each wave costs a pass over the whole base, so a deeper one trains several bands at a time."""
_FURTHEST_TARGET = 0.1


@dataclass(frozen=True)
class SubNetworkReport:
    number: int
    """As in the base's partition; 0 is the whole network."""
    rules: tuple[str, ...]
    targets: str
    """`data`, `derived` from the final error, `both`, or `none` where it was not trained."""
    start_error: float = 0.0
    error: float = 0.0
    """Mean ½ Σ (target − output)², after its own training and before the polish."""
    iterations: int = 0
    converged: bool = False


@dataclass(frozen=True)
class _Stage:
    draft: Draft
    whole: Learner
    done: float


def train_subnetworks(draft: Draft, until: float) -> list[SubNetworkReport]:
    """`until` is the share of the fit's work that this is."""
    cases, weights = draft.sample()
    whole = draft.learner(replace(draft.lessons.take(cases), weights=weights))
    waves, reports = _waves(draft.task.subnetworks), []
    for place, wave in enumerate(waves):
        reports += _train_wave(_Stage(draft, whole, until * place / len(waves)), wave)
    draft.edit(whole.numbers.rules())
    return reports


def _waves(subnetworks: Sequence[SubNetwork]) -> list[list[SubNetwork]]:
    """From the inputs up. Sub-networks of one band never touch, so they train side by side."""
    bands = max((each.band for each in subnetworks), default=1)
    found: dict[int, list[SubNetwork]] = {}
    for each in subnetworks:
        found.setdefault((each.band - 1) // math.ceil(bands / _MOST_WAVES), []).append(each)
    return list(found.values())


def _train_wave(stage: _Stage, wave: Sequence[SubNetwork]) -> list[SubNetworkReport]:
    """Train these sub-networks, and leave their numbers in the whole network."""
    whole = stage.whole
    active = [each for each in wave if not whole.trainable.isdisjoint(each.rules)]
    reports = {each.number: SubNetworkReport(each.number, each.rules, "none") for each in wave}
    if active:
        everything = np.arange(len(whole.lessons))
        loss, position = whole.loss(everything), whole.numbers.position.copy()
        part, derived = _cut_out(stage, active)
        reports |= {each.number: each for each in _train(stage, part, active, derived)}
        whole.numbers.adopt(part.numbers)
        if whole.loss(everything) > loss:  # A derived target is only a guess.
            whole.numbers.position[:] = position
            whole.numbers.apply()
    return list(reports.values())


def _cut_out(stage: _Stage, wave: Sequence[SubNetwork]) -> tuple[Learner, set[str]]:
    """A network of these rules alone, fed what the others give; and its derived targets."""
    whole, base = stage.whole, stage.whole.network.graph.base
    everything = np.arange(len(whole.lessons))
    concluded = {name for each in wave for name in each.concludes}
    relevant = set(whole.labels)
    labels = [label for each in wave for label in each.rules if label in relevant]
    lessons, derived = _lessons(
        stage, concluded, {n for each in wave if each.feeds for n in each.concludes}
    )
    part = Learner(
        base, stage.draft.functions, labels, whole.trainable, stage.draft.origins, lessons
    )
    part.numbers.adopt(whole.numbers)
    graph = part.network.graph
    fed = sorted({*graph.beliefs, *lessons.concepts} & graph.fed_from_outside)
    if fed:
        concepts = indices([whole.concept_rows[name] for name in fed])
        nodes = [graph.given(name, sign) for sign in (FOR, AGAINST) for name in fed]
        rows = indices([part.network.value_rows[node] for node in nodes])
        totals = whole.sides(everything, concepts)
        given = np.zeros((len(rows), *totals.shape[2:]))
        part.give(rows, given)
        # What is given is the total less the wave's own share, which settles a level at a time.
        for _ in range(len({base.levels[label] for label in labels}) + 1):
            given += (totals - part.sides(everything, concepts)).reshape(given.shape)
    return part, derived


def _lessons(stage: _Stage, concluded: set[str], feeding: set[str]) -> tuple[Lessons, set[str]]:
    lessons = stage.whole.lessons
    choices = tuple(each for each in lessons.choices if not concluded.isdisjoint(each.outcomes))
    rows = [row for row, name in enumerate(lessons.ranges.concepts) if name in concluded]
    ranges = lessons.ranges.select(indices(rows))
    derived = sorted(feeding - set(lessons.concepts) & stage.whole.network.graph.beliefs.keys())
    if derived:
        more = _derived_ranges(stage, derived)
        arrays = map(np.vstack, zip(ranges[1:], more[1:], strict=True))
        ranges = Ranges((*ranges.concepts, *derived), *arrays)
    return replace(lessons, choices=choices, ranges=ranges), set(derived)


def _derived_ranges(stage: _Stage, concepts: list[str]) -> Ranges:
    """Move each certainty down the final error's slope, far enough to remove most of that error."""
    whole = stage.whole
    survey = whole.survey(np.arange(len(whole.lessons)), stage.draft.rng)
    rows = [whole.concept_rows[name] for name in concepts]
    found = certainty(survey.evidence[rows])
    slope = survey.slope[rows] / np.maximum(1 - np.abs(found), 1e-3)
    weights = whole.lessons.weights
    stiffness = ((slope**2).sum(axis=0) @ weights + 1e-12) / (survey.loss.clip(0) @ weights + 1e-12)
    target = found - np.clip(slope / stiffness, -_FURTHEST_TARGET, _FURTHEST_TARGET)
    high = np.clip(target, 0, 1)
    weight = np.full((len(concepts), 1), stiffness)
    return Ranges(tuple(concepts), np.where(high > 0, high, -1.0), high, weight, weight)


def _train(
    stage: _Stage, part: Learner, wave: Sequence[SubNetwork], derived: set[str]
) -> list[SubNetworkReport]:
    place_of = {name: place for place, each in enumerate(wave) for name in each.concludes}
    for choice in part.lessons.choices:
        owner = max(place_of.get(name, -1) for name in choice.outcomes)
        place_of |= dict.fromkeys(choice.outcomes, owner)
    owners = indices([place_of[name] for name in part.lessons.concepts])
    homes = {label: place for place, each in enumerate(wave) for label in each.rules}
    home = indices([homes[parameter.label] for parameter in part.numbers.parameters])

    def by_subnetwork(errors: Floats) -> Floats:
        return np.bincount(owners, errors, len(wave)).astype(float)

    start = errors = by_subnetwork(part.squared_errors())
    training = start > stage.draft.settings.error_threshold
    moving, iterations = training[home], np.zeros(len(wave), dtype=int)
    for batch in descend(part, stage.draft.settings.max_iterations, stage.draft.rng, moving):
        errors = (errors + by_subnetwork(batch)) / 2
        training &= errors > stage.draft.settings.error_threshold
        moving[:] = training[home]
        iterations += training
        stage.draft.report(
            "Training the sub-networks",
            stage.done,
            {each.number: e for each, e in zip(wave, errors.tolist(), strict=True)},
        )
        if not training.any():
            break
    final = by_subnetwork(part.squared_errors())
    sources: list[set[str]] = [set() for _ in wave]
    for name in part.lessons.concepts:
        sources[place_of[name]].add("derived" if name in derived else "data")
    return [
        SubNetworkReport(
            each.number,
            each.rules,
            "both" if len(sources[at]) > 1 else min(sources[at], default="none"),
            float(start[at]),
            float(final[at]),
            int(iterations[at]),
            bool(sources[at] and final[at] <= stage.draft.settings.error_threshold),
        )
        for at, each in enumerate(wave)
    ]
