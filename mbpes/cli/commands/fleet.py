from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mbpes.cli.fleet_options import note_fleet, ranking_options
from mbpes.cli.options import format_option, load_system
from mbpes.cli.output import note, show, write_csv, write_json
from mbpes.cli.overwriting import force_option, refuse_overwriting, remember_output
from mbpes.errors import UsageError
from mbpes.files import write_text

if TYPE_CHECKING:
    from mbpes.fleet.standing import Standing
    from mbpes.tables.options import TableOptions

_HEADERS = (
    "rank", "asset", "part", "urgency", "status", "fault", "possible", "reason", "action",
    "sampled", "resample", "overdue", "samples",
)  # fmt: skip
_SUFFIXES = ".csv", ".tsv", ".xlsx", ".json"
_MOST_SHOWN = 50


@click.command("fleet")
@click.argument("source")
@click.argument("file", required=False)
@format_option()
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the ranking to a .csv, .tsv, .xlsx or .json file.",
)
@force_option
@click.option("--all", "every", is_flag=True, help="List the routine assets of a large fleet too.")
@ranking_options
def command(
    source: str,
    file: str | None,
    output_format: str,
    output: Path | None,
    force: bool,
    every: bool,
    asset: str | None,
    urgency: Path | None,
    diagnosis: str | None,
    options: TableOptions,
) -> None:
    """Rank assets by urgency, with the reason, the next action and the date to resample.

    FILE has a row for each sample, with its asset and date. Without it, SOURCE is a knowledge base
    and its stored samples are ranked.

    \b
    mbpes fleet transformer examples/fleet.csv
    mbpes fleet KB.db --output ranking.xlsx
    """
    from mbpes.api.fleet import load_fleet

    refuse_overwriting(output, file, source, urgency, force=force)
    if output and output.suffix.lower() not in _SUFFIXES:
        raise UsageError(
            f"--output must end in {', '.join(_SUFFIXES)}. `mbpes report` writes HTML."
        )
    fleet = load_fleet(load_system(source, diagnosis), file, options, asset, urgency=urgency)
    note_fleet(fleet)
    records = [each.record() for each in fleet.standings]
    if output:
        _save(records, output)
        remember_output(output)
        note(f"Wrote the ranking to {output}.")
    elif output_format == "json":
        write_json(records)
    elif output_format == "csv":
        write_csv(map(_flat, records), _HEADERS)
    elif records:
        _show(fleet.standings, every)
    if fleet.problems:
        sys.exit(1)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    return record | {
        "fault": "; ".join(record["holding"]),
        "possible": "; ".join(record["possible"]),
        "overdue": "yes" if record["overdue"] else "no",
    }


def _save(records: list[dict[str, Any]], output: Path) -> None:
    from mbpes.tables.writers import writing

    if output.suffix.lower() == ".json":
        write_text(output, json.dumps(records, ensure_ascii=False, indent=2) + "\n")
        return
    rows = list(map(_flat, records))
    with writing(output, _HEADERS) as writer:
        writer.write([[row[header] for row in rows] for header in _HEADERS])


def _show(standings: Sequence[Standing], every: bool) -> None:
    from mbpes.reports.fleet import ranking_table, tally

    brief = len(standings) > _MOST_SHOWN and not every
    shown = [each for each in standings if not (brief and each.level == "routine")]
    summary = tally(standings)
    if len(shown) < len(standings):
        summary.append(". --all lists the routine ones too.")
    if shown:
        show(ranking_table(shown), "")
    show(summary)
