"""Colours, sizes of type and shapes of marker. Lengths are in pixels."""

from functools import lru_cache
from typing import Literal, NamedTuple

WIDTH = 960  # a phone shows it in about 330 points
MARGIN = 22

# Okabe and Ito's colours, which stay apart under every common colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#333333")
BLUE, ORANGE, GREEN, RED, PINK, SKY = PALETTE[:6]
INK, MUTED, GREY, FAINT, PAPER = "#1F2328", "#59636E", "#AEB6BF", "#DDE1E6", "#FFFFFF"

Shape = Literal["circle", "ring", "square", "diamond", "triangle", "plus"]


class Font(NamedTuple):
    size: int
    bold: bool = False
    narrow: bool = False

    @property
    def line(self) -> int:
        """The height of one line."""
        return round(1.2 * self.size)


TITLE, NORMAL, SMALL, TINY = Font(33, bold=True), Font(28), Font(25), Font(23)


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def blend(start: str, end: str, share: float) -> str:
    """The colour that is `share` of the way from `start` to `end`."""
    pairs = zip(channels(start), channels(end), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


@lru_cache(maxsize=1024)
def ink_on(background: str) -> str:
    """The colour of text that can be read on `background`."""
    red, green, blue = channels(background)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else PAPER
