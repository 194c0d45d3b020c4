"""The rules a second time, die face by die face, sharing nothing with the engine.

A state is the wounds that each model has left, and the one-use rules that are spent. `extras` are
modifiers by their spelling; those in `SHARED` are the whole attack's.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product

D6 = range(1, 7)
VALUES = {"1": [1], "2": [2], "3": [3], "D3": [1, 2, 3]}

ONE_HIT, ONE_WOUND = "reroll one hit roll", "reroll one wound roll"
ONE_DAMAGE, ONE_SAVE, BLANK = "reroll one damage roll", "reroll one save", "ignore one failed save"
SHIELD = "2++ until it fails"
SIX_HIT, SIX_WOUND, SIX_DAMAGE = (f"one {roll} roll is a 6" for roll in ("hit", "wound", "damage"))
SHARED = (
    SIX_HIT,
    SIX_WOUND,
    SIX_DAMAGE,
    ONE_HIT,
    ONE_WOUND,
    ONE_DAMAGE,
    ONE_SAVE,
    BLANK,
    "reroll saves",
    "reroll save 1s",
)
EXTRAS = (
    *("reroll damage", "reroll attacks", "reroll hit 1s", "-1 to wound if S>T", "hits on 4+"),
    *(
        "+2 AP on critical wounds",
        "+1 damage on critical wounds",
        "1 mortal wound per critical hit",
    ),
    *("Conversion, long range", "only wounded on 4+", "ignore invulnerable saves"),
)


@dataclass(frozen=True)
class Gun:
    attacks: str
    skill: int
    strength: int
    ap: int
    damage: str
    lethal: bool
    sustained: bool
    devastating: bool
    twin: bool
    precision: bool
    critical: int
    extras: frozenset = frozenset()

    def __str__(self):
        abilities = {
            "Lethal Hits": self.lethal,
            "Sustained Hits 1": self.sustained,
            "Devastating Wounds": self.devastating,
            "Twin-linked": self.twin,
            "Precision": self.precision,
            f"Anti {self.critical}+": self.critical < 6,
        }
        listed = ", ".join(
            [*(name for name, has in abilities.items() if has), *sorted(self.extras)]
        )
        stats = f"A:{self.attacks} BS{self.skill}+ S{self.strength} AP-{self.ap} D:{self.damage}"
        return f"{stats} [{listed}]"


@dataclass(frozen=True)
class Model:
    toughness: int
    save: int
    wounds: int
    pain: int
    character: bool
    shield: bool = False
    hurt: bool = False

    @property
    def left(self):
        return max(1, self.wounds - self.hurt)

    def __str__(self):
        parts = {
            f"{self.pain}+++": self.pain < 7,
            "character": self.character,
            SHIELD: self.shield,
            f"with {self.left} wounds left": self.hurt,
        }
        extras = " ".join(part for part, has in parts.items() if has)
        return f"T{self.toughness} Sv{self.save}+ W{self.wounds} {extras}"


def then(states, outcomes):
    """Each state's chance, shared among `outcomes(state)`."""
    after = Counter()
    for state, chance in states.items():
        for result, share in outcomes(state).items():
            after[result] += chance * share
    return after


def evenly(results):
    results = list(results)
    return {result: times / len(results) for result, times in Counter(results).items()}


def times(number, states, outcomes):
    for _ in range(number):
        states = then(states, outcomes)
    return states


def roll_each(number, passes, again, spare, six, spent):
    """The chance of each (successes, criticals, spent). `passes(die)` is 0, 1, or 2 if critical."""

    def one(state):
        made, criticals, spent = state
        if six and six not in spent:
            return {(made + 1, criticals + 1, spent | {six}): 1}
        results = []
        for die, second in product(D6, D6):
            if again(die):
                result, after = passes(second), spent
            elif not passes(die) and spare and spare not in spent:
                result, after = passes(second), spent | {spare}
            else:
                result, after = passes(die), spent
            results.append((made + (result > 0), criticals + (result == 2), after))
        return evenly(results)

    return times(number, {(0, 0, spent): 1}, one)


class Attack:
    """One gun, from the state that it starts in."""

    def __init__(self, gun, models, left, edition):
        self.gun, self.models, self.edition, self.has = (
            gun,
            models,
            edition,
            gun.extras.__contains__,
        )
        counted = [m for m, wounds in zip(models, left, strict=True) if wounds or edition == 10]
        self.toughness = max(
            m.toughness for m in [m for m in counted if not m.character] or counted
        )
        characters = [n for n, model in enumerate(models) if model.character]
        aims = gun.precision and 0 < len(characters) < len(models)
        self.picked = [n for n in characters if left[n] and aims][: 1 if edition == 11 else None]
        self.meant_for = models[characters[0] if aims else 0]
        self.shields = not self.has("ignore invulnerable saves")
        self.rerolls_saves = not (self.shields and any(model.shield for model in models))

    def held(self, rule):
        return rule if self.has(rule) else None

    def hit(self, die):
        needs = 4 if self.has("hits on 4+") else self.gun.skill
        critical = die == 6 or (self.has("Conversion, long range") and die >= 4)
        return 0 if die < needs else 2 if critical else 1

    def wound(self, die):
        s, t = self.gun.strength, self.toughness
        needs = 2 if s >= 2 * t else 3 if s > t else 4 if s == t else 6 if 2 * s <= t else 5
        if die == 1 or (die < 4 and self.has("only wounded on 4+")):
            return 0
        penalty = self.has("-1 to wound if S>T") and s > t
        return 2 if die >= self.gun.critical else int(die - penalty >= needs)

    def wound_again(self, die):
        return self.gun.twin and not self.wound(die)

    def fails(self, model, die, critical=False):
        ap = self.gun.ap + 2 * (critical and self.has("+2 AP on critical wounds"))
        return die == 1 or die - ap < model.save

    def save_again(self, model, die, critical=False):
        failed = self.has("reroll saves") and self.fails(model, die, critical)
        return self.rerolls_saves and (failed or (self.has("reroll save 1s") and die == 1))

    def save_die(self, model, critical=False):
        pairs = product(D6, D6)
        return evenly(b if self.save_again(model, a, critical) else a for a, b in pairs)

    def takes_lethal(self):
        def unsaved(critical):
            dice = self.save_die(self.meant_for, critical).items()
            return sum(p for die, p in dice if self.fails(self.meant_for, die, critical))

        worth = (0, unsaved(False), 1 if self.gun.devastating else unsaved(True))
        pairs = product(D6, D6)
        rolling = sum(worth[self.wound(b if self.wound_again(a) else a)] for a, b in pairs) / 36
        return self.gun.lethal and (self.edition == 10 or rolling <= worth[1] + 1e-9)

    def wounds_made(self, spent):
        """The chance of each (ordinary wounds, critical wounds, critical hits, spent)."""
        values, lethal = VALUES[self.gun.attacks], self.takes_lethal()
        low = sum(values) / len(values) if self.has("reroll attacks") else 0
        attacks = evenly(b if a < low else a for a, b in product(values, values))

        def hits(number):
            def again(die):
                return die == 1 and self.has("reroll hit 1s")

            return roll_each(number, self.hit, again, self.held(ONE_HIT), self.held(SIX_HIT), spent)

        def wounds(state):
            made, sixes, spent = state
            number = made + sixes * self.gun.sustained - sixes * lethal
            spare = self.held(ONE_WOUND), self.held(SIX_WOUND)
            rolled = roll_each(number, self.wound, self.wound_again, *spare, spent)
            return then(rolled, lambda w: {(w[0] - w[1] + sixes * lethal, w[1], sixes, w[2]): 1})

        return then(then(attacks, hits), wounds)

    def victim(self, left, aimed=True):
        order = (*(self.picked if aimed else ()), *range(len(left)))
        return next((n for n in order if left[n]), None)

    def lose(self, left, victim, damage, spent):
        def after(lost):
            return {((*left[:victim], max(0, left[victim] - lost), *left[victim + 1 :]), spent): 1}

        return then(felt(damage, self.models[victim].pain), after)

    def damage(self, state, critical=False):
        left, spent = state
        if (victim := self.victim(left)) is None:
            return {state: 1}
        model, values = self.models[victim], VALUES[self.gun.damage]
        enough = model.left if model.pain == 7 else 99
        bonus = critical and self.has("+1 damage on critical wounds")
        rolls = []
        for first, second in product(values, values):
            low = first < min(sum(values) / len(values), enough)
            if len(values) > 1 and self.has(SIX_DAMAGE) and SIX_DAMAGE not in spent:
                rolls.append((max(values), spent | {SIX_DAMAGE}))
            elif low and self.has("reroll damage"):
                rolls.append((second, spent))
            elif low and self.has(ONE_DAMAGE) and ONE_DAMAGE not in spent:
                rolls.append((second, spent | {ONE_DAMAGE}))
            else:
                rolls.append((first, spent))
        return then(evenly(rolls), lambda roll: self.lose(left, victim, roll[0] + bonus, roll[1]))

    def save(self, state, die=None, critical=False):
        """One wound, with its save die if that is already rolled."""
        left, spent = state
        if (victim := self.victim(left)) is None:
            return {state: 1}
        model = self.models[victim]
        if die is None:
            return then(self.save_die(model, critical), lambda d: self.save(state, d, critical))
        if model.shield and self.shields and SHIELD not in spent and self.fails(model, 2, critical):
            return self.unsaved((left, spent | {SHIELD}), critical) if die == 1 else {state: 1}
        if not self.fails(model, die, critical):
            return {state: 1}
        fresh = not self.save_again(model, 1) and not self.fails(model, 6, critical)
        if fresh and self.has(ONE_SAVE) and ONE_SAVE not in spent:
            return then(evenly(D6), lambda d: self.save((left, spent | {ONE_SAVE}), d, critical))
        return self.unsaved(state, critical)

    def unsaved(self, state, critical):
        if self.has(BLANK) and BLANK not in state[1]:
            return {(state[0], state[1] | {BLANK}): 1}
        return self.damage(state, critical)

    def saves(self, state, number):
        if self.edition == 10:
            return times(number, {state: 1}, self.save)
        die = self.save_die(self.models[self.victim(state[0])])
        rolls = times(
            number, {(): 1}, lambda dice: then(die, lambda d: {tuple(sorted((*dice, d))): 1})
        )

        def in_turn(dice):
            states = {state: 1}
            for face in dice:
                states = then(states, lambda now, face=face: self.save(now, face))
            return states

        return then(rolls, in_turn)

    def critical_wound(self, state):
        return self.damage(state, True) if self.gun.devastating else self.save(state, None, True)

    def mortal_wound(self, state):
        victim = self.victim(state[0], aimed=False)
        return {state: 1} if victim is None else self.lose(state[0], victim, 1, state[1])

    def sets_criticals_apart(self):
        saves = any(self.fails(m, d, True) != self.fails(m, d) for m in self.models for d in D6)
        return self.gun.devastating or saves or self.has("+1 damage on critical wounds")


@cache
def felt(damage, pain):
    rolls = product(D6, repeat=damage) if pain < 7 else [[1] * damage]
    return evenly(sum(roll < pain for roll in dice) for dice in rolls)


@cache
def fire(guns, models, state, edition):
    """The chance of each state. No two of the guns may make identical attacks."""
    if not guns or not any(state[0]):
        return {state: 1}
    attack = Attack(guns[0], models, state[0], edition)
    mortals = attack.has("1 mortal wound per critical hit")
    waits = edition == 10 and (attack.gun.devastating or mortals)

    def others(states):
        return then(states, lambda now: fire(guns[1:], models, now, edition))

    def resolve(made):
        ordinary, criticals, sixes, spent = made
        if not attack.sets_criticals_apart():
            ordinary, criticals = ordinary + criticals, 0
        states = attack.saves((state[0], spent), ordinary)
        states = times(criticals, others(states) if waits else states, attack.critical_wound)
        return times(sixes * mortals, states, attack.mortal_wound)

    states = then(attack.wounds_made(state[1]), resolve)
    return states if waits else others(states)
