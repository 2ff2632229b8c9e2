from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mbpes.cli.fleet_options import note_fleet, ranking_options
from mbpes.cli.options import load_system
from mbpes.cli.output import note, progress
from mbpes.cli.overwriting import force_option, refuse_overwriting, remember_output
from mbpes.errors import UsageError, counted, did_you_mean
from mbpes.files import replacing

if TYPE_CHECKING:
    from mbpes.fleet.standing import Standing
    from mbpes.tables.options import TableOptions


@click.command("report")
@click.argument("source")
@click.argument("file", required=False)
@click.option(
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The .html file to write.",
)
@force_option
@click.option(
    "--details",
    metavar="N",
    type=click.IntRange(0),
    default=200,
    show_default=True,
    help="How many assets, from the most urgent, get a section of their own.",
)
@click.option("--only", metavar="ASSET", multiple=True, help="Give just this asset a section.")
@ranking_options
def command(
    source: str,
    file: str | None,
    output: Path,
    force: bool,
    details: int,
    only: tuple[str, ...],
    asset: str | None,
    urgency: Path | None,
    diagnosis: str | None,
    options: TableOptions,
) -> None:
    """Write a fleet's ranking, trends, diagnoses and advice as one printable web page.

    It takes what `mbpes fleet` takes. The page needs no network and holds no script.

    \b
    mbpes report transformer examples/fleet.csv --output report.html
    """
    from mbpes.api.fleet import load_fleet
    from mbpes.reports.html.page import report_pieces

    refuse_overwriting(output, file, source, urgency, force=force)
    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError("--output must end in .html. For a PDF, print the page from a browser.")
    system = load_system(source, diagnosis)
    fleet = load_fleet(system, file, options, asset, urgency=urgency)
    note_fleet(fleet)
    detailed = _named(fleet.standings, only) if only else fleet.standings[:details]
    with (
        progress("Writing the report") as advance,
        replacing(output) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace") as page,
    ):
        page.writelines(
            report_pieces(
                system, fleet, detailed, lambda done: advance("Drawing", done, len(detailed))
            )
        )
    remember_output(output)
    note(f"Wrote {output}, with {counted(len(detailed), 'section')}.")
    if fleet.problems:
        sys.exit(1)


def _named(standings: Sequence[Standing], assets: Sequence[str]) -> list[Standing]:
    known = {each.asset for each in standings}
    for name in assets:
        if name not in known:
            raise UsageError(f"--only: there is no asset {name}.{did_you_mean(name, known)}")
    return [each for each in standings if each.asset in assets]
