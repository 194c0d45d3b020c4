"""What each unit is worth: the table's own figure, or the wounds that it should take off the foe.

Computed damage is one round of shooting plus one of melee, each against a fresh target, averaged
over the mix. A buff is valued by attacking again with its modifiers. It raises a table's own
figure in proportion to the damage.
"""

import time
from collections.abc import Sequence
from typing import Literal

from engine import InputError
from engine.common.errors import blaming
from engine.warhammer.armies.opponents import Foe
from engine.warhammer.profiles import Modifiers, Phase
from engine.warhammer.units.fighting import Fight
from engine.warhammer.units.library import PHASES, Pick

Measure = Literal["score", "damage", "computed"]


class Scorer:
    def __init__(
        self,
        measure: Measure,
        foes: Sequence[Foe],
        *,
        phase: Phase | None,
        modifiers: Modifiers,
        edition: Literal[10, 11],
        deadline: float,
    ) -> None:
        self.measure, self.foes = measure, foes
        self._phases = (phase,) if phase else PHASES
        self._modifiers, self._edition, self._deadline = modifiers, edition, deadline
        self._damage: dict[tuple[Pick, Modifiers], float] = {}

    def stated(self, pick: Pick) -> float | None:
        figures = {"score": pick.loadout.score, "damage": pick.loadout.damage}
        return figures.get(self.measure)

    def can_score(self, pick: Pick) -> bool:
        """A datasheet with no weapons does no damage; a row without them just does not say."""
        if self.stated(pick) is not None:
            return True
        datasheet = any(models.defence for models in pick.loadout.models)
        return self.measure != "score" and (pick.loadout.armed or datasheet)

    def score(self, pick: Pick, buffs: Modifiers = ()) -> float:
        stated = self.stated(pick)
        if stated is None:
            return self.damage(pick, buffs)
        if not buffs or not (unaided := self.damage(pick, ())):
            return stated
        return stated * self.damage(pick, buffs) / unaided

    def damage(self, pick: Pick, buffs: Modifiers) -> float:
        if (pick, buffs) not in self._damage:
            if time.monotonic() > self._deadline:
                raise InputError(
                    "That is too many units, buffs and targets to score in time. "
                    "Use fewer targets, or exclude some units."
                )
            with blaming(pick.title):
                self._damage[pick, buffs] = self._attack(pick, self._modifiers + buffs)
        return self._damage[pick, buffs]

    def _attack(self, pick: Pick, modifiers: Modifiers) -> float:
        total = 0.0
        for foe in self.foes:
            for phase in self._phases:
                fight = Fight(foe.target, phase, modifiers, self._edition)
                total += foe.share * fight.damage(fight.weapons(pick))
        return total


def rating(damage: float, weakest: float, strongest: float) -> int:
    """Damage on a scale from 1, for the library's weakest, to 100 for its strongest."""
    return (
        round(1 + 99 * (damage - weakest) / (strongest - weakest)) if strongest > weakest else 100
    )
