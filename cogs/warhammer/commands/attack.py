"""`/40k attack` and `/40k compare`."""

from functools import partial
from typing import Literal

from discord.app_commands import Range

from bot.call import Call
from bot.commands import calculator
from bot.reply import Reply
from cogs.warhammer import autocomplete, storage
from cogs.warhammer.replies.attack import attack_reply
from cogs.warhammer.replies.compare import compare_reply
from cogs.warhammer.storage import load_settings
from engine.common.names import suggest
from engine.warhammer import PRESETS
from engine.warhammer.combat.attacks import MAX_TRIALS
from engine.warhammer.combat.comparison import Measure
from engine.warhammer.notation.abilities import COMMON_MODIFIERS
from engine.warhammer.profiles import Phase
from engine.warhammer.questions import (
    AttackAnswer,
    CompareAnswer,
    Context,
    answer_attack,
    answer_compare,
    has_stats,
)

Offers = list[str | tuple[str, str]]


def _last_item(typed: str, marks: str) -> tuple[str, str]:
    item = typed[max(map(typed.rfind, marks)) + 1 :].lstrip()
    return typed.removesuffix(item), item


async def _units(call: Call, typed: str) -> Offers:
    before, item = _last_item(typed, "|")
    if has_stats(item):
        return []
    offers = await autocomplete.imported_units(call, item)
    return [(before + label, before + name) for label, name in offers]


async def _targets(call: Call, typed: str) -> Offers:
    before, item = _last_item(typed, ",;|")
    presets = [] if has_stats(item) else suggest(item, PRESETS)
    offers = [(f"{before}{name} · {PRESETS[name]}", before + name) for name in presets]
    return [*offers, *await _units(call, typed)]


async def _modifiers(_: Call, typed: str) -> Offers:
    """What was typed stays first, or Enter would turn "+2 to hit" into the nearest offer."""
    before, item = _last_item(typed, ",")
    return [*dict.fromkeys([typed, *(before + name for name in suggest(item, COMMON_MODIFIERS))])]


async def _context(
    call: Call, modifiers: str, phase: Phase | None, edition: Literal[10, 11] | None, *texts: str
) -> Context:
    return Context(
        modifiers=modifiers,
        phase=phase,
        edition=edition or (await load_settings(call)).edition,
        libraries=await storage.libraries_named_in(call, *texts),
    )


class AttackCommands:
    @calculator(
        example="/40k attack weapons:10x Bolt rifle A2 BS3+ S4 AP-1 D1 target:5x T4 Sv3+ W2",
        complete={"weapons": _units, "target": _targets, "modifiers": _modifiers},
    )
    async def attack(
        self,
        call: Call,
        weapons: str,
        target: str,
        modifiers: str = "",
        phase: Phase | None = None,
        edition: Literal[10, 11] | None = None,
        trials: Range[int, 1, MAX_TRIALS] | None = None,
        seed: Range[int, 0] | None = None,
    ) -> Reply:
        """Exact odds of what dies when these weapons attack that unit.

        Args:
            weapons: 3x Bolter A2 BS3+ S4 AP0 D1 [Lethal Hits]; the next weapon. Or an imported unit
            target: 5x T4 Sv3+ W2 4++ 5+++ [Infantry], a preset such as marines, or an imported unit
            modifiers: Such as cover, half range, +1 to hit, reroll wounds, -1 damage
            phase: Which weapons attack. By default, all that are typed, or an imported unit's guns
            edition: By default the server's, or the 11th
            trials: Roll the dice this many times instead
            seed: Repeats an earlier run of trials
        """
        weapons, target = await storage.in_full(call, weapons, target)
        context = await _context(call, modifiers, phase, edition, weapons, target)
        job = partial(answer_attack, weapons, target, context, trials, seed)
        repeatable = trials is None or seed is not None
        return attack_reply(*await call.compute_and_draw(job, AttackAnswer.chart, cache=repeatable))

    @calculator(
        example="/40k compare units:5x Plasma A2 BS3+ S8 AP-3 D2 | 5x Melta A1 BS3+ S9 AP-4 Dd6",
        complete={"units": _units, "targets": _targets, "modifiers": _modifiers},
    )
    async def compare(
        self,
        call: Call,
        units: str,
        targets: str = "",
        per_points: bool = False,
        measure: Measure = "wounds",
        modifiers: str = "",
        phase: Phase | None = None,
        edition: Literal[10, 11] | None = None,
    ) -> Reply:
        """Compare units or loadouts against several targets.

        Args:
            units: Imported units or weapons, parted by |. One is Rifles 80 pts: 5x A2 BS3+ S4 D1
            targets: Presets, imported units or stat lines, with | between. By default every preset
            per_points: Show each result per 100 points
            measure: Compare the wounds lost (the default) or the models slain
            modifiers: For every unit, such as cover, half range
            phase: Which weapons attack. By default, all that are typed, or an imported unit's guns
            edition: By default the server's, or the 11th
        """
        units, targets = await storage.in_full(call, units, targets)
        context = await _context(call, modifiers, phase, edition, units, targets)
        job = partial(answer_compare, units, targets, context, measure, per_points)
        return compare_reply(*await call.compute_and_draw(job, CompareAnswer.chart))
