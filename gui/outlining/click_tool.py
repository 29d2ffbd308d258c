"""Outlines an instrument from clicks or a box. The model works in another process, and proposes until Enter."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from ...core.claiming import Claim
from ...core.contour_edits import Pieces
from ...core.jobs.job import Job
from ...core.labels import BY_MODEL, Point
from ...core.prompts import Box, Click, Prompt
from .. import preferences, theme
from ..helper import Helper
from ..tool import Tool
from .outlines import Outlines
from .painting import on_screen, paint_handles, paint_pieces

_BOX_FROM_PIXELS = 10
_MILLISECONDS_OF_REST = 250
Ticket = tuple[str, int, Prompt]
"""The recording, the frame and the prompt."""


class ClickTool(Tool):
    def __init__(self, outlines: Outlines, give_up: Callable[[], object]) -> None:
        self._outlines, self._session, self._give_up = outlines, outlines.session, give_up
        self.prompt: Prompt = ()
        self._outline: Pieces = ()
        self.claim = Claim(None, ())
        self._frame = 0
        self._answered: Ticket | None = None
        self._drag: tuple[Point, Point] | None = None
        self.helper = Helper(outlines)
        self.helper.answered.connect(self._receive)
        self.helper.failed.connect(self._fail)
        self._rest = QTimer(outlines, singleShot=True, interval=_MILLISECONDS_OF_REST)
        self._rest.timeout.connect(self._ask)
        outlines.changed.connect(lambda: self._show(self._outline))
        self._session.player.moved.connect(self._on_move)
        self._session.leaving_recording.connect(self.cancel)
        self._session.player.state_changed.connect(self.enter)

    @property
    def hint(self) -> str:
        is_waiting = self._answered != self._ticket and not self._session.player.direction
        if self.prompt and not is_waiting:
            return f"{self._offer} · Click adds, right-click removes · Backspace goes back"
        if is_waiting and (self._answered or ("", -1))[:2] != self._ticket[:2]:
            return "The model is looking at this frame. You can click already."
        return "Click the instrument, or drag a box around it"

    def enter(self) -> None:
        self._rest.start()

    def leave(self) -> None:
        self.cancel()

    def press(self, point: Point, event: QMouseEvent) -> bool:
        if not self._outlines.can_edit:
            return False
        if event.button() == Qt.MouseButton.RightButton:
            if self.prompt:
                self._set((*self.prompt, Click(point, is_inside=False)))
        else:
            self._drag = point, point
        return True

    def move(self, point: Point, is_dragging: bool) -> None:
        self._outlines.canvas.setCursor(Qt.CursorShape.CrossCursor)
        if is_dragging and self._drag:
            self._drag = self._drag[0], point
            self._outlines.canvas.update()

    def release(self, point: Point) -> None:
        if self._drag:
            start, self._drag = self._drag[0], None
            is_box = math.dist(start, point) * self._outlines.canvas.scale > _BOX_FROM_PIXELS
            self._set((Box(start, point),) if is_box else (*self.prompt, Click(start)))

    def confirm(self) -> bool:
        if self.prompt and self._answered != self._ticket:
            self._session.hinted.emit("The contour is not there yet. Press Enter when you see it.")
        elif self.claim.pieces and not self._is_over_own_work:
            self._outlines.accept(self._frame, self.claim)
            self._set(())
        return True

    def finish(self) -> None:
        self.confirm()

    def cancel(self) -> bool:
        had_one, self.prompt, self._drag = bool(self.prompt), (), None
        self._show(())
        return had_one

    def take_back(self) -> bool:
        had_one = bool(self.prompt)
        self._set(self.prompt[:-1])
        return had_one

    def delete(self) -> bool:
        self.take_back()
        return True  # one press too many must not delete the activity under the playhead

    def paint(self, painter: QPainter) -> None:
        view = self._outlines.canvas.view
        owner = self._outlines.instruments.get(self.claim.instrument or "")
        paint_pieces(
            painter, view, self.claim.pieces, owner.colour if owner else theme.TEXT, 0.25, 2, Qt.PenStyle.DashLine
        )
        for box in filter(None, (self._drag, *(one for one in self.prompt if isinstance(one, Box)))):
            painter.setPen(QPen(QColor(theme.ACCENT), 1))
            painter.drawRect(view.mapRect(QRectF(QPointF(*box[0]), QPointF(*box[1]))))
        for click in (one for one in self.prompt if isinstance(one, Click)):
            paint_handles(
                painter, on_screen(view, [click.point]), theme.ACCENT if click.is_inside else theme.WARNING, 5
            )

    @property
    def _is_over_own_work(self) -> bool:
        """A model's outline never takes the place of one that a person made."""
        return self.claim.replaces is not None and self.claim.replaces.origin not in BY_MODEL

    @property
    def _offer(self) -> str:
        owner = self._outlines.instruments.get(self.claim.instrument or "")
        if owner is None:
            return "Enter accepts it as a new instrument"
        if self._is_over_own_work:
            return f"{owner.name} is outlined here already"
        return f"Enter replaces {owner.name}'s contour" if self.claim.replaces else f"Enter accepts it as {owner.name}"

    def _show(self, outline: Pieces) -> None:
        clicks = [one.point for one in self.prompt if isinstance(one, Click) and one.is_inside]
        self._outline, self.claim = outline, self._outlines.claim(outline, clicks) if outline else Claim(None, ())

    @property
    def _ticket(self) -> Ticket:
        recording = self._session.recording
        return recording.id if recording else "", self._session.player.frame, self.prompt

    def _on_move(self, frame: int) -> None:
        if frame != self._frame:
            self._frame = frame
            self.cancel()
            self._rest.start()

    def _set(self, prompt: Prompt) -> None:
        self.prompt = prompt
        if not prompt:
            self._show(())
        self._ask()
        self._outlines.canvas.update()

    def _ask(self) -> None:
        session = self._session
        if self._outlines.canvas.tool is self and session.player.feed and not session.player.direction:
            arguments = {
                "video": session.project.recordings.video(session.video),
                "region": session.video.region,
                "frame": session.player.frame,
                "prompt": self.prompt,
                "weights": preferences.weights(),
            }
            self.helper.ask(Job("endolab.models.segmentation.outlining:outline_frame", arguments), self._ticket)

    def _receive(self, ticket: Ticket, pieces: Pieces) -> None:
        if ticket == self._ticket:
            self._answered = ticket
            self._show(pieces)
        elif ticket[:2] == self._ticket[:2]:  # the frame is ready, at least
            self._answered = ticket
        self._outlines.canvas.update()

    def _fail(self, ticket: Ticket, error: Exception) -> None:
        if self._outlines.canvas.tool is self:
            self._session.told.emit(f"{error} The hand tools still work.", True)
            self._give_up()
