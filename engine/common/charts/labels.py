"""Names for points, placed so that they overlap nothing and no line runs through them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.common.charts.canvas import Box, Floats
from engine.common.charts.plots import Plot
from engine.common.charts.style import MUTED, PAPER, TINY, Font
from engine.common.charts.text import fit, size_of

Flags = NDArray[np.bool_]

_LEADER_WIDTH = 1.5
_ELBOW = 30
_WIDEST = 290
_MOST_TWINS = 8
_MOST_DOTS = 400  # among more, a name may cover those drawn first
_GAP = 2
_MARKER = 9  # kept clear round a point
_SPOTS = 120  # the nearest free ones, which are all that is weighed for a name
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DISTANCES = np.geomspace(17, 700, 20)
_HEADINGS = np.tile(np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], (len(_DISTANCES), 1))
_REACH = _DISTANCES.repeat(len(_ANGLES))
# What each fault of a spot costs, as so many pixels of distance from its point.
_LINE_THROUGH_NAME, _ENDS_AT_STRANGER, _NEAR_STRANGER, _PASSES_STRANGER = 2000, 250, 40, 30


def label_in_margin(plot: Plot, points: ArrayLike, names: Sequence[str]) -> None:
    """A column right of the plot, each name as near its point's height as the rest allow."""
    area, body, pixels = plot.area, plot.picture.body, plot.pixels(*np.asarray(points).T)
    order = np.argsort(pixels[:, 1], kind="stable")
    # With a line's height taken off for each name above it, the heights need only never fall.
    # Midway between the two nearest such sequences, a crowd spreads evenly up and down.
    steps = TINY.line * np.arange(len(order))
    wanted = pixels[order, 1] - steps
    level = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    heights = np.maximum(np.minimum(level, body.bottom - steps[-1]), area.top).round() + steps
    start = area.right + _ELBOW
    for at, height in zip(order, heights, strict=True):
        x, y = pixels[at]
        leader = [(x + _MARKER, y), (area.right, y), (start, height)]
        plot.picture.line(leader, MUTED, _LEADER_WIDTH)
        plot.picture.text(start + 6, height, *fit(names[at], TINY, body.right + 10 - start))


def label_points(plot: Plot, points: ArrayLike, names: Sequence[str]) -> None:
    """Each name in turn takes a near spot that is clear of all else. Call this last."""
    twins: dict[tuple[float, ...], list[str]] = {}  # names on one point share a label
    for point, name in zip(plot.pixels(*np.asarray(points).T).tolist(), names, strict=True):
        twins.setdefault(tuple(point), []).append(name)
    taken = np.array([box for _, box in plot.picture.texts]).reshape(-1, 4)
    taken = taken[_overlap(np.array([plot.area]), taken)[0]]
    strokes, placed = plot.strokes, []
    for anchor, shared in twins.items():
        text, font = _label(shared)
        spot = _best_spot(plot, np.array(anchor), size_of(text, font), taken, strokes)
        if spot:
            box, leader = spot
            taken, strokes = np.vstack([taken, box]), np.concatenate([strokes, [leader]])
            plot.picture.line(leader, MUTED, _LEADER_WIDTH)
            placed.append((box, text, font))
    for box, text, font in placed:
        plot.picture.rectangle(box.inset(_GAP, _GAP, _GAP, _GAP), PAPER)  # hides the grid
        plot.picture.text(*box.centre, text, font, align="centre")


def _label(names: Sequence[str]) -> tuple[str, Font]:
    fitted = [fit(name, TINY, _WIDEST) for name in names[:_MOST_TWINS]]
    lines = [text for text, _ in fitted]
    if len(names) > _MOST_TWINS:
        lines.append(f"and {len(names) - _MOST_TWINS:,} more")
    return "\n".join(lines), TINY._replace(narrow=any(font.narrow for _, font in fitted))


def _best_spot(
    plot: Plot, anchor: Floats, size: tuple[int, int], taken: Floats, strokes: Floats
) -> tuple[Box, Floats] | None:
    """The box for a name, and the line to it from its point."""
    half, dots = np.array(size) / 2 + _GAP, plot.dots[-_MOST_DOTS:]
    tips = anchor + _REACH[:, None] * _HEADINGS
    boxes = _around(tips + half * np.clip(2 * _HEADINGS, -1, 1), half)
    inside = (boxes[:, :2] >= plot.area[:2]) & (boxes[:, 2:] <= plot.area[2:])
    free = np.flatnonzero(inside.all(axis=1))
    obstacles = np.vstack([taken, _around(dots, _MARKER)])
    free = free[~_overlap(boxes[free], obstacles).any(axis=1)][:_SPOTS]
    if not len(free):
        return None
    boxes, tips = boxes[free], tips[free]
    leaders = np.stack([anchor + _MARKER * _HEADINGS[free], tips], axis=1)
    strangers = dots[np.hypot(*(dots - anchor).T) > _MARKER]
    cost = (
        _REACH[free]
        + _LINE_THROUGH_NAME * _crosses(strokes, boxes).any(axis=0)
        + _LINE_THROUGH_NAME * _crosses(leaders, taken).any(axis=1)
        # A name close to another point, above all where its line ends, would seem to be its.
        + _ENDS_AT_STRANGER * _overlap(_around(tips, 0), _around(strangers, 2.5 * _MARKER)).any(1)
        + _NEAR_STRANGER * _overlap(boxes, _around(strangers, 2.2 * _MARKER)).any(axis=1)
        + _PASSES_STRANGER * _crosses(leaders, _around(strangers, _MARKER)).sum(axis=1)
    )
    best = cost.argmin()
    return Box(*boxes[best].tolist()), leaders[best]


def _around(centres: Floats, half: Floats | float) -> Floats:
    return np.hstack([centres - half, centres + half])


def _overlap(boxes: Floats, others: Floats) -> Flags:
    """For each box and each other, whether they overlap."""
    left, top, right, bottom = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return np.asarray(across & (top < others[:, 3]) & (bottom > others[:, 1]))


def _crosses(strokes: Floats, boxes: Floats) -> Flags:
    """For each straight stroke and each box, whether it passes through.

    It does if its own bounds overlap the box, and the box has corners on both sides of it.
    """
    near = _overlap(np.hstack([strokes.min(axis=1), strokes.max(axis=1)]), boxes)
    (x, y), (run, rise) = strokes[:, 0].T[:, :, None], np.diff(strokes, axis=1)[:, 0].T[:, :, None]
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    off_line = np.abs(run * (centres[:, 1] - y) - rise * (centres[:, 0] - x))
    return np.asarray(near & (off_line < np.abs(run) * halves[:, 1] + np.abs(rise) * halves[:, 0]))
