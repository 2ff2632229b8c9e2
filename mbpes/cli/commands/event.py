from __future__ import annotations

import click

from mbpes.cli.fleet_options import read_day, require_asset, write_listing
from mbpes.cli.options import format_option
from mbpes.cli.output import note

_HEADERS = "asset", "date", "work", "note"


@click.command("event")
@click.argument("source", metavar="KB.db")
@click.argument("asset", required=False)
@click.argument("work", required=False)
@click.argument("day", metavar="[DATE]", required=False)
@click.option("--note", "remark", default="", help="What was done.")
@click.option("--remove", is_flag=True, help="Delete this event.")
@format_option()
def command(
    source: str,
    asset: str | None,
    work: str | None,
    day: str | None,
    remark: str,
    remove: bool,
    output_format: str,
) -> None:
    """Record work that restarts an asset's trends and baseline, or list what is recorded.

    WORK is a word such as degassing, repair or overhaul. Samples from DATE on count as after it.

    \b
    mbpes event KB.db T7 degassing 2025-03-14
    """
    from mbpes.api.sources import open_knowledge_base
    from mbpes.fleet.standing import moment_text
    from mbpes.kb.store.assets import Event

    if (work or remove or remark) and not day:
        raise click.UsageError("Give ASSET, WORK and DATE.")
    kb = open_knowledge_base(source)
    if asset:
        require_asset(kb, asset)
    if asset and work and day:
        event = Event(asset, read_day(day), work, remark)
        if remove:
            kb.assets.remove_event(event)
        else:
            kb.assets.add_events([event])
    rows = [
        dict(zip(_HEADERS, (e.asset, moment_text(e.happened_at), e.kind, e.note), strict=True))
        for e in kb.assets.events(asset)
    ]
    write_listing(rows, _HEADERS, output_format)
    if not rows:
        note(f"No work is recorded for {asset or 'any asset'}.")
