"""A rule base as a scikit-learn classifier."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbpes.api.declarations import Declarations
from mbpes.api.system import System, load, load_text
from mbpes.api.training import train
from mbpes.engine.arrays import Floats, Indices, indices
from mbpes.engine.cases import Cases, Column
from mbpes.engine.evidence import probabilities
from mbpes.engine.results import Results
from mbpes.engine.training.examples import Examples
from mbpes.engine.training.labels import Labels
from mbpes.engine.training.settings import Settings
from mbpes.errors import MbpesError, counted

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "mbpes.RuleClassifier needs scikit-learn. Install it with: pip install 'mbpes[sklearn]'",
        name=error.name,
    ) from error

_UNTRAINED_SCALE = 4.0
_RULE_TEXT = re.compile(r"\n|\sTHEN\s|\s(ONE|ANY) OF\s", re.IGNORECASE)


class GuessWarning(UserWarning):
    """`predict` guessed at a case for which the most probable class may be far from right."""


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trains IF-THEN rules on X and y, and keeps the result as rule text in `rules_`.

    Parameters
    ----------
    rules : a SOURCE, rule text, a loaded System, or None
        What training starts from. With None, inputs and outcomes are declared from X and y.
    no_diagnosis : "guess", "raise", or a label
        What `predict` does where the rules give no diagnosis: answer the most probable class,
        raise a ValueError, or answer this label. `diagnose` says which cases those are, and why.
    feature_names : the input in each column of X
        By default a DataFrame's headers. An array must otherwise hold every input, in order.
    outcomes : the outcome for each label of y
        Needed where the labels are not the outcomes' names or aliases.
    method, max_rules, max_iterations, error_threshold, grow, strict
        As for `mbpes train`.
    random_state : the seed

    Attributes
    ----------
    rules_ : the trained rule file
    system_ : those rules, loaded
    kept_ : False if training did not beat the starting rules, which `rules_` then holds
    classes_ : the labels of y, and any further outcomes that the rules can give
    """

    def __init__(
        self,
        rules: str | Path | System | None = None,
        *,
        no_diagnosis: object = "guess",
        feature_names: Sequence[str] | None = None,
        outcomes: Mapping[Any, str] | None = None,
        method: str = Settings.method,
        max_rules: int | None = Settings.max_rules,
        max_iterations: int = Settings.max_iterations,
        error_threshold: float = Settings.error_threshold,
        grow: bool = Settings.grow,
        strict: bool = Settings.strict,
        random_state: Any = Settings.seed,
    ) -> None:
        self.rules = rules
        self.no_diagnosis = no_diagnosis
        self.feature_names = feature_names
        self.outcomes = outcomes
        self.method = method
        self.max_rules = max_rules
        self.max_iterations = max_iterations
        self.error_threshold = error_threshold
        self.grow = grow
        self.strict = strict
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "system_")

    def fit(self, X: Any, y: Any, groups: Any = None) -> RuleClassifier:
        """Cases of one of the `groups` stay together when training holds some out."""
        self.__dict__.pop("system_", None)
        y = validate_data(self, y=y)
        check_classification_targets(y)
        cells = self._cells(X, reset=True)
        check_consistent_length(cells[0], y, groups)
        labels, codes = np.unique(y, return_inverse=True)
        with _as_value_error():
            start, meanings = self._start(cells, labels)
            examples = Examples.read(
                start.base,
                self._cases(start, cells),
                {start.diagnosis.name: np.array(meanings)[codes]},
                name="X",
                rows=range(len(y)),
                groups=None if groups is None else list(map(str, groups)),
            )
            self.classes_, self._outcome_rows = self._classes(start, labels, meanings, codes)
            training = train(start, examples, settings=self._settings())
        self.rules_, self.kept_ = training.text, training.kept
        self.system_ = start.with_rules(training.base)
        return self

    def diagnose(self, X: Any) -> Results:
        """The whole answers, with statuses, bounds, advice and explanations."""
        check_is_fitted(self)
        with _as_value_error():
            return self.system_.diagnose_many(self._cases(self.system_, self._cells(X)))

    def predict_proba(self, X: Any) -> Floats:
        """The share of "none of these" is spread evenly. Calibrated only for a trained ONE OF."""
        return self._probabilities(self._valid(self.diagnose(X)))

    def predict(self, X: Any) -> NDArray[Any]:
        """Each case's diagnosis, or else what `no_diagnosis` says."""
        results = self._valid(self.diagnose(X))
        best = self._probabilities(results).argmax(axis=1)
        answers: NDArray[Any] = self.classes_[best]
        decided = results.verdict.holding[self._outcome_rows[best], np.arange(len(best))]
        if decided.all():
            return answers
        if self.no_diagnosis == "raise":
            case = int(decided.argmin())
            raise ValueError(
                f"{counted(int((~decided).sum()), 'case')} had no diagnosis; the first is "
                f"row {case}, which is {results.status[case]}."
            )
        if self.no_diagnosis != "guess":
            return _merged(answers, decided, self.no_diagnosis)
        if not np.isin(results.status[~decided], ("tied", "inconclusive")).all():
            warnings.warn(
                "Some classes are guesses, because of missing values, a conflict, or a diagnosis "
                "that is not in classes_. See diagnose(X), or set no_diagnosis.",
                GuessWarning,
                stacklevel=2,
            )
        return answers

    def _settings(self) -> Settings:
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        names = "method", "max_rules", "max_iterations", "error_threshold", "grow", "strict"
        return Settings(seed=int(seed), **{name: getattr(self, name) for name in names})

    def _cells(self, X: Any, *, reset: bool = False) -> list[Column]:
        """Column by column, since a frame's columns have types of their own."""
        if hasattr(X, "columns") and min(X.shape):
            cells = [np.asarray(X[header]) for header in X.columns]
        else:
            table = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
            cells = list((np.array(X, dtype=object) if table.dtype.kind == "U" else table).T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return list(cells)

    def _start(self, cells: Sequence[Column], labels: NDArray[Any]) -> tuple[System, list[str]]:
        """The starting rules, and each label as they spell it."""
        given = self.feature_names
        headers = getattr(self, "feature_names_in_", None) if given is None else given
        self._declarations = None
        if self.rules is None:
            if len(labels) < 2:
                raise MbpesError("y has only one class, so there is nothing to learn.")
            self._name_columns([f"x{n}" for n in range(len(cells))] if headers is None else headers)
            columns = dict(zip(self._headers, cells, strict=True))
            self._declarations = Declarations(columns, labels.tolist())
            return load_text(self._declarations.text), list(self._declarations.outcomes.values())
        system = _loaded(self.rules)
        self._name_columns(system.base.inputs if headers is None else headers)
        return system, [str((self.outcomes or {}).get(each, each)) for each in labels.tolist()]

    def _name_columns(self, names: Any) -> None:
        self._headers = list(map(str, names))
        if not len(self._headers) == len(set(self._headers)) == self.n_features_in_:
            raise MbpesError(
                f"X has {counted(self.n_features_in_, 'column')}, for {', '.join(self._headers)}. "
                "Name each column once, in a DataFrame or with feature_names."
            )

    def _cases(self, system: System, cells: Sequence[Column]) -> Cases:
        columns = dict(zip(self._headers, cells, strict=True))
        if self._declarations:
            columns = self._declarations.named(columns)
        count = len(cells[0])
        return Cases.read(system.base.accepted_inputs, columns, count, rows=range(count))

    def _classes(
        self, system: System, labels: NDArray[Any], meanings: Sequence[str], codes: Indices
    ) -> tuple[NDArray[Any], Indices]:
        """A label for each outcome, and that outcome's row. Of two labels, the commoner is used."""
        known = dict(zip(labels.tolist(), meanings, strict=True))
        rarest_first = {each: known[each] for each in labels[np.bincount(codes).argsort()].tolist()}
        outcomes = sorted(outcome.name for outcome in system.diagnosis.outcomes)
        names = {name: name for name in outcomes} if isinstance(labels[0], str) else {}
        spellings = [*names.items(), *(self.outcomes or {}).items(), *rarest_first.items()]
        texts = [text for _, text in spellings]
        read = Labels.read(system.diagnosis, system.base.groups, texts, lambda _: "outcomes")
        single = np.flatnonzero(read.possible.sum(axis=0) == 1)
        by_row = {int(read.possible[:, at].argmax()): spellings[at][0] for at in single}
        if not by_row:
            raise MbpesError("No label of y is a single outcome of the rules.")
        rows = sorted(by_row, key=by_row.__getitem__)
        kind = None if labels.dtype.kind == "U" else labels.dtype
        return np.array([by_row[row] for row in rows], dtype=kind), indices(rows)

    def _probabilities(self, results: Results) -> Floats:
        evidence = results.evidence.reported[results.judge.rows]
        if not results.judge.exclusive:
            holding = results.verdict.holding
            evidence = np.where(holding | ~holding.any(axis=0), evidence, -np.inf)
        scale = self.system_.base.scale or _UNTRAINED_SCALE
        shares = probabilities(evidence, scale)[self._outcome_rows].T
        spread: Floats = shares + np.maximum(1 - shares.sum(axis=1), 0)[:, None] / shares.shape[1]
        return spread

    @staticmethod
    def _valid(results: Results) -> Results:
        if problems := results.cases.problems:
            raise ValueError(f"X, {'; '.join(problems[min(problems)])}")
        return results


def _loaded(rules: str | Path | System) -> System:
    if isinstance(rules, System):
        return rules
    return load_text(rules) if isinstance(rules, str) and _RULE_TEXT.search(rules) else load(rules)


def _merged(answers: NDArray[Any], decided: NDArray[Any], otherwise: object) -> NDArray[Any]:
    """NumPy would turn numbers into text to share an array with text."""
    mixed = (answers.dtype.kind == "U") != isinstance(otherwise, str)
    return np.where(decided, answers.astype(object) if mixed else answers, np.array(otherwise))


@contextmanager
def _as_value_error() -> Iterator[None]:
    """It is what scikit-learn and its users expect of bad data and parameters."""
    try:
        yield
    except MbpesError as error:
        raise ValueError(str(error)) from error
