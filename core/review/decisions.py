"""Turning predictions into labels. Each function is one undoable edit of the reviewer's own track."""

from collections.abc import Sequence

import numpy as np

from ..arrays import runs_in
from ..errors import UserError
from ..labels import UNKNOWN, LabelClass, Origin, Recording, Segment
from ..predictions import NO_OPINION
from ..segment_edits import relabel_span
from ..truth import stored_tracks
from ..words import counted
from . import Review
from .stretches import Stretch


def accept(review: Review, stretch: Stretch) -> None:
    """Take the model's word: its class, or unknown where it rejects."""
    name = UNKNOWN if stretch.is_rejected else review.name_of_guess(stretch.guess)
    with review.project.store.edit(f"Accept {name}"):
        _decide(review, stretch, _class_called(review, name), "model")


def label(review: Review, stretch: Stretch, chosen: LabelClass) -> None:
    """The class that it already has keeps the label, and settles the disagreement."""
    with review.project.store.edit(f"Label {chosen.name}"):
        _decide(review, stretch, chosen, "person")


def name_group(review: Review, stretches: Sequence[Stretch], name: str) -> LabelClass:
    """Labels them all with the class of that name, which is made if it is new."""
    with review.project.store.edit(f"Name {counted(len(stretches), 'stretch')} {name.strip()}"):
        chosen = _class_called(review, name)
        for stretch in stretches:
            _decide(review, stretch, chosen, "person")
    return chosen


def accept_video(review: Review, recording: Recording) -> int:
    """Fills what nobody has labelled, and returns how many frames. Rejected frames are left for a person."""
    project, prediction = review.project, review.prediction(recording)
    if prediction is None:
        raise UserError(f"This model has not predicted “{recording.name}”.")
    rows = prediction.rows_at(np.arange(recording.frames))
    guesses = np.where(prediction.rejected[rows], NO_OPINION, prediction.best[rows])
    with project.store.edit(f"Accept the predictions for {recording.name}"):
        for track in stored_tracks(project, recording, review.lane):
            for segment in track:
                guesses[segment.start : segment.stop] = NO_OPINION
        class_ids = {
            guess: _class_called(review, review.name_of_guess(guess)).id
            for guess in np.unique(guesses[guesses != NO_OPINION])
        }
        new = [
            Segment(int(start), int(stop), class_ids[guesses[start]], origin="model")
            for start, stop in zip(*runs_in(guesses), strict=True)
            if guesses[start] != NO_OPINION
        ]
        review.notice_edit(recording.id)
        project.segments.change(project.own_track(recording.id, review.lane), "", lambda old: [*old, *new], False)
    return sum(segment.stop - segment.start for segment in new)


def was_undone(review: Review, decided: Stretch) -> bool:
    is_present = review.number_of(decided.recording.id) >= 0
    return is_present and not review.project.reviewed.frames(decided.recording, review.lane)[decided.start]


def _decide(review: Review, stretch: Stretch, chosen: LabelClass, origin: Origin) -> None:
    track = review.project.own_track(stretch.recording.id, review.lane)
    new = Segment(stretch.start, stretch.stop, chosen.id, origin=origin)
    review.notice_edit(stretch.recording.id)
    review.project.segments.change(track, "", lambda old: relabel_span(old, new), by_hand=False)
    review.project.reviewed.add(track, stretch.start, stretch.stop)


def _class_called(review: Review, name: str) -> LabelClass:
    return review.project.classes.find(name) or review.project.classes.add(name)
