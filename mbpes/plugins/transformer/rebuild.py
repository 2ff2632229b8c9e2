"""Rebuilds the trained base: python -m mbpes.plugins.transformer.rebuild [FOLDER]"""

import os
import textwrap
from dataclasses import replace
from pathlib import Path

import click

import mbpes
from mbpes.api.training import train
from mbpes.engine.training.result import Training
from mbpes.engine.training.settings import Settings
from mbpes.errors import MbpesError
from mbpes.files import write_text
from mbpes.grammar.source import Source
from mbpes.hooks.downloads import FOLDER_VARIABLE
from mbpes.kb.editing import rewrite
from mbpes.plugins.transformer import DOMAIN, TRAINED
from mbpes.plugins.transformer.data.catalogue import POOLED, TC10
from mbpes.workbench.formatting.formatter import formatted

_DATA = POOLED, TC10
# Exceptions would be these collections' own habits of labelling, and more rules add little.
_SETTINGS = Settings(max_rules=75, strict=True)


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False))
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=TRAINED,
    help="Write here, and leave the shipped base as it is.",
)
def rebuild(folder: str | None, output: Path) -> None:
    """Train transformer:screened on the public collections, found in FOLDER or downloaded."""
    if folder:
        os.environ[FOLDER_VARIABLE] = folder
    try:
        start = mbpes.load(f"{DOMAIN}:screened")
        training = train(start, [each.name for each in _DATA], settings=_SETTINGS)
        if not (training.kept and training.held_out):
            raise MbpesError(f"Nothing was written. {training.reason}")
        write_text(output, formatted(Source(output.name, _credits() + _with_moves_told(training))))
    except (MbpesError, OSError) as error:
        raise click.ClickException(str(error)) from error
    before, after, _ = training.held_out
    click.echo(
        f"Wrote {len(training.base.rules)} rules to {output}. On {after.cases:,} held-out cases, "
        f"training took the accuracy from {before.accuracy:.1%} to {after.accuracy:.1%}."
    )


def _with_moves_told(training: Training) -> str:
    """A BECAUSE quotes a standard's limit, so it must also say where training has left that."""
    told = {}
    for change in training.changes:
        moves = [f"{name} from {was:g} to {now:g}" for name, was, now in change.moved]
        if moves and (rule := training.base.rules[change.label]).because:
            because = f"{rule.because} Training moved {', '.join(moves)}."
            told[change.label] = replace(rule, because=because)
    return rewrite(training.base, told)


def _credits() -> str:
    paragraphs = [
        f"{DOMAIN}:screened as trained on public cases by `python -m {__spec__.name}`. Change the "
        "expert base and rebuild, rather than this file. With thanks to the sources of the cases:",
        *(f"{each.name}: {each.citation}. Terms: {each.terms}." for each in _DATA),
    ]
    wrapped = (
        textwrap.fill(
            each, 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False
        )
        for each in paragraphs
    )
    return "\n#\n".join(wrapped) + "\n\n"


if __name__ == "__main__":
    rebuild()
