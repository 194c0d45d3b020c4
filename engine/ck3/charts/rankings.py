"""A ranking as a strip for each type, or as a scatter of damage against toughness."""

from collections.abc import Sequence

import numpy as np

from engine import Chart
from engine.ck3.battles.combat import Floats
from engine.ck3.ranking import Place, Ranking
from engine.ck3.rules import TYPES, spoken
from engine.common.charts import (
    INK,
    MUTED,
    PALETTE,
    TINY,
    Axis,
    Key,
    Picture,
    Plot,
    Shape,
    fit,
    label_in_margin,
    label_points,
)

MAX_LABELS = 30
_OTHER = "other"  # a mod's own types
# Shape and colour together, since there are more types than colours that stay apart.
_SHAPES: tuple[Shape, ...] = (
    *("circle",) * 4,
    *("triangle",) * 4,
    *("diamond",) * 2,
    *("square",) * 2,
)
_COLOURS = [PALETTE[at] for at in (5, 2, 4, 0, 1, 3, 6, 4, 0, 2, 1, 5)]
_LOOKS = dict(zip(TYPES, zip(_COLOURS, _SHAPES, strict=True), strict=True))
_LOOKS[_OTHER] = (MUTED, "plus")
_NAMES_WIDTH, _TYPES_HEIGHT, _RING = 310, 160, 30  # in pixels


def strip_chart(ranking: Ranking, *, top: int = 10, assumed: str = "") -> Chart:
    """Every regiment's score in a strip for its type, with the first `top` named."""
    leaders = ", ".join(place.regiment.name for place in ranking.places[:3])
    alt = f"Strip chart of {ranking.by} {ranking.per.phrase} by type, led by {leaders}."
    return draw_strips(ranking, top, assumed).picture.finish(alt)


def scatter_chart(ranking: Ranking, *, top: int = 10, assumed: str = "") -> Chart:
    """Damage against toughness, naming the first `top` and those that nothing beats on both."""
    unbeaten = ", ".join(place.regiment.name for place in ranking.frontier[:8])
    alt = f"Damage against toughness {ranking.per.phrase}. Unbeaten on both: {unbeaten}."
    return draw_scatter(ranking, top, assumed).picture.finish(alt)


def draw_strips(ranking: Ranking, top: int, assumed: str = "") -> Plot:
    leaders = ranking.top(top)[:MAX_LABELS]
    picture = Picture(
        f"{ranking.by.capitalize()} {ranking.per.phrase}",
        _assumptions(ranking, assumed),
        height=820,
        least_height=TINY.line * (len(leaders) + 1),
    )
    # The best types stand nearest the names, to keep the lines short.
    types = list(_by_type(ranking.places).items())[::-1]
    plot = Plot(
        picture,
        picture.body.inset(right=_NAMES_WIDTH, bottom=_TYPES_HEIGHT),
        Axis(-0.6, len(types) - 0.4, marks={}),
        Axis(0, 1.04 * ranking.places[0].score or 1),
    )
    where: dict[str, Floats] = {}
    for column, (kind, places) in enumerate(types):
        nudges = np.resize([0, -0.24, 0.24], len(places))
        points = np.c_[column + nudges, [place.score for place in places]]
        where |= {place.regiment.name: point for place, point in zip(places, points, strict=True)}
        x, y = plot.pixels(column, 0)[0]
        name = fit(spoken(kind), TINY, _TYPES_HEIGHT + 8)
        picture.text(x, y + 10, *name, align="centre", level="top", upright=True)
    names = [f"{'=' if p.tied else ''}{p.rank} {p.regiment.name}" for p in leaders]
    label_in_margin(plot, [where[place.regiment.name] for place in leaders], names)
    for kind, places in types:
        x, y = np.array([where[place.regiment.name] for place in places]).T
        plot.points(x, y, *_LOOKS[kind])
    return plot


def draw_scatter(ranking: Ranking, top: int, assumed: str = "") -> Plot:
    types = _by_type(ranking.places)
    keys = [Key(spoken(kind), *_LOOKS[kind]) for kind in types]
    keys += [Key("unbeaten on both", INK, "ring"), Key("damage = toughness", MUTED, "dashed")]
    title = f"Damage and toughness {ranking.per.phrase}"
    picture = Picture(title, _assumptions(ranking, assumed), legend=keys, height=820)
    right, high = np.maximum(_points(ranking.places).max(axis=0), 1e-3) * (1.15, 1.12)
    plot = Plot(picture, picture.body, Axis(0, right, "Damage"), Axis(0, high, "Toughness"))
    diagonal = [0, min(right, high)]
    plot.line(diagonal, diagonal, MUTED, width=2, dashed=True)
    for kind, places in types.items():
        damage, toughness = _points(places).T
        plot.points(damage, toughness, *_LOOKS[kind])
    damage, toughness = _points(ranking.frontier).T
    plot.points(damage, toughness, INK, "ring", _RING)
    first = (*ranking.places[:3][:top], *ranking.frontier, *ranking.top(top))
    named = list({place.regiment.name: place for place in first}.values())[:MAX_LABELS]
    label_points(plot, _points(named), [place.regiment.name for place in named])
    return plot


def _assumptions(ranking: Ranking, more: str) -> str:
    era = f"{spoken(ranking.era).capitalize()} era" if ranking.era else "No era's bonuses"
    terrain = spoken(ranking.terrain) if ranking.terrain else "no terrain bonuses"
    return " · ".join(filter(None, [era, terrain, "no counters", more]))


def _by_type(places: Sequence[Place]) -> dict[str, list[Place]]:
    types: dict[str, list[Place]] = {}
    for place in places:
        kind = place.regiment.type
        types.setdefault(kind if kind in TYPES else _OTHER, []).append(place)
    return types


def _points(places: Sequence[Place]) -> Floats:
    return np.array([(place.damage, place.toughness) for place in places])
