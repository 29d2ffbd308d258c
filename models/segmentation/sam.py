"""Outlines in single pictures. Encoding one takes seconds on a CPU, and each click on it then a moment."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ...core.contour_edits import Pieces
from ...core.labels import Point
from ...core.prompts import Box, Click, Prompt
from .corrections import corrected
from .network import as_input, load_network, resized
from .sight import Sight

_SIDE = 768
"""As accurate on instruments as 1024, in half the time."""
_NEARLY = 0.9
_SUREST = 32


class Sam:
    def __init__(self, weights: Path | None = None, device: str = "auto", side: int = _SIDE) -> None:
        self.network = load_network(side, weights, device)
        with torch.inference_mode():
            self.positions = self.network.get_image_wide_positional_embeddings()


class Encoded:
    """One picture, ready for prompts in its own pixels."""

    @torch.inference_mode()
    def __init__(self, sam: Sam, sight: Sight) -> None:
        self._sam, self.sight = sam, sight
        self._embeddings = [
            one.contiguous() for one in sam.network.get_image_embeddings(as_input(sight.rgb, sam.network))
        ]
        self._steps: list[tuple[Click | Box, np.ndarray]] = []

    def outline(self, prompt: Prompt) -> Pieces:
        shared = 0
        while shared < min(len(prompt), len(self._steps)) and self._steps[shared][0] == prompt[shared]:
            shared += 1
        del self._steps[shared:]
        for count in range(shared + 1, len(prompt) + 1):
            self._steps.append((prompt[count - 1], self._field(prompt[:count])))
        return self.sight.outline(self._steps[-1][1], *(_points(prompt, side) for side in (True, False)))

    @torch.inference_mode()
    def answers(
        self, prompt: Prompt, before: np.ndarray | None = None, several: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """The model's fields, and its own guess at the IoU of each. `several` gives a part, the whole and more."""
        network, clicks = self._sam.network, [one for one in prompt if isinstance(one, Click)]
        points = labels = box = mask = None
        if clicks:
            points = self._scaled([one.point for one in clicks])[None, None]
            labels = torch.tensor([[[int(one.is_inside) for one in clicks]]], device=network.device)
        if boxes := [corner for one in prompt if isinstance(one, Box) for corner in one]:
            box = torch.cat([self._scaled(boxes).amin(0), self._scaled(boxes).amax(0)])[None, None]
        if before is not None:
            small = resized(before.clip(-_SUREST, _SUREST), (network.image_size // 4,) * 2)
            mask = torch.from_numpy(small)[None, None].to(network.device)
        sparse, dense = network.prompt_encoder(points, labels, box, mask)
        logits, guesses, *_ = network.mask_decoder(
            self._embeddings[-1], self._sam.positions, sparse, dense, several, self._embeddings[:-1]
        )
        return np.array([self.sight.field_of(one) for one in logits[0, 0].cpu().numpy()]), guesses[0, 0].cpu().numpy()

    def _field(self, prompt: Prompt) -> np.ndarray:
        newest, before = prompt[-1], self._steps[-1][1] if self._steps else None
        if isinstance(newest, Box):
            boxed = self.answers((newest,))[0][0]
            return boxed if before is None else np.maximum(before, boxed)
        if before is None:
            return _whole(*self.answers(prompt, several=True))
        # Without the outline so far, further clicks make it worse.
        answer = self.answers(tuple(one for one in prompt if isinstance(one, Click)), before)[0][0]
        opposed = [self.sight.cell_of(point) for point in _points(prompt, not newest.is_inside)]
        return corrected(before, answer, self.sight.cell_of(newest.point), newest.is_inside, opposed)

    def _scaled(self, points: Sequence[Point]) -> torch.Tensor:
        network, shares = self._sam.network, (np.array(list(map(self.sight.place_of, points))) + 0.5) / self.sight.size
        return torch.tensor(shares * network.image_size - 0.5, dtype=torch.float32, device=network.device)


def _whole(fields: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """A shaft alone can look as likely as its instrument, so of the likeliest answers the largest count."""
    areas = np.count_nonzero(fields > 0, axis=(1, 2)) * (guesses >= _NEARLY * guesses.max())
    weights = guesses * (areas >= _NEARLY * areas.max())
    return np.average(fields, 0, weights)  # not by a matrix product, whose idle threads would slow the next click


def _points(prompt: Prompt, is_inside: bool) -> list[Point]:
    return [one.point for one in prompt if isinstance(one, Click) and one.is_inside == is_inside]
