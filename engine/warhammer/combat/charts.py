"""An attack as histograms, and a comparison as a heat map."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from engine import Chart
from engine.common.charts import INK, PALETTE, WIDTH, figure, heat_map, histogram, render, shorten
from engine.dice import Distribution
from engine.warhammer.combat.comparison import Comparison
from engine.warhammer.combat.outcome import Outcome
from engine.warhammer.notation.targets import target_label
from engine.warhammer.notation.weapons import weapon_label

_UNSEEN = 2e-4  # the share of each tail that is too thin to draw
_TOP, _LEFT, _RIGHT = 0.5, 0.62, 0.18  # inches
_TITLE, _TICKS = 0.36, 0.34  # above and below each histogram


def figures(mean: float) -> str:
    """A mean in a few characters, and never as 0 unless it is."""
    if 0 < mean < 0.005:
        return "<0.01"
    return f"{mean:.2f}" if mean < 100 else f"{mean:,.0f}"


def _draw(axes: Axes, odds: Distribution, title: str, colour: str, columns: int) -> None:
    low, high = odds.quantile(_UNSEEN), odds.quantile(1 - _UNSEEN)
    shown = slice(low - odds.minimum, high - odds.minimum + 1)
    histogram(axes, odds.values[shown], odds.chances[shown], colour=colour)
    axes.set_xlim(low - 0.6, max(high, low + 1) + 0.6)
    axes.axvline(odds.mean, color=INK, linewidth=1.2, linestyle=(0, (3, 2)))
    axes.set_title(title, size=12 if columns == 1 else 10.5)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    if columns > 1:
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.tick_params(labelsize=10)


def attack_chart(outcome: Outcome) -> Chart:
    """The total's histograms, then one for each weapon alone. A dashed line marks each mean."""
    total, target = outcome.total, outcome.target
    totals = [("Wounds lost", total.wounds)]
    if target.wounds and target.models > 1:
        totals = [("Models slain", total.slain), *totals][: 1 + (target.wounds > target.models)]
    weapons = outcome.weapons if len(outcome.weapons) > 1 else ()
    across = 2 if len(weapons) <= 12 else 3
    tall, short = (2.1 if weapons or len(totals) > 1 else 3.1), 1.55
    heading = 0.35 if weapons else 0
    height = _TOP + tall * len(totals) + heading + short * -(-len(weapons) // across)
    rolled = f", {outcome.trials:,} trials" if outcome.trials else ""
    fig = figure(
        f"Against {shorten(target_label(target), 38 - len(rolled))}{rolled}", height=height
    )

    def panel(top: float, depth: float, column: int = 0, columns: int = 1) -> Axes:
        width = (WIDTH - _RIGHT) / columns
        left, bottom = column * width + _LEFT, height - top - depth + _TICKS
        size = (width - _LEFT) / WIDTH, (depth - _TITLE - _TICKS) / height
        return fig.add_axes((left / WIDTH, bottom / height, *size))

    for row, (name, odds) in enumerate(totals):
        title = f"{name}{' in total' if weapons else ''}: mean {figures(odds.mean)}"
        _draw(panel(_TOP + row * tall, tall), odds, title, PALETTE[0], 1)
    top = _TOP + tall * len(totals) + heading
    if weapons:
        fig.text(0.025, 1 - (top - 0.05) / height, "Wounds from each weapon alone", weight="bold")
    for number, (weapon, toll) in enumerate(zip(weapons, outcome.alone, strict=False)):
        row, column = divmod(number, across)
        name = shorten(f"{number + 1}. {weapon_label(weapon)}", 21 if across == 2 else 10)
        axes = panel(top + row * short, short, column, across)
        _draw(axes, toll.wounds, f"{name}: {figures(toll.wounds.mean)}", PALETTE[1], across)
    said = " and ".join(f"{name.lower()} (mean {figures(odds.mean)})" for name, odds in totals)
    each = f", and of the wounds from each of {len(weapons)} weapons" if weapons else ""
    return render(fig, f"Histograms of {said}{each}.")


def comparison_chart(comparison: Comparison) -> Chart:
    """A row for each target, shaded against the best unit for it."""
    means = np.array(comparison.means).T
    alone = len(comparison.units) == 1  # then it is the targets that are compared
    best = means.max(axis=None if alone else 1, keepdims=True)
    rows = [shorten(target_label(target), 16) for target in comparison.targets]
    slanted = len(comparison.units) > 4
    letters = 44 // len(comparison.units)
    columns = [
        shorten(name, 16)
        if slanted
        else "\n".join(textwrap.wrap(shorten(name, 2 * letters), letters))
        for name in comparison.units
    ]
    lines = max(name.count("\n") + 1 for name in columns)
    top = 0.6 + (0.09 * max(map(len, columns)) + 0.1 if slanted else 0.2 * lines)
    left, right = 0.2 + 0.095 * max(map(len, rows)), 0.15
    height = top + 0.4 * len(rows) + 0.45
    title = f"Mean {comparison.quantity}"
    fig = figure(title, height=height, left=left, right=right, top=top, bottom=0.45)
    axes = fig.subplots()
    crowded = len(comparison.units) > 8

    def label(row: int, column: int) -> str:
        mean = float(means[row, column])
        return (f"{mean:.1f}" if mean < 9.95 else f"{mean:.0f}") if crowded else figures(mean)

    heat_map(axes, 0.85 * means / np.maximum(best, 1e-12), rows, columns, label)
    axes.xaxis.tick_top()
    axes.tick_params(axis="x", length=0, labelrotation=90 if slanted else 0)
    key = "Darker is more" if alone else "Darkest is the best against that target"
    fig.text(0.975, 0.15 / height, key, ha="right", size=10)
    leaders = ", ".join(
        f"{comparison.units[comparison.best(n)[0]]} against {row}" for n, row in enumerate(rows)
    )
    return render(fig, shorten(f"Heat map of mean {comparison.quantity}. Best: {leaders}.", 1000))
