"""The proposed outlines side by side, to accept at once or go and fix."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem

from ...core.jobs.job import Job
from ...core.labels import Contour
from ...core.words import counted
from .. import theme
from ..canvas import as_image
from ..helper import Helper
from ..outlining.outlines import Outlines
from ..outlining.painting import paint_pieces
from ..widgets import button, column, label, row
from .overlay import CALIBRATED

_TILE_WIDTH = 228
_COLUMNS = 5
_Tick = Qt.CheckState


class Sheet(QDialog):
    fix_wanted = Signal(int)
    retry_wanted = Signal()
    taken = Signal()

    def __init__(self, outlines: Outlines) -> None:
        super().__init__(outlines.canvas)
        self._outlines, self._session = outlines, outlines.session
        self._instrument, self._is_awaiting = "", False
        self._pictures: dict[int, QImage] = {}
        self._items: dict[int, QListWidgetItem] = {}
        self._shown: dict[int, tuple] = {}
        self.helper = Helper(self)
        self.helper.answered.connect(self._receive)
        self.setWindowTitle("Proposed contours")
        self.tiles = QListWidget()
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode)
        self.tiles.setMovement(QListWidget.Movement.Static)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.itemChanged.connect(self._count)
        self.tiles.itemDoubleClicked.connect(lambda item: self.fix_wanted.emit(item.data(Qt.ItemDataRole.UserRole)))
        self.tiles.itemDoubleClicked.connect(self.hide)
        self._advice, self.accept_button = label(role="hint", wrap=True), button("", self._accept, "primary")
        self.accept_button.setDefault(True)
        self._retry = button("Outline them again", self.retry_wanted.emit)
        buttons = row(self._advice, self._retry, button("Close", self.hide), self.accept_button, spacing=8)
        buttons.setStretch(0, 1)
        self.setLayout(column(self.tiles, buttons, margin=10, spacing=8))
        outlines.places_changed.connect(lambda: self._refresh() if self.isVisible() else None)
        self._session.leaving_recording.connect(self.hide)

    def show_frames(self, instrument: str, frames: Sequence[int]) -> None:
        """Ticks stay as they were left, if these frames are on the sheet already."""
        session, region = self._session, self._session.video.region
        if instrument != self._instrument or not {*frames} <= self._items.keys():
            self.tiles.clear()
            self._instrument, self._items, self._shown, self._pictures = instrument, {}, {}, {}
            size = _TILE_WIDTH, round(_TILE_WIDTH * region.height / region.width)
            self.tiles.setIconSize(QSize(*size))
            self.tiles.setGridSize(QSize(size[0] + 16, size[1] + 32))
            for frame in frames:
                self._items[frame] = QListWidgetItem(self.tiles)
                self._items[frame].setData(Qt.ItemDataRole.UserRole, frame)
            wanted = [(session.project.recordings.video(session.video), region, frame) for frame in frames]
            job = Job(
                "endolab.core.video.stills:small_pictures", {"wanted": wanted, "size": [2 * side for side in size]}
            )
            self.helper.ask(job, (instrument, list(frames)))
            grid = self.tiles.gridSize()
            room = QSize(_COLUMNS * grid.width() + 44, -(-len(frames) // _COLUMNS) * grid.height() + 80)
            self.resize(room.boundedTo(self._outlines.canvas.window().size() - QSize(40, 60)))
        self._refresh()
        self.show()
        self.activateWindow()

    def set_awaiting(self, is_awaiting: bool) -> None:
        """The outlines are not final until the job ends."""
        self._is_awaiting = is_awaiting
        self._retry.setText("Stop" if is_awaiting else "Outline them again")
        if self._instrument in self._outlines.instruments:
            self._refresh()

    @property
    def _ticked(self) -> list[int]:
        return [frame for frame, item in self._items.items() if item.checkState() == _Tick.Checked]

    def _accept(self) -> None:
        """The others are dismissed, so that they are not offered again."""
        project, ticked = self._session.project, self._ticked
        places = [
            one for one in self._outlines.all_places if one.instrument == self._instrument and one.frame in self._items
        ]
        with project.store.edit(f"Accept {counted(len(ticked), 'contour')}"):
            project.proposals.accept([one for one in places if one.frame in ticked])
            project.proposals.dismiss([one for one in places if one.frame not in ticked])
        self.hide()
        self.taken.emit()

    def _receive(self, ticket: tuple[str, list[int]], pictures: list[np.ndarray]) -> None:
        if ticket == (self._instrument, list(self._items)) and self._instrument in self._outlines.instruments:
            for frame, one in zip(self._items, pictures, strict=True):
                self._pictures[frame] = as_image(one).rgbSwapped()
            self._refresh()

    def _refresh(self) -> None:
        outlines = self._outlines
        for frame, item in self._items.items():
            contour = next((one for one in outlines.shown_in(frame) if one.instrument == self._instrument), None)
            proposal = outlines.proposals_in(frame).get(self._instrument)
            state, before = (contour, proposal, frame in self._pictures, self._is_awaiting), self._shown.get(frame)
            if state == before:
                continue
            self._shown[frame], is_doubtful = state, bool(proposal and proposal.doubt) and not self._is_awaiting
            item.setIcon(self._tile(frame, contour, theme.WARNING if is_doubtful else CALIBRATED, proposal is not None))
            remark = " · unconfirmed" if is_doubtful else " · accepted" if contour and not proposal else ""
            remark = " · first guess" if self._is_awaiting and proposal else remark
            item.setText(f"Frame {frame}{' · not found' if proposal and not contour else remark}")
            if self._is_awaiting or not (contour and proposal):
                item.setData(Qt.ItemDataRole.CheckStateRole, None)
            elif before is None or before[1::2] != state[1::2]:
                item.setCheckState(_Tick.Unchecked if is_doubtful else _Tick.Checked)
        self._count()

    def _tile(self, frame: int, contour: Contour | None, colour: str, is_proposed: bool) -> QIcon:
        region, tile = self._session.video.region, QPixmap(self.tiles.iconSize() * 2)
        tile.fill(theme.BACKDROP)
        with QPainter(tile) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if frame in self._pictures:
                painter.drawImage(0, 0, self._pictures[frame])
            scale = tile.width() / region.width
            view = QTransform.fromScale(scale, scale).translate(0.5 - region.left, 0.5 - region.top)
            paint_pieces(painter, view, contour.pieces if contour else (), colour, 0 if is_proposed else 0.25, 2.5)
        icon = QIcon(tile)
        icon.addPixmap(tile, QIcon.Mode.Selected)  # which Qt would otherwise tint
        return icon

    def _count(self) -> None:
        self.accept_button.setText(f"Accept {counted(len(self._ticked), 'contour')}")
        self.accept_button.setEnabled(bool(self._ticked) and not self._is_awaiting)
        self._advice.setText(
            "Outlining, which takes about a minute. You can close this and come back."
            if self._is_awaiting
            else "Untick any that are wrong, or double-click one to fix it in the video."
            if self._ticked
            else "Tick those that are right. If the wrong thing is outlined, fix one and outline them again."
        )
