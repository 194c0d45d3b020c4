"""Shapes and text, in pixels from the top left.

Pillow draws hard edges, so whatever slants is drawn larger as a mask, which is then shrunk.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from engine.common.charts.style import INK, PAPER, SMALL, Font, Shape
from engine.common.charts.text import BLEED, size_of, stencil, width_of

Floats = NDArray[np.float64]
Align = Literal["left", "centre", "right"]
Level = Literal["top", "middle", "bottom"]

_FINER = 3
_STRIP = 48  # rows of a polygon that are drawn at once
# Masks round short stretches of a line are far smaller than one round all of it.
_BENDS_AT_ONCE, _DASHES_AT_ONCE = 14, 6
_SHORTEST_STRETCH = 7  # points closer than this along a line add nothing that can be seen
_SHARE = {"left": 0, "top": 0, "centre": 0.5, "middle": 0.5, "right": 1, "bottom": 1}
_ARM = 0.36
_CORNERS = {
    "square": [(-0.86, -0.86), (0.86, -0.86), (0.86, 0.86), (-0.86, 0.86)],
    "diamond": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "triangle": [(0, -1.2), (1.15, 0.9), (-1.15, 0.9)],
    "plus": [
        (-_ARM, -1), (_ARM, -1), (_ARM, -_ARM), (1, -_ARM), (1, _ARM), (_ARM, _ARM),
        (_ARM, 1), (-_ARM, 1), (-_ARM, _ARM), (-1, _ARM), (-1, -_ARM), (-_ARM, -_ARM),
    ],
}  # fmt: skip


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def rows(self, *weights: float, gap: float = 14) -> list["Box"]:
        """Panels from top to bottom, with heights in proportion to `weights`."""
        spans = _divide(self.top, self.bottom, weights, gap)
        return [self._replace(top=top, bottom=bottom) for top, bottom in spans]

    def columns(self, *weights: float, gap: float = 20) -> list["Box"]:
        spans = _divide(self.left, self.right, weights, gap)
        return [self._replace(left=left, right=right) for left, right in spans]


def _divide(
    start: float, end: float, weights: Sequence[float], gap: float
) -> list[tuple[float, float]]:
    unit = (end - start + gap) / sum(weights)
    edges = accumulate((unit * weight for weight in weights), initial=start)
    return [(low, high - gap) for low, high in pairwise(edges)]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGB", (width, height), PAPER)
        self.texts: list[tuple[str, Box]] = []  # what is written where, for others to keep clear

    def rectangle(self, box: Box, colour: str, opacity: float = 1) -> None:
        left, top, right, bottom = map(round, box)
        if right > left and bottom > top:
            size = (right - left, bottom - top)
            mask = None if opacity == 1 else Image.new("L", size, round(255 * opacity))
            self.image.paste(colour, (left, top, right, bottom), mask)

    def polygon(self, points: ArrayLike, colour: str, opacity: float = 1) -> None:
        """Drawn in strips, since a slanting band leaves most of the box round it empty."""
        corners = np.floor(np.asarray(points, dtype=float) * _FINER)
        heights = corners[:, 1].astype(int) // _FINER
        for top in range(heights.min(), heights.max() + 1, _STRIP):
            mask = Image.new("L", (self.image.width * _FINER, _STRIP * _FINER))
            shifted = corners - (0, top * _FINER)
            ImageDraw.Draw(mask).polygon(shifted.ravel().tolist(), fill=round(255 * opacity))
            if inked := mask.getbbox():
                left, right = inked[0] // _FINER, ceil(inked[2] / _FINER)
                part = mask.reduce(_FINER, (left * _FINER, 0, right * _FINER, mask.height))
                self.image.paste(colour, (left, top), part)

    def line(self, points: ArrayLike, colour: str, width: float = 4.5, dash: float = 0) -> None:
        """A line through `points`, in dashes `dash` long if that is given."""
        path = np.asarray(points, dtype=float)
        strokes = _dashes(path, dash) if dash else _bends(path)
        at_once = _DASHES_AT_ONCE if dash else _BENDS_AT_ONCE
        for first in range(0, len(strokes), at_once):
            with self._smoothly(strokes[first : first + at_once], colour, width) as (pen, some):
                for stroke in some.reshape(-1, 6).tolist():
                    pen.line(stroke, fill=255, width=round(width * _FINER))
                    pen.circle(stroke[2:4], width * _FINER / 2 - 1, fill=255)

    def marker(self, x: float, y: float, shape: Shape, colour: str, size: int = 16) -> None:
        """A shape about `size` across, with a pale rim that parts it from those below."""
        for paint, across in ((PAPER, size + 3), (colour, size))[shape == "ring" :]:
            mask = _marker_mask(shape, across)
            self.image.paste(paint, (round(x - mask.width / 2), round(y - mask.height / 2)), mask)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        font: Font = SMALL,
        colour: str = INK,
        *,
        align: Align = "left",
        level: Level = "middle",
        upright: bool = False,
    ) -> Box:
        """Write `text`, with (x, y) at that side and level of it. `upright` reads upwards."""
        width, height = size_of(text, font)[:: -1 if upright else 1]
        left, top = round(x - _SHARE[align] * width), round(y - _SHARE[level] * height)
        for number, line in enumerate(text.split("\n")):
            mask, step = stencil(line, font), number * font.line
            if upright:
                mask = mask.transpose(Image.Transpose.ROTATE_90)
                corner = (left + step, top + round(_SHARE[level] * (height - width_of(line, font))))
            else:
                corner = (left + round(_SHARE[align] * (width - width_of(line, font))), top + step)
            if inked := mask.getbbox():  # a mask's empty part costs as much to paste as the rest
                at = (corner[0] - BLEED + inked[0], corner[1] - BLEED + inked[1])
                self.image.paste(colour, at, mask.crop(inked))
        box = Box(left, top, left + width, top + height)
        self.texts.append((text, box))
        return box

    @contextmanager
    def _smoothly(
        self, points: Floats, colour: str, reach: float
    ) -> Iterator[tuple[ImageDraw.ImageDraw, Floats]]:
        """A pen on a finer mask round `points`, and where they are on it."""
        flat = points.reshape(-1, 2)
        low = np.maximum(np.floor(flat.min(axis=0) - reach), 0)
        high = np.minimum(np.ceil(flat.max(axis=0) + reach), self.image.size)
        width, height = np.maximum(high - low, 1).astype(int).tolist()
        mask = Image.new("L", (width * _FINER, height * _FINER))
        yield ImageDraw.Draw(mask), (points - low) * _FINER
        self.image.paste(colour, (int(low[0]), int(low[1])), mask.reduce(_FINER))


def _travelled(path: Floats) -> Floats:
    return np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])


def _bends(path: Floats) -> Floats:
    """Each inner point of `path` with its neighbours. They overlap, so that no seam shows."""
    stretch = _travelled(path) // _SHORTEST_STRETCH
    is_needed = np.diff(stretch, prepend=-1) > 0
    is_needed[-1] = True
    path = path[is_needed]
    if len(path) < 3:
        return np.array([[path[0], path.mean(axis=0), path[-1]]])
    return np.stack([path[:-2], path[1:-1], path[2:]], axis=1)


def _dashes(path: Floats, dash: float) -> Floats:
    """The start, middle and end of each dash along `path`."""
    travelled = _travelled(path)
    stops = np.arange(0, travelled[-1], 1.6 * dash)[:, None] + np.linspace(0, dash, 3)
    return np.stack([np.interp(stops, travelled, each) for each in path.T], axis=-1)


@lru_cache(maxsize=64)
def _marker_mask(shape: Shape, size: int) -> Image.Image:
    finer, middle = 2 * _FINER, size * 2 * _FINER
    mask = Image.new("L", (2 * middle, 2 * middle))
    pen, radius = ImageDraw.Draw(mask), size * finer / 2
    if shape == "ring":
        pen.circle((middle, middle), radius, outline=255, width=2 * finer)
    elif shape == "circle":
        pen.circle((middle, middle), radius, fill=255)
    else:
        pen.polygon([(middle + x * radius, middle + y * radius) for x, y in _CORNERS[shape]], 255)
    return mask.reduce(finer)
