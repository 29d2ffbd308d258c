"""The stretch under review, and what can be decided about it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...core.clock import format_time
from ...core.labels import UNKNOWN, LabelClass
from ...core.review.decisions import accepted_name
from ...core.review.stretches import Stretch, parts_of, verdicts
from ...core.truth import UNLABELLED
from ..widgets import button, column, label, menu_text, row, tool_button, tooltip
from ..workspace import Shared
from .cursor import Cursor
from .deciding import Deciding
from .state import ReviewState

_WIDEST_NAME = 62


class StretchPanel(QWidget):
    def __init__(self, shared: Shared, state: ReviewState, cursor: Cursor, deciding: Deciding) -> None:
        super().__init__()
        self._session, self._state, self._cursor = shared.session, state, cursor
        self._heading = ""
        self.what, self._where = label(), label(role="hint")
        self.what.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.what.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.what.setStyleSheet("font-weight: 600")
        for line in (self.what, self._where):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.accept = button("", deciding.accept, "primary")
        self.keep = button("", lambda: deciding.label(self._kept(self._parts())))
        relabel = button("Relabel  R", lambda: deciding.offer_classes(relabel.mapToGlobal(relabel.rect().bottomLeft())))
        relabel.setToolTip("Or press a class's key.")
        self._buttons = self.accept, self.keep, relabel
        for one in (self.accept, self.keep):
            one.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        buttons = row(*self._buttons)
        buttons.setStretch(0, 6)
        buttons.setStretch(1, 5)
        steps = (tool_button(shared.actions[name]) for name in ("previous_stretch", "next_stretch"))
        heading = row(column(self.what, self._where, spacing=0), *steps)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, buttons, margin=6))
        cursor.moved.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_heading()

    def _parts(self) -> list[Stretch]:
        review, stretch = self._state.review, self._cursor.current
        return parts_of(review, stretch) if review and stretch else []

    def _kept(self, parts: list[Stretch]) -> LabelClass:
        """The second button keeps the label, or says unknown where there is none."""
        review, truths = self._state.review, {part.truth for part in parts}
        if review and len(truths) == 1 and UNLABELLED not in truths:
            return review.classes[truths.pop()]
        return self._session.classes[UNKNOWN]

    def _refresh(self) -> None:
        review, stretch, cursor = self._state.review, self._cursor.current, self._cursor
        parts = self._parts()
        for one in self._buttons:
            one.setEnabled(bool(parts))
        what, where, accepted, keep = (
            "This model has not predicted this.",
            "Press ↓ to go to the queue.",
            "",
            "Unknown  U",
        )
        if review and stretch and parts:
            clock, kept = self._session.player.clock, self._kept(parts)
            start, stop = (format_time(clock.time_of(frame), 1) for frame in (stretch.start, stretch.stop))
            place = f"{cursor.place + 1} of {cursor.listing.total:,}" if cursor.is_listed else "↓ goes to the list"
            where = f"{start} to {stop} · {place}{' · Esc leaves it' if cursor.selection else ''}"
            what = (
                "\n".join(verdicts(review, parts[0]))
                if len(parts) == 1
                else f"Your own range, over {len(parts)} stretches"
            )
            accepted = self._short(accepted_name(review, parts[0])) if len(parts) == 1 else "each"
            keep = keep if kept.id == UNKNOWN else f"Keep label  {kept.key}"
        self._heading = what
        self._fit_heading()
        self.what.setToolTip(tooltip(what))
        self._where.setText(where)
        self.accept.setText(menu_text(f"Accept {accepted}  ⏎"))
        self.keep.setText(menu_text(keep))

    def _fit_heading(self) -> None:
        metrics, width = self.what.fontMetrics(), self.what.width()
        self.what.setText(
            "\n".join(
                metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in self._heading.splitlines()
            )
        )

    def _short(self, name: str) -> str:
        return self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME)
