import csv
import io
import json
import random
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.scavenging import World, mass, plan, plan_mass
from engine.scavenging.reading.account import read_account
from tests.engine.scavenging.pages import compact, mass_page, single_page, village

WORLD = World.at_speed(1.6)
OVERVIEW = (Path(__file__).parents[3] / "docs/examples/troops-overview.txt").read_text()


def squads(result):
    return list(csv.DictReader(io.StringIO(result.csv.decode("utf-8-sig"))))


def armies(text):
    data = text if isinstance(text, bytes) else text.encode()
    return [(v.name, v.troops.scavengers.units) for v in read_account(data, World()).villages]


def test_each_village_on_a_page_has_its_own_troops_levels_and_carry_factor():
    page = mass_page(
        village("Free", spear=40, spy=9),
        village("Busy", spear=900, busy=(1, 2, 3, 4)),
        village("Strong", spear=100, carry_factor=1.1, busy=(1,), locked=(3, 4)),
        village("Tiny", light=2),
    )
    result = plan_mass(page.encode())
    assert (result.own_world, result.world.runs_like(WORLD)) == (True, True)
    assert [(r["village"], r["level"], r["spear"], r["haul"]) for r in squads(result)] == [
        ("Free", "3", "18", "225"),
        ("Free", "4", "22", "413"),
        ("Strong", "2", "100", "688"),
    ]
    assert result.idle == (("Busy", "no free level"), ("Tiny", "under 10 population to send"))
    assert (result.sending, result.squads, result.haul) == (2, 3, 1326)


def test_the_carry_factor_counts_against_a_deadline():
    page = mass_page(village("A", spear=9000, sword=4, carry_factor=1.3))
    result = plan_mass(page.encode(), within="2h")
    assert all(7100 < int(row["seconds"]) <= 7200 for row in squads(result))


def test_a_single_villages_page_and_fragments_of_pages():
    first, second = village("One", spear=40), village("Two", axe=50)
    assert armies(single_page(village(None, spear=40))) == [("Village 7", {"spear": 40})]
    bare = plan_mass(f"var village = {compact(first)};".encode(), world=WORLD)
    assert (bare.own_world, round(bare.hourly)) == (False, 904)
    cut = plan_mass(mass_page(first, second)[:-150].encode())
    assert (cut.villages, "cut off" in cut.problems[0]) == (1, True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"goal": "together"},
        {"within": "3h", "keep": "50 sp, lc"},
        {"within": "1h", "keep": "10%", "use": "lc, 300 spear", "carry": "7%", "margin": "3m"},
    ],
)
def test_a_village_gets_the_plan_that_it_would_alone(options):
    result = plan_mass(b"village,spear,sword,lc\nA,700,310,45\n", world=WORLD, **options)
    alone = plan("700 spear, 310 sword, 45 lc", world=WORLD, **options)
    assert (result.hourly, result.haul) == pytest.approx((alone.hourly, alone.haul), rel=0.002)


@pytest.mark.parametrize(
    "text",
    [
        OVERVIEW,
        OVERVIEW.replace("\t", " ").replace("\n", "\r\n"),
        OVERVIEW.replace("\t", "\n"),
        OVERVIEW.replace("K45\t", "K45\n\n").replace("your own", "ditt eget"),
        OVERVIEW.replace("d (", "d\n(").replace("r (", "r\n("),
        "Oakford (512|487) K45 1200 3400 560 24000\nVillage (2)\tSpear\tSword\tAxe\n" + OVERVIEW,
    ],
    ids=range(6),
)
def test_the_overview_gives_each_villages_own_troops(text):
    assert armies(text) == [
        ("Oakford (512|487) K45", {"spear": 2400, "sword": 1800, "heavy": 350}),
        ("Ironmoor (513|487) K45", {"axe": 5200, "light": 2100}),
    ]


def test_a_damaged_overview_row_is_named_and_not_replaced_by_the_next():
    result = plan_mass(OVERVIEW.replace("1.800", "?", 1).encode())
    assert result.villages == 1
    assert result.problems[0].startswith("“Oakford (512|487) K45”: Its row has")


def test_tables_as_spreadsheets_save_them():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["My account"], [], ["Name", "LC", "Spears"], ["Brück", None, 1200.0]):
        book.active.append(row)
    book.save(saved)
    for data in (
        saved.getvalue(),
        "Dorf;Speerträger;LKav\r\nBrück;1.200;0\r\n\r\nSumme;1.200;0".encode("cp1252"),
        ',spear\nBrück,"1,200"',
        "village\ttroops\nBrück\t1.2k sp",
    ):
        assert armies(data) == [("Brück", {"spear": 1200})]


def test_a_bad_row_is_named_and_the_rest_are_planned():
    result = plan_mass(
        b"village,spear,levels,carry factor,notes\n"
        b"A,lots,,\nB,40,3-4,1.5,x\nC,-4,,\nD,40,7,\nE,40,,0\nF,1,200,1,1,1\nG,40,none,\n"
    )
    assert [problem[1] for problem in result.problems] == list("ACDEF")
    assert result.problems[0] == "“A”: Row 2, spear: “lots” is not a whole number."
    assert sum(int(row["capacity"]) for row in squads(result)) == pytest.approx(1500, abs=1)
    assert (result.idle, result.unread) == ((("G", "no free level"),), ("notes",))


def test_a_village_named_like_a_formula_stays_text():
    result = plan_mass(mass_page(village("=1+1", spear=10), village("\ud83d", spear=10)).encode())
    assert [row["village"] for row in squads(result)] == ["'=1+1", "Village 2"]


def test_names_stay_text_in_bb_code_and_json():
    name = "[/table][url=http://x.y]</script> (500|501) K55"
    page = mass_page(village(name, spear=30, light=3, number=12))
    result = plan_mass(page, world=replace(WORLD, url="en1.example.net/game.php?h=secret"))
    link = "https://en1.example.net/game.php?village=12&screen=place&mode=scavenge"
    lines = result.to_bbcode().decode().splitlines()
    assert (
        lines[1] == "[**]Village[||]Level[||][unit]spear[/unit][||][unit]light[/unit][||]Time[/**]"
    )
    assert re.findall(r"\[[^]]*]", lines[2]) == ["[*]", f"[url={link}]", "[/url]", *["[|]"] * 4]

    assert b"<" not in result.to_json()
    [written] = json.loads(result.to_json())["villages"]
    assert (written["name"], written["id"], written["coordinates"]) == (name, 12, "500|501")
    sent = [(int(row["level"]), int(row["spear"]), int(row["haul"])) for row in squads(result)]
    assert [(s["level"], s["units"].get("spear", 0), s["haul"]) for s in written["squads"]] == sent


def test_a_page_from_another_world_gets_no_links():
    world = World(url="en1.example.net")
    assert plan_mass(mass_page(village("A", spear=30)), world=world).orders[0].link is None


def test_a_haul_that_will_not_fit_is_counted():
    full = village("A", spear=40) | {"storage_max": 1000, "res": {"wood": 900, "stone": 1000}}
    assert plan_mass(mass_page(full)).orders[0].overflow == (213 - 100) + 213
    menu = compact({"village": {"id": 7, "display_name": "Oak (1|2) K00", "storage_max": 200}})
    [single] = plan_mass(f"f({menu});{single_page(village(None, spear=40))}").orders
    assert (single.village, single.overflow) == ("Oak (1|2) K00", 638 - 600)
    table = plan_mass("village,spear,warehouse,iron\nA,40,1000,990\nB,40,,", world=WORLD)
    assert [orders.overflow for orders in table.orders] == [202, 0]


def test_a_villages_own_carry_factor_replaces_the_players():
    table = "village,spear,carry bonus\nA,9000,\nB,9000,0%\nC,9000,10%\nD,9000,0.1"
    result = plan_mass(table, levels="4", within="8h", carry="10%")
    assert [row["spear"] for row in squads(result)] == ["406", "447", "406", "406"]
    assert result.own_carry == 3


@pytest.mark.parametrize("options", [{}, {"within": "1h"}, {"goal": "together"}])
def test_a_large_account_of_small_villages_brings_as_much(options, monkeypatch):
    r = random.Random(1)
    rows = (f"v{n}," + ",".join(str(r.randint(1, 12)) for _ in range(5)) for n in range(100))
    table = "\n".join(["village,spear,sword,axe,lc,hc", *rows])
    tidy = plan_mass(table, world=WORLD, **options)
    monkeypatch.setattr(mass, "TIDY_VILLAGES", 0)
    quick = plan_mass(table, world=WORLD, **options)
    if "within" in options:
        assert quick.haul == pytest.approx(tidy.haul, abs=20)  # ties round differently
    else:
        assert quick.hourly == pytest.approx(tidy.hourly, rel=1e-6)


def test_ten_thousand_villages_are_the_limit():
    assert len(armies("village,spear\n" + "".join(f"v{n},1\n" for n in range(10_000)))) == 10_000
    for rows in (10_001, 50_000):
        with pytest.raises(InputError, match="more than 10,000 villages"):
            plan_mass("village,spear\n" + "".join(f"v{n},1\n" for n in range(rows)))


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0", b"name,wood\nA,5", b"<html>Log in</html>"]
)
def test_a_file_with_no_troops_says_what_to_attach(data):
    with pytest.raises(InputError, match="scavenging page"):
        plan_mass(data)


@given(st.lists(st.sampled_from(["village", "spear", "(1|2)", " your own ", "55 ", *',\n\t"é'])))
def test_any_file_gives_a_plan_or_a_clear_error(parts):
    with suppress(InputError):
        assert plan_mass("".join(parts).encode()).villages


@pytest.mark.parametrize(
    ("language", "code_page", "name", "spear"),
    [
        ("es-ES", "cp1252", "Peña", "lancero"),
        ("pl", "cp1250", "Gdańsk", "spear"),
        ("hu", "cp1250", "Győr", "lándzsás"),
        ("ru", "cp1251", "Дубрава", "копейщик"),
        ("el", "cp1253", "Δρυς", "δορατοφόρος"),
        ("tr", "cp1254", "Meşe", "mızrakçı"),
    ],
)
def test_a_csv_as_excel_saves_it_in_the_players_language(language, code_page, name, spear):
    data = f"village;{spear}\r\n{name};100\r\n".encode(code_page)
    account = plan_mass(data, language=language)
    assert (account.orders[0].village, account.units) == (name, {"spear": 100})
