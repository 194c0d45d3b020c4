"""What to recruit, and which one further tradition would help the most."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine import InputError
from engine.ck3.battles.combat import Floats, Ints
from engine.ck3.battles.fights import fight
from engine.ck3.names import find_unlocks
from engine.ck3.ranking import Measure, Per
from engine.ck3.reading.armies import Army, Group, parse_army
from engine.ck3.recruiting.market import Market
from engine.ck3.recruiting.trials import ALL_UP_TO, Opposition, Trials
from engine.ck3.regiments import Regiment, Roster
from engine.ck3.rules import COMMON_INNOVATIONS, Era, Terrain, Winter, spoken

MAX_BUDGET = 100_000
MAX_SLOTS = 20
MAX_SIZE = 50
_FOCUSES = (Measure.POWER, Measure.DAMAGE, Measure.TOUGHNESS)


@dataclass(frozen=True, slots=True)
class Slot:
    """One regiment to recruit, and what its stacks take from the budget."""

    regiment: Regiment
    stacks: int
    price: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """How a plan does against the enemy."""

    margin: float  # with no rolls, the share of the winner's men left: below zero for a defeat
    wins: int
    battles: int


@dataclass(frozen=True, slots=True)
class Plan:
    slots: tuple[Slot, ...]
    score: float  # of the focus
    verdict: Verdict | None

    @property
    def groups(self) -> tuple[Group, ...]:
        regiments = {slot.regiment.name: slot.regiment for slot in self.slots}.values()
        return tuple(
            Group(r, r.stack * sum(slot.stacks for slot in self.slots if slot.regiment == r))
            for r in regiments
        )

    @property
    def price(self) -> float:
        return sum(slot.price for slot in self.slots)

    @property
    def cost(self) -> float | None:
        """The gold to recruit it, if the data says."""
        costs = [s.regiment.cost * s.stacks for s in self.slots if s.regiment.cost is not None]
        return sum(costs) if len(costs) == len(self.slots) else None


@dataclass(frozen=True, slots=True)
class NextTradition:
    """Any one of `traditions`, with the `innovations` that it opens, allows `plan`."""

    traditions: tuple[str, ...]
    innovations: tuple[str, ...]
    plan: Plan
    gain: float  # as a share of the score; against an enemy, in the margin


@dataclass(frozen=True, slots=True)
class Recommendation:
    plan: Plan
    proved: bool  # no legal army is better
    armies_tried: int  # by battle
    next_tradition: NextTradition | None
    out_of_reach: tuple[str, ...]  # regiments that need more than the unlocks named, in words
    # How the question was read.
    opposition: Opposition | None
    per: Per
    focus: Measure
    era: Era
    terrain: Terrain | None
    winter: Winter | None
    slots: int
    size: int
    traditions: tuple[str, ...]
    innovations: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Culture:
    era: Era
    traditions: tuple[str, ...]
    innovations: tuple[str, ...]

    def lacks(self, regiment: Regiment) -> list[str]:
        """What stands between this culture and the regiment."""
        if regiment.era is None:
            return ["a special unlock"]
        known = {*self.innovations, *COMMON_INNOVATIONS}
        lacking = [name for name in regiment.innovations if name not in known]
        if regiment.traditions and not set(regiment.traditions) & set(self.traditions):
            lacking.append(" or ".join(regiment.traditions))
        if not regiment.exists_in(self.era):
            lacking.append(f"the {spoken(regiment.era)} era")
        return lacking

    def teased(self, roster: Roster) -> Iterator[str]:
        named = {*self.traditions, *self.innovations} - set(COMMON_INNOVATIONS)
        for regiment in roster.men_at_arms:
            if named & {*regiment.traditions, *regiment.innovations} and self.lacks(regiment):
                yield f"{regiment.name} also need {' and '.join(self.lacks(regiment))}"


def recommend(
    roster: Roster,
    budget: float,
    *,
    per: Per = Per.GOLD,
    slots: int | None = None,
    size: int | None = None,
    focus: Measure = Measure.POWER,
    traditions: str = "",
    innovations: str = "",
    era: Era = Era.TRIBAL,
    terrain: Terrain | None = None,
    winter: Winter | None = None,
    enemy: str | None = None,
    alongside: str | None = None,
    defending: bool = False,
) -> Recommendation:
    """The most of `focus` that the budget keeps or, given an `enemy`, the best army against it.

    Slots and size default to a duke's in that era. `alongside` fights beside the recruits, and
    takes nothing from the budget or the slots.
    """
    slots = era.duke_slots if slots is None else slots
    size = era.regiment_size if size is None else size
    _check(budget, slots, size)
    if enemy is None and (alongside or defending):
        raise InputError("“alongside” and “defending” describe a battle, so name an enemy too.")
    culture = _Culture(
        era,
        find_unlocks(roster, traditions, "tradition"),
        find_unlocks(roster, innovations, "innovation"),
    )
    today, further, offered = _markets(roster, culture, per, budget, slots, size)
    opposition = None
    if enemy is not None:
        foes = parse_army(roster, enemy, "Enemy")
        terrain = terrain or Terrain.PLAINS
        allies = parse_army(roster, alongside, "Alongside") if alongside else None
        opposition = Opposition(foes, allies, defending, era, terrain, winter)
    adviser = _Adviser(focus, era, terrain, winter, opposition)
    plan, proved, tried = adviser.choose(today)
    better = adviser.choose(further, start=plan)[0] if offered else plan
    if _gain(plan, better) > 0 and not any(culture.lacks(g.regiment) for g in better.groups):
        plan = better  # the wider search came on something that the first one missed
    return Recommendation(
        plan=plan,
        proved=proved,
        armies_tried=tried,
        next_tradition=_next_tradition(plan, better, culture, offered),
        out_of_reach=tuple(culture.teased(roster)),
        opposition=opposition,
        per=per,
        focus=focus,
        era=era,
        terrain=terrain,
        winter=winter,
        slots=slots,
        size=size,
        traditions=culture.traditions,
        innovations=culture.innovations,
    )


def _check(budget: float, slots: int, size: int) -> None:
    if not 0 < budget <= MAX_BUDGET:
        raise InputError(f"The budget must be above 0 and at most {MAX_BUDGET:,}.")
    if not (1 <= slots <= MAX_SLOTS and 1 <= size <= MAX_SIZE):
        raise InputError(f"Slots run from 1 to {MAX_SLOTS}, and sizes from 1 to {MAX_SIZE}.")


def _markets(
    roster: Roster, culture: _Culture, per: Per, budget: float, slots: int, size: int
) -> tuple[Market, Market, list[str]]:
    """What is for sale today; what is with any one more tradition; and those traditions."""
    priced = [
        (regiment, price)
        for regiment in roster.men_at_arms
        if regiment.exists_in(culture.era)
        and (price := per.price(roster, regiment, culture.era)) is not None
    ]
    unlocked = [(regiment, price) for regiment, price in priced if not culture.lacks(regiment)]
    if not unlocked:
        raise InputError("You can recruit nothing that has a price in this data. Add traditions.")
    regiment, price = min(unlocked, key=lambda found: found[1])
    if price > budget + 1e-9:
        raise InputError(
            f"A budget of {budget:g} keeps nothing. The cheapest stack that you can recruit, "
            f"{regiment.name}, takes {price:g}."
        )
    locked = [
        (regiment, price)
        for regiment, price in priced
        if regiment.traditions and not set(regiment.traditions) & set(culture.traditions)
    ]
    offered = sorted({name for regiment, _ in locked for name in regiment.traditions})

    def market(goods: list[tuple[Regiment, float]], offers: list[list[bool]]) -> Market:
        regiments, prices = zip(*goods, strict=True)
        return Market(regiments, np.array(prices), budget, slots, size, np.array(offers))

    always = [True] * len(unlocked)
    offers = [always + [name in each.traditions for each, _ in locked] for name in offered]
    return market(unlocked, [always]), market(unlocked + locked, offers), offered


@dataclass(frozen=True, slots=True)
class _Adviser:
    focus: Measure
    era: Era
    terrain: Terrain | None
    winter: Winter | None
    opposition: Opposition | None

    def choose(self, market: Market, start: Plan | None = None) -> tuple[Plan, bool, int]:
        """The best plan found, whether it is proved best, and how many armies fought."""
        if self.opposition is None:
            purchase, proved = market.best(self._values(market, self.focus))
            if not purchase.any():
                raise InputError(f"Nothing that you can afford has any {self.focus} there.")
            return self._plan(market, purchase), proved, 0

        trials = Trials(market, self.opposition)
        everything = market.every_purchase(ALL_UP_TO)
        if everything is not None:
            trials.judge(everything)
        elif start is None:
            trials.improve(np.array([market.best(self._values(market, f))[0] for f in _FOCUSES]))
        else:
            stacks = {group.regiment.name: round(group.stacks) for group in start.groups}
            kept = [stacks.get(regiment.name, 0) for regiment in market.regiments]
            trials.improve(np.array([kept, market.best(self._values(market, self.focus))[0]]))
        plan = self._plan(market, trials.purchases[0])
        verdict = _verdict(plan, float(trials.margins[0]), self.opposition)
        return replace(plan, verdict=verdict), everything is not None, len(trials.purchases)

    def _values(self, market: Market, measure: Measure) -> Floats:
        stats = (
            (each.stats(era=self.era, terrain=self.terrain, winter=self.winter), each.stack)
            for each in market.regiments
        )
        return np.array([measure.of(*each) for each in stats])

    def _plan(self, market: Market, purchase: Ints) -> Plan:
        slots = []
        for at in np.argsort(-purchase, kind="stable"):
            for left in range(purchase[at], 0, -market.size):
                stacks = min(left, market.size)
                slots.append(Slot(market.regiments[at], stacks, float(stacks * market.prices[at])))
        return Plan(tuple(slots), float(self._values(market, self.focus) @ purchase), None)


def _verdict(plan: Plan, margin: float, against: Opposition) -> Verdict:
    own = Army(plan.groups + (against.alongside.groups if against.alongside else ()))
    sides = (against.enemy, own) if against.defending else (own, against.enemy)
    fought = fight(*sides, terrain=against.terrain, winter=against.winter, era=against.era)
    fate = fought.defender if against.defending else fought.attacker
    return Verdict(margin, fate.wins, fought.battles)


def _gain(plan: Plan, better: Plan) -> float:
    if plan.verdict and better.verdict:
        return better.verdict.margin - plan.verdict.margin
    return better.score / plan.score - 1


def _next_tradition(
    plan: Plan, better: Plan, culture: _Culture, offered: Collection[str]
) -> NextTradition | None:
    gain = _gain(plan, better)
    new = [group.regiment for group in better.groups if culture.lacks(group.regiment)]
    if gain < 1e-9 or not new:
        return None
    traditions = (name for name in offered if all(name in each.traditions for each in new))
    to_learn = {name for each in new for name in each.innovations if name in culture.lacks(each)}
    return NextTradition(tuple(traditions), tuple(sorted(to_learn)), better, gain)
