"""On the video: contours solid, proposals dashed, and a neighbouring frame's as a dotted ghost."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from .. import theme
from ..actions import Actions, Command
from ..chips import Chip
from .outlines import Outlines
from .painting import paint_pieces

ORIGINS = {
    "person": "drawn by hand",
    "import": "imported",
    "model": "outlined from clicks",
    "followed": "followed",
    "projected": "found from the CAD model",
    "copied": "copied from another frame",
}


class ContourOverlay:
    def __init__(self, outlines: Outlines, actions: Actions) -> None:
        self._outlines, self._player, canvas = outlines, outlines.session.player, outlines.canvas
        ghost = Command("ghost", "Show the neighbouring frame's contours", canvas.update, ("Shift+G",), is_toggle=True)
        actions.add("View", ghost)
        self._shows_ghost = actions["ghost"].isChecked
        canvas.overlays.append(self._paint)
        canvas.chip_sources += [self._proposal_chip, self._stop_chip, self._ghost_chip]

    @property
    def ghost_frame(self) -> int | None:
        """The nearest that has an outline, and of two the earlier."""
        outlines, here = self._outlines, self._player.frame
        if not self._shows_ghost() or self._player.direction:
            return None
        proposed = {place.frame for place in outlines.all_places if not place.is_stop}
        return min((proposed | {*outlines.annotated}) - {here}, key=lambda one: abs(one - here + 0.1), default=None)

    def _paint(self, painter: QPainter) -> None:
        outlines, view = self._outlines, self._outlines.canvas.view
        if not self._player.is_exact:
            return
        for contour in () if (frame := self.ghost_frame) is None else outlines.shown_in(frame):
            colour = outlines.instruments[contour.instrument].colour
            paint_pieces(painter, view, contour.pieces, colour, 0, 2.2, Qt.PenStyle.DotLine)
        for contour in outlines.contours:
            colour, is_active = outlines.instruments[contour.instrument].colour, contour.instrument == outlines.active
            if contour.instrument in outlines.proposals:
                paint_pieces(painter, view, contour.pieces, colour, 0.06, 2.2, Qt.PenStyle.DashLine)
            else:
                paint_pieces(painter, view, contour.pieces, colour, *((0.28, 2) if is_active else (0.16, 1.3)))

    def _proposal_chip(self) -> Chip | None:
        origins = {ORIGINS[one.origin]: None for one in self._outlines.proposals.values() if one.pieces}
        return Chip(f"Proposed ({', '.join(origins)}) · Shift+Y accepts · Shift+N dismisses") if origins else None

    def _stop_chip(self) -> Chip | None:
        outlines = self._outlines
        doubts = [
            f"{outlines.instruments[key].name} {one.doubt}" for key, one in outlines.proposals.items() if one.doubt
        ]
        return Chip(" · ".join(doubts), theme.WARNING) if doubts else None

    def _ghost_chip(self) -> Chip | None:
        return (
            None
            if (frame := self.ghost_frame) is None
            else Chip(f"Dotted: frame {self._player.clock.number_of(frame)}")
        )
