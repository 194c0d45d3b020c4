"""The same attack with real dice, many trials at once. It uses none of the exact method.

Arrays of dice have a row for each die and a column for each trial. A trial with fewer dice than
there are rows has zeros in the rest, which pass no test.
"""

from collections import Counter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.dice import Distribution
from engine.warhammer.combat.outcome import Result, Steps, Toll
from engine.warhammer.combat.plan import Plan
from engine.warhammer.combat.sequence import Damage, Pool, Profile, Test
from engine.warhammer.profiles import NO_SAVE, Roll

Dice: TypeAlias = NDArray[np.int8]
Counts: TypeAlias = NDArray[np.int16]
Trials: TypeAlias = NDArray[np.int64]

_DICE_AT_ONCE = 2_000_000
_TRIALS_AT_ONCE = 25_000
_ENDLESS = 2**30


def _count(passed: NDArray[np.bool_]) -> Counts:
    total: Counts = passed.sum(axis=0, dtype=np.int16)
    return total


class _Table:
    """A batch of trials, each with its own copy of the target."""

    def __init__(self, plan: Plan, trials: int, rng: np.random.Generator) -> None:
        self.plan, self.trials, self.rng = plan, trials, rng
        self.steps: Counter[str] = Counter()
        groups = plan.target.groups
        models = [(n, g) for n, g in enumerate(groups) for _ in range(g.count)]
        self.nobody = len(models)  # stands in for a model once a queue is empty
        self.group_of = np.array([number for number, _ in models] + [len(groups) - 1])
        self.wounds_of = np.array([g.wounds or _ENDLESS for _, g in models] + [0], dtype=np.int32)
        self.guards = sum(not group.is_character for _, group in models)
        self.next_of = np.minimum(np.arange(self.nobody + 1) + 1, self.nobody)
        self.next_of[self.guards - 1] = self.nobody
        # Two queues, end to end: each trial's first living bodyguard, then its first character.
        self.model = np.repeat([0 if self.guards else self.nobody, self.guards], trials)
        self.left = self.wounds_of[self.model]
        self.lost = np.zeros(trials, dtype=np.int32)
        self.everyone = np.arange(trials)

    def d6(self, *shape: int) -> Dice:
        return self.rng.integers(1, 7, shape, dtype=np.int8)

    def handful(self, counts: Counts) -> Dice:
        rows = np.arange(counts.max(initial=0), dtype=np.int16)[:, None]
        dice: Dice = self.d6(len(rows), len(counts)) * (rows < counts)
        return dice

    def roll(self, roll: Roll, *shape: int) -> Counts:
        total = np.full(shape, roll.plus, dtype=np.int16)
        for _ in range(roll.dice):
            total += self.rng.integers(1, roll.sides + 1, shape, dtype=np.int8)
        return total

    def roll_each(self, roll: Roll, counts: Counts) -> Counts:
        """The sum of `counts` rolls."""
        total: Counts = counts * np.int16(roll.plus)
        for _ in range(roll.dice):
            dice = self.handful(counts)
            total += (dice if roll.sides == 6 else (dice + 1) // 2).sum(axis=0, dtype=np.int16)
        return total

    def test(self, test: Test, counts: Counts) -> tuple[Counts, Counts]:
        """The ordinary and the critical successes."""
        dice = self.handful(counts)
        kept = _count(dice >= max(test.needs, test.keeps))
        criticals = _count(dice >= test.critical)
        if test.keeps > 1:
            dice = self.handful(counts - _count(dice >= test.keeps))
            kept += _count(dice >= test.needs)
            criticals += _count(dice >= test.critical)
        return kept - criticals, criticals

    def wounds(self, profile: Profile, attacks: Counts, wound: Test) -> tuple[Counts, Counts]:
        """The ordinary and the critical wounds that some attacks make."""
        hits, lethal = attacks, np.zeros_like(attacks)
        if profile.hit:
            hits, criticals = self.test(profile.hit, attacks)
            hits += criticals + self.roll_each(profile.sustained, criticals)
            lethal = criticals if profile.takes_lethal(wound) else lethal
        ordinary, criticals = self.test(wound, hits - lethal)
        self.steps.update(attacks=int(attacks.sum()), hits=int(hits.sum()))
        return ordinary + lethal, criticals

    def pool_wounds(self, pool: Pool) -> tuple[Counts, Counts]:
        profile = pool.profile
        by_group = [self.plan.toughness(profile, n) for n in range(len(profile.defences))]
        toughness = np.array(by_group)[self.group_of[self.model[self.queue(self.everyone, None)]]]
        attacks: dict[Test, Counts] = {}
        for shots in pool.shots:
            shape = (shots.count, self.trials)
            made = np.maximum(self.roll(shots.roll, *shape) + shots.bonus, 1)
            made += self.roll(shots.rapid, *shape) + shots.blast
            strengths = self.roll(profile.strength, *shape)
            for strength in range(profile.strength.least, profile.strength.most + 1):
                these = (made * (strengths == strength)).sum(axis=0, dtype=np.int16)
                for against in dict.fromkeys(by_group):
                    wound = profile.wound(strength, against)
                    attacks[wound] = attacks.get(wound, 0) + these * (toughness == against)
        rolled = [self.wounds(profile, counts, wound) for wound, counts in attacks.items()]
        totals = np.array(rolled).sum(axis=0, dtype=np.int16)
        return totals[0], totals[1]

    def queue(self, trials: Trials, picked: Trials | None) -> Trials:
        """Where in `model` each trial's next victim is. `picked` is its last chosen character."""
        if self.guards == self.nobody:
            return trials
        on_character = self.model[trials] == self.nobody
        if picked is not None:
            on_character |= self.model[trials + self.trials] <= picked[trials]
        places: Trials = trials + self.trials * on_character
        return places

    def hurt(self, trials: Trials, picked: Trials | None, damages: list[Damage]) -> None:
        """One unsaved attack in each of these trials."""
        places = self.queue(trials, picked)
        if len(set(damages)) == 1:
            felt = self.damage(damages[0], len(trials))
        else:
            groups, felt = self.group_of[self.model[places]], np.zeros(len(trials), np.int16)
            for number, damage in enumerate(damages):
                felt[groups == number] = self.damage(damage, int((groups == number).sum()))
        left = self.left[places]
        self.lost[trials] += np.minimum(felt, left)
        self.left[places] = left - felt
        dead = places[felt >= left]
        self.model[dead] = self.next_of[self.model[dead]]
        self.left[dead] = self.wounds_of[self.model[dead]]

    def damage(self, damage: Damage, number: int) -> Counts:
        rolled, melta = self.roll(damage.roll, number), self.roll(damage.melta, number)
        felt = dealt = np.maximum(damage.modified(rolled, melta), 1)
        if damage.feel_no_pain < NO_SAVE:
            felt = dealt - _count(self.handful(dealt) >= damage.feel_no_pain)
        self.steps.update(damage=int(dealt.sum()), felt=int(felt.sum()))
        return felt

    def saves(self, profile: Profile, wounds: Counts, picked: Trials | None) -> None:
        needs = np.array([defence.save for defence in profile.defences])[self.group_of]
        dice = self.handful(wounds)
        # How many dice show 1, up to 2, and so on: the dice in rising order, without a sort.
        up_to = np.array([wounds - _count(dice > face) for face in range(7)])
        for number, die in enumerate(dice):
            trials = np.flatnonzero(wounds > number)
            need = needs[self.model[self.queue(trials, picked)]]
            if self.plan.edition.pools_saves:
                trials = trials[number < up_to[need - 1, trials]]
            else:
                trials = trials[die[trials] < need]
            self.steps["failed"] += len(trials)
            self.hurt(trials, picked, [defence.damage for defence in profile.defences])

    def mortal_wounds(self, profile: Profile, counts: Counts, trials: Trials) -> None:
        for number in range(counts.max(initial=0)):
            self.hurt(trials[counts > number], None, [d.mortal for d in profile.defences])

    def critical_wounds(self, profile: Profile, counts: Counts, picked: Trials | None) -> None:
        for number in range(counts.max() if profile.has_mortals else 0):
            trials = np.flatnonzero(counts > number)
            if profile.devastating:
                self.steps["devastating"] += len(trials)
                self.hurt(trials, picked, [defence.devastating for defence in profile.defences])
            self.mortal_wounds(profile, self.roll(profile.critical_mortals, len(trials)), trials)

    def play(self) -> None:
        edition, waiting = self.plan.edition, []
        for pool in self.plan.pools:
            profile, picked = pool.profile, None
            if profile.precision:
                first = self.model[self.trials :] if edition.precision_picks_once else self.nobody
                picked = np.minimum(first, np.full(self.trials, self.nobody - 1))
            ordinary, criticals = self.pool_wounds(pool)
            self.steps["wounds"] += int(ordinary.sum() + criticals.sum())
            self.saves(profile, ordinary if profile.devastating else ordinary + criticals, picked)
            if edition.mortals_wait_for_the_unit:
                waiting.append((profile, criticals, picked))
            else:
                self.critical_wounds(profile, criticals, picked)
        for wounds in reversed(waiting):
            self.critical_wounds(*wounds)
        for roll in self.plan.mortal_wounds:
            counts = self.roll(roll, self.trials)
            self.mortal_wounds(self.plan.pools[0].profile, counts, self.everyone)

    def slain(self) -> Trials:
        """The models dead in each group (rows), in each trial."""
        guard, character = self.model.reshape(2, -1)
        rows, before = [], 0
        for group in self.plan.target.groups:
            reached = character if group.is_character else guard
            rows.append(np.clip(reached - before, 0, group.count))
            before += group.count
        return np.array(rows)


def _rolls(pool: Pool) -> float:
    profile = pool.profile
    each = max(
        d.damage.roll.dice + d.damage.most * (d.mortal.feel_no_pain < NO_SAVE)
        for d in profile.defences
    )
    hits = 1 + profile.sustained.most / 2 + profile.strength.dice
    return pool.attacks * hits * (1 + each / 8 + profile.critical_mortals.most)


def rolls_in(plan: Plan) -> float:
    """The work of one trial, where a plain attack is 1."""
    return sum(map(_rolls, plan.pools)) + sum(roll.most for roll in plan.mortal_wounds)


def roll_out(plan: Plan, trials: int, rng: np.random.Generator) -> Result:
    """The plan rolled `trials` times."""
    batch = min(_TRIALS_AT_ONCE, int(_DICE_AT_ONCE / max(map(_rolls, plan.pools))))
    steps: Counter[str] = Counter()
    lost, slain, by_group = [], [], np.zeros(len(plan.target.groups))
    for done in range(0, trials, batch):
        table = _Table(plan, min(batch, trials - done), rng)
        table.play()
        dead = table.slain()
        steps += table.steps
        by_group += dead.sum(axis=1)
        lost.append(table.lost)
        slain.append(dead.sum(axis=0))
    steps["ignored"] = steps["damage"] - steps["felt"]
    steps["wasted"] = steps["felt"] - sum(int(each.sum()) for each in lost)
    names = ("attacks", "hits", "wounds", "devastating", "failed", "damage", "ignored", "wasted")
    return Result(
        Toll(Distribution.of(np.concatenate(lost)), Distribution.of(np.concatenate(slain))),
        tuple((by_group / trials).tolist()),
        Steps(*(steps[name] / trials for name in names)),
    )
