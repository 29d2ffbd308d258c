"""The review that the workspace shows, kept in step with the project. Large studies are read between events."""

import time
from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.errors import UserError
from ...core.review import Review, Source, sources_in
from ...core.review.likeness import Likeness
from ..session import Session

_SECONDS_AT_A_TIME = 0.015
_MILLISECONDS_TO_SETTLE = 120
_LABEL_TABLES = {"segments", "watched", "reviewed"}
_STUDY_TABLES = {"classes", "lanes", "recordings", "runs"}


class ReviewState(QObject):
    changed = Signal()
    source_changed = Signal()
    threshold_moved = Signal()
    """At every step of a drag, for what is cheap to repaint. `changed` follows."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._is_on = session, False
        self.sources: list[Source] = []
        self.review: Review | None = None
        self.likeness: Likeness | None = None
        self._chosen = self._newest = ""
        self._reading: Iterator[None] = iter(())
        self._reader = QTimer(self)
        self._reader.timeout.connect(self._read_a_little)
        self._settling = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_SETTLE)
        self._settling.timeout.connect(self._settle)
        session.project_changed.connect(self._start_over)
        session.edited.connect(self._on_edit)
        session.jobs.changed.connect(lambda: self._reload() if self._has_newer() else None)

    @property
    def is_reading(self) -> bool:
        return self._reader.isActive()

    def set_on(self, is_on: bool) -> None:
        self._is_on = is_on
        self._reload()

    def choose(self, model: str) -> None:
        self._chosen = model
        self._reload()
        with suppress(UserError):  # a read-only project can still be looked at
            self._session.project.runs.choose_model(model)

    def settled(self) -> Review | None:
        """With every edit so far taken in, as a decision needs it."""
        list(self._reading)
        return self.review

    def move_threshold(self, threshold: float) -> None:
        if self.review:
            self.review.threshold = threshold
            self.threshold_moved.emit()
            if not self._settling.isActive():
                self._settling.start()

    def store_threshold(self) -> None:
        if self.review:
            self.review.store_threshold()

    def _settle(self) -> None:
        """Less often in a large study, so that a drag stays smooth."""
        started = time.perf_counter()
        self.changed.emit()
        self._settling.setInterval(max(_MILLISECONDS_TO_SETTLE, round(4000 * (time.perf_counter() - started))))

    def _start_over(self) -> None:
        self._reading, self.sources, self._newest = iter(()), [], ""
        self._show(None, None)
        self._reload()

    def _on_edit(self, tables: frozenset[str]) -> None:
        recording = self._session.recording
        if tables & _STUDY_TABLES or (self.is_reading and tables & _LABEL_TABLES):
            self._reload()
        elif tables & _LABEL_TABLES and self._is_on and self.review and self.likeness and recording:
            self.review.notice_edit(recording.id)
            self.likeness.notice_edit(recording)
            self.changed.emit()

    def _has_newer(self) -> bool:
        """A new model takes over when its job is done, not in the middle of a decision."""
        return bool(self.sources) and self.sources[0].card.id != self._newest and not self._session.jobs.are_visible

    def _reload(self) -> None:
        self._reading = self._read_all() if self._is_on and self._session.has_project else iter(())
        self._reader.start()
        self._read_a_little()

    def _read_a_little(self) -> None:
        until = time.perf_counter() + _SECONDS_AT_A_TIME
        for _ in self._reading:
            if time.perf_counter() > until:
                return
        self._reader.stop()

    def _read_all(self) -> Iterator[None]:
        project, review, likeness = self._session.project, None, None
        self.sources = sources_in(project)
        if self._has_newer():
            self._newest = self.sources[0].card.id
            self._chosen = project.runs.chosen_model() or self._newest
        if self.sources:
            review = Review(
                project, next((one for one in self.sources if one.card.id == self._chosen), self.sources[0])
            )
            self._chosen = review.card.id
            yield from review.read()
            likeness = Likeness(review)
            yield from likeness.read()
        # From here on, a view may ask for `settled`, which must not enter this generator again.
        self._reading = iter(())
        self._reader.stop()
        self._show(review, likeness)
        if review and review.problems:
            self._session.told.emit("\n".join(review.problems[:3]), True)

    def _show(self, review: Review | None, likeness: Likeness | None) -> None:
        is_other = (self.review and self.review.card.id) != (review and review.card.id)
        self.review, self.likeness = review, likeness
        if is_other:
            self.source_changed.emit()
        self.changed.emit()
