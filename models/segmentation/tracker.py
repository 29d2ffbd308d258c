"""Follows instruments from picture to picture with SAM's video memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...core.contour_edits import Pieces
from .network import as_input, load_network, resized
from .sight import Sight

_SIDE = 512
_FRAMES_REMEMBERED = 2
"""Besides the outlined one. The model's own six at 1024 pixels take ten times as long."""


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    field: np.ndarray
    presence: float
    """Above zero if the model thinks that the instrument is in view."""
    quality: float
    """Its own guess at the IoU."""


class Tracker:
    def __init__(self, weights: Path | None = None, device: str = "auto") -> None:
        self._network = load_network(_SIDE, weights, device)
        self._quality = 0.0
        self._network.mask_decoder.register_forward_hook(self._note_quality)
        self.memories: dict[str, Any] = {}
        """Of each instrument. Remove one to stop following it."""
        self._step = 0

    @torch.inference_mode()
    def advance(self, sight: Sight, outlined: Mapping[str, Pieces]) -> dict[str, Sighting]:
        """Those that are outlined in this picture start afresh from it. Returns where the others are."""
        self._step += 1
        for instrument, pieces in outlined.items():
            self.memories[instrument] = self._memory_of(sight.mask_of(pieces))
        pixels, sightings = as_input(sight.rgb, self._network), {}
        for instrument, memory in self.memories.items():
            memory.cache = next(iter(self.memories.values())).cache  # so that the picture is encoded once
            found = self._network(memory, frame_idx=self._step, frame=pixels)
            memory.processed_frames.clear()
            memory.frames_tracked_per_obj[0].clear()
            memory.output_dict_per_obj[0]["non_cond_frame_outputs"].pop(self._step - _FRAMES_REMEMBERED, None)
            if instrument not in outlined:
                field = sight.field_of(found.pred_masks[0, 0].cpu().numpy())
                sightings[instrument] = Sighting(field, float(found.object_score_logits[0]), self._quality)
        return sightings

    def _memory_of(self, mask: np.ndarray) -> Any:
        from transformers import Sam2VideoInferenceSession

        device = self._network.device
        memory = Sam2VideoInferenceSession(
            inference_device=device, inference_state_device=device, video_storage_device=device, dtype=torch.float32
        )
        square = resized(mask.astype(np.float32), (_SIDE, _SIDE)) > 0.5
        memory.add_mask_inputs(memory.obj_id_to_idx(0), self._step, torch.from_numpy(square)[None, None])
        memory.obj_with_new_inputs = [0]
        return memory

    def _note_quality(self, decoder: object, inputs: object, outputs: tuple[torch.Tensor, ...]) -> None:
        self._quality = float(outputs[1].max())
