"""A roll and a combat played out face by face, in fractions, sharing no method with the engine."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from engine.ancients import Hitting
from engine.ancients.strikes import strike

FACES = ("colour", "miss", "miss", "swords", "helmet", "flag")


@cache
def enumerate_roll(dice, hitting, enough):
    """The chance of each (hits, flags), with hits counted up to `enough`."""
    ignoring = (hitting.ignore_colour, hitting.ignore_swords)
    results, rolling = Counter(), Counter({(dice, 0, 0, *ignoring): Fraction(1)})
    while rolling:
        after = Counter()
        for (state, chance), face in product(rolling.items(), FACES):
            left, hits, flags, colours, swords = state
            if face == "colour":
                hits, colours = (hits, colours - 1) if colours else (hits + 1, 0)
            elif face == "swords" and swords:
                swords -= 1
            elif face == "swords" and hitting.swords:
                hits, left = hits + 1, left + hitting.elephant
            elif face == "helmet":
                hits += hitting.helmets
            elif face == "flag":
                flags += 1
                hits += hitting.flags and flags > hitting.ignore_flags
            if hits >= enough or left == 1:
                results[min(hits, enough), flags] += chance / 6
            else:
                after[left - 1, hits, flags, colours, swords] += chance / 6
        rolling = after
    return results


def _leader_check(side, unit):
    """`unit` is a set of facts, with its blocks."""
    blocks, facts = unit
    if not side.led or "leader killed" in facts:
        return [(unit, 1)]
    throws = list(product(FACES, repeat=2 if blocks else 1))
    fatal = Fraction(sum(set(throw) == {"helmet"} for throw in throws), len(throws))
    return [(unit, 1 - fatal), ((blocks, facts | {"leader killed"}), fatal)]


def _take(side, unit, dice, hitting, retreat):
    elephant = side.unit.kind == "elephant"
    for (hits, flags), chance in (
        enumerate_roll(dice, hitting, unit[0]) if dice else {(0, 0): 1}
    ).items():
        hurt = (unit[0] - hits, unit[1])
        for (blocks, facts), luck in _leader_check(side, hurt) if hits else [(hurt, 1)]:
            steadied = side.led and "leader killed" not in facts and not elephant
            left, happened = blocks, set(facts)
            for step in range((flags - hitting.ignore_flags - steadied) * retreat * (blocks > 0)):
                happened |= {"rampaged"} if elephant else set()
                if side.free_hexes is None or step < side.free_hexes:
                    happened |= {"moved", f"hex {step + 1}"}
                elif not (elephant and side.blocked_by_units):
                    left = max(left - 1, 0)
            end = (left, frozenset(happened))
            for last, more in (
                _leader_check(side, end) if left < blocks and not hits else [(end, 1)]
            ):
                yield last, chance * luck * more


@cache
def _play(sides, turns, card):
    """The chance of each pair of ends, after each (who rolls, how) of `turns`."""
    field = Counter({tuple((side.strength, frozenset()) for side in sides): Fraction(1)})
    for who, action in turns:
        after = Counter()
        for units, chance in field.items():
            if any(not blocks or "moved" in facts for blocks, facts in units):
                after[units] += chance
                continue
            roller, target = sides[who], sides[1 - who]
            ours = (units[who][0], units[who][1] | {"rolled"})
            led = replace(roller, leader="none") if "leader killed" in ours[1] else roller
            blow = strike(led, target, action, None if who else card)
            for theirs, luck in _take(
                target, units[1 - who], blow.dice, blow.hitting, blow.retreat
            ):
                trampled = "rampaged" in theirs[1] and action != "fire"
                for end, more in _take(roller, ours, 2 * trampled, Hitting(), 0):
                    after[(theirs, end) if who else (end, theirs)] += chance * luck * more
        field = after
    return field


def play(sides, turns, card=None):
    return _play(tuple(sides), tuple(turns), card)


def _after(side, unit):
    return replace(
        side, blocks=unit[0], leader="none" if "leader killed" in unit[1] else side.leader
    )


def _one_attack(attacker, defender, first_strike, follow_up):
    """Each end as (attacker's blocks, the defender's end, chance). Follow-ups are in the open."""
    turns = [(0, "fire")] if attacker.fires else [(0, "attack"), (1, "back")]
    for (ours, theirs), chance in play(
        (attacker, defender), turns[:: -1 if first_strike else 1]
    ).items():
        unit, hexes = attacker.unit, sum(fact.startswith("hex") for fact in theirs[1])
        led = attacker.led and "leader killed" not in ours[1]
        may = unit.kind != "foot" or unit.name == "Warriors" or (led and unit.name != "War machine")
        reach = 2 if unit.name.endswith(("cavalry", "Cataphracts")) else 1
        stands = ours[0] and "moved" not in ours[1] and not attacker.fires
        if not (follow_up and may and stands and theirs[0] and 1 <= hexes <= reach):
            yield ours[0], theirs, chance
            continue
        again = []
        for side, end, shift in ((attacker, ours, hexes), (defender, theirs, -hexes)):
            room = None if side.room is None else side.room + shift
            moved = replace(_after(side, end), supported=False, room=room)
            again.append(replace(moved, leader="none") if moved.leader == "adjacent" else moved)
        for (last, their_last), luck in play(again, [(0, "attack"), (1, "back")]).items():
            yield last[0], (their_last[0], their_last[1] | theirs[1]), chance * luck


def play_turn(attackers, defender, first_strike=False, follow_up=False):
    """The chances to eliminate, drive back and kill the leader, and the attackers' mean loss."""

    @cache
    def onwards(place, side, holds_card):
        if place == len(attackers):
            return (0, 0, 0, 0)
        attacker, totals = attackers[place], [0, 0, 0, 0]
        strikes = holds_card and not attacker.fires
        for blocks, theirs, chance in _one_attack(attacker, side, strikes, follow_up):
            driven = bool(theirs[0]) and "moved" in theirs[1]
            now = (not theirs[0], driven, "leader killed" in theirs[1], attacker.strength - blocks)
            later = (0, 0, 0, 0)
            if theirs[0] and not driven:
                later = onwards(place + 1, _after(side, theirs), holds_card and not strikes)
            totals = [
                sum_ + chance * (a + b) for sum_, a, b in zip(totals, now, later, strict=True)
            ]
        return tuple(totals)

    return [float(each) for each in onwards(0, defender, first_strike)]
