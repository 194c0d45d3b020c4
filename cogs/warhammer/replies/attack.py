"""The reply to `/40k attack`."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from bot.reply import File, Reply, bullets, code, facts, plain, section, table
from engine import Chart
from engine.common.numbers import chance
from engine.dice import Distribution
from engine.warhammer import Outcome, Weapon, write_modifiers, write_weapon
from engine.warhammer.armies import Attacker
from engine.warhammer.combat.charts import figures
from engine.warhammer.combat.editions import edition_numbered
from engine.warhammer.combat.outcome import Unused
from engine.warhammer.notation.abilities import write_ability
from engine.warhammer.notation.targets import write_group
from engine.warhammer.questions import AttackAnswer

_MOST_ROWS = 24
_RARE = 5e-5  # rows that would read as 0.00% or 100.00% are left to the file


def attack_reply(answer: AttackAnswer, chart: Chart) -> Reply:
    exact, outcome = answer.exact, answer.rolled or answer.exact
    target = outcome.target
    by_model = bool(target.wounds) and target.models > 1
    what, odds = ("slain", outcome.total.slain) if by_model else ("wounds", outcome.total.wounds)
    ladder, whole = _at_least(odds, target.models if by_model else target.wounds)
    slain_too = by_model and target.wounds != target.models
    body = [
        section("Models slain, at least" if by_model else "Wounds lost, at least", ladder),
        section("Mean slain in each group", _groups(outcome)),
        section("Step by step, on average", _steps(outcome)),
        section("Wounds lost", _spreads(outcome, "wounds")),
        section("Models slain", _spreads(outcome, "slain")) if slain_too else "",
        section("Mean wounds lost", _beside(answer.rolled, exact)) if answer.rolled else "",
        _read_as(exact, answer.attacker),
        section("Unused", bullets(map(write_unused, exact.unused))),
        section("Notes", bullets(_notes(exact, answer.attacker))),
    ]
    method = f"{outcome.trials:,} trials, seed {outcome.seed}" if answer.rolled else "Exact"
    key = "Numbered rows are each weapon alone; All is all of them in turn"
    footer = facts(f"{outcome.edition}th edition", method, key * (len(outcome.weapons) > 1))
    files = [] if whole else [_every_chance(what, odds)]
    return Reply(_headline(answer), body, footer=footer, chart=chart, files=files)


def _percent(odds: Distribution, least: int) -> str:
    p = odds.at_least(least)
    return "<0.0001%" if 0 < p < 1e-6 else chance(p, against=odds.at_most(least - 1))


def _headline(answer: AttackAnswer) -> str:
    exact, shown = answer.exact.total, (answer.rolled or answer.exact).total
    target = answer.exact.target

    def mean(measure: str) -> str:
        text = figures(getattr(shown, measure).mean)
        return f"{text} (exact: {figures(getattr(exact, measure).mean)})" if answer.rolled else text

    if not target.wounds:
        text = f"{mean('wounds')} wounds lost on average; {_percent(shown.wounds, 1)} to cause any."
    else:
        destroy = _percent(shown.slain, target.models)
        destroy += f" (exact: {_percent(exact.slain, target.models)})" if answer.rolled else ""
        text = (
            f"{mean('slain')} of {target.models} slain on average; {destroy} to destroy the unit."
        )
        if target.models == 1:
            text += f" It loses {mean('wounds')} of {target.wounds} wounds."
    return f"In {answer.rolled.trials:,} trials: {text}" if answer.rolled else text


def _at_least(odds: Distribution, everything: int | None) -> tuple[str, bool]:
    """A table in two columns, and whether it has a row for every number that is likely."""
    low, high = 1, max(odds.maximum, 1)
    if high > _MOST_ROWS // 2:
        low, high = max(odds.quantile(_RARE), 1), max(odds.quantile(1 - _RARE), 1)
    stride = (high - low) // _MOST_ROWS + 1
    numbers = sorted({*range(low, high + 1, stride), everything or low})
    cells = [(str(number), _percent(odds, number)) for number in numbers]
    half = (len(cells) + 1) // 2 if len(cells) > 4 else len(cells)
    pairs = zip_longest(cells[:half], cells[half:])
    rows = [(*left, f"│ {right[0]}", right[1]) if right else left for left, right in pairs]
    return table(rows, align=">><>"), stride == 1


def _every_chance(what: str, odds: Distribution) -> File:
    likely = range(odds.quantile(1e-9), odds.quantile(1 - 1e-9) + 1)
    rows = (f"{n},{odds.exactly(n):.10f},{odds.at_least(n):.10f}\n" for n in likely)
    return File("chances.csv", f"{what},exactly,at least\n{''.join(rows)}".encode())


def _groups(outcome: Outcome) -> str:
    groups = outcome.target.groups
    rows = [
        (group.name or f"Group {number}", f"{slain:.3f}", f"of {group.count}")
        for number, (group, slain) in enumerate(zip(groups, outcome.slain_by_group, strict=True), 1)
    ]
    return table(rows) if len(groups) > 1 else ""


def _steps(outcome: Outcome) -> str:
    steps = outcome.steps
    rows = {
        "Attacks": steps.attacks,
        "Hits": steps.hits,
        "Wounds": steps.wounds,
        "Failed saves": steps.failed_saves,
        "Devastating": steps.devastating or None,
        "Damage": steps.damage,
        "Feel No Pain stops": steps.ignored if steps.ignored > 1e-9 else None,
        "Wasted": steps.wasted,
        "Wounds lost": outcome.total.wounds.mean,
    }
    return table((name, f"{mean:.2f}") for name, mean in rows.items() if mean is not None)


def _rows(outcome: Outcome, measure: str) -> list[tuple[str, Distribution]]:
    each = enumerate(outcome.alone, 1) if len(outcome.alone) > 1 else ()
    tolls = [*((str(number), toll) for number, toll in each), ("All", outcome.total)]
    return [(name, getattr(toll, measure)) for name, toll in tolls]


def _digits(value: float, digits: int) -> str:
    return f"{value:.{max(0, digits - len(str(int(value))))}f}"


def _spreads(outcome: Outcome, measure: str) -> str:
    rows = [
        (
            *(name, _digits(odds.mean, 4), _digits(odds.standard_deviation, 3), odds.minimum),
            *(*map(odds.quantile, (0.25, 0.5, 0.75)), odds.maximum),
        )
        for name, odds in _rows(outcome, measure)
    ]
    return table([("", "Mean", "SD", "Min", "Q1", "Med", "Q3", "Max"), *rows])


def _beside(rolled: Outcome, exact: Outcome) -> str:
    pairs = zip(_rows(rolled, "wounds"), _rows(exact, "wounds"), strict=True)
    rows = [(name, f"{ours.mean:.4f}", f"{true.mean:.4f}") for (name, ours), (_, true) in pairs]
    return table([("", "Rolled", "Exact"), *rows])


def _read_as(outcome: Outcome, attacker: Attacker | None) -> str:
    several = len(outcome.weapons) > 1
    return section(
        "Read as",
        plain(write_attacker(attacker)) if attacker else "",
        *(
            f"{number}: {code(write_weapon(weapon))}" if several else code(write_weapon(weapon))
            for number, weapon in enumerate(outcome.weapons, 1)
        ),
        *(
            f"{'then' if number else 'at'} {code(write_group(group))}"
            for number, group in enumerate(outcome.target.groups)
        ),
        f"with {code(write_modifiers(outcome.modifiers))}" if outcome.modifiers else "",
    )


def write_attacker(attacker: Attacker) -> str:
    return f"{attacker.name} from {attacker.library}, {attacker.phase}, with its best weapons"


def write_unused(unused: Unused) -> str:
    owner = f"{unused.weapon.name}, " if unused.weapon and unused.weapon.name else ""
    return f"{owner}{write_ability(unused.ability)}: {unused.reason}"


def not_counted(weapons: Iterable[Weapon], attackers: Sequence[Attacker]) -> list[str]:
    names = [
        *(name for weapon in weapons for name in weapon.not_counted),
        *(name for attacker in attackers for name in attacker.not_counted),
    ]
    return [f"Not counted: {', '.join(dict.fromkeys(names))}."] if names else []


def _notes(outcome: Outcome, attacker: Attacker | None) -> list[str]:
    notes = [*outcome.notes, *not_counted(outcome.weapons, [attacker] if attacker else [])]
    if not outcome.target.wounds:
        notes.append("The target has no W, so nothing dies and damage has no cap.")
    if outcome.hazards.maximum:
        cost = edition_numbered(outcome.edition).hazard_cost
        notes.append(
            f"Hazardous: {_percent(outcome.hazards, 1)} that a roll fails, and "
            f"{figures(outcome.hazards.mean)} fail on average. Each costs you {cost}."
        )
    return notes
