"""What the jobs hand back. The window unpickles these, so nothing here may import torch."""

from dataclasses import dataclass
from pathlib import Path

from ...core.model_card import ModelCard
from ...core.predictions import Prediction
from ...core.words import counted


@dataclass(frozen=True, slots=True)
class Trained:
    path: Path
    card: ModelCard
    videos: list[str]
    held_out_accuracy: float
    notes: list[str]

    def summary(self) -> list[str]:
        learned = f"Learned {counted(len(self.card.classes), 'class')} from {counted(len(self.videos), 'video')}"
        return [f"{learned}; {self.held_out_accuracy:.0f}% of held-out frames were right.", *self.notes]


@dataclass(frozen=True, slots=True)
class PartialPrediction:
    """The next rows for a recording, while the job runs."""

    recording: str
    rows: Prediction


@dataclass(frozen=True, slots=True)
class Predicted:
    videos: list[str]
    failures: list[str]
    notes: list[str]
