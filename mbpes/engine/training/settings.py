"""What a user may choose about training, and how training reports as it goes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mbpes.errors import MbpesError, UsageError

METHODS = ("mbpes", "bpes")


@dataclass(frozen=True)
class Settings:
    method: str = "mbpes"
    """`mbpes` trains each sub-network and then all together; `bpes` trains one whole network."""
    seed: int = 0
    error_threshold: float = 0.001
    """A sub-network has converged when its mean ½ Σ (target − output)² is this small."""
    max_iterations: int = 100
    """Steps for each sub-network. The polish of all together takes twice as many."""
    max_rules: int | None = None
    """No rule is added past this many: by default 100, or 20 more than were written by hand."""
    grow: bool = True
    """Whether links and rules may be added."""
    strict: bool = False
    """Whether to learn no exceptions, and keep written rules near what was written."""
    hold_out: bool = True
    """Without it the result is kept untested, which is only for measuring convergence."""

    def __post_init__(self) -> None:
        if self.method == "bpnn":
            raise UsageError(
                "bpnn is a plain network and gives no rule file. "
                "Measure it with `mbpes evaluate --method bpnn` or `mbpes compare`."
            )
        if self.method not in METHODS:
            raise UsageError(f"The method is {' or '.join(METHODS)}, not {self.method!r}.")
        least = {"seed": 0, "error_threshold": 0, "max_iterations": 1, "max_rules": 0}
        for name, lowest in least.items():
            value = getattr(self, name)
            if value is not None and not value >= lowest:
                raise UsageError(f"{name} must be {lowest} or more, not {value}.")


@dataclass(frozen=True)
class Progress:
    stage: str
    """What is being done, in words."""
    done: float
    """The share of all the work, from 0 to 1. It never falls."""
    errors: Mapping[int, float] = field(default_factory=dict)
    """The error now, by sub-network's number. 0 stands for the whole network."""


Listener = Callable[[Progress], object]
"""Called many times a second. To stop training, it raises `CancelledError`."""


class CancelledError(MbpesError):
    def __init__(self) -> None:
        super().__init__("Training was cancelled; nothing has changed.")
