"""MBPES against BPES on synthetic layered bases whose certainties have been disturbed."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.bases import layered_base, random_cases
from benchmarks.learning.damage import disturbed
from benchmarks.learning.measuring import Figures, Plan
from mbpes.api.system import System, load_text
from mbpes.api.training import train
from mbpes.engine.results import Results
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.settings import Settings
from mbpes.grammar.diagnostics import RuleError

DEPTHS = (4, 8)
TARGETS = ("outcomes", "every concept")
_RULES_PER_LEVEL = 20
_TRAINING_CASES, _TEST_CASES = 500, 2_000


def synthetic(plan: Plan) -> Figures:
    """The error on new cases, by depth and by which concepts the training cases give."""
    found: Figures = {f"{depth} levels, {given}": [] for depth in DEPTHS for given in TARGETS}
    for depth in DEPTHS:
        for seed in (10 * each + n for each in plan.seeds for n in range(plan.repeats(4, 1))):
            truth, start = _bases(depth, seed)
            taught = truth.diagnose_many(random_cases(truth.base, _TRAINING_CASES, seed=seed))
            tested = truth.diagnose_many(random_cases(truth.base, _TEST_CASES, seed=seed + 1_000))
            for given in TARGETS:
                concepts = truth.base.outcomes if given == "outcomes" else truth.base.concepts
                targets = {concept: taught.certainties[concept] for concept in concepts}
                examples = Examples.read(start.base, taught.cases, targets)
                found[f"{depth} levels, {given}"].append(_race(start, examples, tested, seed))
    return found


def _bases(depth: int, seed: int) -> tuple[System, System]:
    """The true base and the disturbed one. One with a foregone outcome is drawn again."""
    attempt = 1_000 * seed
    while True:
        try:
            truth = load_text(layered_base(_RULES_PER_LEVEL * depth, depth, attempt))
            return truth, disturbed(truth, attempt)
        except RuleError:
            attempt += 1


def _race(start: System, examples: Examples, tested: Results, seed: int) -> Figures:
    """If BPES finishes sooner than MBPES, it runs again with iterations to fill the same time."""

    def fit(settings: Settings) -> Figures:
        began = time.process_time()
        trained = train(start, examples, settings=settings)
        seconds = time.process_time() - began
        return {"error": _error(start.with_rules(trained.base), tested), "seconds": seconds}

    settings = Settings(method="bpes", seed=seed)
    mbpes, bpes = fit(Settings(seed=seed)), fit(settings)
    if bpes["seconds"] < 0.9 * mbpes["seconds"]:
        iterations = round(settings.max_iterations * mbpes["seconds"] / bpes["seconds"])
        bpes = fit(replace(settings, max_iterations=iterations))
    return {"untrained": {"error": _error(start, tested)}, "bpes": bpes, "mbpes": mbpes}


def _error(system: System, truth: Results) -> float:
    """The paper's ½ Σ (target − output)² over the outcomes, averaged over the cases."""
    answers = system.diagnose_many(truth.cases).certainties
    gaps = [answers[name] - truth.certainties[name] for name in system.base.outcomes]
    return float(0.5 * np.square(gaps).sum(axis=0).mean())
