import contextlib
import csv
from importlib.resources import files
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.ck3 import Era, import_roster
from engine.ck3.regiments import Stats
from tests.engine.ck3.samples import NEW, OLD, WIKI, find_regiment

ROWS = list(csv.reader(WIKI.decode().splitlines()))
HEAD = "name,type,size,damage,toughness"


def joined(rows, separator):
    return "\r\n".join(separator.join(row) for row in rows)


@pytest.mark.parametrize("roster", [NEW, OLD])
def test_our_own_columns_come_back_whole(roster):
    data = files("engine.ck3").joinpath("data", f"regiments-{roster.patch}.csv").read_bytes()
    imported = import_roster(data)
    assert imported.roster.regiments == roster.regiments
    assert imported.roster.patch.startswith(roster.patch)
    assert not imported.notes + imported.skipped


def test_the_wikis_figures_win_and_the_rest_is_filled():
    imported = import_roster(WIKI)
    assert (imported.read, imported.roster.patch) == (38, "1.14")
    cavalry = find_regiment(imported.roster, "kataphraktoi")
    assert (cavalry.damage, cavalry.counters) == (120, {"archers": 1})
    assert cavalry.traditions == ("Eastern Roman Legacy", "Imperial Tagmata")
    assert find_regiment(imported.roster, "gendarmes").innovations == ("Valets",)
    assert "counters (38)" in imported.notes[1]


def test_a_copy_of_the_wikis_page():
    header = [*ROWS[0][:5], "", "", "", "", "Tradition", "Era", "Counters", "Notes"]
    rows = [[row[0], "", *row[2:-1], "", "text"] for row in ROWS[1:]]
    imported = import_roster(joined([["Cultural regiments"], [], header, *rows], "\t").encode())
    clean = import_roster(WIKI).roster.regiments
    pairs = zip(imported.roster.regiments, clean, strict=True)
    assert [(ours.name, ours.stack) for ours, theirs in pairs if ours != theirs] == [("Ayyar", 100)]
    assert "blank headers as damage, toughness, pursuit and screen" in imported.notes[0]
    assert "type (38), size (38)" in imported.notes[2]
    assert imported.skipped == ("Columns not read: “Notes”.",)


def test_other_ways_to_save_a_table():
    book, saved = openpyxl.Workbook(), BytesIO()
    for row in ROWS:
        book.active.append([float(cell) if cell[0].isdigit() else cell for cell in row])
    book.save(saved)
    european = joined(ROWS, ";").replace(".", ",").encode("cp1252", "replace").replace(b"?", b"u")
    expected = [(r.id, r.upkeep, r.damage) for r in import_roster(WIKI).roster.regiments]
    for data in (saved.getvalue(), european, joined(ROWS, "\t").encode("utf-16")):
        assert [
            (r.id, r.upkeep, r.damage) for r in import_roster(data).roster.regiments
        ] == expected


def test_a_mods_own_regiments_extend_a_patch():
    table = f"""{HEAD},counters,era bonuses
    Drakes,Dragons,1,900,400,"Archers; dragons=0,5",High Medieval Era: Damage = 50
    Bowmen,,,30,10,-,"""
    imported = import_roster(table.encode(), extend=True)
    assert (imported.read, len(imported.roster.regiments), imported.roster.patch) == (2, 94, "1.21")
    drakes, bowmen = imported.roster.regiments[:2]
    assert drakes.counters == {"archers": 1, "dragons": 0.5}
    assert drakes.era_bonuses == {Era.HIGH_MEDIEVAL: Stats(damage=50)}
    assert (bowmen.damage, bowmen.counters, bowmen.upkeep) == (30, {}, 0.75)
    assert "New types: dragons." in imported.notes


def test_an_empty_era_is_pointed_out():
    imported = import_roster(f"{HEAD},era\nBowmen,,,25,10,\nPikemen,,,22,24,tribal".encode())
    assert imported.notes[0].endswith("“allow”: Bowmen.")


def test_an_empty_column_is_filled_but_a_dash_means_nothing():
    def traditions(cell):
        table = f"{HEAD},tradition\nHuscarls,,,40,26,{cell}".encode()
        return import_roster(table).roster.regiments[0].traditions

    assert (traditions(""), traditions("-")) == (("Hirds", "Coastal Warriors"), ())


def test_a_patch_with_dots_does_not_unsettle_decimal_commas():
    table = "name;damage;toughness;cost;upkeep;patch\nBowmen;25;10;20,5;1,375;1.21.0"
    assert import_roster(table.encode()).roster.regiments[0].upkeep == 1.375


@pytest.mark.parametrize(
    "row", ["Total,,200,47,34", ",,men,per soldier,per soldier", ",,,47,34", "Cavalry,,,,"]
)
def test_a_total_or_a_row_of_units_is_skipped_and_named(row):
    imported = import_roster(f"{HEAD}\nBowmen,,,25,10\n{row}\nPikemen,,,22,24".encode())
    assert [each.name for each in imported.roster.regiments] == ["Bowmen", "Pikemen"]
    assert imported.skipped[0].startswith("Rows that are not regiments: 3 (")


def test_the_patch_decides_the_rules():
    roster = import_roster(WIKI, patch="1.18").roster
    assert (roster.knights(1).damage, roster.upkeep_rise(Era.LATE_MEDIEVAL)) == (50, 0)
    with pytest.raises(InputError, match="“latest” is not a game version"):
        import_roster(WIKI, patch="latest")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"{HEAD}\nBowmen,,,25,10\nPikemen,,,lots,10", "Row 3, damage: “lots”"),
        (f"{HEAD}\nBowmen,,,25,", "Row 2 has no toughness"),
        (f"{HEAD}\n,archers,100,25,10", "Row 2 has no name"),
        (f"{HEAD}\nBowmen,,,-5,10", "Row 2, “Bowmen”: Damage must be from 0"),
        (f"{HEAD}\nBowmen,,0,5,10", "Row 2, “Bowmen”: The stack size"),
        (f"{HEAD}\nBowmen,,,5,0", "Row 2, “Bowmen”: Toughness"),
        (f"{HEAD}\nSlingers,,,5,10", "Row 2, “Slingers”.*type and size"),
        (f"{HEAD}\nBowmen,,,5,10\nBOWMEN,,,6,10", "Row 3, “BOWMEN”: An earlier"),
        (f"{HEAD},era\nBowmen,,,5,10,Tribl", "Row 2, era: .*“tribal”"),
        (f"{HEAD},terrain bonuses\nBowmen,,,5,10,hils:damage=1", "Row 2.*“hills”"),
        (f"{HEAD},terrain bonuses\nBowmen,,,5,10,hills", "Row 2.*not a bonus"),
        (f"{HEAD}\nBowmen,,,5,1,5", "Row 2 has more cells"),
        (f"{HEAD},patch\nBowmen,,,5,10,1.14\nPikemen,,,5,10,1.21", "different patches"),
        ("name,damage\nBowmen,5", "no column for toughness"),
        ("name,,,,,\nBowmen,1,2,3,4,5", "which columns hold the stats"),
        (f"{HEAD}\nLevies,levy,,10,10", "1 to 1,000"),
        (HEAD + "\nBowmen,,,5,10" * 1100, "more than 1,001 rows"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_row_is_named(table, message):
    with pytest.raises(InputError, match=message):
        import_roster(table.encode())


CELLS = st.text(max_size=8) | st.sampled_from(["1", "0.5", "hills:damage=1", "levy", "Bowmen", ""])


@given(st.binary() | st.lists(CELLS, min_size=8, max_size=8).map(",".join).map(str.encode))
def test_any_row_is_a_regiment_or_a_mistake(row):
    with contextlib.suppress(InputError):
        assert import_roster(f"{HEAD},counters,terrain bonuses,era\n".encode() + row).read
