"""SSD's losses on class and box, with the pose and the mask added."""

import torch
from torch.nn import functional

from ..team import ALONE, Team
from .batches import BOX, CHANNELS, HAS_POSE, IS_THERE
from .channels import SPIN
from .network import Outputs

_MATCHING_IOU = 0.5
_NEGATIVES_FOR_A_POSITIVE = 3
_QUADRATIC_WITHIN = 0.2


def losses(
    outputs: Outputs, coverage: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor, team: Team = ALONE
) -> dict[str, torch.Tensor]:
    """`weights` are the pose channels'. An instrument that is only outlined has no pose loss.

    The mean of a team's losses is that of its whole batch.
    """
    anchors = outputs.anchors
    is_positive, instrument = _matched(anchors.boxes, labels)
    wanted = labels.gather(1, instrument[..., None].expand(-1, -1, labels.shape[2]))
    positives = team.summed(is_positive.sum()).clamp(min=1) / team.count

    surprise = functional.binary_cross_entropy_with_logits(outputs.logits, is_positive.float(), reduction="none")
    rank = surprise.detach().masked_fill(is_positive, -1).argsort(1, descending=True).argsort(1)
    is_hard = rank < _NEGATIVES_FOR_A_POSITIVE * is_positive.sum(1, keepdim=True).clamp(min=1)

    channels = wanted[..., CHANNELS]
    errors = outputs.poses - torch.cat([anchors.relative(channels[..., :2]), channels[..., 2:]], -1)
    is_spin = torch.arange(len(weights), device=errors.device) == SPIN
    errors = torch.where(is_spin, (errors + torch.pi) % (2 * torch.pi) - torch.pi, errors)
    found = {
        "class": (surprise * (is_positive | is_hard)).sum() / positives,
        "box": (_smooth(outputs.boxes - anchors.offsets_of(wanted[..., BOX])).sum(-1) * is_positive).sum() / positives,
        "pose": ((_smooth(errors) * weights).sum(-1) * is_positive * wanted[..., HAS_POSE]).sum() / positives,
    }
    if outputs.mask is not None:
        surprise = functional.binary_cross_entropy_with_logits(outputs.mask, coverage / 255, reduction="sum")
        found["mask"] = surprise * team.count / team.summed(positives.new_tensor(coverage.numel()))
    return found


def _smooth(errors: torch.Tensor) -> torch.Tensor:
    return functional.smooth_l1_loss(errors, torch.zeros_like(errors), reduction="none", beta=_QUADRATIC_WITHIN)


def _matched(anchors: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each anchor, whether it has an instrument and which. Every instrument gets its best anchor at least."""
    boxes, is_there = labels[:, :, None, BOX], labels[:, :, None, IS_THERE] > 0
    shared = (
        (torch.minimum(boxes[..., 2:], anchors[:, 2:]) - torch.maximum(boxes[..., :2], anchors[:, :2]))
        .clamp(min=0)
        .prod(-1)
    )
    both = (boxes[..., 2:] - boxes[..., :2]).prod(-1) + (anchors[:, 2:] - anchors[:, :2]).prod(-1)
    overlaps = shared / (both - shared)
    best, instrument = (overlaps.scatter(2, overlaps.argmax(2, keepdim=True), 2.0) * is_there).max(1)
    return best >= _MATCHING_IOU, instrument
