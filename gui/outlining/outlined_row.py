"""The timeline's row of outlined frames."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from ..timeline.rows import GUTTER, Row
from .outlines import Outlines

_SNAP_PIXELS = 7


class OutlinedRow(Row):
    """A tick at each frame that has a contour. A click near one goes to exactly that frame."""

    title = "Outlines"
    height = 16

    def __init__(self, outlines: Outlines) -> None:
        super().__init__()
        self._outlines = outlines
        outlines.changed.connect(lambda: self.update())

    def paint_strip(self, painter: QPainter) -> None:
        outlines = self._outlines
        frames = np.array(list(outlines.annotated), int)
        for place, left, right in self.time_scale.in_view(frames, frames + 1):
            instruments = outlines.annotated[frames[place]]
            share = self.height / len(instruments)
            for level, instrument in enumerate(instruments):
                painter.fillRect(
                    QRectF(left - 1, level * share, max(right - left, 2) + 1, share),
                    QColor(outlines.instruments[instrument].colour),
                )

    def press(self, x: float) -> bool:
        frame = self._frame_near(x)
        if frame is not None:
            self._outlines.session.player.pause()
            self._outlines.session.player.seek(frame)
        return frame is not None

    def _frame_near(self, x: float) -> int | None:
        frames = np.array(list(self._outlines.annotated), int)
        distances = np.abs((self.time_scale.xs_of(frames) + self.time_scale.xs_of(frames + 1)) / 2 - x)
        return (
            int(frames[distances.argmin()])
            if len(frames) and distances.min() < _SNAP_PIXELS and x > GUTTER - _SNAP_PIXELS
            else None
        )
