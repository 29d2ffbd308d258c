"""OSSAR's two terms beside cross-entropy. docs/models.md says where they depart from the paper's print."""

import torch


def margin_constraint(embeddings: torch.Tensor, own_points: torch.Tensor, radius: torch.Tensor) -> torch.Tensor:
    """AMC, at the scale of ARPL, which it comes from: max(mean((f − P)²) − R + 1, 0)."""
    return ((embeddings - own_points).square().mean(-1) - radius + 1).relu().mean()


def overconfidence(logits: torch.Tensor, allowed_gap: float) -> torch.Tensor:
    """COC: the sum over classes of max(top logit − logit − θ, 0)."""
    return (logits.amax(-1, keepdim=True) - logits - allowed_gap).relu().sum(-1).mean()
