"""Settings of training and preprocessing. The window reads these, so nothing here may import torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

METHOD_TITLES = {
    "temporal": "Temporal (recommended)",
    "ossar": "OSSAR: the paper's loss and score",
}
DEFAULT_METHOD = "temporal"
PRETRAINED = "timm/resnet18.tv_in1k"


@dataclass(frozen=True, slots=True)
class Preprocessing:
    samples_per_second: float = 5.0
    width: int = 256
    height: int = 192
    encoder: str = "resnet18"
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    deviation: tuple[float, ...] = (0.229, 0.224, 0.225)

    @classmethod
    def from_card(cls, stored: dict[str, Any]) -> "Preprocessing":
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
        }
        return cls(**values)


@dataclass(frozen=True, slots=True)
class Recipe:
    method: str = DEFAULT_METHOD
    heads: int = 3
    steps: int = 300
    windows: int = 12
    window_length: int = 64
    learning_rate: float = 4e-3
    accepted_share: float = 0.95
    """Of the held-out known frames, which sets the threshold."""


@dataclass(frozen=True, slots=True)
class TrainingOptions:
    recipe: Recipe = Recipe()
    unknown: Sequence[str] = ()
    """Classes that are withheld from the model altogether."""
    videos: Sequence[str] = ()
    """By default, all that have labels."""
    lane: str | None = None
    rater: str | None = None
    weights: Path | None = None
    device: str = "auto"
    seed: int = 0
