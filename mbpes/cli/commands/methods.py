from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import click

from mbpes.cli.options import (
    diagnosis_option,
    format_option,
    given_argument,
    load_system,
    names_a_file,
    read_pairs,
    table_options,
)
from mbpes.cli.output import show, stream_json
from mbpes.cli.streaming import TablePass
from mbpes.errors import MbpesError, UsageError, printable

if TYPE_CHECKING:
    from mbpes.api.methods import Assessment, Panel
    from mbpes.tables.options import TableOptions

_MOST_OWN_COLUMNS = 2


class _Part(NamedTuple):
    """Some cases, with their rows and other columns in the user's file."""

    assessment: Assessment
    rows: Sequence[int | None]
    others: Mapping[str, Sequence[str]]


@click.command("methods")
@click.argument("source")
@given_argument
@format_option()
@diagnosis_option
@table_options
def command(
    source: str,
    given: tuple[str, ...],
    output_format: str,
    diagnosis: str | None,
    options: TableOptions,
) -> None:
    """Show the domain's established methods beside the diagnosis.

    Each method's answer comes with whether it applies, whether it agrees, and what measuring error
    or a detection limit could make of it. For a file, the table has a line for each case, and csv
    a row for each case and method.

    \b
    mbpes methods transformer H2=440 CH4=89 C2H2=757 C2H4=304 C2H6=19
    mbpes methods transformer samples.xlsx --format csv
    """
    from mbpes.api.methods import Panel

    panel = Panel(load_system(source, diagnosis))
    if not panel.methods:
        raise UsageError(f"{source} belongs to no domain that names any methods.")
    if names_a_file(given):
        table = TablePass(panel.open(given[0], options))
        parts = (
            _Part(panel.assess(c.cases), list(map(int, c.rows)), c.others) for c in table.chunks()
        )
        _write(parts, output_format)
        sys.exit(int(table.report_bad_rows()))
    assessment = panel.assess_one(read_pairs(given))
    problems = assessment.results.cases.problems
    if output_format != "table":
        _write([_Part(assessment, [None], {})], output_format)
    elif not problems:
        _show_case(panel, assessment)
    if problems:
        raise MbpesError("\n".join(problems[0]))


def _show_case(panel: Panel, assessment: Assessment) -> None:
    from mbpes.reports.methods import methods_table, summary
    from mbpes.reports.text import plain

    readings = assessment.case(0)
    show(methods_table(readings), "", *map(plain, summary(readings, panel.tolerances)))


def _write(parts: Iterable[_Part], output_format: str) -> None:
    {"json": _write_json, "csv": _write_csv, "table": _write_lines}[output_format](parts)


def _write_json(parts: Iterable[_Part]) -> None:
    from mbpes.engine.fields import to_json

    records = (
        {"case": {header: cells[place] for header, cells in others.items()}, "row": row, **record}
        for assessment, rows, others in parts
        for place, (row, record) in enumerate(zip(rows, assessment.records(), strict=True))
    )
    stream_json(map(to_json, records), sys.stdout)


def _write_csv(parts: Iterable[_Part]) -> None:
    from mbpes.reports.columns import beside
    from mbpes.reports.methods import reading_columns
    from mbpes.tables.writers import CsvWriter

    writer = None
    for assessment, rows, others in parts:
        each = range(1 + len(assessment.readings))
        own = {header: [cell for cell in cells for _ in each] for header, cells in others.items()}
        numbers = {"row": [row for row in rows for _ in each]}
        columns = beside(own, {**numbers, **reading_columns(assessment)})
        writer = writer or CsvWriter(sys.stdout, list(columns))
        writer.write(list(columns.values()))


def _write_lines(parts: Iterable[_Part]) -> None:
    from mbpes.reports.methods import case_line

    for assessment, rows, others in parts:
        shown = list(others.values())[:_MOST_OWN_COLUMNS]
        for place, row in enumerate(rows):
            name = " ".join(word for cells in shown for word in cells[place].split())
            start = f"Row {row} ({name})" if name else f"Row {row}"
            print(printable(f"{start}: {case_line(assessment.case(place))}"))
