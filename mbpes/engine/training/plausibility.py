"""Whether a conclusion is true of the cases that its rule covers.

A rule that only corrects the others can lower the error, and yet be false when read alone.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbpes.engine.arrays import Flags

Amounts = NDArray[np.floating[Any]]

_LEAST_SHARE_FOR, _MOST_SHARE_AGAINST = 0.25, 0.2
_TYPICAL_SHARE, _TYPICAL_CASES, _PLAIN = 0.25, 30, 0.8
_LET_THROUGH, _LET_THROUGH_IF_STRICT = 0.5, 0.2


def share(present: Amounts, absent: Amounts) -> Amounts:
    return present / (present + absent + 1e-9)


def reads_true(here: Amounts, usual: Amounts, slack: float = 0) -> tuple[Flags, Flags]:
    """For and against a concept, from its share of the rule's cases and of all cases."""
    common = np.clip(1.5 * usual, _LEAST_SHARE_FOR, 0.5)
    rare = np.maximum(usual / 2, np.minimum(usual, _MOST_SHARE_AGAINST))
    return here >= common - slack, here <= rare + slack


def pointers(cases: Amounts, in_all: Amounts, distrust: float) -> Flags:
    """[for or against, concept, condition]: whether a condition, read alone, points that way.

    It must raise the concept's share, or lower it, and be met by a fair part of the cases on that
    side. The noisier the labels, the likelier that an exception is a slip, and the more is asked.
    The amounts are [present or absent, concept, condition], and `in_all` has one condition.
    """
    alone, usual = share(*cases), share(*in_all)
    typical = cases >= distrust * np.minimum(_TYPICAL_SHARE * in_all, _TYPICAL_CASES)
    typical[0] |= alone >= _PLAIN
    pointing: Flags = typical & [alone >= distrust * usual, distrust * alone <= usual]
    return pointing


def is_telling(cases: Amounts, in_all: Amounts, *, strict: bool) -> Flags:
    """[for or against, concept, condition]: whether it shuts out most cases of the other side."""
    return (cases <= (_LET_THROUGH_IF_STRICT if strict else _LET_THROUGH) * in_all)[::-1]
