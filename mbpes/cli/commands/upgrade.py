from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mbpes.cli.options import format_option, plugins, table_options
from mbpes.cli.output import note, show, write_csv, write_json
from mbpes.cli.overwriting import force_option, refuse_overwriting
from mbpes.errors import MbpesError
from mbpes.files import write_text

if TYPE_CHECKING:
    from mbpes.api.changes import ChangedCases
    from mbpes.api.system import System
    from mbpes.api.upgrading import Upgrade
    from mbpes.tables.options import TableOptions


@click.command("upgrade")
@click.argument("path", metavar="KB.db")
@click.argument("source", required=False)
@click.option("--cases", metavar="DATA", help="Try it on these cases, in place of the stored ones.")
@click.option(
    "--resolved",
    metavar="RULES",
    help="Propose this mended copy of the merge, in place of the merge itself.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Only write the merged text to this file, to mend it by hand.",
)
@force_option
@format_option()
@table_options
def command(
    path: str,
    source: str | None,
    cases: str | None,
    resolved: str | None,
    output: Path | None,
    force: bool,
    output_format: str,
    options: TableOptions,
) -> None:
    """Merge a newer shipped base into a knowledge base, keeping your edits.

    SOURCE is the newer base; by default, the domain that the rules started from. Where both sides
    changed a statement, yours stands and the clash is shown. Nothing changes until mbpes accept.

    \b
    mbpes upgrade plant.db
    """
    from mbpes.api.changes import changed_cases
    from mbpes.api.upgrading import plan_upgrade
    from mbpes.grammar.source import joined_text

    refuse_overwriting(output, cases, source, resolved, force=force)
    upgrade = plan_upgrade(path, source, plugins())
    if not upgrade.is_needed:
        note(f"{path} already has all of {upgrade.shipped.name}.")
        _write(upgrade, upgrade.current, None, output_format)
    elif output:
        write_text(output, joined_text(upgrade.merge.sources))
        note(f"Wrote {output}. When it is right, upgrade again with --resolved {output}.")
    else:
        merged = _merged(upgrade, resolved)
        # Before proposing, so that unreadable cases leave nothing behind.
        answers = changed_cases(upgrade.current, merged, cases or path, options)
        number = upgrade.propose(merged).id
        _write(upgrade, merged, answers, output_format)
        note(f"This is proposal {number}. To put it into use: mbpes accept {path} {number}")


def _merged(upgrade: Upgrade, resolved: str | None) -> System:
    from mbpes.grammar.diagnostics import RuleError
    from mbpes.kb.files import read_sources

    if resolved:
        return upgrade.current.with_rules(upgrade.current.build(read_sources(resolved)))
    try:
        return upgrade.merged()
    except RuleError as error:
        raise MbpesError(
            f"{error}\n\nYour edits and the newer rules do not fit together, so nothing is "
            "proposed. Write the merge with --output, mend it, and give it with --resolved."
        ) from error


def _write(
    upgrade: Upgrade, merged: System, answers: ChangedCases | None, output_format: str
) -> None:
    from mbpes.api.changes import changed_tests
    from mbpes.kb.diff import diff
    from mbpes.reports import differences as reports

    taken, clashes = diff(upgrade.current.base, merged.base), upgrade.merge.clashes
    tests = changed_tests(upgrade.current, merged)
    records = [reports.change_record(change) for change in taken]
    clashing = [reports.change_record(change) | {"action": "clash"} for change in clashes]
    if output_format == "json":
        effects = {"tests": asdict(tests), "cases": answers and asdict(answers)}
        write_json({"changes": records, "clashes": clashing, **effects})
    elif output_format == "csv":
        write_csv([*records, *clashing], reports.CHANGE_HEADERS)
    elif answers:
        show(reports.changes_report(taken, "Taken"), reports.tests_report(tests))
        if clashes:
            show("", reports.changes_report(clashes, "Clashes, where yours (-) stands"))
        if answers.count:
            show(reports.cases_report(answers))
