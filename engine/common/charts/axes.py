"""An axis: its range, and the round numbers marked on it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike

from engine.common.charts.canvas import Floats
from engine.common.formatting import compact


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    title: str = ""
    _: KW_ONLY
    whole: bool = False  # marked only at whole numbers, written in full
    share: bool = False  # 0.25 is written 25%
    log: bool = False
    marks: Mapping[float, str] | Mapping[int, str] | None = None  # in place of round numbers
    write: Callable[[float], str] | None = None
    grid: bool = True

    def along(self, values: ArrayLike) -> Floats:
        """How far along each value is, from 0 to 1."""
        at, ends = np.asarray(values, dtype=float), np.array([self.low, self.high], dtype=float)
        if self.log:
            at, ends = np.log(np.maximum(at, self.low)), np.log(ends)
        return np.asarray((at - ends[0]) / (ends[1] - ends[0] or 1))

    def ticks(self, most: int) -> Mapping[float, str]:
        """Round numbers that part the axis into at most `most` steps, and how each is written."""
        if self.marks is not None:
            return {float(at): text for at, text in self.marks.items()}
        if self.log:
            powers = range(ceil(log10(self.low)), floor(log10(self.high)) + 1)
            return {10.0**power: self._written(10.0**power) for power in powers}
        least = max((self.high - self.low or 1) / most, 1 if self.whole else 0)
        scale = 10.0 ** floor(log10(least))
        steps = (1, 2, 2.5, 5, 10) if self.share and scale == 0.1 else (1, 2, 5, 10)
        step = next(scale * each for each in steps if scale * each >= least * (1 - 1e-9))
        counts = range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)
        return {count * step: self._written(count * step) for count in counts}

    def _written(self, value: float) -> str:
        if self.write:
            return self.write(value)
        if self.share:
            return f"{100 * value:z.6g}%"
        return f"{value:z,.0f}" if self.whole else compact(value)
