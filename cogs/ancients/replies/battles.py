"""How a whole combat reads."""

from collections.abc import Sequence

from bot.reply import Reply, facts, plain, section, table
from engine.ancients import Battle, Side
from engine.ancients.combat import Fate
from engine.common.numbers import chance
from engine.dice import Distribution


def battle_reply(battle: Battle) -> Reply:
    stand, evade = battle.stand, battle.evade
    defended = [stand.defender, *([evade.defender] if evade else [])]
    attack = f"**{'Fire' if battle.ranged else 'Attack'}:** {plain(stand.attack.explanation)}"
    rolls = [attack]
    if stand.reply:
        name = "First Strike" if battle.first_strike else "Battle back"
        rolls.insert(not battle.first_strike, f"**{name}:** {plain(stand.reply.explanation)}")
    if evade:
        rolls.append(f"**If it evades:** {plain(evade.attack.explanation)}")
    battles_back = stand.reply is not None and not battle.first_strike
    return Reply(
        _answer(battle, battles_back),
        [
            section(
                f"Defender: {battle.defender}",
                _fates(battle.defender, defended, "Battles back" if battles_back else None),
            ),
            section(
                f"Attacker: {battle.attacker}",
                _fates(
                    battle.attacker, [stand.attacker], "Attacks" if battle.first_strike else None
                )
                if stand.reply
                else "It is in no danger.",
            ),
            *rolls,
            *_notes(battle),
        ],
        footer=_assumed(battle),
    )


def _answer(battle: Battle, battles_back: bool) -> str:
    fate, unit = battle.stand.defender, battle.defender.unit
    who = f"{battle.attacker.unit.name} {'firing ' * battle.ranged}on {unit.name.lower()}"
    if unit.kind == "leader":
        return f"{who}: {chance(fate.eliminated)} killed."
    all_reply = battles_back and _alike(fate.rolls, fate.holds)
    stays = f"{chance(fate.holds)} {'battles back' if all_reply else 'holds'}"
    answer = (
        f"{who}: {chance(fate.eliminated)} eliminated, {chance(fate.retreats)} retreats, {stays}."
    )
    if battle.evade:
        answer += f" If it evades: {chance(battle.evade.defender.eliminated)} eliminated."
    return answer


def _fates(side: Side, fates: Sequence[Fate], rolls: str | None) -> str:
    """One column for standing, and another for evading if that is a choice."""
    if side.unit.kind == "leader":
        return table(
            [("Killed", chance(fates[0].eliminated)), ("Evades", chance(fates[0].retreats))]
        )
    chances = {
        **{f"Loses {n}": [fate.losses.exactly(n) for fate in fates] for n in range(side.strength)},
        "Eliminated": [fate.eliminated for fate in fates],
        "Leaves its hex" if len(fates) > 1 else "Retreats": [fate.retreats for fate in fates],
    }
    if not (rolls and _alike(fates[0].rolls, fates[0].holds)):  # one row can say both
        chances["Holds its hex"] = [fate.holds for fate in fates]
    if rolls:
        chances[rolls] = [fate.rolls for fate in fates]
    if side.led:
        chances["Leader killed"] = [fate.leader_killed or 0 for fate in fates]
    if side.unit.kind == "elephant":
        chances["Rampages"] = [fate.rampages for fate in fates]
    return table(
        [
            *[["", "Stands", "Evades"]] * (len(fates) > 1),
            *([label, *map(chance, row)] for label, row in chances.items()),
            ["Mean loss", *(f"{fate.losses.mean:.2f}" for fate in fates)],
        ]
    )


def _alike(one: float, other: float) -> bool:
    return chance(one) == chance(other)


def _notes(battle: Battle) -> list[str]:
    notes = [_rampage(battle, battle.rampage)] if battle.rampage else []
    for side in (battle.attacker, battle.defender):
        if side.tramples:
            notes.append("Each unit that blocks the elephants loses a block for each hex blocked.")
        elif side.unit.kind == "elephant" and side.free_hexes is not None:
            notes.append(
                "The elephants are stopped by the edge or by terrain. If units stop them, those "
                "lose the blocks instead: use `blocked_by_units`."
            )
    if battle.evade and battle.defender.unit.emplaced:
        notes.append("A war machine that evades leaves play, but gives no banner.")
    return list(dict.fromkeys(notes))


def _rampage(battle: Battle, hits: Distribution) -> str:
    note = (
        "**Rampage:** 2 dice at each neighbour, friend or foe, with "
        f"{chance(hits.exactly(1))} to take 1 block and {chance(hits.exactly(2))} to take 2."
    )
    if end := battle.stand.trampled:
        leader = f", leader killed {chance(end.leader_killed)}" if end.leader_killed else ""
        return (
            f"{note} Counting one after its battle back, the defender ends "
            f"{chance(end.eliminated)} eliminated, mean loss {end.losses.mean:.2f}{leader}."
        )
    return note if battle.ranged else f"{note} The other unit's losses above include it."


def _assumed(battle: Battle) -> str:
    return facts(
        "Each side ignores every flag that it may",
        f"The target is within {battle.attacker.unit.range} hexes and in sight"
        if battle.ranged
        else "No momentum advance or bonus combat is counted",
    )
