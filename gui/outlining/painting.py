"""Shapes in the video's pixels, on the screen."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ...core.contour_edits import Pieces
from ...core.labels import Point
from .. import theme


def on_screen(view: QTransform, points: Iterable[Point]) -> QPolygonF:
    return view.map(QPolygonF([QPointF(*point) for point in points]))


def paint_pieces(
    painter: QPainter,
    view: QTransform,
    pieces: Pieces,
    colour: str,
    opacity: float,
    width: float,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    def path_of(ring: Iterable[Point]) -> QPainterPath:
        path = QPainterPath()
        path.addPolygon(on_screen(view, ring))
        path.closeSubpath()
        return path

    for piece in pieces:
        path = path_of(piece.outline)
        for hole in piece.holes:
            path = path.subtracted(path_of(hole))
        if opacity:
            painter.fillPath(path, theme.translucent(colour, opacity))
        if style != Qt.PenStyle.SolidLine:  # dashes alone are lost on shiny tissue
            painter.strokePath(path, QPen(theme.translucent(theme.BACKDROP, 0.7), width))
        painter.strokePath(path, QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap))


def paint_handles(painter: QPainter, points: QPolygonF, colour: str, radius: float = 3.2) -> None:
    painter.setPen(QPen(QColor(theme.BACKDROP), 1))
    painter.setBrush(QColor(colour))
    for point in points.toList():
        painter.drawEllipse(point, radius, radius)
