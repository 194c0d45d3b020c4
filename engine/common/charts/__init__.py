"""The one chart style: large type on an opaque card, legible on a phone in any theme.

It is drawn straight on Pillow, since a plotting library spends most of its time on axes and ticks.

    picture = Picture("Wounds lost", "10th edition, in cover", legend=[Key("Bolters", BLUE)])
    plot = Plot(picture, picture.body, Axis(0, 10, "Wounds", whole=True), Axis(0, 0.3, share=True))
    plot.bars(values, chances, BLUE)
    chart = picture.finish("A histogram of the wounds lost.")
"""

from engine.common.charts.axes import Axis
from engine.common.charts.bars import Bar, bar_chart
from engine.common.charts.canvas import Box
from engine.common.charts.heat_maps import Shading, heat_map
from engine.common.charts.labels import label_in_margin, label_points
from engine.common.charts.pictures import Key, Picture
from engine.common.charts.plots import Plot, histogram
from engine.common.charts.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    MUTED,
    NORMAL,
    ORANGE,
    PALETTE,
    PAPER,
    PINK,
    RED,
    SKY,
    SMALL,
    TINY,
    Font,
    Shape,
    ink_on,
)
from engine.common.charts.text import fit, size_of, width_of

__all__ = [
    "BLUE",
    "FAINT",
    "GREEN",
    "GREY",
    "INK",
    "MUTED",
    "NORMAL",
    "ORANGE",
    "PALETTE",
    "PAPER",
    "PINK",
    "RED",
    "SKY",
    "SMALL",
    "TINY",
    "Axis",
    "Bar",
    "Box",
    "Font",
    "Key",
    "Picture",
    "Plot",
    "Shading",
    "Shape",
    "bar_chart",
    "fit",
    "heat_map",
    "histogram",
    "ink_on",
    "label_in_margin",
    "label_points",
    "size_of",
    "warm_up",
    "width_of",
]


def warm_up() -> None:
    """Load the fonts, which would otherwise cost the first chart."""
    picture = Picture("Warm-up", "Nothing")
    histogram(picture, picture.body, [0, 1], [0.5, 0.5], title="Chance")
    picture.finish("")
