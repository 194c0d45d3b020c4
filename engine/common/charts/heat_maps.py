"""A shaded table with named rows and columns, legible on a phone up to 20 by 20."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.common.charts.canvas import Box
from engine.common.charts.pictures import Picture
from engine.common.charts.style import (
    FAINT,
    MARGIN,
    MUTED,
    SMALL,
    TINY,
    WIDTH,
    Font,
    blend,
    ink_on,
)
from engine.common.charts.text import fit, size_of, width_of

_GAP = 8
_WIDEST_NAME, _TALLEST_NAME = 270, 205
_LOWEST_ROW, _HIGHEST_ROW = TINY.line, 68
_NARROWEST_LEVEL_COLUMN = 112  # in a narrower one, the name stands upright
_SMALLEST_FIGURE = 17
_KEY_HEIGHT = 62
_KEY_STEPS = 120


class Shading(NamedTuple):
    """Colours evenly spaced from `low` to `high`, and words spaced along a key to them, if any."""

    colours: Sequence[str] = ("#F7FBFF", "#C6DBEF", "#6BAED6", "#2171B5", "#08306B")
    low: float = 0
    high: float = 1
    key: Sequence[str] = ()

    def colour(self, value: float) -> str:
        if isnan(value):
            return FAINT
        steps = len(self.colours) - 1
        along = steps * min(max((value - self.low) / (self.high - self.low or 1), 0), 1)
        step = min(int(along), steps - 1)
        return blend(self.colours[step], self.colours[step + 1], along - step)


def heat_map(
    title: str,
    assumed: str,
    shades: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    figures: Sequence[Sequence[str]] | None = None,
    corner: str = "",
    shading: Shading | None = None,
) -> Picture:
    """A cell for each of `shades` (grey for NaN), with its `figures` written in it.

    `corner` says what the rows and columns are. With 20 columns, a figure has room for 3 digits.
    """
    shading = shading or Shading()
    row_names = [
        fit(name, SMALL if len(rows) <= 12 else TINY, _WIDEST_NAME, 2 if len(rows) <= 10 else 1)
        for name in rows
    ]
    note = fit(corner, TINY, _WIDEST_NAME, 3)
    left = MARGIN + max(size_of(*name)[0] for name in (*row_names, note)) + _GAP
    width = (WIDTH - MARGIN - left) / len(columns)
    column_names, upright = _column_names(columns, width)
    tallest = max(size_of(*name)[0 if upright else 1] for name in column_names)
    head = max(tallest, size_of(*note)[1]) + _GAP
    foot = _KEY_HEIGHT if shading.key else 0
    lowest = max(_LOWEST_ROW, *(size_of(*name)[1] for name in row_names))
    picture = Picture(
        title,
        assumed,
        height=head + foot + _HIGHEST_ROW * len(rows),
        least_height=head + foot + lowest * len(rows),
    )
    grid = picture.body.inset(top=head, bottom=foot)._replace(left=left)
    height = grid.height / len(rows)

    if corner:
        picture.text(MARGIN, grid.top - _GAP, *note, MUTED, level="bottom")
    for row, name in enumerate(row_names):
        picture.text(left - _GAP, grid.top + (row + 0.5) * height, *name, align="right")
    for column, name in enumerate(column_names):
        x = left + (column + 0.5) * width
        picture.text(x, grid.top - _GAP, *name, align="centre", level="bottom", upright=upright)
    font = _figure_font({text for row in figures or () for text in row}, width - 4)
    for (row, column), shade in np.ndenumerate(np.asarray(shades, dtype=float)):
        x, y = left + column * width, grid.top + row * height
        cell, colour = Box(x + 1, y + 1, x + width - 1, y + height - 1), shading.colour(shade)
        picture.rectangle(cell, colour)
        if figures and figures[row][column]:
            picture.text(*cell.centre, figures[row][column], font, ink_on(colour), align="centre")
    if shading.key:
        _draw_key(picture, picture.body._replace(top=grid.bottom + 16), shading)
    return picture


def _column_names(names: Sequence[str], width: float) -> tuple[list[tuple[str, Font]], bool]:
    """Each name as it fits over its column, and whether they must stand upright."""
    if all(width_of(name, SMALL) <= width - _GAP for name in names):
        return [(name, SMALL) for name in names], False
    if width >= _NARROWEST_LEVEL_COLUMN:
        return [fit(name, TINY, width - _GAP, 3) for name in names], False
    lines = 2 if width >= 2 * TINY.line + _GAP else 1
    return [fit(name, TINY, _TALLEST_NAME, lines) for name in names], True


def _figure_font(figures: set[str], width: float) -> Font:
    """The largest in which the longest figures fit a cell."""
    longest = sorted(figures, key=lambda text: (len(text), text))[-5:]
    fonts = [
        SMALL,
        TINY,
        *(Font(size, narrow=True) for size in range(23, _SMALLEST_FIGURE - 1, -2)),
    ]
    fitting = (font for font in fonts if all(width_of(text, font) <= width for text in longest))
    return next(fitting, fonts[-1])


def _draw_key(picture: Picture, box: Box, shading: Shading) -> None:
    strip = box._replace(bottom=box.top + 18)
    values = np.linspace(shading.low, shading.high, _KEY_STEPS)
    for step, value in zip(strip.columns(*[1] * _KEY_STEPS, gap=0), values, strict=True):
        picture.rectangle(step, shading.colour(value))
    places = np.linspace(box.left, box.right, len(shading.key))
    for x, words in zip(places, shading.key, strict=True):
        half = width_of(words, TINY) / 2
        middle = min(max(x, box.left + half), box.right - half)
        picture.text(middle, strip.bottom + 3, words, TINY, align="centre", level="top")
