"""Armies: the sample, a made-up faction, importing and autocomplete.

Real catalogues cannot ship with the project. To time one too, name its file in `CATALOGUE`.
"""

import os
import random
from functools import partial
from pathlib import Path

import pulp

from benchmarks import attack
from benchmarks.measure import duration, megabytes, ratio, report, seconds
from cogs.warhammer.autocomplete import unit_offers
from cogs.warhammer.storage import Listed
from engine.common import names
from engine.common.tables import write_csv
from engine.warhammer.armies import Library, best_army, read_library, sample_library
from engine.warhammer.armies.rules import rules_for
from engine.warhammer.units import fighting
from engine.warhammer.units.roles import TRANSPORT
from tests.engine.warhammer.importing import documents

WORDS = "Iron Ash Storm Grave Dawn Blood Void Thorn Night Star Siege Frost".split()  # noqa: SIM905
BUFFS = ("lethal hits", "+1 to hit", "reroll wounds", "sustained hits 1", "+1 AP in melee")
ABILITIES = ("", "", "[Blast]", "[Lethal Hits]", "[Devastating Wounds]", "[Twin-linked]")


def forget() -> None:
    attack.forget()
    for cached in (fighting._damage, fighting.weapon_of, fighting._lines):
        cached.cache_clear()


def plain_program(library: Library, points: int) -> float:
    """The sample's patrol as the textbook program, with HiGHS's default settings."""
    problem, slots = pulp.LpProblem("army", pulp.LpMaximize), rules_for(library, None, 0, 11).slots
    copies = {
        pick: problem.add_variable(f"unit{n}", 0, pick.unit.owned, cat=pulp.LpInteger)
        for n, pick in enumerate(library.picks())
    }

    def having(role: str) -> pulp.LpAffineExpression:
        return pulp.lpSum(n for pick, n in copies.items() if pick.unit.role == role)

    problem += pulp.lpSum(pick.loadout.score * n for pick, n in copies.items())
    problem += pulp.lpSum(pick.loadout.price(1) * n for pick, n in copies.items()) <= points
    problem += having(TRANSPORT) <= pulp.lpSum(map(having, slots))
    for role, (fewest, most) in slots.items():
        problem += having(role) >= fewest
        problem += having(role) <= most
    problem.solve(pulp.HiGHS(msg=False, threads=1))
    return problem.objective.value()


def faction(r: random.Random) -> Library:
    """As large as the largest real one: 100 units, 30 of them leaders who each buff three."""

    def weapons(models: int) -> str:
        return "; ".join(
            f"{count}x A{r.randint(1, 4)} {skill}{r.randint(2, 4)}+ S{r.randint(3, 10)} "
            f"AP-{r.randint(0, 3)} D:{r.choice(['1', '1', '2', 'D3'])} {r.choice(ABILITIES)}"
            for count, skill in ((models, "BS"), (models, "WS"), (1, "BS"))
        )

    rows = [("name", "role", "points", "weapons", "leads", "buff")]
    for n in range(70):
        price, role = r.randrange(70, 200, 5), "Battleline" if n < 5 else "Infantry"
        for size in (1, 2)[: 1 + n % 2]:
            prices = f"{size * price}/{size * price + 15 * (n % 3 == 0)}"
            rows.append((f"Squad {n}", role, prices, weapons(5 * size), "", ""))
    for n in range(30):
        led = ", ".join(f"Squad {squad}" for squad in r.sample(range(70), 3))
        price = r.randrange(50, 120, 5)
        rows.append((f"Hero {n}", "Character", price, weapons(1), led, r.choice(BUFFS)))
    return read_library(write_csv(rows)).library


def catalogue(units: int) -> bytes:
    root = documents.catalogue()
    shared, armoury = root["sharedSelectionEntries"], documents.armoury()["sharedSelectionEntries"]
    copies = [shared[n % 4] | {"id": f"unit {n}", "name": f"Unit {n}"} for n in range(units)]
    links = [documents.link(unit["id"]) for unit in copies]
    return documents.as_json(
        "catalogue", root | {"sharedSelectionEntries": copies + armoury, "entryLinks": links}
    )


def _import(what: str, data: bytes) -> Library:
    job = partial(read_library, data)
    library = job().library
    what = f"army: importing {what}, {len(library.units)} units"
    report(what, duration(seconds(job, before=forget)), f"{megabytes(job):.1f} MB")
    return library


def _army(what: str, library: Library) -> None:
    for against in ("marines", "40% marines, 30% guardsmen, 30% tank"):
        job = partial(best_army, library, 2000, against=against)
        proved = "proved best" if job().proved else "not proved"
        took, targets = seconds(job, before=forget), "a mix" if "%" in against else against
        report(f"army: {what}, 2,000 points, {targets}", duration(took), proved)


def main() -> None:
    r, sample = random.Random(1), sample_library()
    if best_army(sample, 1000).best.score != round(plain_program(sample, 1000)):
        raise AssertionError("the plain program finds another score")
    ours, theirs = (seconds(partial(job, sample, 1000)) for job in (best_army, plain_program))
    report("army: the sample, with its tie", duration(ours), ratio(ours, theirs, "plain PuLP"))
    _army("100 made-up units", faction(r))
    _import("a made-up catalogue", catalogue(100))
    if real := os.environ.get("CATALOGUE"):
        _army("that catalogue", _import("the catalogue named", Path(real).read_bytes()))

    units = [f"{' '.join(r.sample(WORDS, 2))} Guard {n}" for n in range(2000)]
    libraries = [Listed(f"Library {n}", units[n::20]) for n in range(20)]
    for state, before in (("warm", lambda: None), ("cold", names._fold_short.cache_clear)):
        jobs = (partial(unit_offers, typed, libraries) for typed in ("", "s", "ash gu", "strom"))
        slowest = max(seconds(job, before=before) for job in jobs)
        report(f"army: autocomplete over 2,000 units, {state}", duration(slowest))
