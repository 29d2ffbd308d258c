"""The markers, the lens and the tip in three dimensions. It is drawn flat, so it needs no OpenGL."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ...calibration.transforms import Transform, assembled, inverse, lengths, moved, of_twist, unit
from .. import theme
from .overlay import CALIBRATED
from .state import CalibrationState

_AXIS_COLOURS = ("#e69f00", "#009e73", "#56b4e9")
_AXIS_MM, _CONE_MM, _SHAFT_MM = 22, 45, 120


class RigView(QWidget):
    def __init__(self, state: CalibrationState, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Tool)
        self._state, self._held_at = state, QPointF()
        self._view_from_camera = of_twist(np.array([0, 0, 0, -1.1, 0.5, 0.3]))
        self.setWindowTitle("Markers, lens and tip")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.resize(400, 340)
        for signal in (state.values_changed, state.session.player.moved):
            signal.connect(lambda: self.update())

    def bring_up(self) -> None:
        """Beside the video, and looking square onto the plane of the two shafts."""
        state, canvas = self._state, self.parentWidget()
        pose = state.pose(state.take, state.session.player.frame)
        if pose is not None and state.mounts:
            down = np.array([0.0, 0, 1])
            towards = unit(np.cross((pose @ inverse(state.mounts.marker_from_tip))[:3, 3] + (1e-6, 0, 0), down))
            self._view_from_camera = assembled(np.array([np.cross(down, towards), down, towards]), np.zeros(3))
        if canvas and not self.isVisible():
            self.move(canvas.mapToGlobal(QPoint(-canvas.width() // 4, canvas.height() - self.height() - 30)))
        self.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        by, self._held_at = (event.position() - self._held_at) / 100, event.position()
        self._view_from_camera = of_twist(np.array([0, 0, 0, by.y(), -by.x(), 0])) @ self._view_from_camera
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        state = self._state
        pose, mounts = state.pose(state.take, state.session.player.frame), state.mounts
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BACKDROP))
            painter.setPen(QColor(theme.MUTED))
            if pose is None or mounts is None:
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "This needs both mounts, and a tracked frame."
                )
                return
            caption = (
                f"The tip is {lengths(pose[:3, 3]):.1f} mm from the lens. Drag to turn.\nx is orange, "
                "y green and z blue."
            )
            painter.drawText(self.rect().adjusted(8, 0, 0, -6), Qt.AlignmentFlag.AlignBottom, caption)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            places = {
                "Endoscope's marker": inverse(mounts.marker_from_camera),
                "Lens": np.eye(4),
                "Instrument's marker": pose @ inverse(mounts.marker_from_tip),
                "Tip": pose,
            }
            self._paint_rig(painter, places)

    def _paint_rig(self, painter: QPainter, camera_from: dict[str, Transform]) -> None:
        origins = np.array([pose[:3, 3] for pose in camera_from.values()])
        centre = (origins.min(axis=0) + origins.max(axis=0)) / 2
        scale = 0.42 * min(self.width(), self.height() - 70) / max(lengths(origins - centre).max(), 1)

        def on_screen(point: np.ndarray) -> QPointF:
            return QPointF(
                *moved(self._view_from_camera, point - centre)[:2] * scale + (self.width() / 2, self.height() / 2 - 25)
            )

        def line(start: np.ndarray, stop: np.ndarray, colour: str, width: float) -> None:
            painter.setPen(QPen(QColor(colour), width))
            painter.drawLine(on_screen(start), on_screen(stop))

        rig, tip = self._state.rig, camera_from["Tip"]
        shaft_end = moved(tip, _SHAFT_MM * (rig.model.mesh.shaft_direction if rig.model else np.zeros(3)))
        for marker, end, part, colour in (
            (origins[0], np.array([0, 0, -_SHAFT_MM]), origins[1], theme.TEXT),
            (origins[2], shaft_end, origins[3], CALIBRATED),
        ):
            line(marker, end, theme.FAINT, 1)
            line(end, part, colour, 3)
        corners = (
            _CONE_MM * rig.camera.rays(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * rig.camera.frame)
            if rig.camera
            else np.zeros((0, 3))
        )
        for corner, following in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            line(origins[1], corner, theme.FAINT, 1)
            line(corner, following, theme.FAINT, 1)
        for name, pose in camera_from.items():
            for axis, colour in zip(np.eye(3), _AXIS_COLOURS, strict=True):
                line(pose[:3, 3], moved(pose, _AXIS_MM * axis), colour, 2)
            painter.setPen(QColor(theme.TEXT))
            width = self.fontMetrics().horizontalAdvance(name)
            beside = {"Tip": QPointF(-width / 2, 26), "Lens": QPointF(-width - 22, 0)}.get(
                name, QPointF(-width / 2, -16)
            )
            painter.drawText(on_screen(pose[:3, 3]) + beside, name)
