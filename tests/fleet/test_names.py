import json

import pytest
import xlsxwriter

from mbpes.api.fleet import load_fleet
from mbpes.errors import MbpesError
from mbpes.tables.options import TableOptions


def levels(fleet):
    return {each.asset: each.level for each in fleet.standings}


def mapped(*mapping):
    return TableOptions(mapping)


@pytest.mark.parametrize(
    ("header", "hot", "cool"),
    [
        *((site, "N P1", "S P1") for site in ("Substation", "变电站", "Subestación", "Subestação")),
        *((phase, "P1 N", "P1 S") for phase in ("Phase", "相别", "Fase")),
        *((each, "P1 #N", "P1 #S") for each in ("Serial No.", "出厂编号", "Nº de série")),
    ],
)
def test_a_site_phase_or_serial_is_part_of_the_name_with_or_without_a_twin(
    pumps, header, hot, cool
):
    header, lines = f"{header},asset,date,heat,noise", ["N,P1,2024-01-01,130,1"]
    assert levels(pumps(*lines, header=header)) == {hot: "immediate"}
    both = pumps(*lines, "S,P1,2024-01-02,20,1", header=header)
    assert levels(both) == {hot: "immediate", cool: "routine"}


def test_a_serial_number_alone_names_the_asset(pumps):
    fleet = pumps("007,2024-01-01,20,1", header="Serial number,date,heat,noise")
    assert levels(fleet) == {"007": "routine"}


def test_blank_sites_and_serials_are_filled_only_where_that_is_plain(pumps):
    header = "site,asset,serial,date,heat,noise"
    lines = "N,P1,7", ",P2,", ",P1,", "S,P1,", ",P2,"
    fleet = pumps(*(f"{each},2024-01-01,20,1" for each in lines), header=header)
    assert levels(fleet).keys() == {"N P1 #7", "N P2", "S P1", "S P2"}
    assert any("merged cell" in note for note in fleet.notes)
    with pytest.raises(MbpesError, match=r"row 5: 'site' is blank.*'N' or 'S'"):
        pumps(*(f"{site},P1,,2024-01-01,20,1" for site in ("N", "N", "S", "")), header=header)


def test_one_row_per_measurement_keeps_its_site(pumps):
    lines = [
        f"{site},P1,2024-01-01,{name},{value}"
        for site, heat in (("N", 130), ("S", 20))
        for name, value in (("heat", heat), ("noise", 1))
    ]
    fleet = pumps(*lines, header="site,asset,date,quantity,value")
    assert levels(fleet) == {"N P1": "immediate", "S P1": "routine"}


@pytest.mark.parametrize(
    "rows",
    [
        [("X", 1, 130), ("Y", 1, 20)],
        [("X", 1, 20), ("Y", 2, 20), ("X", 3, 130), ("Y", 4, 20)],
        [("X", 1, 125), ("Y", 2, 20), ("Y", 3, 21), ("X", 4, 130), ("Y", 5, 20)],
    ],
)
def test_an_unknown_column_that_may_tell_assets_apart_stops_until_settled(pumps, rows):
    lines = [f"{hall},P1,2024-01-0{day},{heat},1" for hall, day, heat in rows]
    header = "Hall,asset,date,heat,noise"
    with pytest.raises(MbpesError, match=r"--map site=Hall; if not, --map site=$"):
        pumps(*lines, header=header)
    apart = pumps(*lines, header=header, options=mapped("site=Hall"))
    assert levels(apart) == {"X P1": "immediate", "Y P1": "routine"}
    assert levels(pumps(*lines, header=header, options=mapped("site="))).keys() == {"P1"}
    for harmless in ("Laboratory", "Sampled by", "Remarks", "取样人", "Observaciones"):
        assert levels(pumps(*lines, header=header.replace("Hall", harmless))).keys() == {"P1"}


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, row in zip(sheets, (("2023-01-01", 130), ("2024-01-01", 20)), strict=True):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["asset", "date", "heat", "noise"])
            sheet.write_row(1, 0, ["P1", *row, 1])
    return path


@pytest.mark.parametrize(
    "sheets", [("North", "South"), ("Plant 1", "Plant 2"), ("N 2023", "S 2024")]
)
def test_a_name_on_sheets_that_may_be_sites_stops_until_settled(pump, tmp_path, sheets):
    book = workbook(tmp_path / "book.xlsx", sheets)
    with pytest.raises(MbpesError, match="--map site=@sheet"):
        load_fleet(pump, book)
    apart = load_fleet(pump, book, mapped("site=@sheet"))
    assert levels(apart) == {f"{sheets[0]} P1": "immediate", f"{sheets[1]} P1": "routine"}
    assert levels(load_fleet(pump, book, mapped("site="))) == {"P1": "watch"}


@pytest.mark.parametrize(
    "sheets",
    [("2023", "2024"), ("Oil 2023", "Oil 2024"), ("2023年", "2024年"), ("Sheet1", "Sheet2")],
)
def test_sheets_by_year_continue_each_other(pump, tmp_path, sheets):
    assert levels(load_fleet(pump, workbook(tmp_path / "book.xlsx", sheets))) == {"P1": "watch"}


@pytest.mark.parametrize("header", ["Substation", "Hall"])
def test_an_import_never_corrects_one_asset_into_another(run, kb, table, header):
    head = f"{header},asset,date,heat,noise"
    run("import", kb, table(head, "N,P1,2024-01-01,130,1"))
    second = run("import", kb, table(head, "S,P1,2024-01-01,20,1"))
    assert ("--map site=Hall" in second.stderr) == (header == "Hall")
    assert json.loads(run("fleet", kb, "--format", "json").stdout)[0]["urgency"] == "immediate"


def test_a_name_with_and_without_its_site_gets_a_note(pumps):
    fleet = pumps("P1,2024-01-01,20,1", "North P1,2024-01-01,20,1")
    assert any("'P1' and 'North P1'" in note for note in fleet.notes)


def test_an_asset_is_not_healthy_over_a_grave_row_with_no_name(run, kb, pumps, table):
    lines = "A,2024-01-01,20,1", ",2024-02-01,130,1", "B,2024-01-01,20,1", ",2024-02-01,20,1"
    fleet = pumps(*lines)
    assert [levels(fleet)[name] for name in ("row 3", "A", "B")] == [
        "immediate",
        "unclear",
        "routine",
    ]
    assert fleet.standings[1].reason.startswith("Row 3, below it, names no asset")
    run("import", kb, table("asset,date,heat,noise", *lines))
    stored = json.loads(run("fleet", kb, "--format", "json").stdout)
    assert (stored[1]["asset"], stored[1]["urgency"]) == ("A", "unclear")


def test_a_second_naming_column_is_not_passed_over(pumps):
    lines = "Works,N,P1,2024-01-01,130,1", "Works,S,P1,2024-01-02,20,1"
    with pytest.raises(MbpesError, match="--map serial=Substation"):
        pumps(*lines, header="Site,Substation,asset,date,heat,noise")


def test_row_numbers_do_not_tell_repeated_samples_apart(pumps):
    lines = [f"{row},P1,2024-01-01,{20 + row},1" for row in range(1, 5)]
    assert levels(pumps(*lines, header="No.,asset,date,heat,noise")) == {"P1": "routine"}


@pytest.mark.parametrize(
    "others",
    [
        [],
        ["Elm,P2,2024-01-03,20,1", "Fir,P3,2024-01-04,20,1"],
        ["Ash,P2,2024-01-03,20,1", "Ash,P2,2024-02-03,20,1", "Oak,P3,2024-01-04,20,1"],
    ],
)
def test_namesakes_with_one_sample_each_stop_until_settled(pumps, others):
    lines = ["Ash,P1,2024-01-01,130,1", "Oak,P1,2024-01-02,20,1", *others]
    header = "Depot,asset,date,heat,noise"
    with pytest.raises(MbpesError, match=r"P1 may be more than one asset.*--map site=Depot"):
        pumps(*lines, header=header)
    apart = levels(pumps(*lines, header=header, options=mapped("site=Depot")))
    assert (apart["Ash P1"], apart["Oak P1"]) == ("immediate", "routine")


@pytest.mark.parametrize(
    "texts",
    [
        ("S-101", "S-102"),
        ("Jan 2024", "Feb 2024"),
        ("Acme", "ACME"),
        ("pale", "pale", "amber"),
        ("filtered", "", "topped up"),
    ],
)
def test_a_column_that_merely_changes_does_not_stop_a_history(pumps, texts):
    lines = [f"{text},P1,2024-01-0{day},20,1" for day, text in enumerate(texts, 1)]
    assert levels(pumps(*lines, header="Extra,asset,date,heat,noise")) == {"P1": "routine"}
