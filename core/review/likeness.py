"""What resembles what, in a model's embeddings: labelled moments like a stretch, and groups of rejected stretches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..embeddings import Embeddings, unit
from ..labels import UNKNOWN, LabelClass, Recording
from ..truth import UNLABELLED, stored_truth
from . import Review
from .stretches import Stretch, stretches_of

_SECONDS_APART = 10.0
_MOST_COMPARED = 30_000
_SHORTEST_GROUPED_SECONDS = 0.8
GROUP_DISTANCE = 0.5
"""The mean cosine distance within which stretches join."""


@dataclass(frozen=True, slots=True)
class Moment:
    recording: Recording
    frame: int
    label: LabelClass | None
    likeness: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class _Video:
    recording: Recording
    embeddings: Embeddings
    truth: np.ndarray


class Likeness:
    """Imported predictions have no embeddings of their own, and borrow those of the newest model."""

    def __init__(self, review: Review) -> None:
        self._review = review
        models = review.project.runs.models_with_embeddings()
        self.model = review.card.id if review.card.id in models else next(iter(models), None)
        self._unread = {recording.id: recording for recording in review.project.recordings.all()}
        self._videos: dict[str, _Video] = {}

    def read(self) -> Iterator[None]:
        """One more video at each step."""
        review = self._review
        while self.model and self._unread:
            recording = self._unread.pop(next(iter(self._unread)))
            if embeddings := review.project.runs.embeddings(recording.id, self.model):
                truth = stored_truth(review.project, recording, review.classes, review.lane)
                self._videos[recording.id] = _Video(recording, embeddings, truth[embeddings.frames])
                yield

    def notice_edit(self, recording: Recording) -> None:
        self._unread[recording.id] = recording

    def similar(self, stretch: Stretch, count: int = 4) -> list[Moment]:
        """The most alike first. They lie apart from each other and from the stretch, so that each says something."""
        query = self._vector(stretch)
        if query is None:
            return []
        found = [moment for video in self._videos.values() for moment in self._nearest(video, stretch, query, count)]
        return sorted(found, key=lambda moment: -moment.likeness)[:count]

    def groups(self, distance: float = GROUP_DISTANCE) -> list[list[Stretch]]:
        """Of stretches with no name yet: rejected and unlabelled, or labelled unknown.

        The group with the most time comes first, and in each the most typical stretch.
        """
        from scipy.cluster.hierarchy import fcluster, linkage

        review, pieces = self._review, self._review.pieces
        unknown = [label.id for label in review.classes].index(UNKNOWN)
        nameless = pieces[(pieces.rejected & ~pieces.is_labelled) | (pieces.truth == unknown)]
        placed = {
            stretch: vector
            for stretch in stretches_of(review, nameless).stretches
            if stretch.seconds >= _SHORTEST_GROUPED_SECONDS and (vector := self._vector(stretch)) is not None
        }
        if len(placed) < 2:
            return [list(placed)] if placed else []
        stretches, vectors = list(placed), np.array(list(placed.values()))
        numbers = fcluster(linkage(vectors, "average", "cosine"), distance, "distance")
        groups = []
        for number in np.unique(numbers):
            members = np.flatnonzero(numbers == number)
            typical_first = members[np.argsort(-vectors[members] @ vectors[members].mean(0))]
            groups.append([stretches[member] for member in typical_first])
        return sorted(groups, key=lambda group: -sum(stretch.seconds for stretch in group))

    def sample(self, most: int) -> tuple[list[Moment], np.ndarray]:
        """Moments spread over all videos, with their vectors."""
        list(self.read())
        every = -(-sum(len(video.truth) for video in self._videos.values()) // most)
        chosen = [(video, place) for video in self._videos.values() for place in range(0, len(video.truth), every)]
        vectors = np.array([video.embeddings.vectors[place] for video, place in chosen], np.float32)
        return [self._moment(video, place) for video, place in chosen], vectors

    def _vector(self, stretch: Stretch) -> np.ndarray | None:
        list(self.read())
        video = self._videos.get(stretch.recording.id)
        return video.embeddings.of_span(stretch.start, stretch.stop) if video else None

    def _nearest(self, video: _Video, stretch: Stretch, query: np.ndarray, count: int) -> Iterator[Moment]:
        frames, recording = video.embeddings.frames, video.recording
        apart = _SECONDS_APART * recording.frames / recording.duration
        is_candidate = video.truth != UNLABELLED
        if recording.id == stretch.recording.id:
            is_candidate &= (frames < stretch.start - apart) | (frames >= stretch.stop + apart)
        places = np.flatnonzero(is_candidate)[:: -(-len(frames) * len(self._videos) // _MOST_COMPARED)]
        likeness = unit(video.embeddings.vectors[places].astype(np.float32)) @ query
        for _ in range(count):
            if not len(places):
                return
            nearest = places[likeness.argmax()]
            yield self._moment(video, nearest, float(likeness.max()))
            is_apart = np.abs(frames[places] - frames[nearest]) > apart
            places, likeness = places[is_apart], likeness[is_apart]

    def _moment(self, video: _Video, place: int, likeness: float = 1.0) -> Moment:
        truth = video.truth[place]
        label = None if truth == UNLABELLED else self._review.classes[truth]
        return Moment(video.recording, int(video.embeddings.frames[place]), label, likeness)
