"""Which of a unit's legal loadouts does most to some targets.

Where there are few, all are tried. Otherwise the candidates are the default, one with as many as
it may of each weapon, and for each target the one whose weapons, valued singly, add up to most.
Every candidate is then valued whole, with its abilities, as `/40k attack` would value it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean

from engine import Chart, InputError
from engine.common.charts import Shading, heat_map
from engine.common.formatting import counted, figure
from engine.warhammer.combat.attacks import expected_damage
from engine.warhammer.notation.targets import target_label
from engine.warhammer.profiles import Phase, Rule, Target
from engine.warhammer.questions import Context, Setting, read_targets
from engine.warhammer.units.account import Account, account_of
from engine.warhammer.units.arming import weapon_of
from engine.warhammer.units.engagement import as_target
from engine.warhammer.units.library import PHASES, Loadout, Pick, Wargear
from engine.warhammer.units.squads import Squad
from engine.warhammer.units.wargear import (
    all_loadouts,
    best_loadout,
    with_enhancement,
)
from engine.warhammer.units.wargear.variety import differences, themed_loadouts
from engine.warhammer.units.wargear.wishes import no_options

USUAL_TARGETS = "guardsmen, marines, terminators, tank"
MAX_TARGETS = 8
_MOST_TRIED = 40
_ROWS_DRAWN = 10
_NEEDS = {
    Rule.MELTA: Rule.HALF_RANGE,
    Rule.RAPID_FIRE: Rule.HALF_RANGE,
    Rule.HEAVY: Rule.STATIONARY,
    Rule.LANCE: Rule.CHARGED,
}


@dataclass(frozen=True, slots=True)
class RankedLoadout:
    """`damage` is the mean wounds on each target. `share` is the mean share of the most done."""

    wargear: str  # how it differs from the default; empty for that one
    points: int
    damage: tuple[float, ...]
    share: float = 0
    named: bool = False  # whether it is the one that the player's words give

    @property
    def name(self) -> str:
        return self.wargear or "Default"

    def figures(self, *, per_points: bool) -> tuple[float, ...]:
        return tuple(
            100 * each / (self.points or 1) if per_points else each for each in self.damage
        )


@dataclass(frozen=True, slots=True)
class WargearRanking:
    unit: str
    library: str
    targets: tuple[str, ...]
    loadouts: tuple[RankedLoadout, ...]  # the best first
    complete: bool  # whether these are all the legal ones
    per_points: bool
    sizes: tuple[int, ...]
    setting: Setting
    account: Account
    weapons_not_counted: tuple[str, ...]
    waiting_for: tuple[Rule, ...]  # what some weapon would gain by, such as half range

    def best_against(self, target: int) -> RankedLoadout:
        return max(
            self.loadouts, key=lambda e: round(e.figures(per_points=self.per_points)[target], 9)
        )


def rank_wargear(
    unit: str, targets: str | None, context: Context, *, per_points: bool = False
) -> WargearRanking:
    """The loadouts of `unit`, or of its bodyguard if it is led, at the size named."""
    squad = context.armoury.squad(unit)
    body = squad.body
    if body.unit.options is None:
        raise InputError(no_options(body.unit, squad.library))
    defenders = read_targets(targets or USUAL_TARGETS, context.armoury)
    if len(defenders) > MAX_TARGETS:
        raise InputError(f"I rank wargear against up to {MAX_TARGETS} targets at a time.")
    setting = context.settle([squad], [each for each in defenders if isinstance(each, Squad)])
    every = all_loadouts(body.unit, body.loadout.size, _MOST_TRIED)
    candidates = list(_telling(body, defenders, setting)) if every is None else every
    if not candidates:
        sizes = " or ".join(str(size.models) for size in body.unit.options.sizes)
        size = counted(body.loadout.size, "model")
        raise InputError(f"{size} is no legal size for {body.unit.name}. Try {sizes}.")

    valuer = _Valuer(squad, defenders, setting, usual=candidates[0])
    distinct = {_weapons(each, PHASES): each for each in reversed(candidates)}
    named = _weapons(body.loadout, PHASES)
    ranked = [replace(valuer.value(each), named=key == named) for key, each in distinct.items()]
    if named not in distinct:
        ranked.append(replace(valuer.value(body.loadout), named=True))
    return WargearRanking(
        " + ".join([_sized(body), *(each.title for each in squad.characters)]),
        squad.place,
        tuple(each.name if isinstance(each, Squad) else target_label(each) for each in defenders),
        _in_order(ranked[::-1], per_points),
        every is not None,
        per_points,
        tuple(size.models for size in body.unit.options.sizes),
        setting,
        Account.of_all(valuer.accounts),
        tuple(valuer.not_counted),
        tuple(valuer.waiting_for),
    )


def wargear_chart(ranking: WargearRanking, assumed: str = "") -> Chart:
    """The best loadouts, with each target's own best and the one named, wherever those come."""
    musts = [ranking.best_against(target) for target in range(len(ranking.targets))]
    musts += [each for each in ranking.loadouts if each.named]
    drawn = list(dict.fromkeys([*musts, *ranking.loadouts]))[:_ROWS_DRAWN]
    rows = [each for each in ranking.loadouts if each in drawn]
    figures = [each.figures(per_points=ranking.per_points) for each in rows]
    most = [max(column) or 1 for column in zip(*figures, strict=True)]
    title = f"{ranking.unit}: mean wounds{' per 100 points' if ranking.per_points else ''}"
    priced = len({each.points for each in rows}) > 1
    names = [f"{each.name} ({each.points} pts)" if priced else each.name for each in rows]
    picture = heat_map(
        title,
        assumed,
        [[value / top for value, top in zip(row, most, strict=True)] for row in figures],
        [
            f"#{ranking.loadouts.index(each) + 1} {name}"
            for each, name in zip(rows, names, strict=True)
        ],
        ranking.targets,
        figures=[[figure(value, 1) for value in row] for row in figures],
        corner="Weapons beyond the default",
        shading=Shading(low=0.4, key=("40% of the best, or less", "the best")),
    )
    return picture.finish(f"{title}. The best is {rows[0].name}.")


class _Valuer:
    """Many loadouts have the same guns or the same blades, and those are worked out once."""

    def __init__(
        self, squad: Squad, defenders: Sequence[Squad | Target], setting: Setting, usual: Loadout
    ) -> None:
        self._usual = usual
        self._squad, self._defenders, self._setting = squad, defenders, setting
        self._known: dict[object, list[float]] = {}
        self._accounted: set[object] = set()
        self.accounts: list[Account] = []
        self.not_counted: dict[str, None] = {}
        self.waiting_for: dict[Rule, None] = {}

    def value(self, loadout: Loadout) -> RankedLoadout:
        body, wargear = self._squad.body, ", ".join(differences(loadout, self._usual))
        taken = self._squad.library.enhancement(body.loadout.enhancement)
        if taken and not loadout.enhancement:
            loadout = with_enhancement(loadout, taken)
        members = (Pick(body.unit, loadout), *self._squad.characters)
        squad = replace(self._squad, members=members, losses=())
        phases = [self._setting.phase] if self._setting.phase else PHASES
        damage = zip(*(self._damage(squad, loadout, phase) for phase in phases), strict=True)
        return RankedLoadout(wargear, squad.points, tuple(map(sum, damage)))

    def _damage(self, squad: Squad, loadout: Loadout, phase: Phase) -> list[float]:
        rules = tuple(rule for rule, _ in squad.library.rules_of(squad.body) if rule.bearers)
        key = phase, _weapons(loadout, [phase]), rules
        if key not in self._known:
            setting = replace(self._setting, phase=phase)
            row = [setting.engage(squad, defender) for defender in self._defenders]
            self._known[key] = [each.damage() if each.weapons else 0 for each in row]
            self.not_counted |= {name: None for w in row[0].weapons for name in w.not_counted}
            held = {ability.rule for weapon in row[0].weapons for ability in weapon.abilities}
            self.waiting_for |= {needs: None for rule, needs in _NEEDS.items() if rule in held}
            if (phase, rules) not in self._accounted:
                self._accounted.add((phase, rules))
                self.accounts += map(account_of, row)
        return self._known[key]


def _telling(
    body: Pick, defenders: Sequence[Squad | Target], setting: Setting
) -> Iterator[Loadout]:
    size = body.loadout.size
    yield from themed_loadouts(body.unit, size, _MOST_TRIED)
    worths = [cache(partial(_worth, as_target(each), setting)) for each in defenders]
    for worth in (*worths, _blended(worths, body)):
        if best := best_loadout(body.unit, size, worth):
            yield best
            # Paid wargear is worth its price if it does more for it than the unit as a whole does.
            done = sum(worth(g) * g.count * m.count for m in best.models for g in m.wargear)
            if best.price(1) > body.loadout.price(1):
                yield best_loadout(body.unit, size, worth, done / best.price(1)) or best


def _worth(target: Target, setting: Setting, gear: Wargear) -> float:
    phase, modifiers = gear.modes[0].phase, setting.stated.modifiers
    if setting.phase not in (None, phase):
        return 0
    return max(
        expected_damage(
            [weapon_of(mode)], target, modifiers=modifiers, edition=setting.edition, phase=phase
        )
        for mode in gear.modes
    )


def _blended(
    worths: Sequence[Callable[[Wargear], float]], body: Pick
) -> Callable[[Wargear], float]:
    """Each target weighs alike, as in the ranking, however many wounds it takes."""
    carried = [gear for models in body.loadout.models for gear in models.wargear]
    scales = [sum(map(worth, carried)) or 1 for worth in worths]
    return lambda gear: sum(
        worth(gear) / scale for worth, scale in zip(worths, scales, strict=True)
    )


def _weapons(loadout: Loadout, phases: Sequence[Phase]) -> frozenset[object]:
    """Who holds which weapons, whatever their order."""
    held: dict[frozenset[Wargear], int] = {}
    for models in loadout.models:
        hand = frozenset(gear for gear in models.wargear if gear.modes[0].phase in phases)
        held[hand] = held.get(hand, 0) + models.count
    return frozenset(held.items())


def _sized(pick: Pick) -> str:
    return f"{pick.loadout.size} {pick.unit.name}" if pick.loadout.size > 1 else pick.unit.name


def _in_order(loadouts: Sequence[RankedLoadout], per_points: bool) -> tuple[RankedLoadout, ...]:
    """Of equals, the cheaper comes first, and then the one nearer the default."""
    figures = [each.figures(per_points=per_points) for each in loadouts]
    most = [max(column) for column in zip(*figures, strict=True)]
    shared = [
        replace(each, share=fmean(v / top if top else 1 for v, top in zip(row, most, strict=True)))
        for each, row in zip(loadouts, figures, strict=True)
    ]
    return tuple(sorted(shared, key=lambda e: (-round(e.share, 9), e.points, len(e.wargear))))
