"""The video, with zoom and pan, and the tools and overlays that workspaces lay on it."""

from collections.abc import Callable

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from ..core.labels import Point
from . import theme
from .chips import Chip, paint_chips
from .session import Session
from .tool import Tool

_MOST_ZOOM = 40.0
_PIXELS_SHOW_FROM = 4.0


def as_image(pixels: np.ndarray, has_alpha: bool = False) -> QImage:
    """A view of BGR or BGRA pixels, which must outlive it."""
    height, width, channels = pixels.shape
    memory = np.lib.stride_tricks.as_strided(pixels, ((height - 1) * pixels.strides[0] + width * channels,), (1,))
    return QImage(
        memory.data,
        width,
        height,
        pixels.strides[0],
        QImage.Format.Format_BGR888
        if channels == 3
        else QImage.Format.Format_ARGB32_Premultiplied
        if has_alpha
        else QImage.Format.Format_RGB32,
    )


class Canvas(QWidget):
    mouse_used = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tool = Tool()
        self.overlays: list[Callable[[QPainter], None]] = []
        """Painted in the widget's own coordinates. `view` maps the video's pixels to them."""
        self.chip_sources: list[Callable[[], Chip | list[Chip] | None]] = []
        self._zoom, self._centre = 1.0, QPointF(0.5, 0.5)
        self._pan_from: QPointF | None = None
        self._tool_has_mouse = False
        self._tone: np.ndarray | None = None
        self._toned: tuple[object, np.ndarray] | None = None
        self.setMinimumSize(320, 200)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        session.recording_changed.connect(self.fit)
        for signal in (
            session.player.shown,
            session.player.moved,
            session.edited,
            session.tracks_changed,
            session.jobs.changed,
        ):
            signal.connect(self._repaint)

    @property
    def scale(self) -> float:
        width, height = self._video_size
        return self._zoom * min(self.width() / width, self.height() / height)

    @property
    def view(self) -> QTransform:
        """Pixel centres are at whole numbers."""
        (width, height), scale = self._video_size, self.scale
        left = self.width() / 2 - scale * (self._centre.x() * width - 0.5)
        return QTransform(scale, 0, 0, scale, left, self.height() / 2 - scale * (self._centre.y() * height - 0.5))

    @property
    def pixels(self) -> np.ndarray:
        """The picture as it is seen."""
        picture = self._session.player.picture
        assert picture is not None
        if self._tone is None:
            return picture.pixels
        if self._toned is None or self._toned[0] is not picture:
            opaque = np.full(256, 255, np.uint8)
            levels = np.dstack([self._tone] * 3 + [opaque] * (picture.pixels.shape[2] - 3))
            self._toned = picture, cv2.LUT(picture.pixels, levels)
        return self._toned[1]

    def set_tone(self, levels: np.ndarray | None) -> None:
        """What each of the 256 levels is shown as."""
        self._tone, self._toned = levels, None
        self.update()

    def box(self, left: float, top: float, width: float, height: float) -> QRectF:
        """Where those whole pixels are on screen."""
        return self.view.mapRect(QRectF(left - 0.5, top - 0.5, width, height))

    def use(self, tool: Tool) -> None:
        left, self.tool, self._tool_has_mouse = self.tool, tool, False
        left.leave()
        tool.enter()
        self.unsetCursor()
        self.update()

    def fit(self) -> None:
        self._zoom, self._centre = 1.0, QPointF(0.5, 0.5)
        self.update()

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        around = QRectF(self.rect()).center() if around is None else around
        held = self.view.inverted()[0].map(around)
        self._zoom = min(max(self._zoom * factor, 1.0), _MOST_ZOOM)
        self._pan(around - self.view.map(held))

    def paintEvent(self, event: QPaintEvent) -> None:
        session, picture = self._session, self._session.player.picture
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BACKDROP))
            if picture is None:
                self._paint_explanation(painter)
                return
            painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, self.scale < _PIXELS_SHOW_FROM or not picture.is_exact
            )
            painter.drawImage(self.box(0, 0, *self._video_size), as_image(self.pixels))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for paint in (*self.overlays, self.tool.paint):
                painter.save()
                paint(painter)
                painter.restore()
            offered = filter(None, (source() for source in self.chip_sources))
            paint_chips(
                painter,
                QPointF(10, 10),
                [chip for own in offered for chip in (own if isinstance(own, list) else [own])],
            )
            is_stand_in = not session.player.is_exact and not session.player.direction
            remark = "Preview" if is_stand_in else "This frame is damaged" if picture.is_damaged else self.tool.hint
            paint_chips(painter, QPointF(10, self.height() - 36), [Chip(remark)] if remark else [])

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().y() or event.angleDelta().x()  # some systems turn Shift+wheel sideways
        if not (event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.tool.resize(int(np.sign(turn)))):
            self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._offer(self.tool.press, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._offer(self.tool.double_click, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse_used.emit()
        self.move_pointer(event)

    def move_pointer(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self._pan(event.position() - self._pan_from)
            self._pan_from = event.position()
        elif self._session.recording:
            self.tool.move(self._point(event), self._tool_has_mouse)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        had_mouse, self._tool_has_mouse, self._pan_from = self._tool_has_mouse, False, None
        if had_mouse:
            self.tool.release(self._point(event))
        self.update()

    def _offer(self, handle: Callable[[Point, QMouseEvent], bool], event: QMouseEvent) -> None:
        if self._tool_has_mouse:
            return
        is_for_tool = event.button() != Qt.MouseButton.MiddleButton and self._session.player.picture is not None
        if is_for_tool and handle(self._point(event), event):
            self._tool_has_mouse = event.button() == Qt.MouseButton.LeftButton
        elif event.button() != Qt.MouseButton.RightButton:
            self._pan_from = event.position()
        self.update()

    @property
    def _video_size(self) -> tuple[int, int]:
        recording = self._session.recording
        return (recording.width, recording.height) if recording else (16, 9)

    def _point(self, event: QMouseEvent) -> Point:
        point, (width, height) = self.view.inverted()[0].map(event.position()), self._video_size
        return min(max(point.x(), -0.5), width - 0.5), min(max(point.y(), -0.5), height - 0.5)

    def _pan(self, by: QPointF) -> None:
        extent = np.array(self._video_size) * self.scale
        room = np.minimum(np.array([self.width(), self.height()]) / extent / 2, 0.5)
        centre = (np.array([self._centre.x(), self._centre.y()]) - np.array([by.x(), by.y()]) / extent).clip(
            room, 1 - room
        )
        self._centre = QPointF(*centre)
        self.update()

    def _repaint(self) -> None:
        self.update()

    def _paint_explanation(self, painter: QPainter) -> None:
        session = self._session
        if session.recording is None:
            text = "Reading…" if session.jobs.are_visible else "Drop videos here, or choose File ▸ Add videos."
        elif session.video_problem:
            text = f"{session.video_problem}\n\nOr choose File ▸ Find moved videos."
        else:
            text = "This frame cannot be shown." if session.player.has_failed else "Opening…"
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(
            self.rect().adjusted(60, 0, -60, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
        )
