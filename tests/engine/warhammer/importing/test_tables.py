from contextlib import suppress
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.warhammer.armies import Buff, best_army, read_library

CLEAN = "name,role,points,score,max\nChef,HQ,1074,16.5,1\nGuard,Troops,60,4,\n"


def read(text):
    return read_library(text.encode())


def workbook():
    book, out = openpyxl.Workbook(), BytesIO()
    rows = [["My army"], [], ["Unit", "Role", "Pts", "Score", "Owned"]]
    for row in [*rows, ["Chef", "HQ", 1074, 16.5, 1], ["Guard", "Troops", 60.0, 4]]:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", "\t").encode("utf-16"),
        b"Army\r\n\r\nPoints;NAME;Slot;Score;Max\r\n1.074 pts;Chef;hq;16,5;1\r\n60;Guard;troop;4;-",
        workbook(),
    ],
    ids=["tsv", "european", "xlsx"],
)
def test_tables_as_spreadsheets_save_them(data):
    assert read_library(data).library == read(CLEAN).library
    chef, guard = read(CLEAN).library.units
    assert (chef.loadouts[0].points, chef.loadouts[0].score, chef.owned) == ((1074,), 16.5, 1)
    assert (guard.role, guard.owned) == ("Troops", None)


def test_the_example_has_loadouts_rising_prices_leaders_and_auras():
    library = read_library(Path("docs/examples/warband.csv").read_bytes()).library
    picks = {pick.title: pick for pick in library.picks()}
    assert picks["Zealots (20 models)"].loadout.points == (130,)
    assert picks["Battle tank"].loadout.points == (160, 180)
    assert library.buffs[1:] == (
        Buff("Preacher", ("Zealots",), "Sustained Hits 1, +1 to wound"),
        Buff("Spotter", ("Gun crew", "Battle tank"), "+1 to hit when shooting", aura=True),
    )


def test_one_column_can_say_both_who_and_what():
    text = "name,points,score,buff\nBoss,50,1,Mob: lethal hits\nMob,50,9,"
    assert read(text).library.buffs == (Buff("Boss", ("Mob",), "Lethal Hits"),)


def test_rows_and_columns_that_are_not_read_are_reported():
    found = read("name,points,score,painted\nHQ\nChef,70,5,yes\nMule,20,\nTotal,90,5")
    assert [(skip.name, skip.reason) for skip in found.skipped] == [
        ("Row 2 HQ", "no points"),
        ("Row 4 Mule", "no score, damage or weapons"),
        ("Row 5 Total", "a total"),
    ]
    assert found.notes == ("Columns not read: “painted”.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,score\nChef,1", "column for points"),
        ("name,points\nChef,1", "score, damage or weapons"),
        ("name,points,score\nChef,lots,1", "Row 2, points: “lots”"),
        ("name,points,score\nChef,90/80,1", "Row 2: A later copy"),
        ("name,points,score\nChef,90,1,5", "Row 2 has more cells"),
        ("name,points,weapons\nChef,9,Pan A2 WS3+ D1", "Row 2, weapons: .* has no S"),
        ("name,points,score,role\nChef,9,1,HQ\nchef,8,1,Troops", "two roles"),
        ("name,points,score,leads\nChef,9,1,Waiters", "Row 2: I don't know the unit “Waiters”"),
        ("name,points,score,buff\nChef,9,1,lethal hits", "who gets the buff"),
    ],
)
def test_a_bad_table_names_the_row_and_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


CELLS = ["", "-", "0", "7", "9/12", "1e9", "HQ", "all", "a", "b", "A1 BS3+ S4 D1", "lethal hits"]


@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=4, max_size=4), max_size=3))
def test_any_table_gives_an_army_or_an_input_error(rows):
    lines = [f"{'ab'[n % 2]},9,1,{','.join(row)}" for n, row in enumerate(rows)]
    with suppress(InputError):
        library = read("\n".join(["name,points,score,role,max,leads,loadout", *lines])).library
        assert best_army(library, 20).best.points <= 20


def test_a_size_with_a_spreadsheets_decimals_is_still_a_size():
    [unit] = read_library(b"name,points,score,models\nMob,50,1,10.0\nMob,90,2,20.0").library.units
    assert [loadout.label for loadout in unit.loadouts] == ["10 models", "20 models"]
