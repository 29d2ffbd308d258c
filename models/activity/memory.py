"""The training samples that a model remembers, to tell how far a new moment is from each class that it has seen."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from .projection import COMPONENTS
from .timing import View

_NEIGHBOURS = 40
_WEIGHT_OF_MOTION = 2**0.5
_NEIGHBOURS_IN_CLASS = 20
_MOST_SAMPLES = 12_000
_BACKGROUND_STEPS = 30
_SMOOTHING_STEPS = 2
_CONTEXT_STEPS = 8
_CONTEXT_PLACES = 5
REACH = _BACKGROUND_STEPS + _SMOOTHING_STEPS + _CONTEXT_STEPS


def contexts_of(components: Tensor, view: View) -> Tensor:
    """Each step's untrained features beside those a little earlier and later, at unit length.

    The grid counts as its change from the surrounding seconds, or the nearest samples would merely share the scene.
    """
    grid, moving, motion = components.split(COMPONENTS, 1)
    change = grid - view.mean(grid, _BACKGROUND_STEPS)
    change, moving, motion = (normalize(part, eps=1e-3) for part in (change, moving, motion))
    parts = torch.cat([change, moving, _WEIGHT_OF_MOTION * motion], 1)
    return normalize(view.around(view.smoothed(parts, _SMOOTHING_STEPS), _CONTEXT_STEPS, _CONTEXT_PLACES))


class Memory(NamedTuple):
    embeddings: Tensor
    """Shaped (heads, samples, channels), at unit length."""
    contexts: Tensor
    counts: Tensor
    """Of each class. The samples are in order of class."""

    @classmethod
    def of(cls, samples: Iterable[tuple[Tensor, Tensor]], labels: list[Tensor], classes: int) -> "Memory":
        """From the embeddings and contexts of each sequence."""
        every_label = torch.cat(labels)
        kept = _fair_sample(every_label)
        embeddings, contexts = zip(
            *(
                (normalize(embedded[:, chosen], dim=-1), context[chosen])
                for (embedded, context), chosen in zip(samples, kept.split(list(map(len, labels))), strict=True)
            ),
            strict=True,
        )
        order = every_label[kept].argsort(stable=True)
        counts = every_label[kept].bincount(minlength=classes)
        whole = cls(torch.cat(embeddings, 1)[:, order], torch.cat(contexts)[order], counts)
        # Rounded as it will be stored, so that a model judges the same before and after saving.
        return whole.as_type(torch.float16).as_type(torch.float32)

    def as_type(self, kind: torch.dtype) -> "Memory":
        return Memory(self.embeddings.to(kind), self.contexts.to(kind), self.counts)

    def distance_in_embedding(self, embeddings: Tensor) -> Tensor:
        """The logarithm, averaged over the heads."""
        pairs = zip(normalize(embeddings, dim=-1), self.embeddings, strict=True)
        return torch.stack([_log_distance(own @ kept.T, _NEIGHBOURS) for own, kept in pairs]).mean(0)

    def distance_to_each_class(self, contexts: Tensor) -> Tensor:
        """The logarithm. Training throws away what makes an unknown activity different, and the contexts keep it."""
        by_class = (contexts @ self.contexts.T).split(self.counts.tolist(), 1)
        return torch.stack([_log_distance(similarities, _NEIGHBOURS_IN_CLASS) for similarities in by_class], 1)


def _log_distance(similarities: Tensor, neighbours: int) -> Tensor:
    nearest = similarities.topk(min(neighbours, similarities.shape[-1])).values
    return (1 - nearest.mean(-1).nan_to_num(-1)).clamp(min=1e-4).log()


def _fair_sample(labels: Tensor) -> Tensor:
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
