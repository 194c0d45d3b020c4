"""The reply to `/40k army`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from bot.reply import Reply, bullets, facts, plain, section, table
from cogs.warhammer.replies.libraries import figure
from cogs.warhammer.storage import SAMPLE
from engine import Chart
from engine.common.words import counted, series
from engine.warhammer import write_modifiers, write_target
from engine.warhammer.armies import ArmyList, ArmyPlan, Library, sample_library
from engine.warhammer.armies.lists import ListedSquad
from engine.warhammer.armies.opponents import TargetShare

Shown = Callable[[float], str]

_LONGEST_RUN = 2  # more copies than this share one row


def army_reply(
    plan: ArmyPlan, chart: Chart, library: Library, name: str, notes: Sequence[str]
) -> Reply:
    best = plan.best
    shown: Shown = _rounded if plan.measure == "computed" else figure
    total = _total(best, shown)
    does = f"scores {total}" if plan.measure == "score" else f"deals {total} damage"
    which = f"The best {plan.rules}" + ("" if plan.proved else " that I found")
    unproved = (
        "I may have missed ties or alternatives" if plan.proved else "this is not proved best"
    )
    return Reply(
        f"{which} {does} for {counted(best.points, 'point')}.",
        [
            "" if plan.complete else f"Time ran out, so {unproved}.",
            table(_rows(plan, shown)),
            section("Buffs", bullets(dict.fromkeys(_buffs(best)))),
            plain(_ties(plan)),
            section("Next best", *_alternatives(plan, shown)),
            section("Against", bullets(map(_foe, plan.foes))) if plan.foes else "",
            section("Notes", bullets([*plan.notes, *notes])),
        ],
        footer=facts(*_assumptions(plan, library, name)),
        chart=chart,
    )


def _rounded(score: float) -> str:
    return f"{score:.2f}"


def _total(army: ArmyList, shown: Shown) -> str:
    return _rounded(army.score) if any(squad.bonus for squad in army.squads) else shown(army.score)


def _rows(plan: ArmyPlan, shown: Shown) -> Iterator[tuple[object, ...]]:
    rated = plan.measure != "score"
    yield ("Unit", "Pts", "Dmg", "Rtg") if rated else ("Unit", "Pts", "Score")
    for role, squads in groupby(plan.best.squads, key=lambda squad: squad.members[0].role):
        if role:
            yield (role.upper(),)
        for squad, run in groupby(squads):
            copies = len(list(run))
            if copies > _LONGEST_RUN:
                yield from _squad_rows(squad, copies, shown)
            else:
                yield from list(_squad_rows(squad, 1, shown)) * copies
    best = plan.best
    yield f"TOTAL, {counted(len(best.entries), 'unit')}", best.points, _total(best, shown)


def _squad_rows(squad: ListedSquad, copies: int, shown: Shown) -> Iterator[tuple[object, ...]]:
    for place, entry in enumerate(squad.members):
        name = (
            "+ " * bool(place)
            + f"{copies} × " * (copies > 1)
            + entry.title.replace(" models)", ")")
        )
        rating = () if entry.rating is None else (entry.rating,)
        yield name, entry.points * copies, shown(entry.score * copies), *rating
    if squad.bonus:
        yield "+ buffs", "", _rounded(squad.bonus * copies)


def _buffs(army: ArmyList) -> Iterator[str]:
    for squad in army.squads:
        for buff in squad.buffs:
            if buff.aura:
                under = (entry.unit for entry in army.entries if entry.unit in buff.units)
                yield f"{buff.source}’s aura reaches {series(under)}: {buff.modifiers}"
            else:
                yield f"{buff.source} leads {squad.members[0].title}: {buff.modifiers}"


def _ties(plan: ArmyPlan) -> str:
    if not plan.tied:
        return ""
    tie = plan.tied[0]
    return (
        f"Another list ties, with {counted(len(tie.entries), 'unit')} for {tie.points:,} points: "
        f"{_changes(plan.best, tie)}."
    )


def _alternatives(plan: ArmyPlan, shown: Shown) -> Iterator[str]:
    for place, army in enumerate(plan.lists[1:], 2):
        tie = " (a tie)" if army in plan.tied else ""
        head = f"**#{place}: {_total(army, shown)} for {army.points:,} points**{tie}"
        yield f"{head}, {plain(_changes(plan.best, army))}"


def _changes(best: ArmyList, other: ArmyList) -> str:
    gained, lost = (
        ", ".join(f"{n} × {title}" if n > 1 else title for title, n in difference.items())
        for difference in (other.beyond(best), best.beyond(other))
    )
    if gained and lost:
        return f"{gained} in place of {lost}"
    return f"adding {gained}" if gained else f"without {lost}"


def _foe(foe: TargetShare) -> str:
    line = write_target(foe.target) if not foe.target.name else foe.target.name
    if len(foe.target.groups) == 1 and foe.target.name:
        group = foe.target.groups[0]
        line += f" ({group.count} × T{group.toughness} Sv{group.save}+ W{group.wounds or '∞'})"
    return line if foe.share == 1 else f"{foe.share * 100:.3g}% {line}"


def _assumptions(plan: ArmyPlan, library: Library, name: str) -> Iterator[str]:
    sample = name == SAMPLE and library is sample_library()
    yield f"Library: {'the built-in Death Guard sample' if sample else name}"
    yield f"Limit: {plan.limit:,} points"
    if plan.measure != "computed":
        yield f"The {plan.measure} is the table’s own"
    if plan.foes:
        rounds = f"one round of {plan.phase or 'shooting and one of melee'}"
        given = f", with {write_modifiers(plan.modifiers)}" if plan.modifiers else ""
        yield f"Damage is the mean wounds from {rounds}, in the {plan.edition}th edition{given}"
    if plan.measure != "score":
        yield "Rtg runs from 1, the library’s weakest, to 100"
    if any(buff.aura for squad in plan.best.squads for buff in squad.buffs):
        yield "Auras are taken to be in range"
    wargear = ", non-default wargear" if library.source == "catalogue" else ""
    yield f"Not optimised: enhancements, detachment rules{wargear}"
    if library.source != "table" and not library.buffs:
        yield "Leaders’ abilities count once stated with /40k buff"
