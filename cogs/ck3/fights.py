"""Replies for `/ck3 battle` and `/ck3 tournament`."""

from collections.abc import Sequence

from bot.reply import File, Reply, table
from cogs.ck3 import words
from cogs.ck3.options import Data
from engine import Chart
from engine.ck3 import Battle, Era, Per, Winter
from engine.ck3.battles.combat import MAX_DAYS
from engine.ck3.charts.fights import Report
from engine.ck3.rules import GROUND
from engine.common.words import counted

_STANDINGS = 15
_MATRIX = (
    "In the matrix, rows attack and columns defend. A cell is the percentage of the winner's men "
    "still fighting, negative if the defender won."
)
_ALLOWANCES = {
    Per.REGIMENT: "{} stacks each",
    Per.GOLD: "what {} gold a month keeps, for each",
    Per.PROVISIONS: "what {} provisions keep, for each",
}


def battle_reply(
    battle: Battle, chart: Chart, data: Data, *, era: Era, winter: Winter | None, advantage: int
) -> Reply:
    sides, rolled = (battle.attacker, battle.defender), battle.battles > 1
    men: dict[str, Sequence[float]] = {
        "Men": [side.army.men for side in sides],
        "Dead": [side.dead for side in sides],
        "(in pursuit)": [side.pursued for side in sides],
        "Survivors": [side.survivors for side in sides],
        "(routed)": [side.routed for side in sides],
        "(fighting)": [side.fighting for side in sides],
    }
    counts: dict[str, Sequence[float]] = {
        "Wins": [side.wins for side in sides],
        "Wiped out": [s.wiped_out for s in sides],
    }
    rows = counts | men if rolled else men
    leads = {"the attacker": max(advantage, 0), "the defender": max(-advantage, 0)}
    defence = GROUND[battle.terrain].defence
    return Reply(
        _odds(battle) if rolled else _outcome(battle),
        [
            words.army("Attacker", battle.attacker.army),
            words.army("Defender", battle.defender.army),
            table(
                [
                    ["", "Attacker", "Defender"],
                    *([label, *(f"{n:,.0f}" for n in pair)] for label, pair in rows.items()),
                ]
            ),
            f"Men are averages of {battle.battles:,} battles, which last {battle.days:,.0f} days."
            * rolled,
            f"{battle.draws:,} of them were drawn." * (rolled and battle.draws > 0),
        ],
        footer=words.setting(
            data,
            era,
            f"width {battle.width:,}",
            f"the terrain gives the defender {defence} advantage" * bool(defence),
            *(f"{lead} advantage to {side}" for side, lead in leads.items() if lead),
            "seeded commander rolls" if rolled else "no rolls",
            "nobody retreats by choice",
            terrain=battle.terrain,
            winter=winter,
        ),
        chart=chart,
    )


def _odds(battle: Battle) -> str:
    if battle.stalemates == battle.battles:
        return _outcome(battle)
    attacker, defender = (
        words.sampled(side.wins, battle.battles) for side in (battle.attacker, battle.defender)
    )
    if battle.attacker.wins >= battle.defender.wins:
        return f"The attacker wins {attacker} of the time, and the defender {defender}."
    return f"The defender wins {defender} of the time, and the attacker {attacker}."


def _outcome(battle: Battle) -> str:
    if battle.stalemates:
        return f"A draw: both sides are still fighting after {MAX_DAYS:,} days."
    days = counted(round(battle.days), "day")
    if battle.draws:
        return f"A draw: both sides break after {days}."
    name, winner, loser = "attacker", battle.attacker, battle.defender
    if loser.wins:
        name, winner, loser = "defender", loser, winner
    wipe = " The loser is wiped out." * loser.wiped_out
    return f"The {name} wins in {days}, with {winner.fighting:,.0f} men still fighting.{wipe}"


def tournament_reply(report: Report, data: Data, era: Era | None) -> Reply:
    result = report.tournament
    first, terrains = result.standings[0], result.terrains
    winners = words.names(each.regiment for each in result.standings if each.rank == 1)
    rows = (
        [words.position(each), each.regiment.name, each.wins, each.draws, each.losses]
        for each in result.standings[:_STANDINGS]
    )
    return Reply(
        f"{winners} {'tie for first' if first.tied else 'come first'}, winning {first.wins:,} of "
        f"{first.battles:,} battles.",
        [
            table([["", "", "W", "D", "L"], *rows], align="><"),
            _MATRIX,
        ],
        footer=words.setting(
            data,
            era,
            f"all {len(terrains)} terrains, averaged in the heat map" * (len(terrains) > 1),
            f"{len(result.standings)} regiments" + " (era:any has them all)" * bool(era),
            _ALLOWANCES[result.equal].format(result.allowance),
            "no rolls",
            f"left out, with no such price: {words.names(result.unpriced)}" * bool(result.unpriced),
            terrain=terrains[0] if len(terrains) == 1 else None,
            upkeep=result.equal == Per.GOLD,
        ),
        chart=report.chart,
        files=[File("ck3-matrix.csv", report.matrix), File("ck3-standings.csv", report.standings)],
    )
