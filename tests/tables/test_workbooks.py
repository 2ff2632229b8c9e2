import struct
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest

from mbpes.tables import limits
from mbpes.tables.errors import TableError
from mbpes.tables.opening import open_table
from mbpes.tables.options import TableOptions
from tests.tables.samples import (
    WANTED,
    cells,
    ods_row,
    opened,
    problems,
    rewritten,
    write_ods,
    write_xlsx,
)

SHEET = "xl/worksheets/sheet1.xml"


def test_xlsx_keeps_names_dates_and_row_numbers(tmp_path):
    rows = [["Report"], [], ["", "serial", "date", "H2"], ["", 7, date(2024, 2, 1), 1.234]]
    rows.append(["", "007", "2024-03-05", "<0,5"])
    table = open_table(write_xlsx(tmp_path / "lab.xlsx", {"Lab": rows}), WANTED)
    chunk = table.read()
    assert (list(chunk.rows), cells(table)) == ([4, 5], {"H2": [1.234, "<0.5"]})
    assert chunk.others == {"serial": ["7", "007"], "date": ["2024-02-01", "2024-03-05"]}
    assert chunk.dates().values == [datetime(2024, 2, 1), datetime(2024, 3, 5)]


def test_xls():
    table = open_table(Path(__file__).parent / "files" / "lab.xls", WANTED)
    assert cells(table)["H2"] == [12.5, "<0.5"]
    assert table.read().role("asset") == ["7", "007"]
    assert problems(table) == ["row 4, column CH4: '#DIV/0!' is not a number"]


def test_a_stray_cell_in_xls_is_refused_before_the_sheet_is_laid_out(tmp_path, monkeypatch):
    whole = bytearray((Path(__file__).parent / "files" / "lab.xls").read_bytes())
    text_cell = whole.rindex(struct.pack("<HH", 0x00FD, 10))
    struct.pack_into("<HH", whole, text_cell + 4, 65_535, 255)
    (tmp_path / "lab.xls").write_bytes(whole)
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(TableError, match="stray cell"):
        open_table(tmp_path / "lab.xls", WANTED)


def test_ods(tmp_path):
    path = write_ods(tmp_path / "lab.ods", ods_row("asset", "H2") + ods_row("A", 1.5, repeated=2))
    assert cells(open_table(path, WANTED)) == {"H2": [1.5, 1.5]}


def test_an_error_in_ods_is_no_blank(tmp_path):
    error = (
        '<table:table-row><table:table-cell table:formula="of:=1/0" office:value-type="string" '
        'office:string-value="" calcext:value-type="error"><text:p>#DIV/0!</text:p>'
        "</table:table-cell></table:table-row>"
    )
    path = write_ods(tmp_path / "lab.ods", ods_row("H2", "CH4") + error + ods_row(1, 2))
    assert problems(open_table(path, WANTED))[0].startswith("row 2, column H2: ")


def test_text_named_xls_is_read_as_text(tmp_path):
    assert cells(opened(tmp_path, "H2\tCH4\n1\t2\n", name="lab.xls")) == {"H2": [1], "CH4": [2]}


def test_errors_dates_and_uncomputed_formulas_are_no_blanks(tmp_path):
    def formulas(book):
        book.worksheets()[0].write_formula(1, 1, "=1/0", None, "#DIV/0!")
        book.worksheets()[0].write_formula(3, 1, "=2+2", None, 77)

    rows = [["H2", "CH4"], [1], [date(2024, 5, 12), 2], [3]]
    path = write_xlsx(tmp_path / "lab.xlsx", {"Lab": rows}, formulas)
    path = rewritten(path, SHEET, lambda xml: xml.replace(b"<v>77</v>", b"<v></v>"))
    assert [each[:30] for each in problems(open_table(path, WANTED))] == [
        "row 2, column CH4: '#DIV/0!' i",
        "row 3, column H2: '2024-05-12'",
        "row 4, column CH4: '#UNCOMPUTE",
    ]


def test_merged_cells_hold_for_each_of_their_rows(tmp_path):
    def merge(book):
        book.worksheets()[0].merge_range(0, 0, 1, 0, "asset")
        book.worksheets()[0].merge_range(2, 0, 3, 0, "T1")

    rows = [["", "Gases", ""], ["", "H2", "CH4"], ["", 1, 2], ["", 3, 4]]
    chunk = open_table(write_xlsx(tmp_path / "lab.xlsx", {"Lab": rows}, merge), WANTED).read()
    assert chunk.role("asset") == ["T1", "T1"]


def test_every_sheet_that_holds_inputs_is_read(tmp_path):
    sheets = {
        "Notes": [["Sampled in spring"]],
        "North": [["asset", "H2", "CH4"], ["A", 1, 2]],
        "Limits": [["Gas", "Limit"], ["H2", 100], ["CH4", 50]],
        "South": [["Methane", "site"], ["x", "B"]],
        "Old": [["H2"], [9]],
    }
    path = write_xlsx(tmp_path / "lab.xlsx", sheets, lambda book: book.worksheets()[-1].hide())
    table = open_table(path, WANTED)
    assert cells(table) == {"H2": [1, None], "CH4": [2, "x"]}
    assert table.read().others == {
        "sheet": ["North", "South"],
        "asset": ["A", ""],
        "site": ["", "B"],
    }
    assert problems(table) == ["sheet South, row 2, column Methane: 'x' is not a number"]
    assert "Hidden sheets were not read: Old" in " ".join(table.notes)
    assert "not read: Notes, Limits" in " ".join(table.notes)
    assert cells(open_table(path, WANTED, TableOptions(sheet="old"))) == {"H2": [9]}
    with pytest.raises(TableError, match="Did you mean North"):
        open_table(path, WANTED, TableOptions(sheet="Nort"))


def test_one_far_cell_is_refused_but_far_formatting_is_not(tmp_path):
    def far(value):
        def write(book):
            book.worksheets()[0].write(1_000_000, 16_000, value, book.add_format({"bold": True}))

        return write_xlsx(tmp_path / "lab.xlsx", {"Lab": [["H2"], [1]]}, write)

    assert cells(open_table(far(None), WANTED)) == {"H2": [1]}
    with pytest.raises(TableError, match="stray cell"):
        open_table(far(1), WANTED)


def test_endlessly_repeated_ods_rows_are_refused(tmp_path):
    path = write_ods(tmp_path / "lab.ods", ods_row("H2") + ods_row(1, repeated=10**12))
    with pytest.raises(TableError, match="cells from A1"):
        open_table(path, WANTED)


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "WHOLE_FILE_BYTES"])
def test_a_workbook_past_a_size_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(TableError, match="more than 1,000 bytes"):
        open_table(write_xlsx(tmp_path / "lab.xlsx", {"Lab": [["H2"], [1]]}), WANTED)


def test_damaged_and_foreign_archives(tmp_path):
    whole = write_xlsx(tmp_path / "lab.xlsx", {"Lab": [["H2"], [1]]}).read_bytes()
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("a.txt", "text")
    for content in (whole[:2000], (tmp_path / "other.zip").read_bytes()):
        with pytest.raises(TableError, match="is damaged, or is not"):
            opened(tmp_path, content)
