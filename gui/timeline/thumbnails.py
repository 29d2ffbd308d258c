"""A strip of pictures along the timeline."""

from typing import TYPE_CHECKING

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ..canvas import as_image
from ..session import Session
from .rows import GUTTER, Row

if TYPE_CHECKING:
    from ...core.video.exact_frames import Picture

_MOST_KEPT = 400
_SHARPNESS = 2


class ThumbnailRow(Row):
    height = 40

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pictures: dict[int, np.ndarray] = {}
        session.player.thumbnail.connect(self._receive)
        session.recording_changed.connect(self.forget)
        session.previewing.finished.connect(self.forget)

    def forget(self) -> None:
        self._pictures.clear()
        self.update()

    def paint_strip(self, painter: QPainter) -> None:
        scale, feed = self.time_scale, self._session.player.feed
        if feed is None or self._session.recording is None:
            return
        width = self._width
        # Tiles sit on a fixed grid of time, so that panning reuses them.
        seconds = width / scale.pixels_per_second
        tiles = np.arange(int(scale.start / seconds), scale.stop / seconds)
        frames = [scale.clock.frame_at((tile + 0.5) * seconds) for tile in tiles]
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for tile, frame in zip(tiles, frames, strict=True):
            nearest = (
                min(self._pictures, key=lambda kept: abs(kept - frame), default=None)
                if frame not in self._pictures
                else frame
            )
            if nearest is not None and abs(nearest - frame) <= seconds * scale.clock.rate:
                left = GUTTER + (tile * seconds - scale.start) * scale.pixels_per_second
                painter.drawImage(QRectF(round(left), 0, width - 1, self.height), as_image(self._pictures[nearest]))
        feed.quick_frames.request_thumbnails([frame for frame in dict.fromkeys(frames) if frame not in self._pictures])

    @property
    def _width(self) -> int:
        region = self._session.video.region
        return min(max(round(self.height * region.width / region.height), self.height // 2), 3 * self.height)

    def _receive(self, wanted: int, picture: "Picture") -> None:
        recording = self._session.video
        left, top, width, height = (
            round(part * picture.pixels.shape[1] / recording.width) for part in recording.region
        )
        inside = picture.pixels[top : top + max(height, 1), left : left + max(width, 1)]
        self._pictures[wanted] = cv2.resize(
            inside, (self._width * _SHARPNESS, self.height * _SHARPNESS), interpolation=cv2.INTER_LINEAR
        )
        if len(self._pictures) > _MOST_KEPT:
            del self._pictures[next(iter(self._pictures))]
        self.update()
