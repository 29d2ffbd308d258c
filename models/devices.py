"""Where torch runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..core.errors import OUT_OF_MEMORY, UserError


def device_named(name: str) -> torch.device:
    """`auto` takes CUDA, then Apple's GPU, then the CPU."""
    at_hand = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    at_hand += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    name = {"auto": at_hand[0], "cuda": "cuda:0"}.get(name.lower(), name.lower())
    if name not in at_hand:
        raise UserError(f"This computer has no device “{name}”. Choose from: auto, {', '.join(at_hand)}.")
    return torch.device(name)


def has_fast_half_precision(device: torch.device) -> bool:
    """Other processors emulate it, which is slower than full precision."""
    if device.type == "cpu":
        return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return device.type == "cuda"


@contextmanager
def memory_explained() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # only CUDA has an exception type for this
        if "out of memory" in str(error):
            raise UserError(
                "The GPU ran out of memory. Close other programs that use it, or choose the CPU."
            ) from error
        if "allocate memory" in str(error) or "not enough memory" in str(error):
            raise UserError(OUT_OF_MEMORY) from error
        raise
