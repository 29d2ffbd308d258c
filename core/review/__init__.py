"""One model's predictions across a study, beside the labels as they are now."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..comparison import Pieces, Standard, compare
from ..errors import UserError
from ..labels import Recording
from ..model_card import IMPORTED, ModelCard
from ..predictions import Prediction
from ..project import Project
from ..project.runs import read_prediction
from ..truth import places_of_predicted

Derived = TypeVar("Derived")


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """A model that has predicted, or one import of predictions."""

    card: ModelCard
    """With the threshold that it came with, which the user may have moved since."""
    paths: dict[str, Path]
    """By the recording's id."""
    number: int = 0
    """In the order in which they were made."""

    @property
    def name(self) -> str:
        return f"{self.number} · {self.card.settings['name'] if self.card.method == IMPORTED else self.card.method}"


def sources_in(project: Project) -> list[Source]:
    """The one that predicted last comes first. Removed videos are left out, and so is what cannot be read."""
    present, sources = {recording.id for recording in project.recordings.all()}, []
    for paths in project.runs.predictions_by_model().values():
        kept = {recording: path for recording, path in paths.items() if recording in present}
        for path in kept.values():
            with suppress(UserError):
                if card := read_prediction(path).card:
                    sources.append(Source(card, kept))
                    break
    by_age = sorted(sources, key=lambda source: (source.card.created, source.card.id))
    return [replace(source, number=by_age.index(source) + 1) for source in sources]


class Review:
    def __init__(self, project: Project, source: Source) -> None:
        self.project, self.source, self.card = project, source, source.card
        self.threshold = project.runs.threshold(source.card)
        self.classes = project.classes.all()
        self.lane = project.lanes.judged_by(source.card).id
        self.places = places_of_predicted(project, source.card.classes, source.card, self.classes)
        self.recordings = [recording for recording in project.recordings.all() if recording.id in source.paths]
        self.is_trained_on = np.array(list(map(self.learned_from, self.recordings)))
        self.problems: list[str] = []
        self._predictions: dict[str, Prediction] = {}
        self._compared: dict[int, Pieces] = {}
        self._pieces: Pieces | None = None
        self._derived: dict[int, dict[object, Any]] = {}

    @classmethod
    def of_latest(cls, project: Project) -> "Review":
        """Of the model that predicted last, unless the user has chosen another since."""
        chosen = project.runs.chosen_model()
        for source in sorted(sources_in(project), key=lambda source: source.card.id != chosen):
            return cls(project, source)
        raise UserError("There are no predictions to review. Predict some videos in this project, or import tables.")

    def read(self) -> Iterator[None]:
        """Compares one more video at each step, so that a window can do it between events."""
        standard = Standard(self.classes, self.lane, self.places.tolist())
        for number, recording in enumerate(self.recordings):
            if number not in self._compared and (prediction := self._stored(recording)):
                self._compared[number] = compare(self.project, recording, prediction, self.places, standard, number)
                self._pieces = None
                yield

    def notice_edit(self, recording: str) -> None:
        """Its labels have changed."""
        for by_video in (self._compared, self._derived):
            by_video.pop(self.number_of(recording), None)
        self._pieces = None

    def learned_from(self, recording: Recording) -> bool:
        return self.project.recordings.taught(recording, self.card)

    def number_of(self, recording: str) -> int:
        """Its place in `recordings`, or −1."""
        return next((number for number, one in enumerate(self.recordings) if one.id == recording), -1)

    @property
    def pieces(self) -> Pieces:
        if self._pieces is None:
            self._pieces = Pieces.joined([self._compared[number] for number in self._numbers()])
        return self._at_threshold(self._pieces)

    def pieces_of(self, recording: Recording) -> Pieces | None:
        list(self.read())
        own = self._compared.get(self.number_of(recording.id))
        return None if own is None else self._at_threshold(own)

    def for_each_video(self, derive: Callable[["Review", Pieces], Derived]) -> list[Derived]:
        """Each is kept until that video's labels or the threshold change, so that a decision costs one video."""
        key, numbers = (derive, self.threshold), self._numbers()
        for number in numbers:
            if key not in self._derived.get(number, ()):
                self._derived[number] = {key: derive(self, self._at_threshold(self._compared[number]))}
        return [self._derived[number][key] for number in numbers]

    def scored(self, with_training_videos: bool = False, with_review_labels: bool = False) -> Pieces:
        """A model looks better than it is on the videos that it learned from, and on labels that it prompted."""
        pieces = self.pieces
        has_label = pieces.is_labelled if with_review_labels else pieces.is_scored
        return pieces[has_label & (with_training_videos | ~self.is_trained_on[pieces.videos])]

    def prediction(self, recording: Recording) -> Prediction | None:
        stored = self._stored(recording) if recording.id in self.source.paths else None
        return stored and stored.at_threshold(self.threshold)

    def name_of_guess(self, guess: int) -> str:
        """As the project calls it now."""
        place = self.places[guess]
        return self.classes[place].name if place >= 0 else self.card.classes[guess]

    def store_threshold(self) -> None:
        is_own = self.threshold == self.card.threshold
        self.project.runs.choose_threshold(self.card.id, None if is_own else self.threshold)

    def _numbers(self) -> list[int]:
        list(self.read())
        if not self._compared:
            raise UserError(self.problems[0])
        return sorted(self._compared)

    def _at_threshold(self, pieces: Pieces) -> Pieces:
        is_own = self.threshold == self.card.threshold
        return pieces if is_own else replace(pieces, rejected=pieces.scores > self.threshold)

    def _stored(self, recording: Recording) -> Prediction | None:
        if recording.id not in self._predictions:
            try:
                self._predictions[recording.id] = read_prediction(self.source.paths[recording.id])
            except UserError as error:  # one damaged file must not hide the others
                self.problems = list(dict.fromkeys([*self.problems, str(error)]))
        return self._predictions.get(recording.id)
