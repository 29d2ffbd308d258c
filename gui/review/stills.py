"""A strip of small pictures from any of the project's videos, fetched in the background."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ...core.errors import UserError
from ...core.jobs.job import Job
from ...core.labels import Recording
from .. import theme
from ..helper import Helper
from ..session import Session
from ..widgets import tooltip

SLOTS = 4
_PICTURE_SIZE = (200, 150)
_CAPTION_HEIGHT = 20
_GAP = 4
_MOST_KEPT = 200


@dataclass(frozen=True, slots=True)
class Still:
    recording: Recording
    frame: int
    caption: str
    colour: str
    tip: str = ""


def place_in_words(session: Session, recording: Recording, frame: int) -> str:
    return f"{recording.name}, frame {session.project.recordings.clock(recording).number_of(frame)}"


class StillStrip(QWidget):
    def __init__(self, session: Session, choose: Callable[[int], object]) -> None:
        """`choose` gets the place of the picture that was clicked."""
        super().__init__()
        self._session, self._choose = session, choose
        self.stills: Sequence[Still] = ()
        self.pictures: dict[tuple[Recording, int], QImage] = {}
        self._advice = ""
        self._keyed = -1
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.helper = Helper(self)
        self.helper.answered.connect(self._receive)
        self.setFixedHeight(66 + _CAPTION_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_stills(self, stills: Sequence[Still], advice: str = "") -> None:
        """`advice` shows if there are none."""
        self.stills, self._advice = stills[:SLOTS], advice
        wanted = {}
        for still in self.stills:
            if (still.recording, still.frame) not in self.pictures:
                with suppress(UserError, OSError):  # a missing video leaves its place empty
                    video = self._session.project.recordings.video(still.recording)
                    wanted[still.recording, still.frame] = video, still.recording.region, still.frame
        if wanted:
            arguments = {"wanted": list(wanted.values()), "size": _PICTURE_SIZE}
            self.helper.ask(Job("endolab.core.video.stills:small_pictures", arguments), list(wanted))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if not self.stills:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._advice)
            for place, still in enumerate(self.stills):
                step = (self.width() + _GAP) / SLOTS
                box = QRectF(round(place * step), 0, int(step - _GAP), self.height() - _CAPTION_HEIGHT)
                painter.fillRect(box, QColor(theme.PANEL))
                if picture := self.pictures.get((still.recording, still.frame)):
                    painter.drawImage(box, picture)
                painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 3), QColor(still.colour))
                painter.setPen(QColor(theme.TEXT))
                caption = painter.fontMetrics().elidedText(still.caption, Qt.TextElideMode.ElideRight, int(box.width()))
                painter.drawText(QRectF(box.left(), box.bottom() + 3, box.width(), _CAPTION_HEIGHT - 3), caption)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event.position().x())) < len(self.stills):
            self._choose(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows go through them."""
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.stills:
            self._keyed = (self._keyed + step) % len(self.stills)
            self._choose(self._keyed)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(event.pos().x())) < len(self.stills):
            still = self.stills[place]
            lines = filter(None, (still.tip, place_in_words(self._session, still.recording, still.frame)))
            QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
            return True
        return super().event(event)

    def _place_at(self, x: float) -> int:
        return int(x * SLOTS / self.width())

    def _receive(self, keys: list[tuple[Recording, int]], pictures: list[np.ndarray]) -> None:
        for key, picture in zip(keys, pictures, strict=True):
            self.pictures[key] = QImage(picture.data, *_PICTURE_SIZE, QImage.Format.Format_RGB888).copy()
        self.pictures = dict(list(self.pictures.items())[-_MOST_KEPT:])
        self.update()
