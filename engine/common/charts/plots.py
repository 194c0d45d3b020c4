"""A pair of axes, and what is drawn between them in the data's own units."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from engine.common.charts.axes import Axis
from engine.common.charts.canvas import Box, Floats
from engine.common.charts.pictures import Picture
from engine.common.charts.style import BLUE, FAINT, INK, MUTED, NORMAL, SMALL, TINY, Font, Shape
from engine.common.charts.text import fit, width_of

_TICK, _GAP = 7, 5
_ROOMY = 500  # a narrower panel takes smaller type
_MOST_PARTED_BARS = 60


class Plot:
    """Axes that fill `box` with their figures and titles. `area` is what is left for the data.

    Panels with the same `gutter`, the room left of the area, line up.
    """

    def __init__(
        self, picture: Picture, box: Box, x: Axis, y: Axis, *, title: str = "", gutter: float = 0
    ) -> None:
        self.picture, self.x, self.y = picture, x, y
        self.dots = np.zeros((0, 2))  # the markers so far and the lines' stretches, in pixels,
        self.strokes = np.zeros((0, 2, 2))  # for labels to keep clear of
        font, title_font = (SMALL, NORMAL) if box.width >= _ROOMY else (TINY, TINY)
        if title:
            picture.text(box.left, box.top, *fit(title, title_font, box.width), level="top")
        figures = 0 if x.marks == {} else font.line
        top = font.line / 2 + (title_font.line if title else 0)
        area = box.inset(top=top, bottom=_TICK + figures + (NORMAL.line if x.title else 0))
        levels = y.ticks(max(2, min(7, int(area.height / (1.35 * font.line)))))
        widest = max((width_of(text, font) for text in levels.values()), default=0)
        left = widest + _TICK + _GAP + (NORMAL.line + _GAP if y.title else 0)
        area = area.inset(left=max(left, gutter), right=10)
        self.area = Box(*map(round, area))
        self._draw_y(box, levels, font)
        self._draw_x(box, self._columns(font), font)
        self._draw_baseline()

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Where each point is on the picture, as rows of (x, y)."""
        across = self.area.left + self.area.width * self.x.along(x)
        down = self.area.bottom - self.area.height * self.y.along(y)
        return np.column_stack(np.broadcast_arrays(across, down))

    def box(self, left: float, right: float, low: float, high: float) -> Box:
        """Where that range of the data is on the picture."""
        return Box(*self.pixels([left, right], [high, low]).ravel().tolist())

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, *, width: float = 4.5, dashed: bool = False
    ) -> None:
        path = np.clip(self.pixels(x, y), self.area[:2], self.area[2:])
        if self.x.log:  # whatever is left of its start would pile up there
            path = path[max(np.count_nonzero(path[:, 0] <= self.area.left) - 1, 0) :]
        self.picture.line(path, colour, width, dash=max(3.2 * width, 9) if dashed else 0)
        self.strokes = np.concatenate([self.strokes, np.stack([path[:-1], path[1:]], axis=1)])

    def rule(self, x: float, colour: str = INK) -> None:
        """A dashed line from bottom to top, as for a mean."""
        self.line(x, [self.y.low, self.y.high], colour, width=2.5, dashed=True)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        outline = np.concatenate([self.pixels(x, low), self.pixels(x, high)[::-1]])
        self.picture.polygon(np.clip(outline, self.area[:2], self.area[2:]), colour, opacity=0.18)

    def points(
        self, x: ArrayLike, y: ArrayLike, colour: str, shape: Shape = "circle", size: int = 16
    ) -> None:
        spots = self.pixels(x, y)
        for across, down in spots.tolist():
            self.picture.marker(across, down, shape, colour, size)
        self.dots = np.concatenate([self.dots, spots])

    def bars(
        self,
        starts: ArrayLike,
        heights: ArrayLike,
        colour: str = BLUE,
        *,
        step: float = 1,
        opacity: float = 1,
    ) -> None:
        """Bars that each span `step` whole numbers."""
        x = np.asarray(starts, dtype=float)
        half = 0.42 if len(x) <= _MOST_PARTED_BARS else 0.5
        corners = np.c_[self.pixels(x - half, heights), self.pixels(x + step - 1 + half, 0)]
        corners[:, 2] = np.maximum(corners[:, 2], corners[:, 0] + 1)
        for box in np.clip(corners, self.area[:2] * 2, self.area[2:] * 2).tolist():
            self.picture.rectangle(Box(*box), colour, opacity)

    def _columns(self, font: Font) -> Mapping[float, str]:
        """As many figures along the bottom as stand well apart."""
        for most in range(11 if self.x.whole else 7, 1, -1):
            ticks = self.x.ticks(most)
            widest = max((width_of(text, font) for text in ticks.values()), default=0)
            if (len(ticks) - 1) * (widest + 1.4 * font.size) <= self.area.width:
                break
        return ticks

    def _draw_x(self, box: Box, ticks: Mapping[float, str], font: Font) -> None:
        picture, area = self.picture, self.area
        places = self.pixels(list(ticks), self.y.low)[:, 0].tolist()
        for x, text in zip(places, ticks.values(), strict=True):
            if self.x.grid:
                picture.rectangle(Box(x - 1, area.top, x + 1, area.bottom), FAINT)
            picture.rectangle(Box(x - 1, area.bottom, x + 1, area.bottom + _TICK), MUTED)
            middle = min(x, box.right + 12 - width_of(text, font) / 2)
            picture.text(
                middle, area.bottom + _TICK, text, font, MUTED, align="centre", level="top"
            )
        if self.x.title:
            title = fit(self.x.title, NORMAL, area.width)
            picture.text(area.centre[0], box.bottom + 3, *title, align="centre", level="bottom")

    def _draw_y(self, box: Box, ticks: Mapping[float, str], font: Font) -> None:
        picture, area = self.picture, self.area
        places = self.pixels(self.x.low, list(ticks))[:, 1].tolist()
        for y, text in zip(places, ticks.values(), strict=True):
            if self.y.grid:
                picture.rectangle(Box(area.left - _TICK, y - 1, area.right, y + 1), FAINT)
            picture.text(area.left - _TICK - _GAP, y, text, font, MUTED, align="right")
        if self.y.title:
            title = fit(self.y.title, NORMAL, area.height)
            picture.text(box.left - 4, area.centre[1], *title, upright=True)

    def _draw_baseline(self) -> None:
        left, _, right, bottom = self.area
        self.picture.rectangle(Box(left - _TICK, bottom - 1, right, bottom + 1), MUTED)


def histogram(
    picture: Picture,
    box: Box,
    values: ArrayLike,
    chances: ArrayLike,
    colour: str = BLUE,
    *,
    title: str = "",
    mean: float | None = None,
) -> Plot:
    """Bars of the chance of each of `values`, which are whole numbers, and a line at the `mean`."""
    low, high = float(np.min(values)), float(np.max(values))
    x = Axis(low - 0.6, max(high, low + 1) + 0.6, whole=True, grid=False)
    y = Axis(0, 1.05 * float(np.max(chances)), share=True)
    plot = Plot(picture, box, x, y, title=title, gutter=66)
    plot.bars(values, chances, colour)
    if mean is not None:
        plot.rule(mean)
    return plot
