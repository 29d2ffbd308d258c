"""The timeline with its overview and legend."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from ..actions import Actions, Command
from ..session import Session
from ..widgets import column
from .legend import Legend
from .overview import Overview
from .rows import Row
from .thumbnails import ThumbnailRow
from .view import TimelineView

_TALLEST = 290


class TimelinePanel(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.view = view = TimelineView(session.player)
        self.legend = Legend()
        self.thumbnails = ThumbnailRow(session)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(view)
        self.setLayout(column(Overview(session, view), self._scroller, self.legend, spacing=0))
        session.recording_changed.connect(view.reset)
        actions.add(
            "View",
            Command("timeline_in", "Zoom the timeline in", lambda: view.zoom(2), ("+", "="), repeats=True),
            Command("timeline_out", "Zoom the timeline out", lambda: view.zoom(0.5), ("-",), repeats=True),
            Command(
                "timeline_fit",
                "Show the whole video",
                lambda: view.show_range(0, session.player.clock.duration),
                ("F",),
            ),
        )

    def set_rows(self, rows: Sequence[Row]) -> None:
        self.view.set_rows([self.thumbnails, *rows])
        self._scroller.setFixedHeight(min(self.view.height(), _TALLEST))
