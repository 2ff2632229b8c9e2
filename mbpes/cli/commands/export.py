from pathlib import Path

import click

from mbpes.cli.options import plugins
from mbpes.cli.output import note, write_verbatim
from mbpes.cli.overwriting import force_option, refuse_overwriting
from mbpes.files import write_text


@click.command("export")
@click.argument("source")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, and not standard output.",
)
@force_option
def command(source: str, output: Path | None, force: bool) -> None:
    """Print the rule text of a SOURCE, comments and all.

    KB.db@3 is revision 3 of a knowledge base.

    \b
    mbpes export transformer:expert > mine.rules
    """
    from mbpes.api.sources import find_rules
    from mbpes.grammar.source import joined_text

    # Unchecked, so that rules whose plugin has gone can still be got out.
    text = joined_text(find_rules(source, plugins())[1])
    if output:
        refuse_overwriting(output, None, source, force=force)
        write_text(output, text)
        note(f"Wrote {output}.")
    else:
        write_verbatim(text)
