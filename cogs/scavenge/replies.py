"""The words of each `/scavenge` reply."""

import time
from collections.abc import Sequence
from itertools import groupby

from bot.reminders import reminder_button, when
from bot.reply import Button, File, Reply, bullets, facts, plain, section, table
from cogs.world import Chosen, describe
from engine import Chart
from engine.common.names import quoted
from engine.common.words import counted, series
from engine.scavenging import Curves, Day, MassPlan, Outing, Plan, Squad, Troops, Unlocks
from engine.scavenging.reading.options import stopwatch
from engine.scavenging.rules import shown

_LONGEST_ANSWER = 110
_LISTED = 10
_APART_SECONDS = 600  # squads back further apart than this get a reminder for the first too
_GOALS = {"rate": "the most an hour", "equal": "equal squads", "together": "back together"}


def plan(result: Plan, chosen: Chosen, boost: bool) -> Reply:
    if result.within is None:
        prize = f"{_whole(result.hourly)} an hour"
    else:
        prize = f"{result.haul:,} resources within {stopwatch(shown(result.within))}"
    return Reply(
        f"Send {_orders(result.squads)} for {prize}.",
        [
            *_squads(result),
            _gain(result),
            _reading(result.troops, kept=result.kept, spare=result.spare),
        ],
        footer=facts(
            chosen.footer,
            _goal(result.goal, result.within),
            _levels(result.levels),
            "20% boost" * boost,
        ),
        buttons=_reminders(result.squads),
    )


def run(result: Outing, chosen: Chosen, boost: bool) -> Reply:
    if len(result.squads) == 1:
        answer = f"That brings {result.haul:,} in {result.squads[0].duration}"
    else:
        answer = f"Those {len(result.squads)} squads bring {result.haul:,}"
    return Reply(
        f"{answer}: {_whole(result.hourly)} an hour.",
        [*_squads(result), _reading(result.troops)],
        footer=facts(chosen.footer, "20% boost" * boost),
        buttons=_reminders(result.squads),
    )


def unlock(result: Unlocks, chosen: Chosen) -> Reply:
    now = f"{_whole(result.now.hourly)} an hour"
    if result.locked:
        first = result.locked[0]
        answer = (
            f"Level {first.level} adds {_whole(first.adds)} an hour "
            f"and pays back in {_hours(first.payback_hours)}."
        )
    else:
        answer = f"Every level is unlocked, and these troops bring {now}."
    blocks = [
        section(
            f"Level {level.level}: +{_whole(level.adds)} an hour",
            "Costs {:,} wood, {:,} clay, {:,} iron".format(*level.cost),
            f"Opens in {stopwatch(level.unlock_seconds)}, "
            f"then pays back in {_hours(level.payback_hours)}",
        )
        for level in result.locked
    ]
    unlocked = _levels(range(1, result.highest_open + 1)).lower()
    return Reply(
        answer,
        [*blocks, f"Now: {now} with {unlocked} unlocked.", _reading(result.now.troops)],
        footer=facts(chosen.footer, "Best plans, resent as soon as they are back"),
    )


def chart(result: Curves, picture: Chart, chosen: Chosen) -> Reply:
    top = result.curves[0]
    at = f"At {'your ' * bool(result.troops)}{result.marked:,.0f} capacity"
    figure = f"{_whole(top.marked)} an hour"
    answer = {
        "optimal": f"{at}, the best split on four levels brings {figure}.",
        "surplus": f"{at}, the best split on four levels gains {figure}.",
        "levels": f"{at}, an equal split on four levels brings {figure}.",
        "unlocks": f"{at}, level 4 adds {figure}.",
    }[result.kind]
    if top.peak and not result.troops:
        capacity, height = top.peak
        answer = (
            f"The best split's gain peaks at {_whole(height)} an hour, at {capacity:,.0f} capacity."
        )
    rows = [[f"At {result.marked:,.0f}", *(["Best", "Equal"] if top.equal else ["An hour"])]]
    for curve in result.curves:
        equal = [_whole(curve.equal.marked)] if curve.equal else []
        rows.append([curve.name, _whole(curve.marked), *equal])
    peaks = [
        f"{curve.name}: {curve.peak[1]:,.1f} at {curve.peak[0]:,.0f} capacity"
        for curve in result.curves
        if curve.peak
    ]
    return Reply(
        answer,
        [
            section("Peaks", *peaks),
            table(rows),
            _reading(result.troops) if result.troops else "",
            "Your army is past the end of the chart." * (result.marked > result.up_to),
        ],
        footer=facts(chosen.footer, "Capacity taken as divisible"),
        chart=picture,
    )


def day(result: Day, picture: Chart, chosen: Chosen) -> Reply:
    leaving = {at: list(runs) for at, runs in groupby(result.departures, lambda run: run.at)}
    blocks = []
    for visit in result.visits:
        lines = [
            f"Level {run.squad.level}: **{run.squad.troops}**, back {run.back:%H:%M}"
            f"{' next day' * run.is_overnight} with {run.squad.haul:,}"
            for run in leaving.get(visit, [])
        ]
        blocks.append(section(f"At {visit:%H:%M}", *lines or ["Send nothing."]))
    return Reply(
        f"This day brings {_whole(result.loot)} resources, "
        f"{_percent(result.gain)} an equal split at each visit.",
        [
            *blocks,
            f"An equal split brings {_whole(result.equal_loot)} a day.",
            "The search ran out of time, so a better day may exist." * (not result.proved),
            _reading(result.troops, kept=result.kept),
        ],
        footer=facts(chosen.footer, _levels(result.levels), "Repeats daily"),
        chart=picture,
    )


def mass(result: MassPlan, chosen: Chosen) -> Reply:
    villages = f"{result.sending:,} of {counted(result.villages, 'village')}"
    answer = (
        f"Send {counted(result.squads, 'squad')} from {villages} for {result.haul:,} resources, "
        f"{_whole(result.hourly)} an hour."
    )
    rows = [(at.level, f"{at.squads:,}", f"{at.haul:,}", _whole(at.hourly)) for at in result.levels]
    notes = {
        "Nothing to send": [f"{name}: {why}" for name, why in result.idle],
        "Not read": list(result.problems),
    }
    files = [File("squads.csv", result.csv)] if result.squads else []
    if any(len(lines) > _LISTED for lines in notes.values()):
        text = "\n\n".join("\n".join([title, *lines]) for title, lines in notes.items() if lines)
        files.append(File("villages.txt", text.encode()))
    differs = ""
    if result.own_world and chosen.name and not result.world.runs_like(chosen.world):
        differs = (
            f"This page has {describe(result.world)}, which differs from {plain(chosen.name)} "
            f"({describe(chosen.world)}). I used the page's."
        )
    return Reply(
        answer if result.squads else "No village has anything to send.",
        [
            differs,
            table([("Level", "Squads", "Haul", "An hour"), *rows], align=">") if rows else "",
            f"The last squad is back {when(time.time() + result.longest_seconds)}." * bool(rows),
            *(section(f"{title} ({len(lines):,})", _some(lines)) for title, lines in notes.items()),
            plain(f"Columns not read: {series(map(quoted, result.unread))}.") * bool(result.unread),
            f"Read as a {result.source}."
            + f" Kept home in each village: {result.keep}." * bool(result.keep),
        ],
        footer=facts(
            f"The page's world, {describe(result.world)}" if result.own_world else chosen.footer,
            _goal(result.goal, result.within),
        ),
        files=files,
        buttons=[reminder_button(result.longest_seconds, "Your villages' scavengers are back.")]
        * bool(rows),
    )


def _orders(squads: Sequence[Squad]) -> str:
    """The squads in words, if they are few enough for a first line."""
    orders = series(f"{squad.troops} on level {squad.level}" for squad in squads)
    simple = len(squads) == 1 or all(len(squad.troops.units) <= 1 for squad in squads)
    return orders if simple and len(orders) <= _LONGEST_ANSWER else counted(len(squads), "squad")


def _squads(outing: Outing) -> list[str]:
    now = time.time()
    blocks = [
        section(
            f"Level {squad.level}: {squad.troops}",
            "Brings {:,} ({:,} wood, {:,} clay, {:,} iron)".format(squad.haul, *squad.resources),
            f"Takes {squad.duration}, back at <t:{round(now + squad.seconds)}:t>, "
            f"{_whole(squad.hourly)} an hour",
        )
        for squad in outing.squads
    ]
    total = f"In all: {outing.haul:,} resources, {_whole(outing.hourly)} an hour."
    return [*blocks, total * (len(blocks) > 1)]


def _gain(result: Plan) -> str:
    if result.goal == "equal" or len(result.levels) == 1:
        return ""
    hourly = f"{_whole(result.equal.hourly)} an hour"
    equal = hourly if result.within is None else f"{result.equal.haul:,} in that time"
    return f"That is {_percent(result.gain)} an equal split ({equal})."


def _reading(troops: Troops, *, kept: Troops | None = None, spare: Troops | None = None) -> str:
    able = troops.scavengers
    home = {"Kept home": kept, "Not needed": spare, "Cannot scavenge, left home": troops - able}
    read = f"Read as {able}" + f" ({able.capacity:,.0f} capacity)" * bool(able.units)
    return "\n".join([f"{read}.", *(f"{why}: {who}." for why, who in home.items() if who)])


def _reminders(squads: Sequence[Squad]) -> list[Button]:
    first, last = (pick(squads, key=lambda squad: squad.seconds) for pick in (min, max))
    everyone = "Your scavengers are back."
    if last.seconds - first.seconds <= _APART_SECONDS:
        return [reminder_button(last.seconds, everyone)]
    return [
        reminder_button(last.seconds, everyone),
        reminder_button(
            first.seconds,
            f"Your level {first.level} scavengers are back.",
            label="Remind me of the first",
        ),
    ]


def _some(lines: Sequence[str]) -> str:
    more = len(lines) - _LISTED
    return bullets([*lines[:_LISTED], *[f"and {more:,} more in villages.txt"] * (more > 0)])


def _goal(goal: str, within: float | None) -> str:
    if within is None:
        return f"Goal: {_GOALS[goal]}"
    aim = "the largest haul" if goal == "rate" else _GOALS[goal]
    return f"Goal: {aim}, within {stopwatch(shown(within))}"


def _levels(levels: Sequence[int]) -> str:
    return f"Level{'s' * (len(levels) > 1)} {', '.join(map(str, levels))}" if levels else "No level"


def _percent(gain: float) -> str:
    if abs(gain) < 0.0005:
        return "about the same as"
    return f"{abs(gain):.1%} {'more' if gain > 0 else 'less'} than"


def _hours(hours: float) -> str:
    if hours < 1:
        return counted(max(shown(hours * 60), 1), "minute")
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:,.1f} days"


def _whole(amount: float) -> str:
    return f"{shown(amount):,}"
