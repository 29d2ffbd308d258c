"""Changes contours: moves, adds and removes points, and moves or deletes whole pieces."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from ...core import contour_edits as edits
from ...core.contour_edits import Pieces, RingPlace
from ...core.errors import UserError
from ...core.labels import Contour, Point
from ..tool import Tool
from .outlines import Outlines
from .painting import on_screen, paint_handles

_GRAB_PIXELS = 7
_DRAG_PIXELS = 3
_MOST_HANDLES = 40
"""More would hide the edge, so they show only once the piece is clicked."""


@dataclass(frozen=True, slots=True)
class _Hit:
    contour: Contour
    place: RingPlace
    point: int | None = None
    is_on_edge: bool = False


class AdjustTool(Tool):
    def __init__(self, outlines: Outlines) -> None:
        self._outlines = outlines
        self._selected: _Hit | None = None
        self._pressed_at: Point = (0, 0)
        self._has_moved = False
        outlines.session.player.moved.connect(
            lambda frame: self._selected and self._selected.contour.frame != frame and self.cancel()
        )
        outlines.changed.connect(self._follow_selection)

    @property
    def hint(self) -> str:
        if not self._selected:
            return ""
        accepting = " · Enter accepts" if self._selected.contour.instrument in self._outlines.proposals else ""
        return f"Drag a point or the piece · click an edge to add a point · right-click removes one{accepting}"

    def press(self, point: Point, event: QMouseEvent) -> bool:
        self._selected = None
        hit = self._hit(point)
        if hit is None or not self._outlines.can_edit:
            return False
        self._outlines.choose(hit.contour.instrument)
        self._selected, self._pressed_at, self._has_moved = hit, point, False
        if event.button() == Qt.MouseButton.RightButton and hit.point is not None and not hit.is_on_edge:
            self.delete()
        return True

    def move(self, point: Point, is_dragging: bool) -> None:
        outlines, hit = self._outlines, self._selected
        if not is_dragging or hit is None:
            over = self._hit(point)
            shape = Qt.CursorShape
            outlines.canvas.setCursor(
                shape.ArrowCursor if over is None else shape.CrossCursor if over.is_on_edge else shape.SizeAllCursor
            )
            return
        self._has_moved |= math.dist(point, self._pressed_at) * outlines.canvas.scale > _DRAG_PIXELS
        if self._has_moved:
            moved = replace(hit.contour, pieces=self._dragged(hit, point))
            outlines.contours = [moved if _same(one, moved) else one for one in outlines.contours]
            outlines.canvas.update()

    def release(self, point: Point) -> None:
        hit = self._selected
        if hit and (self._has_moved or hit.is_on_edge):
            self._store(
                "Add point" if hit.is_on_edge else "Move piece" if hit.point is None else "Move point",
                hit,
                self._dragged(hit, point),
            )

    def confirm(self) -> bool:
        proposal = self._selected and self._outlines.proposals.get(self._selected.contour.instrument)
        if proposal:
            self._outlines.session.project.proposals.accept([proposal.place])
        return bool(proposal)

    def delete(self) -> bool:
        hit, self._selected = self._selected, None
        if hit is None:
            return False
        pieces = hit.contour.pieces
        if hit.point is None:
            self._store(
                "Delete hole" if hit.place.ring else "Delete contour", hit, edits.with_ring(pieces, hit.place, ())
            )
        else:
            self._store("Remove point", hit, edits.splice(pieces, hit.place, hit.point, hit.point + 1))
        return True

    def cancel(self) -> bool:
        hit, self._selected = self._selected, None
        if hit:
            self._outlines.read_frame()
        return hit is not None

    def leave(self) -> None:
        self.cancel()

    def paint(self, painter: QPainter) -> None:
        outlines, hit = self._outlines, self._selected
        for contour in (
            outlines.contours if outlines.session.player.is_exact and not outlines.session.player.direction else ()
        ):
            for place, ring in edits.rings(contour.pieces) if contour.instrument == outlines.active else ():
                points, is_selected = (
                    on_screen(outlines.canvas.view, ring),
                    hit and _same(hit.contour, contour) and hit.place == place,
                )
                if is_selected and hit and hit.point is None:
                    painter.setPen(QPen(QColor("white"), 2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawPolygon(points)
                if is_selected or (len(ring) <= _MOST_HANDLES and contour.instrument not in outlines.proposals):
                    paint_handles(painter, points, outlines.instruments[contour.instrument].colour)
                if is_selected and hit and hit.point is not None:
                    paint_handles(
                        painter, on_screen(outlines.canvas.view, ring[hit.point : hit.point + 1]), "#ffffff", 5
                    )

    def _dragged(self, hit: _Hit, to: Point) -> Pieces:
        if hit.point is None:
            return edits.shift_piece(
                hit.contour.pieces, hit.place.piece, to[0] - self._pressed_at[0], to[1] - self._pressed_at[1]
            )
        return edits.splice(hit.contour.pieces, hit.place, hit.point, hit.point + (not hit.is_on_edge), to)

    def _store(self, description: str, hit: _Hit, pieces: Pieces) -> None:
        def edit(stored: Pieces) -> Pieces:
            if stored != hit.contour.pieces:
                raise UserError("That contour was just changed in another window. Try again.")
            return pieces

        self._outlines.edit(description, hit.contour.frame, edit, hit.contour)

    def _follow_selection(self) -> None:
        """It lasts through its own edit, and not through one that changes which points there are."""
        if hit := self._selected:
            now = next((one for one in self._outlines.contours if _same(one, hit.contour)), None)
            added = _point_count(now) - _point_count(hit.contour) if now else None
            self._selected = replace(hit, contour=now, is_on_edge=False) if now and added == hit.is_on_edge else None

    def _hit(self, point: Point) -> _Hit | None:
        outlines = self._outlines
        reach = _GRAB_PIXELS / outlines.canvas.scale
        for contour in sorted(outlines.contours, key=lambda one: one.instrument != outlines.active):
            if contour.instrument == outlines.active:
                for find, is_on_edge in ((edits.nearest_point, False), (edits.nearest_edge, True)):
                    nearest = find(contour.pieces, point)
                    if nearest.distance <= (reach * 0.6 if is_on_edge else reach):
                        return _Hit(contour, nearest.place, nearest.position, is_on_edge)
            if place := edits.ring_around(contour.pieces, point):
                return _Hit(contour, place)
        return None


def _same(one: Contour, other: Contour) -> bool:
    return (one.instrument, one.frame, one.rater) == (other.instrument, other.frame, other.rater)


def _point_count(contour: Contour) -> int:
    return sum(len(ring) for _, ring in edits.rings(contour.pieces))
