"""The prediction for the current video: the stored one, or the one that a job is still making."""

from collections.abc import Collection

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.predictions import Prediction
from ...core.ribbons import Ribbon, predicted_ribbon
from ...core.truth import places_of_predicted, settled, truth_of
from ...models.activity.results import PartialPrediction
from ..session import Session

_MILLISECONDS_BETWEEN_REPAINTS = 120


class ShownPrediction(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.prediction: Prediction | None = None
        self.ribbon: Ribbon | None = None
        self._awaited: Collection[str] = ()
        self._arriving: dict[str, list[Prediction]] = {}
        self._soon = QTimer(self, singleShot=True, interval=_MILLISECONDS_BETWEEN_REPAINTS)
        self._soon.timeout.connect(self._recolour)
        session.recording_changed.connect(self.load)
        session.edited.connect(self._on_edit)

    @property
    def is_awaited(self) -> bool:
        return self._session.recording is not None and self._session.recording.id in self._awaited

    def await_rows(self, recordings: Collection[str]) -> None:
        """From a job that has just started. With none, back to what is stored."""
        self._awaited, self._arriving = recordings, {}
        self.load()

    def receive(self, partial: PartialPrediction) -> None:
        self._arriving.setdefault(partial.recording, []).append(partial.rows)
        if self._session.recording and partial.recording == self._session.recording.id:
            # The first rows show at once. Later ones may come in bursts, from cached features.
            self._recolour_soon() if self.ribbon else self._recolour()

    def _on_edit(self, tables: frozenset[str]) -> None:
        if "runs" in tables:
            self.load()
        elif tables & {"segments", "watched", "classes"}:
            self._recolour_soon()

    def _recolour_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def load(self) -> None:
        session, self.prediction = self._session, None
        try:
            if session.recording and not self.is_awaited:
                self.prediction = session.project.runs.latest_prediction(session.recording.id)
        finally:
            self._recolour()

    def _recolour(self) -> None:
        session, self.ribbon = self._session, None
        if session.recording and (parts := self._arriving.get(session.recording.id)):
            parts[:] = [Prediction.joined(parts)]
            self.prediction = parts[0]
        if session.recording and session.project.is_blind:
            self.prediction = None
        if session.recording and self.prediction:
            classes = list(session.classes.values())
            lane = session.project.lanes.judged_by(self.prediction.card).id
            truth = truth_of(
                settled({track: own for track, own in session.tracks.items() if track.lane == lane}),
                classes,
                session.recording.frames,
            )
            self.ribbon = predicted_ribbon(
                self.prediction,
                places_of_predicted(session.project, self.prediction.classes, self.prediction.card, classes),
                classes,
                truth,
            )
        self.changed.emit()
