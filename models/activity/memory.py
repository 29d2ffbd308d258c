"""The training samples that a model remembers, to tell how far a new moment is from all that it has seen."""

from dataclasses import dataclass

import torch
from torch.nn.functional import avg_pool1d, normalize

_NEIGHBOURS = 10
_MOST_SAMPLES = 10_000
_CONTEXT_STEPS = 5
_SMOOTHING_STEPS = 3
REACH = _CONTEXT_STEPS + 2 * (_SMOOTHING_STEPS // 2)


def smoothed(values: torch.Tensor) -> torch.Tensor:
    """Along the first of two axes."""
    return avg_pool1d(values.T, _SMOOTHING_STEPS, 1, _SMOOTHING_STEPS // 2, count_include_pad=False).T


def in_context(features: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
    """Those steps' features beside the ones a little earlier and later, at unit length."""
    offsets = torch.tensor([-_CONTEXT_STEPS, 0, _CONTEXT_STEPS], device=steps.device)
    return normalize(smoothed(features)[(steps[:, None] + offsets).clamp(0, len(features) - 1)].flatten(1))


@dataclass(frozen=True, slots=True, eq=False)
class Memory:
    embeddings: torch.Tensor
    """Shaped (heads, samples, channels), at unit length."""
    contexts: torch.Tensor
    labels: torch.Tensor

    @classmethod
    def of(cls, features: list[torch.Tensor], embeddings: list[torch.Tensor], labels: list[torch.Tensor]) -> "Memory":
        every_label = torch.cat(labels)
        kept = _fair_sample(every_label).split([len(sequence) for sequence in labels])
        steps = [chosen.nonzero()[:, 0] for chosen in kept]
        return cls(
            normalize(torch.cat([part[:, chosen] for part, chosen in zip(embeddings, steps, strict=True)], 1), dim=-1),
            torch.cat([in_context(part, chosen) for part, chosen in zip(features, steps, strict=True)]).half(),
            every_label[torch.cat(kept)],
        )

    def distance_in_embedding(self, embeddings: torch.Tensor) -> torch.Tensor:
        return _mean_distance(normalize(embeddings, dim=-1) @ self.embeddings.transpose(1, 2)).mean(0)

    def distance_within_class(self, features: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
        """In the untrained features, which keep what training throws away: what makes an unknown activity different."""
        contexts = in_context(features, torch.arange(len(features), device=features.device))
        distances = features.new_empty(len(features))
        for label in classes.unique():
            distances[classes == label] = _mean_distance(
                contexts[classes == label] @ self.contexts[self.labels == label].float().T
            )
        return distances


def _mean_distance(similarities: torch.Tensor) -> torch.Tensor:
    nearest = similarities.topk(min(_NEIGHBOURS, similarities.shape[-1])).values
    return (1 - nearest.mean(-1)).clamp(min=1e-6)


def _fair_sample(labels: torch.Tensor) -> torch.Tensor:
    """Which samples to keep. Past the limit the largest classes are thinned, so that rare ones stay whole."""
    counts = labels.bincount().cpu()
    quota = int(counts.max())
    while int(counts.clamp(max=quota).sum()) > _MOST_SAMPLES and quota > _NEIGHBOURS:
        quota = int(quota * 0.95)
    kept = torch.zeros_like(labels, dtype=torch.bool)
    for label in counts.nonzero()[:, 0].tolist():
        members = (labels == label).nonzero()[:, 0]
        kept[members[torch.linspace(0, len(members) - 1, min(len(members), quota)).round().long()]] = True
    return kept
