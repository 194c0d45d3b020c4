"""The reply to `/40k compare`."""

from string import ascii_uppercase

from bot.reply import Reply, bullets, code, facts, plain, section, table
from cogs.warhammer.replies.attack import not_counted, write_attacker, write_unused
from engine import Chart
from engine.common.charts import shorten
from engine.common.words import series
from engine.warhammer import Comparison, write_modifiers, write_target, write_weapon
from engine.warhammer.combat.charts import figures
from engine.warhammer.notation.targets import target_label
from engine.warhammer.questions import CompareAnswer, Entrant

_ACROSS = 3  # units in one table, for a phone


def compare_reply(answer: CompareAnswer, chart: Chart) -> Reply:
    comparison, entrants = answer.comparison, answer.entrants
    lettered = list(zip(ascii_uppercase, comparison.units, entrants, strict=False))
    weapons = [weapon for entrant in entrants for weapon in entrant.weapons]
    attackers = [entrant.attacker for entrant in entrants if entrant.attacker]
    notes = [*dict.fromkeys(note for weapon in weapons for note in weapon.notes)]
    notes += not_counted([*weapons, *(w for each in attackers for w in each.weapons)], attackers)
    if len(entrants) == 1 and len(weapons) > 1:
        notes.append("These weapons were read as one unit. To compare them, put | between them.")
    body = [
        section(
            f"Mean {comparison.quantity}",
            *(_table(comparison, first) for first in range(0, len(entrants), _ACROSS)),
        ),
        section(
            "Read as",
            *(_entrant(*each) for each in lettered),
            f"with {code(write_modifiers(answer.modifiers))}" if answer.modifiers else "",
        ),
        section("Targets", *(code(write_target(target)) for target in comparison.targets)),
        section(
            "Unused",
            bullets(
                f"{letter}: {write_unused(each)}"
                for letter, unused in zip(ascii_uppercase, comparison.unused, strict=False)
                for each in unused
            ),
        ),
        section("Notes", bullets(notes)),
    ]
    footer = facts(
        f"{answer.edition}th edition",
        "Exact",
        "A target loses no more wounds than it has",
        "* is the best" * (len(entrants) > 1),
    )
    return Reply(_headline(comparison), body, footer=footer, chart=chart)


def _headline(comparison: Comparison) -> str:
    names = [shorten(name, 50) for name in comparison.units]
    if len(names) == 1:
        mean, target = max(
            zip(comparison.means[0], map(target_label, comparison.targets), strict=True)
        )
        return f"{names[0]} does most against {target}: {figures(mean)} {comparison.quantity}."
    wins, count = comparison.wins, len(comparison.targets)
    leaders = [unit for unit, won in enumerate(wins) if won == max(wins)]
    who = series((names[unit] for unit in leaders), most=3)
    best = f"{who} {'is' if len(leaders) == 1 else 'are each'} best"
    best += " for the points" if comparison.per_points else ""
    if count == 1:
        mean, target = comparison.means[leaders[0]][0], target_label(comparison.targets[0])
        return f"{best} against {target}: {figures(mean)} {comparison.quantity}."
    return f"{best} against {max(wins)} of {count} targets."


def _table(comparison: Comparison, first: int) -> str:
    units = range(first, min(first + _ACROSS, len(comparison.units)))
    rows = [["", *(ascii_uppercase[unit] for unit in units)]]
    for number, target in enumerate(comparison.targets):
        best = comparison.best(number) if len(comparison.units) > 1 else []
        cells = ("*" * (unit in best) + figures(comparison.means[unit][number]) for unit in units)
        rows.append([shorten(target_label(target), 30), *cells])
    return table(rows)


def _entrant(letter: str, name: str, entrant: Entrant) -> str:
    points = f" ({entrant.points} pts)" if entrant.points else ""
    if entrant.attacker:
        return f"**{letter}** {plain(write_attacker(entrant.attacker))}{points}"
    lines = "; ".join(map(write_weapon, entrant.weapons))
    title = "" if name.startswith(f"{entrant.weapons[0].count}x ") else f" {plain(name)}"
    return f"**{letter}**{title}{points} {code(lines)}"
