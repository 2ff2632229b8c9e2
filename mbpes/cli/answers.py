"""Writing diagnoses in each format, a chunk of cases at a time."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from mbpes.cli.output import stream_json
from mbpes.files import replacing

if TYPE_CHECKING:
    from mbpes.engine.results import Results


class Answers(NamedTuple):
    results: Results
    rows: Sequence[int]
    others: Mapping[str, Sequence[str]]
    """The user's columns that are not inputs."""


def write_answers(chunks: Iterable[Answers], output_format: str, output: Path | None) -> None:
    """A file's suffix says what it holds."""
    if output and output.suffix.lower() == ".json":
        with replacing(output) as scratch, scratch.open("w", encoding="utf-8") as stream:
            _write_json(chunks, stream)
    elif output or output_format == "csv":
        _write_columns(chunks, output)
    elif output_format == "json":
        _write_json(chunks, sys.stdout)
    else:
        _write_lines(chunks)


def _write_json(chunks: Iterable[Answers], stream: TextIO) -> None:
    stream_json((text for chunk in chunks for text in _json_texts(chunk)), stream)


def _json_texts(chunk: Answers) -> Iterator[str]:
    from mbpes.engine.fields import Cells, Field, json_texts
    from mbpes.engine.records import record_fields

    fields: dict[str, Field] = {
        "case": {header: Cells(cells) for header, cells in chunk.others.items()},
        **({"row": Cells(chunk.rows, int)} if len(chunk.rows) else {}),
        **record_fields(chunk.results),
    }
    return json_texts(fields, len(chunk.results))


def _write_columns(chunks: Iterable[Answers], output: Path | None) -> None:
    from mbpes.reports.columns import beside, result_columns
    from mbpes.tables.writers import CsvWriter, writing

    with ExitStack() as stack:
        writer = None
        for chunk in chunks:
            columns = beside(chunk.others, result_columns(chunk.results))
            if writer is None:
                headers = list(columns)
                opened = (
                    writing(output, headers)
                    if output
                    else nullcontext(CsvWriter(sys.stdout, headers))
                )
                writer = stack.enter_context(opened)
            writer.write(list(columns.values()))


def _write_lines(chunks: Iterable[Answers]) -> None:
    from mbpes.reports.batch import BatchReport

    report = BatchReport()
    for chunk in chunks:
        print("\n".join(report.lines(*chunk)))
    print("\n".join(report.closing()))
