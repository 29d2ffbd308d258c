"""Short captions over the video."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from . import theme

_HEIGHT = 26
_LONGEST_TEXT = 700


@dataclass(frozen=True, slots=True)
class Chip:
    text: str
    colour: str = ""


def paint_chips(painter: QPainter, corner: QPointF, chips: Sequence[Chip]) -> None:
    """One under another."""
    metrics = painter.fontMetrics()
    for place, chip in enumerate(chips):
        text, indent = (
            metrics.elidedText(chip.text, Qt.TextElideMode.ElideRight, _LONGEST_TEXT),
            28 if chip.colour else 9,
        )
        box = QRectF(
            corner.x(), corner.y() + place * (_HEIGHT + 4), metrics.horizontalAdvance(text) + indent + 10, _HEIGHT
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.translucent(theme.WINDOW, 0.85))
        painter.drawRoundedRect(box, 5, 5)
        if chip.colour:
            painter.setBrush(QColor(chip.colour))
            painter.drawRoundedRect(QRectF(box.left() + 7, box.top() + 6, 14, 14), 3, 3)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(box.adjusted(indent, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
