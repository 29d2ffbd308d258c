"""The project's videos, each with how much of it is labelled."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ..core.clock import format_time
from ..core.labels import Recording
from . import theme
from .actions import Actions
from .session import Session
from .widgets import STRETCH, column, label, row, tool_button, tooltip

_ENTRY = Qt.ItemDataRole.UserRole


@dataclass(slots=True)
class _Entry:
    recording: Recording
    labelled: int
    is_missing: bool
    is_predicted: bool

    @property
    def status(self) -> str:
        percent = 100 * self.labelled // self.recording.frames
        share = "under 1%" if self.labelled and not percent else f"{percent}%"
        remark = (
            "missing"
            if self.is_missing
            else "damaged"
            if self.recording.damage
            else "predicted"
            if self.is_predicted
            else ""
        )
        return " · ".join(
            filter(None, (format_time(self.recording.duration), share if remark else f"{share} labelled", remark))
        )


class _EntryPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 20)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        entry: _Entry = index.data(_ENTRY)
        box, line = QRectF(option.rect).adjusted(8, 4, -8, -6), option.fontMetrics.height()
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(
            box, option.fontMetrics.elidedText(entry.recording.name, Qt.TextElideMode.ElideMiddle, int(box.width()))
        )
        painter.setPen(QColor(theme.WARNING if entry.is_missing or entry.recording.damage else theme.MUTED))
        painter.drawText(box.adjusted(0, line + 1, 0, 0), Qt.TextFlag.TextSingleLine, entry.status)
        bar = QRectF(box.left(), box.bottom() - 3, box.width(), 3)
        painter.fillRect(bar, QColor(theme.LINE))
        bar.setWidth(bar.width() * entry.labelled / entry.recording.frames)
        painter.fillRect(bar, QColor(theme.ACCENT))


class VideoList(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._entries: dict[str, _Entry] = {}
        self.view = QListWidget()
        self.view.setUniformItemSizes(True)
        self.view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setItemDelegate(_EntryPainter(self.view))
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._offer_menu)
        self.view.itemPressed.connect(self._show)
        self.view.currentItemChanged.connect(lambda item: self._show(item) if item and self.view.hasFocus() else None)
        self.setLayout(
            column(
                row(label("Videos", "heading"), STRETCH, tool_button(actions["add_videos"]), margin=6),
                self.view,
                spacing=0,
            )
        )
        session.project_changed.connect(self._fill)
        session.recording_changed.connect(self._mark_current)
        session.edited.connect(self._on_edit)

    def _on_edit(self, tables: frozenset[str]) -> None:
        session = self._session
        if tables & {"recordings", "sources", "classes", "lanes"}:
            self._fill()
        elif session.recording and tables & {"segments", "watched"}:
            current = session.recording.id
            self._entries[current].labelled = session.project.segments.frames_labelled(current).get(current, 0)
            self.view.update(self.view.currentIndex())

    def _fill(self) -> None:
        scrolled = self.view.verticalScrollBar().value()
        self.view.clear()
        self._entries = {}
        if self._session.has_project:
            project = self._session.project
            labelled, missing, predicted = (
                project.segments.frames_labelled(),
                project.recordings.missing(),
                project.runs.predicted(),
            )
            for recording in project.recordings.all():
                entry = _Entry(
                    recording, labelled.get(recording.id, 0), recording.id in missing, recording.id in predicted
                )
                self._entries[recording.id] = entry
                item = QListWidgetItem(self.view)
                item.setData(_ENTRY, entry)
                item.setToolTip(tooltip(f"{recording.name}\n{recording.damage}".strip()))
        self.view.doItemsLayout()
        self.view.verticalScrollBar().setValue(scrolled)
        self._mark_current()

    def _mark_current(self) -> None:
        recording = self._session.recording
        if recording and recording.id in self._entries:
            self._entries[recording.id].is_missing = bool(self._session.video_problem)
            self.view.setCurrentRow(list(self._entries).index(recording.id))

    def _show(self, item: QListWidgetItem) -> None:
        recording = item.data(_ENTRY).recording
        if self._session.recording is None or recording.id != self._session.recording.id:
            self._session.show(recording)

    def _offer_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        names = ("rename_video", "locate_video", "remove_video") if self.view.itemAt(place) else ("add_videos",)
        menu.addActions([self._actions[name] for name in names])
        menu.popup(self.view.mapToGlobal(place))
