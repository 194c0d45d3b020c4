"""A ranking as a strip for each type, or as a scatter of damage against toughness."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine import Chart
from engine.ck3.battles.combat import Floats
from engine.ck3.ranking import Place, Ranking
from engine.ck3.rules import TYPES, spoken
from engine.common import labels
from engine.common.charts import INK, MUTED, PALETTE, PAPER, compact, figure, render, shorten

MAX_LABELS = 30
_OTHER = "other"  # a mod's own types
# Shape and colour together, since there are more types than colours that stay apart.
_COLOURS = [PALETTE[at] for at in (5, 2, 4, 0, 1, 3, 7, 4, 0, 2, 1, 5)]
_LOOKS = dict(zip(TYPES, zip("oooo^^^^DDss", _COLOURS, strict=True), strict=True))
_LOOKS[_OTHER] = ("P", MUTED)


def strip_chart(ranking: Ranking, *, top: int = 10) -> Chart:
    """Every regiment's score in a strip for its type, with the first `top` named."""
    leaders = ", ".join(place.regiment.name for place in ranking.places[:3])
    alt = f"Strip chart of {ranking.by} {ranking.per.phrase} by type, led by {leaders}."
    return render(strip_figure(ranking, top), alt)


def scatter_chart(ranking: Ranking, *, top: int = 10) -> Chart:
    """Damage against toughness, naming the first `top` and those that nothing beats on both."""
    unbeaten = ", ".join(place.regiment.name for place in ranking.frontier[:8])
    alt = f"Damage against toughness {ranking.per.phrase}. Unbeaten on both: {unbeaten}."
    return render(scatter_figure(ranking, top), alt)


def strip_figure(ranking: Ranking, top: int) -> Figure:
    leaders = ranking.top(top)[:MAX_LABELS]
    height = 1.85 + max(3.9, labels.LINE_INCHES * len(leaders))
    title = f"{ranking.by.capitalize()} {ranking.per.phrase}"
    fig = figure(title, height=height, left=0.7, right=2.15, top=0.65, bottom=1.2)
    axes = fig.add_subplot()
    # The best types stand nearest the names, to keep the lines short.
    types = list(_by_type(ranking.places).items())[::-1]
    where: dict[str, Floats] = {}
    for column, (kind, places) in enumerate(types):
        nudges = np.resize([0, -0.24, 0.24], len(places))
        points = np.c_[column + nudges, [place.score for place in places]]
        where |= {place.regiment.name: point for place, point in zip(places, points, strict=True)}
        _dots(axes, kind, points)
    axes.set_xticks(range(len(types)), [spoken(kind) for kind, _ in types], rotation=90)
    axes.set(xlim=(-0.6, len(types) - 0.4), ylim=(0, 1.04 * ranking.places[0].score or 1))
    axes.tick_params(axis="x", labelcolor=INK, labelsize=10.5, length=0, pad=6)
    axes.grid(axis="x", visible=False)
    _thousands(axes.yaxis)
    names = [f"{'=' * p.tied}{p.rank} {shorten(p.regiment.name, 24)}" for p in leaders]
    labels.in_margin(axes, np.array([where[place.regiment.name] for place in leaders]), names)
    return fig


def scatter_figure(ranking: Ranking, top: int) -> Figure:
    title = f"Damage and toughness {ranking.per.phrase}"
    types = _by_type(ranking.places)
    legend = 0.24 * -(-(len(types) + 2) // 3)
    fig = figure(title, height=6.2 + legend, left=0.85, top=0.5, bottom=0.7 + legend)
    axes = fig.add_subplot(xlabel="Damage", ylabel="Toughness")
    for kind, places in types.items():
        _dots(axes, kind, _points(places))
    everyone, frontier = _points(ranking.places), _points(ranking.frontier)
    axes.plot(*frontier.T, "o", ms=13, mfc="none", mec=INK, clip_on=False, label="unbeaten on both")
    right, high = np.maximum(everyone.max(axis=0), 1e-3) * (1.15, 1.12)
    axes.plot([0, high], [0, high], "--", color=MUTED, lw=1, zorder=1, label="damage = toughness")
    axes.set(xlim=(0, right), ylim=(0, high))
    _thousands(axes.xaxis)
    _thousands(axes.yaxis)
    fig.legend(loc="lower center", ncols=3, fontsize=10.5, columnspacing=0.8, handletextpad=0.3)

    first = (*ranking.places[:3][:top], *ranking.frontier, *ranking.top(top))
    named = list({place.regiment.name: place for place in first}.values())[:MAX_LABELS]
    names = [shorten(place.regiment.name, 22) for place in named]
    diagonal = np.linspace(0, (high, high), 80)
    labels.beside(axes, _points(named), names, everyone, lines=diagonal)
    return fig


def _by_type(places: Sequence[Place]) -> dict[str, list[Place]]:
    types: dict[str, list[Place]] = {}
    for place in places:
        kind = place.regiment.type
        types.setdefault(kind if kind in TYPES else _OTHER, []).append(place)
    return types


def _points(places: Sequence[Place]) -> Floats:
    return np.array([(place.damage, place.toughness) for place in places])


def _dots(axes: Axes, kind: str, points: Floats) -> None:
    marker, colour = _LOOKS[kind]
    axes.plot(
        *points.T, marker, c=colour, ms=7.5, mec=PAPER, mew=0.6, clip_on=False, label=spoken(kind)
    )


def _thousands(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: compact(value))
