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
from .state import ReviewState

_MOST_MODELS = 4
_GRIP_PIXELS = 6


class ModelRow(RibbonRow):
    """A click on its title reviews that model."""

    height = 22
    advice = "This model has not predicted this video."

    def __init__(self, state: ReviewState, source: Source) -> None:
        super().__init__()
        self._state, self.source = state, source
        self.subject = source.card.title

    def press(self, x: float) -> bool:
        if x < GUTTER:
            self._state.choose(self.source.card.id)
        return x < GUTTER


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
    def __init__(self, session: Session, state: ReviewState, timeline: TimelinePanel) -> None:
        self._session, self._state, self._timeline = session, state, timeline
        self.labels, self.threshold = RibbonRow(), ThresholdRow(state)
        self.labels.title = self.labels.subject = "Labels"
        self.labels.advice, self.labels.height = "Nothing is labelled yet.", ModelRow.height
        self.models: dict[str, ModelRow] = {}
        self._truth = np.zeros(0, int)

    def refresh(self) -> None:
        session, review, recording = self._session, self._state.review, self._session.recording
        if review and review.classes != list(session.classes.values()):
            review = self._state.settled()
        if review is None or recording is None:
            self._timeline.set_rows([])
            self._timeline.legend.show_shades([])
            return
        self._truth = stored_truth(session.project, recording, review.classes, review.lane)
        self.labels.set_ribbon(true_ribbon(self._truth, review.places, review.classes))
        others = [one for one in self._state.sources if recording.id in one.paths and one.card.id != review.card.id]
        shown = sorted([review.source, *others[: _MOST_MODELS - 1]], key=lambda source: source.number)
        self.models = {one.card.id: self.models.get(one.card.id) or ModelRow(self._state, one) for one in shown}
        for source in shown:
            row = self.models[source.card.id]
            row.is_active, row.title = source is review.source, source.name
            if not row.is_active:
                self._colour_other(row, source, recording, review)
        self.threshold.bounds = (review.card.threshold,)
        self.recolour()
        self._timeline.set_rows([self.labels, *self.models.values(), self.threshold])
        keyed = [Shade(f"{one.key}  {one.name}".strip(), one.colour) for one in session.classes.values()]
        self._timeline.legend.show_shades([*keyed, MISSED])

    def recolour(self) -> None:
        """The chosen model's rows, at the threshold as it is now."""
        review, recording = self._state.review, self._session.recording
        if review and recording and review.card.id in self.models:
            prediction = self.threshold.prediction = review.prediction(recording)
            ribbon = predicted_ribbon(prediction, review.places, review.classes, self._truth) if prediction else None
            self.models[review.card.id].set_ribbon(ribbon)
            self.threshold.update()

    def _colour_other(self, row: ModelRow, source: Source, recording: Recording, review: Review) -> None:
        project = self._session.project
        try:
            prediction = project.runs.as_chosen(source.paths[recording.id])
        except UserError as error:
            row.advice, ribbon = str(error), None
        else:
            places = places_of_predicted(project, prediction.classes, prediction.card, review.classes)
            truth = stored_truth(project, recording, review.classes, project.lanes.judged_by(source.card).id)
            ribbon = predicted_ribbon(prediction, places, review.classes, truth)
        row.set_ribbon(ribbon)
