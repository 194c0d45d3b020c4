"""A battle's strength by day, and a tournament's heat map."""

import numpy as np

from engine import Chart
from engine.ck3.battles.fights import Battle
from engine.ck3.battles.tournaments import Tournament
from engine.ck3.rules import spoken
from engine.common.charts import (
    BLUE,
    FAINT,
    PAPER,
    RED,
    Axis,
    Key,
    Picture,
    Plot,
    Shading,
    heat_map,
)
from engine.common.formatting import shorten

ATTACKER, DEFENDER = BLUE, RED
MAP_SIZE = 20  # more rows than this could not be named legibly


def battle_chart(battle: Battle, *, assumed: str = "") -> Chart:
    """Each side's men still fighting, day by day. `assumed` adds to the line of assumptions."""
    sides = (("Attacker", battle.attacker, ATTACKER), ("Defender", battle.defender, DEFENDER))
    keys = [Key("Attacker", ATTACKER, "line"), Key("Defender", DEFENDER, "dashed")]
    if battle.battles > 1:
        keys.append(Key("80% of battles", FAINT))
    armies = (f"{name}: {shorten(str(fate.army), 70)}" for name, fate, _ in sides)
    conditions, lead = battle.conditions, sum(battle.advantages.values())
    place = (
        spoken(each) for each in (battle.terrain, conditions.winter, conditions.crossing) if each
    )
    ahead = (
        f"{'attacker' if lead > 0 else 'defender'} {abs(lead):g} ahead in advantage" if lead else ""
    )
    facts = [*armies, *place, ahead, assumed]
    picture = Picture("Men still fighting", " · ".join(filter(None, facts)), legend=keys)
    days, most = battle.charted_days, max(float(fate.strength.max()) for _, fate, _ in sides)
    x, y = (
        Axis(0, float(days[-1]), "Days of fighting", whole=True),
        Axis(0, 1.05 * most, whole=True),
    )
    plot = Plot(picture, picture.body, x, y)
    for _, fate, colour in sides:
        plot.band(days, fate.strength[0], fate.strength[2], colour)
    for _, fate, colour in sides:
        plot.line(days, fate.strength[1], colour, dashed=colour == DEFENDER)
    course = (f"{n} {f.army.men:,.0f} to {f.strength[1, -1]:,.0f}" for n, f, _ in sides)
    return picture.finish(f"Men still fighting by day. {'. '.join(course)}.")


def tournament_chart(tournament: Tournament, *, assumed: str = "") -> Chart:
    """The leaders against each other, attackers in rows; over several terrains, on average."""
    names = [standing.regiment.name for standing in tournament.standings[:MAP_SIZE]]
    count, terrains = len(names), tournament.terrains
    margins = tournament.margins[:, :count, :count].mean(axis=0)
    np.fill_diagonal(margins, np.nan)
    where = spoken(terrains[0]) if len(terrains) == 1 else f"mean of {len(terrains)} terrains"
    facts = [tournament.terms, where, shorten(str(tournament.bonuses), 80), assumed]
    key = ("Defender wins with no losses", "Even", "Attacker wins with no losses")
    picture = heat_map(
        f"The top {count} against each other" if count > 2 else "Head to head",
        " · ".join(filter(None, facts)),
        margins,
        names,
        names,
        corner="Rows attack, columns defend",
        shading=Shading((DEFENDER, PAPER, ATTACKER), -1, 1, key),
    )
    return picture.finish(
        f"Heat map of the top {count} regiments against each other, led by {names[0]}."
    )
