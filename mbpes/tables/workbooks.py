"""Spreadsheets: xlsx, xls and ods."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import python_calamine as calamine

from mbpes.errors import did_you_mean
from mbpes.tables import limits
from mbpes.tables.archives import Survey, survey_archive
from mbpes.tables.content import Content
from mbpes.tables.errors import TableError
from mbpes.tables.grid import Grid
from mbpes.tables.names import key
from mbpes.tables.xls import xls_area

_AS_CSV = "Save it as CSV, which has no such limit."
_UNCOMPUTED = "#UNCOMPUTED"


def workbook_grids(content: Content, sheet: str | None) -> tuple[list[Grid], list[str]]:
    """The named sheet or all that are visible, and the names of the hidden ones passed over."""
    content.check_whole_size(_AS_CSV)
    with _reading(content), content.binary() as stream:
        is_archive = content.start(2) == b"PK"
        survey = survey_archive(content) if is_archive else Survey(area=xls_area(content))
        _check_area(survey.area, content.name)
        has_merges = not survey.is_ods
        book = calamine.CalamineWorkbook.from_filelike(stream)
        sheets = [e for e in book.sheets_metadata if e.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        hidden = [e.name for e in sheets if e.visible != calamine.SheetVisibleEnum.Visible]
        if sheet is not None:
            chosen, hidden = [_named(sheet, names, content.name)], []
        else:
            chosen = [name for name in names if name not in hidden]
        grids, cells = [], 0
        for name in chosen:
            loaded = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            last_row, last_column = loaded.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            _check_area(cells, content.name)
            rows = _rows(loaded, has_merges)
            for row, column in survey.uncomputed.get(name, ()):
                _put(rows, row, column, _UNCOMPUTED)
            grids.append(_grid(content.name, name if len(names) > 1 else "", rows))
    return grids, hidden


@contextmanager
def _reading(content: Content) -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise TableError(f"{content.name} has a password. Save a copy without one.") from None
    except BaseException as error:
        # A panic in the Rust reader is no Exception, and its class cannot be imported.
        damage = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError)
        unusual = (ValueError, OverflowError, RuntimeError, KeyError, SyntaxError)
        if isinstance(error, damage + unusual) or type(error).__name__ == "PanicException":
            message = f"{content.name} is damaged, or is not an xlsx, xls or ods workbook: {error}"
            raise TableError(message) from None
        raise


def _named(sheet: str, names: list[str], place: str) -> str:
    alike = [name for name in names if name == sheet] or [n for n in names if key(n) == key(sheet)]
    if alike:
        return alike[0]
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise TableError(
        f"{place} has no sheet {sheet!r}; it has {', '.join(names)}.{did_you_mean(sheet, names)}"
    )


def _rows(sheet: calamine.CalamineSheet, has_merges: bool) -> list[list[Any]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        if calamine.CellError in map(type, row):
            row[:] = [each.value if type(each) is calamine.CellError else each for each in row]
    # A cell merged downwards, such as the name over one unit's samples, is in each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and row[left] == "":
                row[left] = rows[top][left]
    return rows


def _put(rows: list[list[Any]], row: int, column: int, text: str) -> None:
    """The reader leaves out the blanks that end a sheet, so there may be no such cell yet."""
    width = max(column + 1, len(rows[0]) if rows else 0)
    if rows and width > len(rows[0]):
        for cells in rows:
            cells += [""] * (width - len(cells))
    rows += [[""] * width for _ in range(row + 1 - len(rows))]
    rows[row][column] = text


def _grid(name: str, sheet: str, rows: list[list[Any]]) -> Grid:
    place = f"{name}, sheet {sheet}" if sheet else name
    longest = max((len(cell) for row in rows for cell in row if type(cell) is str), default=0)
    limits.check(longest, limits.CELL_CHARACTERS, place, "characters in one cell")
    return Grid(place, lambda: rows, sheet=sheet)


def _check_area(cells: int, place: str) -> None:
    advice = "Delete any stray cell far below or beside the table, or save it as CSV."
    limits.check(cells, limits.SHEET_CELLS, place, "cells from A1 to its last cell", advice)
