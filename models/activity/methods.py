"""A method is a loss and an unknown score. A new one is one class and one line in `METHODS`."""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch.nn.functional import cross_entropy

from ...core.errors import UserError
from .head import Head
from .losses import margin_constraint, overconfidence
from .memory import Memory, smoothed


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """All that a model has worked out about one sequence."""

    features: torch.Tensor
    embeddings: torch.Tensor
    """Shaped (heads, steps, channels)."""
    logits: torch.Tensor
    memory: Memory | None


class Method(Protocol):
    needs_memory: bool

    def loss(self, head: Head, embeddings: torch.Tensor, labels: torch.Tensor) -> torch.Tensor: ...

    def unknown_score(self, evidence: Evidence) -> torch.Tensor: ...


class Temporal:
    needs_memory = True

    def loss(self, head: Head, embeddings: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        return cross_entropy(head.logits(embeddings), labels)

    def unknown_score(self, evidence: Evidence) -> torch.Tensor:
        assert evidence.memory is not None
        trained = evidence.memory.distance_in_embedding(evidence.embeddings)
        untrained = evidence.memory.distance_within_class(evidence.features, evidence.logits.argmax(-1))
        return smoothed((trained.log() + 5 * untrained.log())[:, None])[:, 0]


class Ossar:
    needs_memory = False

    def loss(self, head: Head, embeddings: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        logits = head.logits(embeddings)
        margin = margin_constraint(embeddings, head.points.index_select(0, labels), head.radius)
        return cross_entropy(logits, labels) + 0.1 * margin + 0.1 * overconfidence(logits, allowed_gap=10)

    def unknown_score(self, evidence: Evidence) -> torch.Tensor:
        return -evidence.logits.amax(-1)


METHODS: dict[str, Method] = {"temporal": Temporal(), "ossar": Ossar()}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise UserError(f"There is no method “{name}”. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]
