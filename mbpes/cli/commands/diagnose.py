from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mbpes.cli.answers import Answers, write_answers
from mbpes.cli.options import (
    diagnosis_option,
    format_option,
    given_argument,
    load_system,
    names_a_file,
    read_pairs,
    table_options,
)
from mbpes.cli.output import note, show
from mbpes.cli.overwriting import force_option, refuse_overwriting, remember_output
from mbpes.cli.streaming import TablePass
from mbpes.errors import counted

if TYPE_CHECKING:
    from mbpes.api.system import System
    from mbpes.tables.options import TableOptions


@click.command("diagnose")
@click.argument("source")
@given_argument
@format_option()
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the results to a .csv, .tsv, .xlsx or .json file.",
)
@force_option
@diagnosis_option
@table_options
def command(
    source: str,
    given: tuple[str, ...],
    output_format: str,
    output: Path | None,
    force: bool,
    diagnosis: str | None,
    options: TableOptions,
) -> None:
    """Diagnose one case, or every row of a file.

    FILE is a table with a column for each input, - for standard input, or a data set's name.
    Where the domain reads recordings, it may be one of those or a folder of them.

    \b
    mbpes diagnose transformer H2=440 CH4=89 C2H2=757 C2H4=304 C2H6=19
    mbpes diagnose transformer samples.xlsx --output results.xlsx
    """
    refuse_overwriting(output, given[0] if names_a_file(given) else None, source, force=force)
    if names_a_file(given):
        system = load_system(source, diagnosis)
        invalid = _diagnose_file(system, given[0], options, output_format, output)
    else:
        case = read_pairs(given)
        invalid = _diagnose_case(load_system(source, diagnosis), case, output_format, output)
    remember_output(output)
    if invalid:
        sys.exit(1)


def _diagnose_case(
    system: System, case: dict[str, str], output_format: str, output: Path | None
) -> bool:
    result = system.diagnose(case)
    if output_format == "table" and not output:
        from mbpes.reports.diagnosis import result_report

        show(result_report(result))
    else:
        write_answers([Answers(result.batch, (), {})], output_format, output)
    if result.status == "invalid":
        note("\n".join(result.problems))
    return result.status == "invalid"


def _diagnose_file(
    system: System, data: str, options: TableOptions, output_format: str, output: Path | None
) -> bool:
    from mbpes.api.data import open_data

    table = TablePass(open_data(system, data, options))
    chunks = table.chunks(to_file=bool(output))
    answers = (Answers(system.diagnose_many(c.cases), c.rows, c.others) for c in chunks)
    write_answers(answers, output_format, output)
    if output:
        note(f"Wrote {counted(table.count, 'result')} to {output}.")
    return table.report_bad_rows()
