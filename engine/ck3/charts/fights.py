"""A battle's strength by day, and a tournament's heat map."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from engine import Chart
from engine.ck3.battles.fights import Battle
from engine.ck3.battles.tournaments import Tournament
from engine.common.charts import INK, MUTED, PALETTE, PAPER, figure, render, shorten

ATTACKER, DEFENDER = PALETTE[0], PALETTE[3]
MAP_SIZE = 20  # more rows than this could not be named legibly


class Report(NamedTuple):
    tournament: Tournament
    chart: Chart
    matrix: bytes
    standings: bytes


def tournament_report(job: Callable[[], Tournament]) -> Report:
    """A tournament with its picture and files, so that one trip to a worker makes them all."""
    result = job()
    return Report(result, tournament_chart(result), result.matrix_csv(), result.standings_csv())


def battle_chart(battle: Battle) -> Chart:
    """Each side's men still fighting, day by day."""
    fig = figure("Men still fighting", left=0.95, top=0.85)
    axes = fig.add_subplot(xlabel="Days of fighting")
    sides = (("Attacker", battle.attacker, ATTACKER), ("Defender", battle.defender, DEFENDER))
    for (name, fate, colour), dashes in zip(sides, ("-", "--"), strict=True):
        low, middle, high = fate.strength
        axes.plot(battle.charted_days, middle, dashes, color=colour, label=name)
        axes.fill_between(battle.charted_days, low, high, color=colour, alpha=0.18, linewidth=0)
    if battle.battles > 1:
        axes.fill_between([], [], color=MUTED, alpha=0.25, linewidth=0, label="80% of battles")
    axes.set(xlim=(0, battle.charted_days[-1]), ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=3, borderaxespad=0.2)
    course = (f"{n} {f.army.men:,.0f} to {f.strength[1, -1]:,.0f}" for n, f, _ in sides)
    return render(fig, f"Men still fighting by day. {'. '.join(course)}.")


def tournament_chart(tournament: Tournament) -> Chart:
    """The leaders against each other, attackers in rows; over several terrains, on average."""
    leaders = tournament.standings[:MAP_SIZE]
    count = len(leaders)
    margins = tournament.margins[:, :count, :count].mean(axis=0)
    title = f"The top {count} against each other" if count > 2 else "Head to head"
    fig = figure(title, height=6.6, left=1.95, right=0.12, top=2.0, bottom=0.85)
    axes = fig.add_subplot()
    colours = LinearSegmentedColormap.from_list("margin", [DEFENDER, PAPER, ATTACKER])
    mesh = axes.pcolormesh(
        np.ma.masked_where(np.eye(count, dtype=bool), margins),
        cmap=colours.with_extremes(bad="#B8BEC6"),
        vmin=-1,
        vmax=1,
        edgecolors=PAPER,
        linewidth=0.5,
    )
    names = [shorten(standing.regiment.name, 20) for standing in leaders]
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(count) + 0.5, names, rotation=90)
    axes.set_yticks(np.arange(count) + 0.5, names)
    axes.invert_yaxis()
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=10, labelcolor=INK)
    fig.text(0.025, 0.8, "Rows attack,\ncolumns defend", size=11, color=MUTED, va="center")

    key = fig.colorbar(mesh, cax=fig.add_axes((0.14, 0.085, 0.72, 0.022)), orientation="horizontal")
    ends = ["Defender wins\nwith no losses", "Even", "Attacker wins\nwith no losses"]
    key.set_ticks([-1, 0, 1], labels=ends, size=10.5)
    alt = f"Heat map of the top {count} regiments against each other, led by {names[0]}."
    return render(fig, alt)
