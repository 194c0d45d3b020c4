"""Named horizontal bars, plain or stacked."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.common.charts.canvas import Box
from engine.common.charts.pictures import Key, Picture
from engine.common.charts.style import BLUE, MUTED, SMALL, TINY, ink_on
from engine.common.charts.text import fit, size_of, width_of

_GAP = 10
_WIDEST_NAME = 320
_HIGHEST_ROW = 62


class Bar(NamedTuple):
    name: str
    parts: Sequence[float]  # end to end; those below zero run leftwards
    note: str = ""  # written after the bar
    figures: Sequence[str] = ()  # written in each part that has room
    colours: Sequence[str] = ()  # of each part, if not the legend's in order


def bar_chart(
    title: str, assumed: str, bars: Sequence[Bar], *, legend: Sequence[Key] = ()
) -> Picture:
    """A row for each bar, all to one scale. Up to about 25 keep the picture square."""
    roomy = len(bars) <= 11
    names = [
        fit(bar.name, SMALL if roomy else TINY, _WIDEST_NAME, 2 if roomy else 1) for bar in bars
    ]
    lowest = max(size_of(*name)[1] for name in names) + 2
    picture = Picture(
        title,
        assumed,
        legend=legend,
        height=max(_HIGHEST_ROW, lowest + 6) * len(bars),
        least_height=lowest * len(bars),
    )
    area = picture.body.inset(
        left=max(size_of(*name)[0] for name in names) + _GAP,
        right=max(width_of(bar.note, SMALL) for bar in bars) + _GAP,
    )
    low = min(sum(part for part in bar.parts if part < 0) for bar in bars)
    high = max(sum(part for part in bar.parts if part > 0) for bar in bars)
    scale = area.width / (high - low or 1)
    zero = area.left - low * scale
    colours = [key.colour for key in legend] or [BLUE]
    for bar, name, row in zip(bars, names, area.rows(*[1] * len(bars), gap=0), strict=True):
        picture.text(area.left - _GAP, row.centre[1], *name, align="right")
        lane = row.inset(top=0.13 * row.height, bottom=0.13 * row.height)
        end = _draw_parts(picture, bar, lane._replace(left=zero), scale, bar.colours or colours)
        if bar.note:
            picture.text(end + _GAP, row.centre[1], bar.note)
    picture.rectangle(area._replace(left=zero - 1, right=zero + 1), MUTED)
    return picture


def _draw_parts(
    picture: Picture, bar: Bar, lane: Box, scale: float, colours: Sequence[str]
) -> float:
    """Draw out from the lane's left, and give the bar's right end."""
    left = right = lane.left
    for number, part in enumerate(bar.parts):
        if part < 0:
            box = lane._replace(left=left + part * scale, right=left)
        else:
            box = lane._replace(left=right, right=right + part * scale)
        left, right = min(left, box.left), max(right, box.right)
        colour = colours[number % len(colours)]
        picture.rectangle(box, colour)
        figure = bar.figures[number] if number < len(bar.figures) else ""
        if figure and width_of(figure, TINY) + 6 <= box.width:
            picture.text(*box.centre, figure, TINY, ink_on(colour), align="centre")
    return right
