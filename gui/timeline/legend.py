"""What the timeline's colours mean."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...core.ribbons import Shade
from .. import theme
from ..widgets import tooltip
from .rows import GUTTER, RIGHT_MARGIN

_SWATCH_AND_GAPS = 30


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shades: Sequence[Shade] = ()
        self.setFixedHeight(22)

    def show_shades(self, shades: Sequence[Shade]) -> None:
        if (shades := list(dict.fromkeys(shades))) == self.shades:
            return
        self.shades = shades
        self.setToolTip(tooltip("\n".join(shade.name for shade in self.shades)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, left = self.fontMetrics(), float(GUTTER)
        widths = [metrics.horizontalAdvance(shade.name) + 2 for shade in self.shades]
        room, widest = self.width() - GUTTER - RIGHT_MARGIN - _SWATCH_AND_GAPS * len(widths), max(widths, default=0)
        while widest > 24 and sum(min(width, widest) for width in widths) > room:
            widest -= 4
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.MUTED))
            for shade, width in zip(self.shades, widths, strict=True):
                painter.fillRect(QRectF(left, 5, 11, 11), QColor(shade.colour))
                text = metrics.elidedText(shade.name, Qt.TextElideMode.ElideRight, widest)
                painter.drawText(QRectF(left + 15, 0, width, 21), Qt.AlignmentFlag.AlignVCenter, text)
                left += min(width, widest) + _SWATCH_AND_GAPS
