"""The stretch under review, and what can be decided about it."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from ...core.clock import format_time
from ...core.labels import UNKNOWN
from ...core.review.stretches import describe
from ..widgets import button, column, label, row, tool_button, tooltip
from ..workspace import Shared
from .cursor import Cursor
from .deciding import Deciding
from .state import ReviewState


class StretchPanel(QWidget):
    def __init__(self, shared: Shared, state: ReviewState, cursor: Cursor, deciding: Deciding) -> None:
        super().__init__()
        self._session, self._state, self._cursor = shared.session, state, cursor
        self.what, self._where = label(), label(role="hint")
        self.what.setStyleSheet("font-weight: 600")
        for line in (self.what, self._where):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        accept = button("Accept  ⏎", deciding.accept, "primary")
        unknown = button("Unknown  U", lambda: deciding.label(shared.session.classes[UNKNOWN]))
        relabel = button("Relabel  R", lambda: deciding.offer_classes(relabel.mapToGlobal(relabel.rect().bottomLeft())))
        relabel.setToolTip("Or press a class's key. The key of the present label keeps it.")
        self._buttons = accept, unknown, relabel
        steps = (tool_button(shared.actions[name]) for name in ("previous_stretch", "next_stretch"))
        heading = row(column(self.what, self._where, spacing=0), *steps)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, row(*self._buttons), margin=6))
        cursor.moved.connect(self._refresh)

    def _refresh(self) -> None:
        review, stretch, cursor = self._state.review, self._cursor.current, self._cursor
        for one in self._buttons:
            one.setEnabled(stretch is not None)
        if review is None or stretch is None:
            what, where = "This model has not predicted this.", "Press ↓ to go to the queue."
        else:
            clock = self._session.player.clock
            start, stop = (format_time(clock.time_of(frame), 1) for frame in (stretch.start, stretch.stop))
            place = f"{cursor.place + 1} of {cursor.listing.total:,}" if cursor.is_listed else "↓ goes to the list"
            what, where = describe(review, stretch), f"{start} to {stop} · {place}"
        self.what.setText(what)
        self.what.setToolTip(tooltip(what))
        self._where.setText(where)
