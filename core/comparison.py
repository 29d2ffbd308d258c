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
    """Labelled, and not in review, where a model chose the frames and suggested the answer."""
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
    unprompted = ([segment for segment in track if segment.origin in ("person", "import")] for track in tracks)
    is_scored = (truth != UNLABELLED) & (truth_of(unprompted, standard.classes, recording.frames) != UNLABELLED)
    reviewed = project.reviewed.spans(recording.id, standard.lane)
    ends = np.array([end for span in reviewed for end in span[:2] if end < recording.frames], int)
    starts = np.unique(np.concatenate([prediction.row_starts, ends, runs_in(truth)[0], runs_in(is_scored)[0]]))
    rows = prediction.rows_at(starts)
    guesses = prediction.best[rows]
    is_reviewed, names = np.zeros(len(starts), bool), np.array(prediction.classes)
    for start, stop, predicted in reviewed:
        span = slice(*np.searchsorted(starts, (start, stop)))
        is_reviewed[span] |= names[guesses[span]] == predicted
    return Pieces(
        np.full(len(starts), video, np.int32),
        starts,
        np.append(starts[1:], recording.frames),
        truth[starts],
        np.isin(truth[starts], [place for place in standard.known if place != UNLABELLED]),
        is_reviewed,
        is_scored[starts],
        guesses,
        places[guesses],
        prediction.scores[rows],
        prediction.rejected[rows],
        prediction.confidence[rows],
    )[guesses != NO_OPINION]
