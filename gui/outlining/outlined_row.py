"""The timeline's row of outlined frames."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QMenu

from .. import theme
from ..actions import Actions
from ..timeline.rows import GUTTER, Row
from .contour_overlay import ORIGINS
from .outlines import Outlines
from .settling import COMMANDS

_SNAP_PIXELS = 7
_MOST_LEVELS = 4


class OutlinedRow(Row):
    """A level for each instrument: solid where it has contours, a thin line for proposals, a flag where it was lost.

    A click near the end of any of those goes to exactly that frame.
    """

    title = "Contours"
    height = 22

    def __init__(self, outlines: Outlines, actions: Actions) -> None:
        super().__init__()
        self._outlines, self._actions = outlines, actions
        outlines.places_changed.connect(lambda: self.update())

    def paint_strip(self, painter: QPainter) -> None:
        instruments = self._outlines.instruments
        share, flags = self.height / min(max(len(instruments), 1), _MOST_LEVELS), []
        for instrument, kind, starts, stops in self._runs():
            top, colour = list(instruments).index(instrument) % _MOST_LEVELS * share, instruments[instrument].colour
            for _, left, right in self.time_scale.in_view(starts, stops):
                box = QRectF(left - 1, top, max(right - left, 2) + 1, share)
                if kind == "stop":
                    flags.append(box.center().x())
                elif kind == "proposal":
                    painter.fillRect(box, theme.translucent(colour, 0.25))
                    painter.fillRect(QRectF(box.left(), box.center().y() - 1, box.width(), 2), QColor(colour))
                else:
                    painter.fillRect(box, QColor(colour))
        painter.setPen(QPen(QColor(theme.WARNING), 2))
        painter.setBrush(QColor(theme.WARNING))
        for x in flags:
            painter.drawPolygon([QPointF(x, self.height), QPointF(x, 1), QPointF(x + 7, 4), QPointF(x, 8)])

    def press(self, x: float) -> bool:
        frame = self._frame_near(x)
        if frame is not None:
            self._outlines.session.player.pause()
            self._outlines.session.player.seek(frame)
        return frame is not None

    def offer_menu(self, x: float, where: QPoint) -> None:
        menu = QMenu(self._outlines.canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._actions[name] for name in ("follow_on", "follow_back", *COMMANDS, "next_stop")])
        menu.popup(where)

    def describe(self, frame: int) -> str:
        outlines = self._outlines
        proposed = outlines.places.get(frame, {})
        return "\n".join(
            f"{outlines.instruments[one.instrument].name}: {'proposed, ' * (one.instrument in proposed)}"
            f"{ORIGINS[one.origin]}"
            for one in outlines.shown_in(frame)
        )

    def _runs(self) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
        """For each instrument and kind, the starts and stops of its unbroken runs of frames."""
        frames: dict[tuple[str, str], list[int]] = {}
        for place in self._outlines.all_places:
            frames.setdefault((place.instrument, "stop" if place.is_stop else "proposal"), []).append(place.frame)
        for frame, instruments in self._outlines.annotated.items():
            for instrument in instruments:
                frames.setdefault((instrument, "contour"), []).append(frame)
        for (instrument, kind), own in frames.items():
            numbers = np.unique(own)
            yield instrument, kind, np.setdiff1d(numbers, numbers + 1), np.setdiff1d(numbers + 1, numbers)

    def _frame_near(self, x: float) -> int | None:
        frames = np.array([end for *_, starts, stops in self._runs() for end in (*starts, *stops - 1)], int)
        distances = np.abs((self.time_scale.xs_of(frames) + self.time_scale.xs_of(frames + 1)) / 2 - x)
        return (
            int(frames[distances.argmin()])
            if len(frames) and distances.min() < _SNAP_PIXELS and x > GUTTER - _SNAP_PIXELS
            else None
        )
