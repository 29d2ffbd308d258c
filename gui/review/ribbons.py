"""The Review workspace's rows on the timeline: the labels, each model's ribbon, and the threshold."""

import numpy as np

from ...core.errors import UserError
from ...core.labels import Recording
from ...core.review import Review, Source
from ...core.ribbons import MISSED, Shade, predicted_ribbon, true_ribbon
from ...core.truth import places_of_predicted, stored_truth
from ..session import Session
from ..timeline.panel import TimelinePanel
from ..timeline.prediction_rows import RibbonRow, ScoreRow
from ..timeline.rows import GUTTER
from .cursor import Cursor
from .state import ReviewState

_MOST_MODELS = 4
_GRIP_PIXELS = 6


class StretchRow(RibbonRow):
    """The ends of the stretch under review can be dragged on it."""

    height = 22

    def __init__(self, session: Session, cursor: Cursor) -> None:
        super().__init__()
        self._player, self._cursor, self._drags_start = session.player, cursor, True

    def can_drag_at(self, x: float) -> bool:
        return x >= GUTTER and min(self._distances(x), default=_GRIP_PIXELS) < _GRIP_PIXELS

    def press(self, x: float) -> bool:
        if not self.can_drag_at(x):
            return False
        to_start, to_stop = self._distances(x)
        self._drags_start = to_start < to_stop
        self._player.pause()
        return True

    def drag(self, x: float) -> None:
        frame = self.time_scale.frame_at(x)
        self._cursor.set_end(self._drags_start, frame)
        self._player.seek(frame, is_drag=True)

    def _distances(self, x: float) -> list[float]:
        stretch = self._cursor.current
        return [abs(self.time_scale.x_of(end) - x) for end in (stretch.start, stretch.stop)] if stretch else []


class ModelRow(StretchRow):
    """A click on its title reviews that model."""

    advice = "This model has not predicted this video."

    def __init__(self, session: Session, cursor: Cursor, state: ReviewState, source: Source) -> None:
        super().__init__(session, cursor)
        self._state, self._model, self.subject = state, source.card.id, source.card.title

    def press(self, x: float) -> bool:
        if x < GUTTER:
            self._state.choose(self._model)
            return False
        return super().press(x)


class ThresholdRow(ScoreRow):
    height = 54
    hint = " Drag the line to change that."

    def __init__(self, state: ReviewState) -> None:
        super().__init__()
        self._state = state

    def grips(self, y: float) -> bool:
        review = self._state.review
        return bool(review and self.prediction and abs(self.ys_of(np.array(review.threshold)) - y) < _GRIP_PIXELS)

    def slide(self, y: float) -> None:
        self._state.move_threshold(float(np.interp(y, self.extent[::-1], self.span[::-1])))

    def release(self, x: float) -> None:
        self._state.store_threshold()


class Ribbons:
    def __init__(self, session: Session, state: ReviewState, cursor: Cursor, timeline: TimelinePanel) -> None:
        self._session, self._state, self._cursor, self._timeline = session, state, cursor, timeline
        self.labels, self.threshold = StretchRow(session, cursor), ThresholdRow(state)
        self.labels.subject = "Labels"
        self.labels.advice = "Nothing is labelled yet."
        self.models: dict[str, ModelRow] = {}
        self._truth = np.zeros(0, int)

    def refresh(self) -> None:
        session, review, recording = self._session, self._state.review, self._session.recording
        if review is None or recording is None:
            self._timeline.set_rows([])
            self._timeline.legend.show_shades([])
            return
        self.labels.title = session.lane_names.get(review.lane, "")
        self._truth = stored_truth(session.project, recording, review.classes, review.lane)
        self.labels.set_ribbon(true_ribbon(self._truth, review.places, review.classes))
        others = [one for one in self._state.sources if recording.id in one.paths and one.card.id != review.card.id]
        shown = sorted([review.source, *others[: _MOST_MODELS - 1]], key=lambda source: source.number)
        self.models = {
            one.card.id: self.models.get(one.card.id) or ModelRow(session, self._cursor, self._state, one)
            for one in shown
        }
        for source in shown:
            row = self.models[source.card.id]
            row.is_active, row.title = source is review.source, source.name
            if not row.is_active:
                self._colour_other(row, source, recording, review)
        self.threshold.bounds = (review.card.threshold,)
        self.recolour()
        prediction = self.threshold.prediction
        has_scores = prediction is None or not np.array_equal(prediction.scores, prediction.rejected)
        self._timeline.set_rows([self.labels, *self.models.values(), *[self.threshold] * has_scores])
        keyed = [Shade(f"{one.key}  {one.name}".strip(), one.colour) for one in session.classes.values()]
        self._timeline.legend.show_shades([*keyed, MISSED])

    def recolour(self) -> None:
        """The chosen model's rows, at the threshold as it is now."""
        review, recording = self._state.review, self._session.recording
        if review and recording and review.card.id in self.models:
            prediction = self.threshold.prediction = review.prediction(recording)
            ribbon = predicted_ribbon(prediction, review.places, review.classes, self._truth) if prediction else None
            self.models[review.card.id].set_ribbon(ribbon)
            moved = "" if review.threshold == review.card.threshold else " ✎"
            self.threshold.title = f"Unknown score\nover {review.threshold:.2f}{moved}"
            self.threshold.update()

    def _colour_other(self, row: ModelRow, source: Source, recording: Recording, review: Review) -> None:
        project = self._session.project
        try:
            prediction = project.runs.as_chosen(source.paths[recording.id])
        except UserError as error:
            row.advice, ribbon = str(error), None
        else:
            places = places_of_predicted(project, prediction.classes, prediction.card, review.classes)
            lane = project.lanes.judged_by(source.card).id
            truth = self._truth if lane == review.lane else stored_truth(project, recording, review.classes, lane)
            ribbon = predicted_ribbon(prediction, places, review.classes, truth)
        row.set_ribbon(ribbon)
