"""The stretches that a reviewer decides on, and the queue that puts the most doubtful first."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from ..comparison import Pieces
from ..labels import Recording
from ..truth import UNLABELLED
from . import Review

MOST_LISTED = 1000
_WEIGHT_OF_A_MISSED_UNKNOWN = 0.2
"""The label is seldom the one at fault there."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """Frames on which the model says one thing, and the labels say one thing or nothing."""

    recording: Recording
    start: int
    stop: int
    guess: int = field(compare=False)
    """The likeliest known class, as a place in the model's list."""
    is_rejected: bool = field(compare=False)
    truth: int = field(compare=False)
    """A place in the project's classes, or UNLABELLED."""

    @property
    def seconds(self) -> float:
        """Near enough for a list."""
        return (self.stop - self.start) * self.recording.duration / self.recording.frames


@dataclass(frozen=True, slots=True)
class Listing:
    stretches: list[Stretch]
    """At most MOST_LISTED."""
    total: int


def queue(review: Review) -> Listing:
    """All that still needs a person: what is unlabelled, and where the model disagrees with the labels.

    A stretch comes early if much of its time is likely to be wrong, since then one key mends much.
    """
    pieces = review.pieces
    spread = max(float(pieces.scores.std()) / 2, 1e-6)
    unfamiliarity = expit((pieces.scores - review.threshold) / spread)
    pieces_open = ~pieces.is_reviewed & ~pieces.agrees
    sureness = np.where(pieces.rejected, unfamiliarity, pieces.confidence * (1 - unfamiliarity))
    against_label = sureness * np.where(pieces.is_known, 1, _WEIGHT_OF_A_MISSED_UNKNOWN)
    doubt = np.where(pieces.is_labelled, against_label, np.where(pieces.rejected, 1, 1 - sureness))
    return stretches_of(review, pieces[pieces_open], doubt[pieces_open])


def stretches_of(review: Review, pieces: Pieces, weights: np.ndarray | float = 1.0) -> Listing:
    """Joins the pieces that follow one another and say the same. The greatest weight over time comes first."""
    if not len(pieces.starts):
        return Listing([], 0)
    said = np.where(pieces.rejected, UNLABELLED, pieces.guesses)
    differs = [column[1:] != column[:-1] for column in (pieces.videos, said, pieces.truth)]
    firsts = np.flatnonzero(np.append(True, np.any([*differs, pieces.starts[1:] != pieces.stops[:-1]], axis=0)))
    lasts = np.append(firsts[1:], len(said)) - 1
    frame_seconds = np.array([recording.duration / recording.frames for recording in review.recordings])
    totals = np.add.reduceat(weights * pieces.lengths * frame_seconds[pieces.videos], firsts)
    order = np.argsort(-totals, kind="stable")[:MOST_LISTED]
    stretches = [
        Stretch(
            review.recordings[pieces.videos[first]],
            int(pieces.starts[first]),
            int(pieces.stops[last]),
            int(np.bincount(pieces.guesses[first : last + 1]).argmax()),
            bool(pieces.rejected[first]),
            int(pieces.truth[first]),
        )
        for first, last in zip(firsts[order], lasts[order], strict=True)
    ]
    return Listing(stretches, len(firsts))


def stretch_at(review: Review, recording: Recording, frame: int) -> Stretch | None:
    pieces = review.pieces
    pieces = pieces[pieces.videos == review.number_of(recording.id)]
    is_here = (pieces.starts <= frame) & (frame < pieces.stops)
    return stretches_of(review, pieces, is_here).stretches[0] if is_here.any() else None


def describe(review: Review, stretch: Stretch) -> str:
    guess = review.name_of_guess(stretch.guess)
    predicted = f"rejected (nearest: {guess})" if stretch.is_rejected else f"predicted {guess}"
    if stretch.truth == UNLABELLED:
        return predicted[0].upper() + predicted[1:]
    return f"Labelled {review.classes[stretch.truth].name}, {predicted}"
