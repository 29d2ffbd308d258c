"""SAM 2.1 tiny on single pictures. Encoding one takes seconds on a CPU, and each click on it then a moment."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from ...core.errors import UserError
from ...core.mask_tidying import tidied
from ...core.prompts import Box, Click, Prompt
from ..devices import device_named
from ..weights import pretrained

PRETRAINED = "facebook/sam2.1-hiera-tiny"
_SIDE = 1024
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Sam:
    def __init__(self, weights: Path | None = None, device: str = "auto") -> None:
        self.device, tensors = device_named(device), pretrained(PRETRAINED, weights)
        from transformers import Sam2Config, Sam2Model  # which takes seconds

        self.network = Sam2Model(Sam2Config()).eval()
        # The file also has the parts that follow objects through a video.
        if self.network.load_state_dict(tensors, strict=False).missing_keys:
            raise UserError(f"These weights are not those of {PRETRAINED}. Check the weights folder.")
        self.network.to(self.device)

    @torch.inference_mode()
    def encode(self, rgb: np.ndarray) -> "Encoded":
        method = cv2.INTER_AREA if min(rgb.shape[:2]) > _SIDE else cv2.INTER_LINEAR
        square = torch.from_numpy(cv2.resize(rgb, (_SIDE, _SIDE), interpolation=method)) / 255
        pixels = ((square - torch.tensor(_MEAN)) / torch.tensor(_DEVIATION)).permute(2, 0, 1)[None]
        return Encoded(self, self.network.get_image_embeddings(pixels.to(self.device)), rgb.shape[1::-1])


class Encoded:
    """One picture, ready for prompts in its own pixels."""

    def __init__(self, sam: Sam, embeddings: list[Tensor], size: tuple[int, ...]) -> None:
        self._sam, self._embeddings, self._size = sam, embeddings, size
        self._steps: list[tuple[Click | Box, Tensor]] = []

    def mask(self, prompt: Prompt) -> np.ndarray:
        """Each step starts from the mask before it, without which further clicks make it worse."""
        shared = 0
        while shared < min(len(prompt), len(self._steps)) and self._steps[shared][0] == prompt[shared]:
            shared += 1
        del self._steps[shared:]
        for count in range(shared + 1, len(prompt) + 1):
            before = self._steps[-1][1] if self._steps else None
            self._steps.append((prompt[count - 1], self._logits(prompt[:count], before)))
        logits = cv2.resize(self._steps[-1][1].cpu().numpy(), self._size, interpolation=cv2.INTER_LINEAR)
        inside, outside = (
            [one.point for one in prompt if isinstance(one, Click) and one.is_inside == side] for side in (True, False)
        )
        return tidied(logits > 0, inside, outside)

    @torch.inference_mode()
    def _logits(self, prompt: Prompt, before: Tensor | None) -> Tensor:
        clicks, boxes = (
            [one for one in prompt if isinstance(one, Click)],
            [one for one in prompt if isinstance(one, Box)],
        )
        given = {}
        if clicks:
            given["input_points"] = self._scaled([one.point for one in clicks])[None, None]
            given["input_labels"] = torch.tensor([[[int(one.is_inside) for one in clicks]]], device=self._sam.device)
        if boxes:
            corners = self._scaled([corner for box in boxes for corner in box])
            given["input_boxes"] = torch.cat([corners.amin(0), corners.amax(0)])[None, None]
        if before is not None:
            given["input_masks"] = before.clamp(-32, 32)[None, None]
        result = self._sam.network(image_embeddings=self._embeddings, multimask_output=False, **given)
        return result.pred_masks[0, 0, 0]

    def _scaled(self, points: list[tuple[float, float]]) -> Tensor:
        places = (np.array(points) + 0.5) * _SIDE / self._size - 0.5
        return torch.tensor(places, dtype=torch.float32, device=self._sam.device)
