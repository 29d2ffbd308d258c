"""What a model says about one video, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .model_card import ModelCard

NO_OPINION = -1
_COLUMNS = ("frames", "best", "scores", "rejected", "confidence")


@dataclass(frozen=True, slots=True, eq=False)
class Prediction:
    """One row for each frame that the model looked at, in rising order."""

    classes: tuple[str, ...]
    frames: np.ndarray
    best: np.ndarray
    """The likeliest known class, as a place in `classes`. NO_OPINION in the gaps of an imported label file."""
    scores: np.ndarray
    """Higher is less familiar."""
    rejected: np.ndarray
    confidence: np.ndarray
    """How likely `best` is among the known classes. It is 1 where the source does not say."""
    card: ModelCard | None = None
    until: int | None = None
    """While the job still runs, the first frame that it has not reached."""

    def rows_at(self, frames: np.ndarray | int) -> np.ndarray:
        """The nearest row to each frame. A tie goes to the earlier one."""
        return np.searchsorted(self.row_starts[1:], frames, "right")

    @property
    def row_starts(self) -> np.ndarray:
        """The first frame that is nearest to each row."""
        return np.append(0, (self.frames[:-1] + self.frames[1:]) // 2 + 1)

    def at_threshold(self, threshold: float) -> "Prediction":
        if self.card is None or threshold == self.card.threshold:
            return self
        return replace(self, rejected=self.scores > threshold, card=replace(self.card, threshold=threshold))

    def columns(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in _COLUMNS}

    @classmethod
    def joined(cls, parts: Sequence["Prediction"]) -> "Prediction":
        frames, best, scores, rejected, confidence = (
            np.concatenate([getattr(part, name) for part in parts]) for name in _COLUMNS
        )
        last = parts[-1]
        return cls(last.classes, frames, best, scores, rejected, confidence, last.card, last.until)
