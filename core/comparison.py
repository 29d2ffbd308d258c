"""Predictions beside the labels, cut into pieces within which neither changes. Scores and review both read these."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields

import numpy as np

from .arrays import runs_in
from .labels import LabelClass, Recording
from .metrics import OpenSetFigures, open_set_figures
from .predictions import NO_OPINION, Prediction
from .project import Project
from .truth import UNLABELLED, stored_tracks, truth_of


@dataclass(frozen=True, slots=True, eq=False)
class Pieces:
    """Columns of one length, in order of video and time. Classes are places in the project's list."""

    videos: np.ndarray
    starts: np.ndarray
    stops: np.ndarray
    truth: np.ndarray
    is_known: np.ndarray
    """Whether the model learned the true class."""
    is_reviewed: np.ndarray
    is_scored: np.ndarray
    """Labelled, and not merely by accepting a whole video's predictions, which would agree with themselves."""
    guesses: np.ndarray
    """The likeliest class, as a place in the model's own list."""
    best: np.ndarray
    """The same, or UNLABELLED if the project lacks that class."""
    scores: np.ndarray
    rejected: np.ndarray
    confidence: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Pieces":
        return Pieces(*(getattr(self, column.name)[chosen] for column in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Pieces"]) -> "Pieces":
        return cls(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls)))

    @property
    def lengths(self) -> np.ndarray:
        return self.stops - self.starts

    @property
    def is_labelled(self) -> np.ndarray:
        return self.truth != UNLABELLED

    @property
    def is_right(self) -> np.ndarray:
        """With no rejection."""
        return self.is_known & (self.best == self.truth)

    @property
    def agrees(self) -> np.ndarray:
        """Rejected where the label is unknown to the model, and else accepted as the labelled class."""
        return self.is_labelled & np.where(self.rejected, ~self.is_known, self.is_right)

    def figures(self) -> OpenSetFigures:
        return open_set_figures(self.is_known, self.is_right, self.scores, self.lengths)


@dataclass(frozen=True, slots=True, eq=False)
class Standard:
    """What predictions are held against."""

    classes: Sequence[LabelClass]
    lane: str
    known: Collection[int]
    rater: str | None = None


def compare(
    project: Project, recording: Recording, prediction: Prediction, places: np.ndarray, standard: Standard, video: int
) -> Pieces:
    """`places` gives each of the model's classes in the project's, and `video` is the number to note for it."""
    tracks = stored_tracks(project, recording, standard.lane, standard.rater)
    truth = truth_of(tracks, standard.classes, recording.frames)
    by_people = ([segment for segment in track if segment.origin != "model"] for track in tracks)
    is_reviewed = project.reviewed.frames(recording, standard.lane)
    is_scored = (truth != UNLABELLED) & (
        is_reviewed | (truth_of(by_people, standard.classes, recording.frames) != UNLABELLED)
    )
    changes = [prediction.row_starts, *(runs_in(column)[0] for column in (truth, is_reviewed, is_scored))]
    starts = np.unique(np.concatenate(changes))
    rows = prediction.rows_at(starts)
    guesses = prediction.best[rows]
    return Pieces(
        np.full(len(starts), video, np.int32),
        starts,
        np.append(starts[1:], recording.frames),
        truth[starts],
        np.isin(truth[starts], [place for place in standard.known if place != UNLABELLED]),
        is_reviewed[starts],
        is_scored[starts],
        guesses,
        places[guesses],
        prediction.scores[rows],
        prediction.rejected[rows],
        prediction.confidence[rows],
    )[guesses != NO_OPINION]
