"""A roll's odds as a picture: the chance of each total, above the chance of at least it."""

from dataclasses import replace

import numpy as np

from engine import Chart
from engine.common.charts import BLUE, GREY, ORANGE, Axis, Key, Picture, Plot
from engine.common.formatting import shorten
from engine.dice.answers import Odds, Summary

_BARS = 240
_MOST_MARKED = 40
_UNSEEN = 5e-4
_GUTTER = 84


def odds_chart(odds: Odds) -> Chart:
    """Of the first roll of a line. Totals that do not answer its question are grey."""
    if odds.question:  # a fixed rival is only a number to meet
        odds = replace(odds, contest=None)
    rolls = [odds.roll, *([odds.contest.opponent] if odds.contest else [])]
    colours = (BLUE, ORANGE)[: len(rolls)]
    low = min(_ends(roll)[0] for roll in rolls)
    high = max(_ends(roll)[1] for roll in rolls)
    step = -(-(high - low + 1) // _BARS)
    starts = np.arange(low, high + 1, step, dtype=np.int64)
    edges = range(low, high + step + 1, step)
    tails = np.array([[roll.distribution.at_least(n) for n in edges] for roll in rolls])
    chances = -np.diff(tails)

    title = _title(odds)
    keys = [Key(it.label or it.notation, colour) for it, colour in zip(rolls, colours, strict=True)]
    rolled = " against ".join(roll.notation for roll in rolls)
    if odds.repeats > 1:
        rolled = f"Each single roll of {rolled}"
    picture = Picture(
        title, f"{rolled}, with fair dice", legend=keys if odds.contest else (), height=690
    )
    upper, lower = picture.body.rows(1, 1.1)
    ends = (low - 0.7, starts[-1] + step - 0.3)
    each = Plot(
        picture,
        upper,
        Axis(*ends, whole=True, grid=False),
        Axis(0, 1.05 * chances.max(), share=True),
        title="Chance of each total" if step == 1 else f"Chance of each {step:,} totals",
        gutter=_GUTTER,
    )
    at_least = Plot(
        picture,
        lower,
        Axis(*ends, "Total", whole=True),
        Axis(0, 1.03, share=True),
        title="Chance of at least that total",
        gutter=each.area.left - upper.left,
    )
    bands = odds.question.bands if odds.question else ()
    met = np.array([not bands or any(a <= n <= b for a, b in bands) for n in starts.tolist()])
    for heights, tail, colour in zip(chances, tails, colours, strict=True):
        each.bars(starts, heights * ~met, GREY, step=step)
        each.bars(starts, heights * met, colour, step=step, opacity=0.65 if odds.contest else 1)
        at_least.line(starts, tail[:-1], colour)
        if len(starts) <= _MOST_MARKED:
            at_least.points(starts, tail[:-1], colour, size=13)
    averages = "; ".join(f"{roll.notation[:80]} averages {roll.mean:,.2f}" for roll in rolls)
    return picture.finish(f"{title}. The chance of each total, and of at least it. {averages}.")


def _title(odds: Odds) -> str:
    """The roll is named only if there is room. The line under the title has all of it."""
    name = odds.roll.notation
    if len(name) > (16 if odds.contest or odds.question else 26):
        name = "The roll"
    if odds.contest:
        rival = odds.contest.opponent.notation
        return f"{name} beats {rival if len(rival) <= 14 else 'its rival'}: {odds.contest.win}"
    if odds.question:
        return f"{name}, {shorten(odds.question.words, 17)}: {odds.question.chance}"
    return f"{name}: average {odds.roll.mean:z,.2f}"


def _ends(roll: Summary) -> tuple[int, int]:
    """The totals worth drawing: all of a short range, else those likely enough to see."""
    found = roll.distribution
    if found.maximum - found.minimum <= 40:
        return found.minimum, found.maximum
    return found.quantile(_UNSEEN), found.quantile(1 - _UNSEEN)
