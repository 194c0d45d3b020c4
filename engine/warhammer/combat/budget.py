"""About how long attacks take, so that a question made of many can be refused before it starts.

The figures are seconds on one ordinary core. They were fitted to generated attacks, and are right
to a factor of about two.
"""

from engine import InputError
from engine.warhammer.combat.plan import STEPS, AttackPlan
from engine.warhammer.combat.states import MOST_DENSE

MAX_SECONDS = 4.0

_AIMING = 2e-4  # one weapon, with the unit's rules settled for it
_FIRING = 2e-4  # one pool, apart from its dice
_DENSE_DIE, _SPARSE_DIE = 2e-6, 1.5e-5  # one product of rows and a matrix, apart from its cells
_CELL = 3e-9  # one state of one row in that product
_SAMPLE = 8  # attacks that are seen before the rest are judged by them


def seconds_for(plan: AttackPlan, rows: int = 1, states: int | None = None) -> float:
    """To aim the attack and work it out from so many `rows`, each of so many `states`."""
    states = plan.states if states is None else states
    die = _DENSE_DIE if states <= MOST_DENSE else _SPARSE_DIE
    total, waiting = _AIMING * len(plan.aimed), 0
    for pool in plan.pools:
        profile, spare = pool.profile, pool.profile.spare
        # A pool is fired once for each case that it may face, and each way of spending re-rolls.
        cases = len(set(profile.rolls)) * (2 if profile.precision else 1)
        cases *= 3 ** len({*spare.hit, *spare.wound, *spare.sixes})
        dice = min(pool.attacks * (1 + profile.rolls[0].sustained.most), 8 + pool.attacks * 0.7)
        cells = (states if waiting > 1 else rows * (dice if waiting else 1)) * states * _CELL
        saves = len({strike.save for strike in profile.ordinary}) if plan.edition.pools_saves else 1
        runs = 2 if profile.rolls[0].counts_critical_wounds else 1
        higher_bands = (saves - 1) * (4 * die + cells * dice / 2)
        total += cases * (_FIRING + dice * (runs * (die + cells) + higher_bands))
        waiting += plan.edition.mortals_wait_for_the_unit and profile.has_mortals
    return total * (1 + len(STEPS) / rows if plan.has_choice_of_reroll else 1)  # each is tried


class Budget:
    """Time for many attacks. Once the first few show that it will not do, the rest are refused."""

    def __init__(self, refusal: str) -> None:
        self._refusal = refusal
        self._spent = self._spent_before = 0.0
        self._seen = self._expected = 0

    def expect(self, attacks: int) -> None:
        """Begin a batch of so many attacks that are much alike."""
        self._spent_before, self._seen, self._expected = self._spent, 0, attacks

    def spend(self, seconds: float) -> None:
        """Count one attack of the batch."""
        self._spent += seconds
        self._seen += 1
        each = (self._spent - self._spent_before) / max(self._seen, _SAMPLE)
        # Half, since the first may be the dearest.
        if self._spent + each * max(self._expected - self._seen, 0) / 2 > MAX_SECONDS:
            raise InputError(self._refusal)
