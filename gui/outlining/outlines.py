"""The current video's instruments and the current frame's contours, and how they are drawn."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from ...core.contour_edits import Pieces
from ...core.labels import Contour, Instrument, Piece, Ring
from .. import theme
from ..canvas import Canvas
from ..session import Session


class Outlines(QObject):
    changed = Signal()

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.session, self.canvas = session, canvas
        self.instruments: dict[str, Instrument] = {}
        self.annotated: dict[int, list[str]] = {}
        self.contours: list[Contour] = []
        self.active: str | None = None
        self._frame: int | None = None
        session.recording_changed.connect(self.read)
        session.edited.connect(self._on_edit)
        session.player.moved.connect(self._on_move)
        canvas.overlays.append(self._paint)

    @property
    def can_edit(self) -> bool:
        """Only on the exact frame, and standing still."""
        self.session.player.pause()
        return self.session.player.is_exact

    def read(self) -> None:
        recording = self.session.recording
        self.instruments = (
            {one.id: one for one in self.session.project.contours.instruments(recording.id)} if recording else {}
        )
        self.annotated = self.session.project.contours.annotated(recording.id) if recording else {}
        self._frame = None
        self._on_move(self.session.player.frame)
        self.choose(self.active if self.active in self.instruments else next(iter(self.instruments), None))

    def choose(self, instrument: str | None) -> None:
        self.active = instrument
        self.changed.emit()
        self.canvas.update()

    def edit(self, description: str, frame: int, edit: Callable[[Pieces], Pieces], of: Contour | None = None) -> None:
        """Of that contour, or else the user's own for the active instrument, which is made if there is none."""
        project = self.session.project
        try:
            with project.store.edit(description):
                instrument = (
                    of.instrument if of else self.active or project.contours.add_instrument(self.session.video.id).id
                )
                project.contours.change(instrument, frame, description, edit, of.rater if of else "")
        finally:
            self.read()

    def accept(self, frame: int, pieces: Pieces) -> None:
        """A model's outline goes to an instrument that has none here, the active one first, and so replaces nothing."""
        project, taken = self.session.project, self.annotated.get(frame, ())
        free = (one for one in (self.active, *self.instruments) if one and one not in taken)
        with project.store.edit("Accept outline"):
            instrument = next(free, None) or project.contours.add_instrument(self.session.video.id).id
            project.contours.change(instrument, frame, "", lambda old: (*old, *pieces), origin="model")
        self.choose(instrument)

    def on_screen(self, ring: Ring) -> QPolygonF:
        return self.canvas.view.map(QPolygonF([QPointF(*point) for point in ring]))

    def shape_of(self, piece: Piece) -> QPainterPath:
        """On screen."""
        path, *holes = (self._path(ring) for ring in (piece.outline, *piece.holes))
        for hole in holes:
            path = path.subtracted(hole)
        return path

    def _path(self, ring: Ring) -> QPainterPath:
        path = QPainterPath()
        path.addPolygon(self.on_screen(ring))
        path.closeSubpath()
        return path

    def _on_edit(self, tables: frozenset[str]) -> None:
        if tables & {"instruments", "contours"}:
            self.read()

    def _on_move(self, frame: int) -> None:
        recording = self.session.recording
        if frame != self._frame:
            self._frame = frame
            self.contours = (
                self.session.project.contours.at(recording.id, frame) if recording and frame in self.annotated else []
            )

    def _paint(self, painter: QPainter) -> None:
        if not self.session.player.is_exact:
            return
        for contour in self.contours:
            colour, is_active = self.instruments[contour.instrument].colour, contour.instrument == self.active
            for piece in contour.pieces:
                path = self.shape_of(piece)
                painter.fillPath(path, theme.translucent(colour, 0.28 if is_active else 0.16))
                painter.strokePath(path, QPen(QColor(colour), 2 if is_active else 1.3))


def paint_handles(painter: QPainter, points: QPolygonF, colour: str, radius: float = 3.2) -> None:
    painter.setPen(QPen(QColor(theme.BACKDROP), 1))
    painter.setBrush(QColor(colour))
    for point in points.toList():
        painter.drawEllipse(point, radius, radius)
