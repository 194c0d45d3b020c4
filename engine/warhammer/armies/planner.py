"""The best army for a points limit: score the units, combine them, solve, and explain."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from engine import InputError
from engine.common.words import series
from engine.warhammer.armies import lists
from engine.warhammer.armies.constraints import Constraints, describe, read_constraints
from engine.warhammer.armies.formations import formations
from engine.warhammer.armies.lists import ArmyList, Entry
from engine.warhammer.armies.obstacles import an, obstacles
from engine.warhammer.armies.opponents import DEFAULT_TARGET, TargetShare, read_mix
from engine.warhammer.armies.program import MAX_UNITS, Program, most_copies
from engine.warhammer.armies.rules import Rules, RuleSet, rules_for
from engine.warhammer.armies.scoring import ScoreKind, Scorer, rating
from engine.warhammer.armies.search import best_lists, cheapest_list
from engine.warhammer.notation.abilities import parse_modifiers
from engine.warhammer.profiles import Modifiers, Phase
from engine.warhammer.units.library import MAX_POINTS, Library, Pick

MAX_ALTERNATIVES = 10


@dataclass(frozen=True, slots=True)
class ArmyPlan:
    lists: tuple[ArmyList, ...]  # the best, then the alternatives
    tied: tuple[ArmyList, ...]  # those found that score the same as the best
    proved: bool  # that no list is better
    complete: bool  # the search for ties and alternatives finished too
    limit: int
    rules: str
    edition: Literal[10, 11]
    measure: ScoreKind
    foes: tuple[TargetShare, ...]  # empty if the attack engine was not needed
    phase: Phase | None
    modifiers: Modifiers
    choices: tuple[Entry, ...]  # every loadout that was considered
    notes: tuple[str, ...]

    @property
    def best(self) -> ArmyList:
        return self.lists[0]


def best_army(
    library: Library,
    points: int,
    *,
    detachment: RuleSet | None = None,
    edition: Literal[10, 11] | None = None,
    against: str | None = None,
    opponents: Mapping[str, Library] | None = None,
    phase: Phase | None = None,
    modifiers: str = "",
    include: str = "",
    exclude: str = "",
    owned: str = "",
    alternatives: int = 0,
    seconds: float = 10,
) -> ArmyPlan:
    """The list of most score within `points`. `against` may name `opponents` or their units."""
    if not 1 <= points <= MAX_POINTS:
        raise InputError(f"The points limit must be from 1 to {MAX_POINTS:,}.")
    if not 0 <= alternatives <= MAX_ALTERNATIVES:
        raise InputError(f"Ask for 0 to {MAX_ALTERNATIVES} alternatives.")
    deadline = time.monotonic() + seconds
    edition = edition or library.edition or 11
    picks = library.picks()
    rules = rules_for(library, detachment, points, edition)
    constraints = read_constraints(picks, include, exclude, owned)
    situation = parse_modifiers(modifiers) if modifiers else ()
    scorer = Scorer(
        library,
        _measure(picks, compute=bool(against or phase or modifiers)),
        read_mix(against or DEFAULT_TARGET, (opponents or {}) if against else {}),
        phase=phase,
        modifiers=situation,
        edition=edition,
        deadline=deadline,
    )
    scores = {pick: scorer.score(pick) for pick in picks if scorer.can_score(pick)}
    weakest, strongest = min(scores.values()), max(scores.values())

    def entry(pick: Pick, price: int) -> Entry:
        rated = None if scorer.measure == "score" else rating(scores[pick], weakest, strongest)
        return Entry(pick.unit.name, pick.title, pick.unit.role, price, scores[pick], rated)

    allowed = [pick for pick in constraints.allowed(picks) if most_copies(pick, rules, constraints)]
    usable = [pick for pick in allowed if pick in scores and rules.admits(pick.unit)]
    columns = formations(usable, library.buffs, rules, scorer)
    choices = list({pick: None for formation in columns for pick in formation.members})
    if obstacle := next(obstacles(choices, rules, constraints), None):
        raise InputError(obstacle)
    program = Program(columns, rules, constraints)
    try:
        found = best_lists(program, points, alternatives, deadline)
    except TimeoutError:
        raise InputError("I found no list in time. Exclude some units.") from None
    if not found.armies:
        raise InputError(_too_dear(program, points, rules, constraints))

    armies = [lists.army_list(army, entry) for army in found.armies]
    attacked = library.buffs or any(scorer.stated(pick) is None for pick in choices)
    return ArmyPlan(
        lists=tuple(armies[: alternatives + 1]),
        tied=tuple(armies[1 : 1 + found.ties]),
        proved=found.proved,
        complete=found.complete,
        limit=points,
        rules=rules.name,
        edition=edition,
        measure=scorer.measure,
        foes=tuple(scorer.foes) if attacked else (),
        phase=phase,
        modifiers=situation,
        choices=tuple(entry(pick, pick.loadout.price(1)) for pick in choices),
        notes=(
            *constraints.read_back(),
            *_left_out(library, allowed, choices, rules, scorer, armies[0]),
        ),
    )


def _measure(picks: Sequence[Pick], *, compute: bool) -> ScoreKind:
    if not compute and any(pick.loadout.score is not None for pick in picks):
        return "score"
    if not compute and any(pick.loadout.damage is not None for pick in picks):
        return "damage"
    if not any(pick.loadout.armed for pick in picks):
        raise InputError(
            "That library has no weapons, so I cannot work out damage. "
            "Import a faction, a roster with its profiles, or a table with a weapons column."
        )
    return "computed"


def _too_dear(program: Program, points: int, rules: Rules, constraints: Constraints) -> str:
    wanted = f" with {', '.join(map(describe, constraints.include))}" if constraints.include else ""
    with suppress(TimeoutError):
        if cheapest := cheapest_list(program, seconds=3):
            price = lists.price(cheapest)
            return (
                f"The cheapest {rules.name}{wanted} is {price:,} points, and you have {points:,}."
            )
    cause = "other units to go with the transports" if rules.slots else "units for Supports to join"
    return f"I cannot make {an(rules.name)}{wanted}: there are too few {cause}."


def _left_out(
    library: Library,
    allowed: Sequence[Pick],
    choices: Sequence[Pick],
    rules: Rules,
    scorer: Scorer,
    best: ArmyList,
) -> Iterator[str]:
    """What the player might expect to have counted, and why it did not."""
    reasons: dict[str, list[str]] = {}
    considered = set(choices)
    for pick in allowed:
        if not rules.admits(pick.unit):
            reasons.setdefault(f"No slot in {an(rules.name)}", []).append(pick.unit.name)
        elif not scorer.can_score(pick):
            lacking = "score" if scorer.measure == "score" else "weapons"
            reasons.setdefault(f"Left out, with no {lacking}", []).append(pick.title)
        elif pick not in considered:
            reasons.setdefault("Left out, with no unit to support", []).append(pick.unit.name)
        elif not pick.loadout.armed and any(pick.unit.name in b.units for b in library.buffs):
            reasons.setdefault("No weapons to value a buff by", []).append(pick.unit.name)
    for reason, names in reasons.items():
        yield f"{reason}: {series(names)}."
    if len(best.entries) == MAX_UNITS:
        yield f"A list stops at {MAX_UNITS} units."
