"""What a model says about one video, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .model_card import ModelCard


@dataclass(frozen=True, slots=True, eq=False)
class Prediction:
    """One row for each frame that the model looked at, in rising order."""

    classes: tuple[str, ...]
    frames: np.ndarray
    best: np.ndarray
    """The likeliest known class, as a place in `classes`."""
    scores: np.ndarray
    """Higher is less familiar."""
    rejected: np.ndarray
    card: ModelCard | None = None
    until: int | None = None
    """While the job still runs, the first frame that it has not reached."""

    @classmethod
    def by(
        cls, card: ModelCard, frames: np.ndarray, best: np.ndarray, scores: np.ndarray, until: int | None = None
    ) -> "Prediction":
        return cls(tuple(card.classes), frames, best, scores, scores > card.threshold, card, until)

    def rows_at(self, frames: np.ndarray | int) -> np.ndarray:
        """The nearest row to each frame. A tie goes to the earlier one."""
        return np.searchsorted((self.frames[:-1] + self.frames[1:]) / 2, frames)

    @classmethod
    def joined(cls, parts: Sequence["Prediction"]) -> "Prediction":
        columns = zip(*((part.frames, part.best, part.scores, part.rejected) for part in parts), strict=True)
        frames, best, scores, rejected = map(np.concatenate, columns)
        return replace(parts[-1], frames=frames, best=best, scores=scores, rejected=rejected)
