"""The options and the progress bar of every command that trains."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from mbpes.cli.output import progress

if TYPE_CHECKING:
    from mbpes.engine.training.settings import Listener

_SETTINGS = "seed", "error_threshold", "max_iterations", "max_rules", "grow", "strict"
_OPTIONS = (
    click.option("--label", metavar="COLUMN", help="The labels, if not named as the DIAGNOSIS."),
    click.option("--group", metavar="COLUMN", help="Never split cases that share a value here."),
    click.option(
        "--seed", type=click.IntRange(0), metavar="N", help="The same seed gives the same result."
    ),
    click.option(
        "--error-threshold",
        type=click.FloatRange(0),
        metavar="ERROR",
        help="A sub-network has converged at this error; 0.001 by default.",
    ),
    click.option(
        "--max-iterations",
        type=click.IntRange(1),
        metavar="N",
        help="The most steps for each sub-network; 100 by default.",
    ),
    click.option(
        "--max-rules",
        type=click.IntRange(0),
        metavar="N",
        help="Add no rule past this many; by default 100, or 20 more than were written.",
    ),
    click.option(
        "--grow/--no-grow", default=True, help="Whether to add links and rules, or only tune."
    ),
    click.option(
        "--strict", is_flag=True, help="Learn no exceptions: for rules that others will rely on."
    ),
)


def training_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """`label` and `group`, and the rest together as `settings`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> Any:
        from mbpes.engine.training.settings import Settings

        chosen = {name: arguments.pop(name) for name in _SETTINGS}
        given = {name: value for name, value in chosen.items() if value is not None}
        return command(settings=Settings(**given), **arguments)

    return functools.reduce(lambda inner, option: option(inner), _OPTIONS[::-1], gathered)


@contextmanager
def training_progress() -> Iterator[Listener]:
    with progress("Reading") as advance:
        yield lambda now: advance(now.stage, now.done, 1)
