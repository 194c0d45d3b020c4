"""The best loadouts against each target. A name can be long, so it has a line above its figures."""

from engine import Chart
from engine.common.charts import SMALL, TINY, Box, Picture, Shading, fit, ink_on, size_of
from engine.common.formatting import figure
from engine.warhammer.loadouts.ranking import RankedLoadout, WargearRanking

_ROWS = 7
_NAME_WIDTH = 910
_HEAD, _CELL, _GAP = 60, 38, 12
_SHADING = Shading(low=0.4)  # of the best against that target


def wargear_chart(ranking: WargearRanking, assumed: str = "") -> Chart:
    return wargear_picture(ranking, assumed).finish(
        f"{_title(ranking)}. The best is {ranking.loadouts[0].name}."
    )


def wargear_picture(ranking: WargearRanking, assumed: str) -> Picture:
    rows = _rows(ranking)
    figures = [each.figures(per_points=ranking.per_points) for each in rows]
    most = [max(column) or 1 for column in zip(*figures, strict=True)]
    names = [fit(_name(ranking, each), TINY, _NAME_WIDTH, 2) for each in rows]
    heights = [size_of(*name)[1] + _CELL + _GAP for name in names]
    height = _HEAD + sum(heights)
    picture = Picture(_title(ranking), assumed, height=height, least_height=height)

    head, *lanes = picture.body.rows(_HEAD, *heights, gap=0)
    for target, cell in zip(ranking.targets, _cells(head, len(most)), strict=True):
        picture.text(*cell.centre, *fit(target, SMALL, cell.width - _GAP, 2), align="centre")
    for lane, name, row in zip(lanes, names, figures, strict=True):
        strip = lane._replace(top=lane.bottom - _CELL)
        picture.text(lane.left, strip.top - 3, *name, level="bottom")
        for cell, value, top in zip(_cells(strip, len(most)), row, most, strict=True):
            colour = _SHADING.colour(value / top)
            picture.rectangle(cell, colour)
            picture.text(*cell.centre, figure(value, 1), SMALL, ink_on(colour), align="centre")
    return picture


def _rows(ranking: WargearRanking) -> list[RankedLoadout]:
    """The best, the one named, and each target's best, wherever those come; then the next best."""
    wanted = [ranking.loadouts[0], *(each for each in ranking.loadouts if each.named)]
    wanted += map(ranking.best_against, range(len(ranking.targets)))
    drawn = list(dict.fromkeys([*wanted, *ranking.loadouts]))[:_ROWS]
    return [each for each in ranking.loadouts if each in drawn]


def _title(ranking: WargearRanking) -> str:
    return f"{ranking.unit}: mean wounds{' per 100 points' if ranking.per_points else ''}"


def _name(ranking: WargearRanking, loadout: RankedLoadout) -> str:
    return f"{ranking.loadouts.index(loadout) + 1}. {loadout.name} ({loadout.points} pts)"


def _cells(strip: Box, count: int) -> list[Box]:
    return list(strip.columns(*[1] * count, gap=2))
