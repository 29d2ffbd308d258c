"""The time axis, with ticks at round clock times, and at frames when they can be told apart."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from ...core.clock import Clock, format_time
from .. import theme

_ROUND_SECONDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600)
_PIXELS_PER_LABEL = 80
_PIXELS_PER_FRAME_TICK = 7


class TimeAxis(pg.AxisItem):
    def __init__(self) -> None:
        super().__init__("top", pen=theme.FAINT, textPen=theme.MUTED, maxTickLength=-6)
        self.clock = Clock(np.array([0.0, 1.0]))
        self.setStyle(tickTextOffset=1, maxTextLevel=0, hideOverlappingLabels=20)

    def tickValues(self, start: float, stop: float, pixels: float) -> list[tuple[float, Any]]:
        first, last = self.clock.frame_at(start), self.clock.frame_at(stop)
        pixels_per_frame = pixels / (last - first + 1)
        if pixels_per_frame >= _PIXELS_PER_FRAME_TICK:
            every = next(
                step for step in (1, 2, 5, 10, 20) if step * pixels_per_frame >= 1.4 * _PIXELS_PER_LABEL or step == 20
            )
            labelled: list[float] = []
            for time in self.clock.edges[first - first % every : last + 1 : every].tolist():
                # Frames need not be evenly spaced.
                if not labelled or (time - labelled[-1]) * pixels >= _PIXELS_PER_LABEL * (stop - start):
                    labelled.append(time)
            return [(0, labelled), (0, self.clock.edges[first : last + 1].tolist())]
        least = (stop - start) * _PIXELS_PER_LABEL / max(pixels, 1)
        step = next((seconds for seconds in _ROUND_SECONDS if seconds >= least), least)
        return [(step, (np.arange(np.ceil(start / step), stop / step) * step).tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if not spacing:
            return [f"frame {self.clock.number_of(self.clock.frame_at(value))}" for value in values]
        return [format_time(value, 1 if spacing < 1 else 0) for value in values]
