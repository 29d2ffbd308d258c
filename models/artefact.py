"""A trained model is one safetensors file: tensors, and its card as text. Opening one runs no code."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from ..core.errors import UserError
from ..core.files import write_whole
from ..core.model_card import ACTIVITY, METADATA_KEY, ModelCard

Tensors = Mapping[str, torch.Tensor]
_DIGEST = "digest"


def digest_of(tensors: Tensors) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].cpu().contiguous().numpy().tobytes())
    return digest.digest()


def save_artefact(path: Path, card: ModelCard, tensors: Tensors) -> None:
    stored = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    stored[_DIGEST] = torch.tensor(list(digest_of(stored)), dtype=torch.uint8)
    write_whole(path, save(stored, {METADATA_KEY: card.to_json()}))


def load_artefact(path: Path, task: str | None = ACTIVITY) -> tuple[ModelCard, dict[str, torch.Tensor]]:
    card = ModelCard.of_model(path, task)
    tensors = load_file(path)
    if bytes(tensors.pop(_DIGEST, torch.zeros(0)).tolist()) != digest_of(tensors):
        raise UserError(f"{path} is damaged. Copy or train it again.")
    return card, tensors


def prefixed(prefix: str, tensors: Tensors) -> dict[str, torch.Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Tensors) -> dict[str, torch.Tensor]:
    return {
        name.removeprefix(f"{prefix}."): tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}.")
    }
