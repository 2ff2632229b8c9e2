"""Results go to stdout; notes and progress go to stderr."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from mbpes.errors import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_PIPE_WIDTH = 120


def note(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr)
    except BrokenPipeError:
        discard(sys.stderr)  # Nobody reads the notes any more, but the work must still be done.


def discard(stream: TextIO) -> None:
    """Send the rest nowhere. Python flushes as it exits, and would meet the same failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def console(*, stderr: bool = False) -> Console:
    """It reads no markup, so users' text stays text."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def show(*renderables: RenderableType) -> None:
    terminal = console()
    with terminal.capture() as drawn:
        for renderable in renderables:
            terminal.print(renderable)
    # Tables pad their lines, which only clutters a file or a narrower window.
    sys.stdout.write("".join(f"{line.rstrip()}\n" for line in drawn.get().split("\n")[:-1]))


def write_verbatim(text: str) -> None:
    """Byte for byte, unless a terminal would obey what is in it."""
    if sys.stdout.isatty():
        print(printable(text), end="")
    else:
        sys.stdout.buffer.write(text.encode())


def write_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=2)
    print(printable(text) if sys.stdout.isatty() else text)


def stream_json(records: Iterable[str], stream: TextIO) -> None:
    """Records that are already JSON, one a line, inside one array."""
    shown = printable if stream.isatty() else str
    lead = "[\n"
    for record in records:
        stream.write(lead + shown(record))
        lead = ",\n"
    stream.write("[]\n" if lead == "[\n" else "\n]\n")


def write_csv(rows: Iterable[Mapping[str, Any]], headers: Sequence[str]) -> None:
    """A list in a cell is joined with semicolons."""
    from mbpes.tables.writers import CsvWriter

    listed = list(rows)
    writer = CsvWriter(sys.stdout, headers)
    writer.write([[_cell(row.get(header)) for row in listed] for header in headers])


def write_rows(
    rows: Sequence[Mapping[str, Any]], headers: Sequence[str], output_format: str
) -> None:
    """A plain list in any of the three formats. JSON keeps the keys that `headers` leaves out."""
    if output_format == "json":
        write_json(rows)
    elif output_format == "csv":
        write_csv(rows, headers)
    else:
        from mbpes.reports.text import plain, table

        listing = table(*(header.replace("_", " ").capitalize() for header in headers))
        for row in rows:
            cells = (_cell(row.get(header)) for header in headers)
            listing.add_row(*(plain("" if cell is None else cell) for cell in cells))
        show(listing)


def _cell(value: Any) -> Any:
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else value


@contextmanager
def progress(
    title: str, *, shown: bool = True
) -> Iterator[Callable[[str, float, float | None], None]]:
    """Yield a call that takes what is being done, how much is done, and out of how much."""
    if not (shown and sys.stderr.isatty()):
        yield lambda doing, done, total: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda doing, done, total: bar.update(
            task, description=printable(doing), completed=done, total=total
        )
