"""A pointer that keys move over the picture, so that every tool can be used without a mouse."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from . import theme
from .actions import Actions, Command
from .canvas import Canvas
from .session import Session

_DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_PIXELS_IN_A_STEP = 8
_ARM_PIXELS = 11
_Button = Qt.MouseButton


class KeyPointer:
    def __init__(self, session: Session, canvas: Canvas, actions: Actions) -> None:
        self._session, self._canvas = session, canvas
        self.place: QPointF | None = None
        """In the canvas's pixels, once a key has moved it."""
        self._is_held = False
        actions.add(
            "View",
            *(
                Command(
                    f"pointer_{key.lower()}",
                    f"Move the pointer {key.lower()}",
                    partial(self._move, *way),
                    (f"Alt+{key}",),
                    repeats=True,
                )
                for key, way in _DIRECTIONS.items()
            ),
            Command("pointer_click", "Click at the pointer", partial(self._click, _Button.LeftButton), ("Alt+Return",)),
            Command(
                "pointer_right_click",
                "Right-click at the pointer",
                partial(self._click, _Button.RightButton),
                ("Alt+Backspace",),
            ),
            Command("pointer_hold", "Start or end a drag at the pointer", self._toggle_hold, ("Alt+Shift+Return",)),
        )
        canvas.overlays.append(self._paint)
        canvas.mouse_used.connect(self._put_away)
        actions["escape"].triggered.connect(self._put_away)
        session.player.moved.connect(lambda: self._toggle_hold() if self._is_held else None)
        session.leaving_recording.connect(self._put_away)

    def _move(self, across: int, down: int) -> None:
        place, canvas = self._here() + QPointF(across, down) * _PIXELS_IN_A_STEP, self._canvas
        self.place = QPointF(min(max(place.x(), 0), canvas.width()), min(max(place.y(), 0), canvas.height()))
        canvas.move_pointer(self._event(_Button.NoButton))
        canvas.update()
        self._session.hinted.emit("Alt+Enter clicks, Alt+Backspace right-clicks, and Alt+Shift+Enter drags.")

    def _click(self, button: Qt.MouseButton) -> None:
        if self._is_held:
            self._toggle_hold()
        else:
            self._canvas.mousePressEvent(self._event(button))
            self._canvas.mouseReleaseEvent(self._event(button))

    def _toggle_hold(self) -> None:
        self._is_held = not self._is_held
        (self._canvas.mousePressEvent if self._is_held else self._canvas.mouseReleaseEvent)(
            self._event(_Button.LeftButton)
        )

    def _put_away(self) -> None:
        if self._is_held:
            self._toggle_hold()
        if self.place is not None:
            self.place = None
            self._canvas.update()

    def _here(self) -> QPointF:
        self.place = QPointF(self._canvas.rect().center()) if self.place is None else self.place
        return self.place

    def _event(self, button: Qt.MouseButton) -> QMouseEvent:
        place = self._here()
        return QMouseEvent(QEvent.Type.MouseMove, place, place, button, button, Qt.KeyboardModifier.NoModifier)

    def _paint(self, painter: QPainter) -> None:
        if self.place is not None:
            for colour, width in ((theme.BACKDROP, 4), (theme.ACCENT if self._is_held else theme.TEXT, 2)):
                painter.setPen(QPen(QColor(colour), width))
                for arm in (QPointF(_ARM_PIXELS, 0), QPointF(0, _ARM_PIXELS)):
                    painter.drawLine(self.place - arm, self.place + arm)
