"""The card that every chart is drawn on: a title, what was assumed, a legend and a body."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine import Chart
from engine.common.charts import png
from engine.common.charts.canvas import Box, Canvas
from engine.common.charts.style import MARGIN, MUTED, SMALL, TINY, TITLE, WIDTH, Font, Shape
from engine.common.charts.text import fit, size_of, width_of
from engine.common.formatting import shorten

_LONGEST_ALT = 1024  # Discord's limit
_INNER_WIDTH = WIDTH - 2 * MARGIN
_KEY_GAP, _KEY_LINE = 26, 34


class Key(NamedTuple):
    """One entry of a legend."""

    name: str
    colour: str
    look: Shape | Literal["block", "line", "dashed"] = "block"

    @property
    def swatch_width(self) -> int:
        return 44 if self.look in ("line", "dashed") else 26


class Picture(Canvas):
    """A card whose `body` is left to draw on.

    `assumed` says what the figures rest on, since pictures are forwarded alone. The body is
    `height` high, but gives way down to `least_height` to keep the card no taller than wide.
    """

    def __init__(
        self,
        title: str,
        assumed: str,
        *,
        legend: Sequence[Key] = (),
        height: float = 540,
        least_height: float = 0,
    ) -> None:
        heading, note = fit(title, TITLE, _INNER_WIDTH, 2), fit(assumed, TINY, _INNER_WIDTH, 3)
        note_top = MARGIN - 6 + size_of(*heading)[1] + 2
        legend_top = note_top + (size_of(*note)[1] if assumed else 0) + 8
        keys = _flow(legend)
        top = legend_top + (keys[-1][-1] + _KEY_LINE if keys else 0) + 8
        height = max(min(height, WIDTH - top - MARGIN), least_height)
        super().__init__(WIDTH, round(top + height + MARGIN))
        self.body = Box(MARGIN, top, WIDTH - MARGIN, top + height)
        self.text(MARGIN, MARGIN - 6, *heading, level="top")
        if assumed:
            self.text(MARGIN, note_top, *note, MUTED, level="top")
        for key, font, x, y in keys:
            self._draw_key(key, font, MARGIN + x, legend_top + y + _KEY_LINE / 2)

    def finish(self, alt: str) -> Chart:
        """The picture, with `alt` to say what it shows."""
        return Chart(png.encode(self.image), shorten(alt, _LONGEST_ALT))

    def _draw_key(self, key: Key, font: Font, x: float, y: float) -> None:
        end = x + key.swatch_width
        if key.look == "block":
            self.rectangle(Box(x, y - 10, end, y + 10), key.colour)
        elif key.look == "line" or key.look == "dashed":
            self.line([(x, y), (end, y)], key.colour, 4, dash=10.5 if key.look == "dashed" else 0)
        else:
            self.marker((x + end) / 2, y, key.look, key.colour, 24 if key.look == "ring" else 17)
        self.text(end + 8, y, key.name, font)


def _flow(legend: Sequence[Key]) -> list[tuple[Key, Font, int, int]]:
    """Each key with its font and its place, in rows like words."""
    placed, x, y = [], 0, 0
    for key in legend:
        name, font = fit(key.name, SMALL, _INNER_WIDTH / 2 - key.swatch_width - _KEY_GAP)
        width = key.swatch_width + 8 + width_of(name, font)
        if x + width > _INNER_WIDTH:
            x, y = 0, y + _KEY_LINE
        placed.append((key._replace(name=name), font, x, y))
        x += width + _KEY_GAP
    return placed
