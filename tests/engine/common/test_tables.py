from contextlib import suppress
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.common.files import unzip
from engine.common.tables import read_table, write_csv
from tests.engine.common.test_files import zipped

COLUMNS = {"name": ["unit"], "points": ["pts"], "damage": []}
EXPECTED = [("Lord, the", 1200, 1.157), ("Spawn", 33, 0.5)]


def read(data, max_rows=10):
    data = data.encode() if isinstance(data, str) else data
    return read_table(data, COLUMNS, required=["name", "points"], max_rows=max_rows)


def values(table):
    return [(row.text("name"), row.whole("points"), row.decimal("damage")) for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'name,points,damage\n"Lord, the",1200,1.157\nSpawn,33,0.5',
        "sep=;\r\nArmy\r\n\r\nUnit;PTS;Damage\r\nLord, the;1.200;1,157\r\n;;\r\nSpawn;33;0,5\r\n",
        "\tdamage\tname\tpoints\r\t1.157\tLord, the\t1,200\r\t0.5\tSpawn\t33",
        'name, points, damage\n"Lord, the", 1200, 1.157\nname, points, damage\nSpawn, 33.0, .5',
    ],
)
def test_tables_as_spreadsheets_save_them(text):
    assert values(read(text)) == EXPECTED


def test_a_workbook_is_read_from_the_sheet_that_has_the_table():
    book, out = openpyxl.Workbook(), BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["My army"], [], ["Name", "Points", "Damage", "Colour"], *EXPECTED]:
        sheet.append(row)
    book.save(out)
    table = read(out.getvalue())
    assert values(table) == EXPECTED
    assert (table.unread, table.rows[0].line) == (("Colour",), 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,cost\nA,1", "column for points"),
        ("name,unit,points\nA,B,1", "“name” and “unit” both give name"),
        ("name,points", "no rows"),
        ("name,points\n" + "A,1\n" * 11, "more than 10 rows"),
        ("name,points,damage\nA,lots,1", "Row 2, points: “lots”"),
        ("name,points,damage\nA,1", "Row 2 has no damage"),
        ("name;points;damage\nA;1;1,157", "thousands or have decimals"),
        ("name,points,damage\nA,1,0,5", "Row 2 has more cells"),
        (b"PK\x03\x04 and then nothing", "damaged"),
    ],
)
def test_a_bad_table_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        values(read(text))


@given(st.binary(max_size=200), st.sampled_from([b"", b"name,points,damage\n"]))
def test_any_bytes_are_a_table_or_a_mistake(data, header):
    with suppress(InputError):
        assert values(read(header + data))


def test_text_that_looks_like_a_formula_stays_text():
    written = write_csv([["=1+1", "@home", "-x", -3, "Köln"]])
    assert written.decode("utf-8-sig") == "'=1+1,'@home,'-x,-3,Köln\r\n"


def test_such_text_is_read_back_without_its_guard():
    table = read(write_csv([["name", "points"], ["+1 to hit", 1], ["'Ard Boyz", 2]]))
    assert [row.text("name") for row in table.rows] == ["+1 to hit", "'Ard Boyz"]


def test_the_fences_round_a_table_copied_from_a_chat_are_no_rows():
    assert values(read("```csv\nname,points,damage\nSpawn,33,0.5\n```\n")) == EXPECTED[1:]


def workbook(rows, old=b"", new=b""):
    book, out = openpyxl.Workbook(), BytesIO()
    for row in [["name", "points", "damage"], *rows]:
        book.active.append(row)
    book.save(out)
    parts = unzip(out.getvalue(), lambda _: True)
    sheet = "xl/worksheets/sheet1.xml"
    assert old in parts[sheet]
    return zipped(parts | {sheet: parts[sheet].replace(old, new)})


def test_a_workbook_that_declares_too_small_a_size_is_read_whole():
    assert values(read(workbook(EXPECTED, b'ref="A1:C3"', b'ref="A1:B2"'))) == EXPECTED


def test_a_formula_that_failed_is_not_an_empty_cell():
    assert read(workbook([("Spawn", "#REF!", 1)])).rows[0].text("points") == "#REF!"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (b"<row><c><v>1</v></c></row>" * 300_000, "more than 10 rows"),
        (b"<row>" + b"<c/>" * 5_000_000 + b"</row>", "than 500,000 cells"),
        (b'<row r="99999"><c r="XFD99999"><v>1</v></c></row>', "far from the rest"),
        (b"<row><c><v></row>", "can't read"),
    ],
    ids=["rows", "cells", "far", "damaged"],
)
def test_an_absurd_workbook_is_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(workbook(EXPECTED, b"</sheetData>", rows + b"</sheetData>"))


def test_a_file_of_commas_is_refused():
    with pytest.raises(InputError, match="2,500,000 cells"):
        read(b"," * 25_000_000)
