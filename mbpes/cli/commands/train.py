from __future__ import annotations

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mbpes.cli.options import diagnosis_option, format_option, load_system, table_options
from mbpes.cli.output import note, show, write_csv, write_json
from mbpes.cli.overwriting import force_option, refuse_overwriting, remember_output
from mbpes.cli.training import training_options, training_progress
from mbpes.files import write_text

if TYPE_CHECKING:
    from mbpes.api.system import System
    from mbpes.engine.training.result import Training
    from mbpes.engine.training.settings import Settings
    from mbpes.tables.options import TableOptions

_CSV_HEADERS = (
    "rule", "change", "before", "after", "held_out_cases", "held_out_right", "held_out_error"
)  # fmt: skip


@click.command("train")
@click.argument("source")
@click.argument("data", nargs=-1, required=True)
@click.option(
    "--output",
    metavar="RULES",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result as one rule file.",
)
@click.option("--accept", is_flag=True, help="Put the result into use in the knowledge base.")
@force_option
@click.option(
    "--method",
    type=click.Choice(["mbpes", "bpes", "bpnn"]),
    metavar="mbpes|bpes",
    default="mbpes",
    help="mbpes trains each sub-network first, and is the default; bpes trains one network.",
)
@training_options
@format_option()
@diagnosis_option
@table_options
def command(
    source: str,
    data: tuple[str, ...],
    label: str | None,
    group: str | None,
    output: Path | None,
    accept: bool,
    force: bool,
    output_format: str,
    diagnosis: str | None,
    options: TableOptions,
    method: str,
    settings: Settings,
) -> None:
    """Train rules on labelled cases, and show what changed.

    DATA is a table with a column of labels, or a data set's name. The result is kept only if it
    beats the starting rules on held-out cases. In a knowledge base it becomes a proposal.

    \b
    mbpes train transformer:expert inspections.csv --output trained.rules
    mbpes train plant.db inspections.csv --label finding --accept
    """
    from mbpes.api.training import read_examples, train

    settings = replace(settings, method=method)
    system = load_system(source, diagnosis)
    if accept and not system.origin.is_knowledge_base:
        raise click.UsageError("--accept is for a knowledge base. Save rules with --output.")
    if output:
        _check_output(output, system, data, force=force)
    examples = read_examples(system, data, label, group, options)
    for each in examples.notes:
        note(each)
    with training_progress() as progress:
        training = train(system, examples, settings=settings, progress=progress)
    proposal, saved = _save(system, training, output, accept=accept)
    _print(training, proposal, output_format)
    for each in (*training.notes, *saved):
        note(each)


def _check_output(output: Path, system: System, data: tuple[str, ...], *, force: bool) -> None:
    """Before training, so that no time is lost."""
    from mbpes.api.sources import is_database
    from mbpes.kb.files import SUFFIX

    origin = system.origin.path
    if not output.absolute().parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} to write {output.name} in.")
    if origin.is_dir() and output.suffix == SUFFIX and origin.resolve() in output.resolve().parents:
        raise click.UsageError(
            f"In {origin}, {output.name} would repeat every rule. Write elsewhere."
        )
    if not output.exists():
        return
    if is_database(output) or any(Path(each).exists() and output.samefile(each) for each in data):
        raise click.UsageError(f"--output would overwrite {output}, which is no rule file.")
    if output.samefile(origin) and not force:
        raise click.UsageError(
            f"--output would overwrite {output}, the starting rules. Add --force."
        )
    refuse_overwriting(output, None, force=force)


def _save(
    system: System, training: Training, output: Path | None, *, accept: bool
) -> tuple[int | None, list[str]]:
    """The number of the proposal, if one was made, and what to tell the user."""
    from mbpes.api.training import propose

    proposal, said = None, []
    if output:
        write_text(output, training.text)
        remember_output(output)
        said.append(f"Wrote the {'trained' if training.kept else 'starting'} rules to {output}.")
    if system.origin.is_knowledge_base:
        proposal = propose(system, training, accept=accept).proposal
    if proposal is not None:
        how = f"To use it: mbpes accept {shlex.quote(system.origin.name)} {proposal}"
        said.append(f"Revision {proposal} is {'now in use.' if accept else f'proposed. {how}'}")
    elif training.kept and not output:
        said.append("Nothing was saved. Add --output FILE.rules to keep these rules.")
    return proposal, said


def _print(training: Training, proposal: int | None, output_format: str) -> None:
    if output_format == "json":
        write_json({**training.record(), "proposal": proposal})
    elif output_format == "csv":
        write_csv(training.record()["changes"], _CSV_HEADERS)
        note(training.reason)
    else:
        from mbpes.reports.training import training_report

        show(training_report(training))
