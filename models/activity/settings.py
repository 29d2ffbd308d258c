"""Settings of training and preprocessing. The window reads these, so nothing here may import torch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ...core.errors import UserError

METHOD_TITLES = {
    "temporal": "Temporal (recommended)",
    "look-back": "Temporal, looking only back as a live system must",
    "ossar": "OSSAR",
    "arpl": "ARPL",
    "arpl-cs": "ARPL with confusing samples",
    "dear": "DEAR",
    "dias": "DIAS",
    "mls": "Maximum logit score",
    "openmax": "OpenMax",
    "rpl": "RPL",
}
TEMPORAL_METHODS = ("temporal", "look-back")
"""The others are the paper's, which judge single frames."""
PRESET_TITLES = {"reduced": "Reduced: a last stage only", "paper": "As published: all of ResNet-18, for a GPU"}
DEFAULT_METHOD = "temporal"
LOGITS = ("cosine", "arpl")
AMC_DISTANCES = ("euclidean", "angular", "manhattan", "chebyshev")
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
class Terms:
    """The paper's ablations."""

    logits: str = "cosine"
    theta: float = 10.0
    """The gap between logits that COC allows."""
    alpha: float = 0.1
    """AMC's weight."""
    beta: float = 0.1
    """COC's weight."""
    amc_distance: str = "euclidean"

    def changed(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self) if getattr(self, one.name) != one.default}


@dataclass(frozen=True, slots=True)
class Schedule:
    batch: int
    learning_rate: float
    epochs: int
    fewest_steps: int = 1
    most_steps: int = 10**9

    def steps(self, steps_per_epoch: float) -> int:
        return min(max(round(self.epochs * steps_per_epoch), self.fewest_steps), self.most_steps)


_SCHEDULES = {
    "": Schedule(batch=12, learning_rate=4e-3, epochs=50, fewest_steps=250, most_steps=900),
    "reduced": Schedule(batch=64, learning_rate=3e-4, epochs=10, fewest_steps=200),
    "paper": Schedule(batch=64, learning_rate=1e-5, epochs=90),
}
_TERMS_IN_USE = {"ossar": {one.name for one in fields(Terms)}} | {
    method: {"alpha", "amc_distance"} for method in ("rpl", "arpl", "arpl-cs")
}


@dataclass(frozen=True, slots=True)
class Recipe:
    method: str = DEFAULT_METHOD
    preset: str = ""
    """Only the paper's methods have one."""
    schedule: Schedule = _SCHEDULES[""]
    terms: Terms = Terms()
    heads: int = 3
    accepted_share: float = 0.95
    """Of the held-out known frames, which sets the threshold."""

    @classmethod
    def named(cls, method: str, preset: str = "", terms: Terms | None = None, epochs: int | None = None) -> "Recipe":
        """Refuses a setting that would have no effect."""
        method, terms = _one_of(method.replace("+", "-"), METHOD_TITLES, "method"), terms or Terms()
        if method in TEMPORAL_METHODS and (preset or epochs):
            raise UserError(f"Presets and epochs are for the paper's methods, not {method}. Add --method ossar.")
        preset = "" if method in TEMPORAL_METHODS else _one_of(preset or "reduced", PRESET_TITLES, "preset")
        logits = _one_of(terms.logits, LOGITS, "kind of logits")
        terms = replace(terms, logits=logits, amc_distance=_one_of(terms.amc_distance, AMC_DISTANCES, "distance"))
        for name in terms.changed().keys() - _TERMS_IN_USE.get(method, set()):
            raise UserError(f"The method {method} has no setting “{name.replace('_', '-')}”. Try --method ossar.")
        if not all(0 <= value < math.inf for value in (terms.theta, terms.alpha, terms.beta)):
            raise UserError("theta, alpha and beta must be numbers from 0 up.")
        schedule = replace(_SCHEDULES[preset], epochs=epochs, fewest_steps=1) if epochs else _SCHEDULES[preset]
        return cls(method, preset, schedule, terms)

    @classmethod
    def from_card(cls, stored: dict[str, Any]) -> "Recipe":
        return replace(cls(**stored), schedule=Schedule(**stored["schedule"]), terms=Terms(**stored["terms"]))

    @property
    def is_temporal(self) -> bool:
        return self.method in TEMPORAL_METHODS

    @property
    def title(self) -> str:
        changes = [f"{name.replace('_', '-')} {value}" for name, value in self.terms.changed().items()]
        changes += [f"epochs {self.schedule.epochs}"] * (self.schedule.epochs != _SCHEDULES[self.preset].epochs)
        return ", ".join([self.method, *changes]) + (f" ({self.preset})" if self.preset else "")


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


def _one_of(name: str, choices: Sequence[str] | dict[str, str], kind: str) -> str:
    if name.strip().lower() not in choices:
        raise UserError(f"There is no {kind} “{name}”. Choose from: {', '.join(choices)}.")
    return name.strip().lower()
