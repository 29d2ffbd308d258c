"""SAM 2.1 small, set up for pictures smaller than the 1024 pixels that it was trained on."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from ...core.errors import UserError
from ..devices import device_named
from ..weights import pretrained

PRETRAINED = "facebook/sam2.1-hiera-small"
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def load_network(side: int, weights: Path | None, device: str) -> Any:
    place, tensors = device_named(device), pretrained(PRETRAINED, weights)
    from transformers import Sam2VideoConfig, Sam2VideoModel  # which takes seconds

    config = Sam2VideoConfig(image_size=side, memory_attention_rope_feat_sizes=[side // 16] * 2)
    config.prompt_encoder_config.image_size = side
    config.vision_config.backbone_feature_sizes = [[side // stride] * 2 for stride in (4, 8, 16)]
    backbone = config.vision_config.backbone_config
    backbone.blocks_per_stage, backbone.global_attention_blocks = [1, 2, 11, 2], [7, 10, 13]
    network = Sam2VideoModel(config).eval()
    try:
        network.load_state_dict(tensors)
    except RuntimeError:
        raise UserError(f"These weights are not those of {PRETRAINED}. Check the weights folder.") from None
    return network.to(place)


def resized(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    shrinks = picture.shape[1] >= size[0] and picture.shape[0] >= size[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def as_input(rgb: np.ndarray, network: Any) -> torch.Tensor:
    square = torch.from_numpy(resized(rgb, (network.image_size,) * 2)) / 255
    return ((square - torch.tensor(_MEAN)) / torch.tensor(_DEVIATION)).permute(2, 0, 1)[None].to(network.device)
