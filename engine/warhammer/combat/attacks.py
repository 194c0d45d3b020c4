"""The questions that a player asks: what dies, exactly or by rolling, and how much on average."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine import InputError
from engine.common.names import quoted
from engine.dice import Distribution
from engine.warhammer.combat.exact import mean_wounds, work_out
from engine.warhammer.combat.outcome import Outcome, Result, Unused
from engine.warhammer.combat.plan import Plan, make_plan
from engine.warhammer.combat.simulator import roll_out, rolls_in
from engine.warhammer.profiles import Modifiers, Phase, Rule, Target, Weapon

MAX_TRIALS = 1_000_000
MAX_ROLLS = 60_000_000  # trials times attacks, more or less

_NO_HAZARDS = Distribution.constant(0)


def attack(
    weapons: Sequence[Weapon],
    target: Target,
    *,
    modifiers: Modifiers = (),
    edition: int = 11,
    phase: Phase | None = None,
) -> Outcome:
    """The exact odds when the weapons attack the target in turn.

    With a `phase`, weapons of the other phase are left out. Without, each is used as its line
    says, and shoots if it does not say.
    """
    used, notes = in_phase(weapons, phase)
    return _outcome(make_plan(used, target, modifiers, edition, phase), used, modifiers, notes)


def simulate(
    weapons: Sequence[Weapon],
    target: Target,
    *,
    trials: int,
    seed: int | None = None,
    modifiers: Modifiers = (),
    edition: int = 11,
    phase: Phase | None = None,
) -> Outcome:
    """What `attack` works out, found by rolling it `trials` times. A seed repeats a run."""
    used, notes = in_phase(weapons, phase)
    plan = make_plan(used, target, modifiers, edition, phase)
    most = min(MAX_TRIALS, int(MAX_ROLLS / rolls_in(plan)))
    if not 1 <= trials <= most:
        raise InputError(f"For these attacks, trials must be from 1 to {most:,}.")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    if seed < 0:
        raise InputError("A seed cannot be negative.")
    rng = np.random.default_rng(seed)
    outcome = _outcome(plan, used, modifiers, notes, lambda each: roll_out(each, trials, rng))
    return replace(outcome, trials=trials, seed=seed)


def expected_damage(
    weapons: Sequence[Weapon],
    target: Target,
    *,
    modifiers: Modifiers = (),
    edition: int = 11,
    phase: Phase | None = None,
) -> float:
    """The mean wounds lost in `attack`, for a fraction of its work. It is 0 with no weapons."""
    used = [weapon for weapon in weapons if not phase or weapon.phase in (None, phase)]
    return mean_wounds(make_plan(used, target, modifiers, edition, phase)) if used else 0.0


def in_phase(weapons: Sequence[Weapon], phase: Phase | None) -> tuple[list[Weapon], list[str]]:
    """The weapons used in this phase, and notes on the rest."""
    if phase is None:
        mixed = {"melee", "shooting"} <= {weapon.phase for weapon in weapons}
        return list(weapons), ["Shooting and melee weapons are both counted."] * mixed
    used = [weapon for weapon in weapons if weapon.phase in (None, phase)]
    if weapons and not used:
        sign = "BS or a range" if phase == "melee" else "WS"
        raise InputError(f"No weapon here is for {phase}: each has {sign}.")
    others = [quoted(w.name) if w.name else "a weapon" for w in weapons if w not in used]
    return used, [f"Left out, as not for {phase}: {', '.join(others)}."] * bool(others)


def _outcome(
    plan: Plan,
    weapons: list[Weapon],
    modifiers: Modifiers,
    notes: list[str],
    method: Callable[[Plan], Result] = work_out,
) -> Outcome:
    result = method(plan)
    single = len(weapons) == 1 and plan.aimed[0].mortal_wounds == plan.mortal_wounds
    alone = [result.toll] if single else [method(plan.alone(each)).toll for each in plan.aimed]
    rolls = sum(w.count for w, each in zip(weapons, plan.aimed, strict=True) if each.hazardous)
    fails = plan.edition.hazard_fails_on / 6
    if len(plan.pools) < len(weapons):
        notes.append("Weapons that make identical attacks are rolled together, as one pool.")
    return Outcome(
        weapons=tuple(weapons),
        target=plan.target,
        modifiers=tuple(modifiers),
        edition=plan.edition.number,
        total=result.toll,
        alone=tuple(alone),
        slain_by_group=result.slain_by_group,
        steps=result.steps,
        hazards=Distribution.binomial(rolls, fails) if rolls else _NO_HAZARDS,
        unused=unused_in(plan, weapons, modifiers),
        notes=tuple(dict.fromkeys([*(note for w in weapons for note in w.notes), *notes])),
    )


def unused_in(plan: Plan, weapons: list[Weapon], modifiers: Modifiers) -> tuple[Unused, ...]:
    unused = []
    for weapon, aimed in zip(weapons, plan.aimed, strict=True):
        reasons, profile = dict(aimed.unused), aimed.pool.profile
        if profile.lethal and not profile.takes_lethal(
            profile.wound(profile.strength.most, plan.toughness(profile, 0))
        ):
            lethal = [a for a in (*weapon.abilities, *modifiers) if a.rule is Rule.LETHAL_HITS]
            unused.append(Unused(lethal[0], "declined, to roll for Devastating Wounds", weapon))
        unused += [Unused(a, reasons[a], weapon) for a in weapon.abilities if a in reasons]
    theirs = [ability for group in plan.target.groups for ability in group.abilities]
    shared = dict.fromkeys((*modifiers, *theirs))
    unused += [
        Unused(ability, plan.aimed[0].unused[ability])
        for ability in shared
        if all(ability in aimed.unused for aimed in plan.aimed)
    ]
    if not (plan.mortal_wounds or any(pool.profile.has_mortals for pool in plan.pools)):
        idle = [a for a in shared if a.rule is Rule.MORTAL_FEEL_NO_PAIN]
        unused += [Unused(ability, "there are no mortal wounds") for ability in idle]
    return tuple(unused)
