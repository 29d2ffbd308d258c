"""A fitted classifier: from a sequence of features to a class and an unknown score for each step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import nn

from ..artefact import Tensors, prefixed, under
from . import head, memory
from .head import Head
from .memory import Memory
from .methods import Evidence, Method
from .projection import Projection

_REACH = head.REACH + memory.REACH
_STEPS_AT_ONCE = 1024

Verdicts = tuple[np.ndarray, np.ndarray]
"""The best class and the unknown score of each step."""


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    method: Method
    projection: Projection
    heads: list[Head]
    memory: Memory | None = None

    @torch.no_grad()
    def embed(self, projected: torch.Tensor) -> torch.Tensor:
        return torch.cat([one(projected[None]) for one in self.heads])

    def judge(self, features: np.ndarray) -> Verdicts:
        pieces = (features[start : start + _STEPS_AT_ONCE] for start in range(0, len(features), _STEPS_AT_ONCE))
        best, scores = map(np.concatenate, zip(*self.judge_stream(pieces), strict=True))
        return best, scores

    def judge_stream(self, pieces: Iterable[np.ndarray]) -> Iterator[Verdicts]:
        """The same verdicts as on the whole sequence, each given as soon as all that affects it has come."""
        held, judged = None, 0
        for piece in pieces:
            projected = self.projection(torch.from_numpy(piece))
            held = projected if held is None else torch.cat([held, projected])
            settled = len(held) - _REACH
            if settled > judged:
                yield self._verdicts(held, slice(judged, settled))
                held, judged = held[max(settled - _REACH, 0) :], min(settled, _REACH)
        if held is not None:
            yield self._verdicts(held, slice(judged, None))

    def tensors(self) -> dict[str, torch.Tensor]:
        tensors = prefixed("heads", nn.ModuleList(self.heads).state_dict())
        for name, part in (("projection", self.projection), ("memory", self.memory)):
            tensors |= {f"{name}.{field.name}": getattr(part, field.name) for field in fields(part)} if part else {}
        return tensors

    @classmethod
    def from_tensors(cls, tensors: Tensors, method: Method, device: torch.device) -> "Classifier":
        tensors = {name: tensor.to(device) for name, tensor in tensors.items()}
        projection, remembered = Projection(**under("projection", tensors)), under("memory", tensors)
        heads: list[Head] = []
        while weights := under(f"heads.{len(heads)}", tensors):
            heads.append(Head(projection.size, len(weights["points"])).to(device).eval())
            heads[-1].load_state_dict(weights)
        return cls(method, projection, heads, Memory(**remembered) if remembered else None)

    @torch.no_grad()
    def _verdicts(self, projected: torch.Tensor, steps: slice) -> Verdicts:
        embeddings = self.embed(projected)
        logits = torch.stack([one.logits(own) for one, own in zip(self.heads, embeddings, strict=True)]).mean(0)
        scores = self.method.unknown_score(Evidence(projected, embeddings, logits, self.memory))
        return logits.argmax(-1)[steps].cpu().numpy(), scores[steps].cpu().numpy()
