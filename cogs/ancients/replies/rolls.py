"""How one roll of battle dice reads: its odds, the table, and a real throw."""

from collections.abc import Callable

from bot.reply import Reply, facts, section, table
from engine.ancients import HitTable, Hitting, RollOdds, Throw
from engine.ancients.faces import MOST_DICE
from engine.ancients.rolls import Colour
from engine.common.numbers import chance
from engine.common.words import counted
from engine.dice import Distribution

_SYMBOLS = {"green": "🟢", "blue": "🔷", "red": "🟥", "swords": "⚔️", "helmet": "🪖", "flag": "🚩"}
_HALVES = (range(1, 5), range(5, 9))  # four columns of chances fit a phone


def table_reply(found: HitTable) -> Reply:
    def grids(cell: Callable[[Distribution, int], float], fewest: int) -> list[str]:
        return [
            table(
                [
                    ["Hits", *(counted(dice, "die", "dice") for dice in half)],
                    *(
                        [hits, *(_short(cell(found.by_dice[dice], hits)) for dice in half)]
                        for hits in range(fewest, _most_shown(found.by_dice[half[-1]]) + 1)
                    ),
                    *[["Mean", *(f"{found.by_dice[dice].mean:.2f}" for dice in half)]] * fewest,
                ]
            )
            for half in _HALVES
        ]

    return Reply(
        f"Each die averages {found.by_dice[1].mean:.2f} hits, on {found.hitting.describe()}.",
        [
            section("At least so many hits", *grids(Distribution.at_least, 1)),
            section("Exactly so many hits", *grids(Distribution.exactly, 0)),
        ],
        footer=_assumed(found.hitting),
    )


def odds_reply(odds: RollOdds) -> Reply:
    hits, dice = odds.hits, counted(odds.dice, "die", "dice")
    if odds.blocks is None:
        answer = f"{chance(hits.at_least(1))} to hit at least once with {dice}."
    else:
        blocks = counted(odds.blocks, "block")
        answer = f"{chance(hits.at_least(odds.blocks))} to wipe out {blocks} with {dice}."
    rows = [
        (count, chance(hits.exactly(count)), chance(hits.at_least(count)))
        for count in range(_most_shown(hits) + 1)
    ]
    who = "a flag forces a retreat" if odds.blocks is None else "the target survives and retreats"
    return Reply(
        answer,
        [
            f"{hits.mean:.2f} hits on average, on {odds.hitting.describe()}.",
            table([("Hits", "Exactly", "At least"), *rows], align=">"),
            "" if odds.retreats is None else f"{chance(odds.retreats)} that {who}.",
        ],
        footer=_assumed(odds.hitting),
    )


def throw_reply(thrown: Throw, hitting: Hitting, target: Colour | None) -> Reply:
    hits = thrown.hits
    if target or len(set(hits.values())) == 1:
        answer = f"{counted(hits[target or 'green'], 'hit')} on {target or 'any colour'}"
    else:
        answer = "Hits: " + ", ".join(f"{count} on {colour}" for colour, count in hits.items())
    flags = f"; {counted(thrown.flags, 'flag')}" if thrown.flags else ""
    return Reply(
        f"{answer}{flags}.",
        [
            "  ".join("→".join(_SYMBOLS[face] for face in run) for run in thrown.dice),
            ", ".join(" then ".join(run) for run in thrown.dice).capitalize(),
        ],
        footer=facts(f"Hitting on {hitting.describe()}", _assumed(hitting)),
    )


def _most_shown(hits: Distribution) -> int:
    """An elephant's hits have no end, so its tables stop here."""
    return min(hits.maximum, MOST_DICE)


def _short(p: float) -> str:
    return "-" if not p else "<0.01%" if p < 0.0001 else chance(p)


def _assumed(hitting: Hitting) -> str:
    notes = {
        f"The target ignores {counted(hitting.ignore_swords, 'sword')}": hitting.ignore_swords,
        "Swords do not hit here anyway": hitting.ignore_swords and not hitting.swords,
        f"The target ignores {counted(hitting.ignore_flags, 'flag')}": hitting.ignore_flags,
        "An elephant's re-rolls have no limit": hitting.elephant,
        "Helmets hit as you asked, though by the rules an elephant's never do": (
            hitting.elephant and hitting.helmets
        ),
        "Each flag is one hit": hitting.flags,
    }
    return facts(*(note for note, applies in notes.items() if applies))
