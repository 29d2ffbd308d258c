"""Pretrained weights, from Hugging Face or from a folder."""

import os
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from ..core.errors import UserError

FOLDER_VARIABLE = "ENDOLAB_WEIGHTS"
_FILE = "model.safetensors"


def pretrained(repository: str, folder: Path | None = None) -> dict[str, torch.Tensor]:
    """With a folder, given here or in the environment, the network is never used."""
    place = folder or os.environ.get(FOLDER_VARIABLE)
    path = _in_folder(repository, Path(place)) if place else _downloaded(repository)
    try:
        return load_file(path)
    except SafetensorError:
        raise UserError(f"{path} is damaged. Download it again from https://huggingface.co/{repository}.") from None


def _in_folder(repository: str, folder: Path) -> Path:
    for path in (folder / repository / _FILE, folder / repository.split("/")[-1] / _FILE, folder / _FILE, folder):
        if path.is_file():
            return path
    raise UserError(f"{folder} has no weights. Put {_FILE} from https://huggingface.co/{repository} in it.")


def _downloaded(repository: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, _FILE)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, _FILE))
    except Exception as error:  # the hub, its HTTP client and the disk each have their own
        raise UserError(
            f"Cannot download the pretrained weights ({type(error).__name__}). Connect to the internet, or put {_FILE} "
            f"from https://huggingface.co/{repository} in a folder and choose it as the weights folder (--weights)."
        ) from error
