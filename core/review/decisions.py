"""Turning predictions into labels. Each function is one undoable edit of the reviewer's own track."""

from collections.abc import Sequence

import numpy as np

from ..arrays import runs_in
from ..errors import UserError
from ..labels import UNKNOWN, LabelClass, Origin, Recording, Segment
from ..predictions import NO_OPINION
from ..segment_edits import relabel_span
from ..truth import UNLABELLED, stored_tracks
from ..words import counted, listed
from . import Review
from .stretches import Stretch, parts_of


def accept(review: Review, stretch: Stretch) -> None:
    """Takes the model's word for each frame: its class, or unknown where it rejects. A label that agrees stays."""
    parts = parts_of(review, stretch)
    names = [accepted_name(review, part) for part in parts]
    with review.project.store.edit(f"Accept {listed(list(dict.fromkeys(names)), most=3)}"):
        for part, name in zip(parts, names, strict=True):
            _decide(review, part, review.project.classes.find_or_add(name), "model")


def accepted_name(review: Review, stretch: Stretch) -> str:
    if not stretch.is_rejected:
        return review.name_of_guess(stretch.guess)
    is_rightly_rejected = stretch.truth != UNLABELLED and stretch.truth not in review.places
    return review.classes[stretch.truth].name if is_rightly_rejected else UNKNOWN


def label(review: Review, stretch: Stretch, chosen: LabelClass) -> None:
    """The class that it already has keeps the label, and settles the disagreement."""
    is_kept = all(
        part.truth != UNLABELLED and review.classes[part.truth] == chosen for part in parts_of(review, stretch)
    )
    with review.project.store.edit(f"{'Keep' if is_kept else 'Label'} {chosen.name}"):
        _decide(review, stretch, chosen, "review")


def name_group(review: Review, stretches: Sequence[Stretch], name: str) -> LabelClass:
    """Labels them all with the class of that name, which is made if it is new."""
    with review.project.store.edit(f"Name {counted(len(stretches), 'stretch')} {name.strip()}"):
        chosen = review.project.classes.find_or_add(name)
        for stretch in stretches:
            _decide(review, stretch, chosen, "review")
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
            guess: review.project.classes.find_or_add(review.name_of_guess(guess)).id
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
    spans = review.project.reviewed.spans(decided.recording.id, review.lane)
    is_present = review.number_of(decided.recording.id) >= 0
    return is_present and not any(start < decided.stop and decided.start < stop for start, stop, _ in spans)


def _decide(review: Review, stretch: Stretch, chosen: LabelClass, origin: Origin) -> None:
    track = review.project.own_track(stretch.recording.id, review.lane)
    new = Segment(stretch.start, stretch.stop, chosen.id, origin=origin)
    review.notice_edit(stretch.recording.id)
    review.project.segments.change(track, "", lambda old: relabel_span(old, new), by_hand=False)
    if prediction := review.prediction(stretch.recording):
        guesses = prediction.best[prediction.rows_at(np.arange(stretch.start, stretch.stop))]
        for start, stop in zip(*runs_in(guesses), strict=True):
            span = stretch.start + int(start), stretch.start + int(stop)
            review.project.reviewed.add(track, *span, prediction.classes[guesses[start]])
