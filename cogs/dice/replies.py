"""How odds and rolls read."""

from bot.interactions.embeds import as_text, clip
from bot.reply import File, Reply, code, facts, plain, table
from engine.dice import Odds, Roll
from engine.dice.answers import Summary
from engine.dice.rolling import Die, Thrown

_NAME = 60
_WORKING = 1500  # characters of dice; more would bury the rest of the reply
_CUT = "Dice that explode are followed until the rest is under 1e-12"


def odds_reply(odds: Odds) -> Reply:
    roll, name = odds.roll, _name(odds.roll.notation, odds.roll.label)
    rolls = [roll]
    if odds.contest:
        rival = odds.contest.opponent
        rolls.append(rival)
        answer = (
            f"{name} against {_name(rival.notation, rival.label)}: "
            f"wins {odds.contest.win}, ties {odds.contest.tie}, loses {odds.contest.lose}."
        )
    elif odds.question:
        answer = f"{odds.question.chance} to roll {clip(odds.question.words, _NAME)} on {name}."
    else:
        answer = f"{name} averages {_number(roll.mean)}."

    exact = all(row.exactly for row in odds.table)
    rows = [(f"{row.total:,}", row.at_least, *[row.exactly] * exact) for row in odds.table]
    return Reply(
        answer,
        [
            *map(plain, odds.notes),
            *map(_summary, rolls),
            f"For {code(clip(roll.notation, _NAME))}:" if odds.contest else "",
            table([("Total", "At least", *["Exactly"] * exact), *rows], align=">"),
        ],
        footer=facts("Exact, not sampled", _CUT * odds.open_ended),
    )


def _summary(roll: Summary) -> str:
    low = "−∞" if roll.minimum is None else f"{roll.minimum:,}"
    high = "∞" if roll.maximum is None else f"{roll.maximum:,}"
    percentiles = [f"{percent}%" for percent in roll.percentiles]
    totals = [f"{total:,}" for total in roll.percentiles.values()]
    grid = [["Percentile", *percentiles], ["Total", *totals]]
    narrow = max(map(len, totals)) <= 3
    return (
        f"{code(roll.notation)} runs from {low} to {high}. Average {_number(roll.mean)}, "
        f"standard deviation {_number(roll.standard_deviation)}.\n"
        + table(grid if narrow else zip(*grid, strict=True))
    )


def roll_reply(roll: Roll) -> Reply:
    answer = f"{_name(roll.notation, roll.label)}: {roll.total:,}"
    luck = f"That beats {roll.beats} of rolls and ties {roll.ties}."
    luck += f" The average is {_number(roll.mean)}."
    if roll.question:
        answer += ", a success" if roll.met else ", a failure"
        luck += f" The chance of {plain(roll.question.words)} was {roll.question.chance}."
    working = "".join(
        _thrown(part) if isinstance(part, Thrown) else _sign(part) for part in roll.working
    )
    files = []
    if len(working) > _WORKING:
        files.append(File("roll.txt", f"{answer}\n{as_text(working)}\n".encode()))
        working = f"{code(roll.notation)}: every die is in the attached file."
    return Reply(answer, [working, luck, *map(plain, roll.notes)], files=files)


def _sign(part: str) -> str:
    return part.replace("*", "×")


def _thrown(thrown: Thrown) -> str:
    return f"{code(thrown.notation)} ({', '.join(map(_die, thrown.dice))})"


def _die(die: Die) -> str:
    """Such as `~~1~~ 4`, `6!`, `6+6+2=14`, `1→2` or `5✓`."""
    shown = "+".join(map(str, die.throws))
    if len(die.throws) > 1:
        shown += f"={die.thrown}"
    if die.value != die.thrown:
        shown += f"→{die.value}"
    shown += "!" * die.exploded + "✓" * die.success
    return " ".join(
        [*(f"~~{face}~~" for face in die.rerolled), shown if die.kept else f"~~{shown}~~"]
    )


def _name(notation: str, label: str) -> str:
    return f"{clip(notation, _NAME)} ({clip(label, 100)})" if label else clip(notation, _NAME)


def _number(value: float) -> str:
    """Two decimals where they are needed, and two figures of a number that they would hide."""
    if 1e-9 < abs(value) < 0.01:
        return f"{value:.2g}"
    return f"{value:z,.2f}".rstrip("0").rstrip(".")
