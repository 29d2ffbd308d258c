"""The list of stretches, under the labelled moments that most resemble the current one."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeView, QWidget

from ...core.colours import UNKNOWN_GREY
from ...core.review.likeness import Moment
from ...core.review.stretches import verdicts
from ...core.words import counted, distinguishing_parts
from .. import theme
from ..form_dialog import choices
from ..session import Session
from ..widgets import button, column, label, row, tooltip
from .cursor import FILTERS, Cursor
from .state import ReviewState
from .stills import SLOTS, Still, StillStrip, place_in_words

_MILLISECONDS_OF_REST = 60
_ROOT = QModelIndex()
Index = QModelIndex | QPersistentModelIndex


class _Rows(QAbstractTableModel):
    def __init__(self, session: Session, state: ReviewState, cursor: Cursor) -> None:
        super().__init__(cursor)
        self._session, self._state, self._cursor = session, state, cursor
        self.short_names: dict[str, str] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._cursor.listing.stretches)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        review, stretches = self._state.review, self._cursor.listing.stretches
        if review is None or index.row() >= len(stretches):
            return None
        stretch, is_first = stretches[index.row()], index.column() == 0
        match role:
            case Qt.ItemDataRole.DisplayRole:
                video = self.short_names.get(stretch.recording.id, "")
                lines = verdicts(review, stretch) if is_first else (f"{stretch.seconds:.1f} s", video)
                return "\n".join(lines)
            case Qt.ItemDataRole.ToolTipRole:
                where = place_in_words(self._session, stretch.recording, stretch.start)
                return tooltip("\n".join([*verdicts(review, stretch), where]))
            case Qt.ItemDataRole.DecorationRole if is_first:
                place = review.places[stretch.guess]
                return theme.swatch(UNKNOWN_GREY if stretch.is_rejected or place < 0 else review.classes[place].colour)
            case Qt.ItemDataRole.TextAlignmentRole if not is_first:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class QueuePanel(QWidget):
    def __init__(self, session: Session, state: ReviewState, cursor: Cursor) -> None:
        super().__init__()
        self._state, self._cursor = state, cursor
        self._similar: list[Moment] = []
        self.strip = StillStrip(session, self._visit)
        self.heading = label(role="heading")
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._back = button("Queue", cursor.drop_selection)
        self.filter = choices(FILTERS)
        self.filter.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.filter.currentIndexChanged.connect(lambda: cursor.narrow(self.filter.currentData()))
        self._rows = _Rows(session, state, cursor)
        self.list = QTreeView(rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        self.list.setModel(self._rows)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().resizeSection(1, 70)
        self.list.clicked.connect(lambda index: cursor.go_to_place(index.row()))
        likeness = label("Labelled moments most like it", "heading")
        heading = row(self.heading, self.filter, self._back)
        heading.setStretch(0, 1)
        self.setLayout(column(likeness, self.strip, heading, self.list, margin=6))
        self._rest = QTimer(self, singleShot=True, interval=_MILLISECONDS_OF_REST)
        self._rest.timeout.connect(self._find_similar)
        cursor.listed.connect(self._list)
        cursor.moved.connect(self._mark)

    def showEvent(self, event: QShowEvent) -> None:
        self._rest.start()

    def _list(self) -> None:
        cursor = self._cursor
        self._rows.beginResetModel()
        recordings = self._state.review.recordings if self._state.review else []
        short = distinguishing_parts([recording.name for recording in recordings])
        self._rows.short_names = {recording.id: name for recording, name in zip(recordings, short, strict=True)}
        self._rows.endResetModel()
        stretches = counted(cursor.listing.total, "stretch")
        queue = f"{stretches} to review" if cursor.listing.total else "Nothing is left to review."
        self.heading.setText(f"{stretches}: {cursor.selection}" if cursor.selection else queue)
        self._back.setVisible(bool(cursor.selection))
        self.filter.setVisible(not cursor.selection)

    def _mark(self) -> None:
        if self._cursor.is_listed:
            self.list.setCurrentIndex(self._rows.index(self._cursor.place, 0))
        else:
            self.list.clearSelection()
        self._rest.start()

    def _find_similar(self) -> None:
        likeness, stretch = self._state.likeness, self._cursor.current
        if not self.isVisible() or likeness is None:
            return
        self._similar = likeness.similar(stretch, SLOTS) if stretch else []
        stills = [
            Still(
                moment.recording,
                moment.frame,
                moment.label.name,
                moment.label.colour,
                f"{moment.label.name}, likeness {moment.likeness:.2f}",
            )
            for moment in self._similar
            if moment.label
        ]
        advice = "These need a prediction by an EndoLab model, of this video and of a labelled one."
        self.strip.show_stills(stills, advice if stretch else "")

    def _visit(self, place: int) -> None:
        self._cursor.look_at(self._similar[place].recording, self._similar[place].frame)
