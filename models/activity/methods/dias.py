"""DIAS (Moon et al., 2022): false samples of three difficulties, from a copycat network and a GAN."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, l1_loss

from ...training_loop import Batch, Objective
from ..frame_networks import FrameNetwork
from .base import adam_objective, entropy
from .forgery import WEIGHT, Forgery, embed_foreign, own_statistics
from .mls import MaximumLogit

_SMOOTHING_BY_DEPTH = (0.5, 0.5, 1.0)
"""The copycat imitates at the first two depths, which makes its features there hard to tell from real ones."""


class Dias(MaximumLogit):
    def unknown_score(self, logits: Tensor) -> Tensor:
        return -logits.softmax(-1).amax(-1)

    def false_loss(self, from_copycat: list[Tensor], forged: Tensor, labels: Tensor) -> Tensor:
        """From the embeddings of the copycat's features at each depth, and of generated inputs."""
        copied = [
            cross_entropy(self.logits(embeddings), labels, label_smoothing=smoothing)
            for embeddings, smoothing in zip(from_copycat, _SMOOTHING_BY_DEPTH, strict=True)
        ]
        return WEIGHT * (torch.stack(copied).mean() + cross_entropy(self.logits(forged), labels, label_smoothing=1.0))

    def objectives(self, network: FrameNetwork, learning_rate: float) -> list[Objective]:
        forgery, copycat, copycat_logits = Forgery(network), network.sibling(), deepcopy(self.linear)

        def copycat_loss(batch: Batch) -> Tensor:
            with torch.no_grad(), own_statistics(network):
                *targets, _ = network.at_each_depth(batch.inputs)
            *imitations, embeddings = copycat.at_each_depth(batch.inputs)
            return cross_entropy(copycat_logits(embeddings), batch.labels) + sum(map(l1_loss, imitations, targets))

        def loss(batch: Batch) -> Tensor:
            with torch.no_grad():
                copied = copycat.at_each_depth(batch.inputs)
            embedded = [embed_foreign(network, features, depth) for depth, features in enumerate(copied, 1)]
            false = self.false_loss(embedded, forgery.embeddings_like(batch), batch.labels)
            return self.loss(network(batch.inputs), batch.labels) + false

        return [
            adam_objective(nn.ModuleList([copycat, copycat_logits]), copycat_loss, learning_rate),
            *forgery.objectives(lambda embeddings: entropy(self.logits(embeddings)).mean()),
            adam_objective(nn.ModuleList([network, self]), loss, learning_rate),
        ]
