"""Where torch runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import threadpool_limits

from ..core.errors import OUT_OF_MEMORY, UserError
from ..core.jobs.ranks import Rank


def device_named(name: str) -> torch.device:
    """`auto` takes CUDA, then Apple's GPU, then the CPU. Under torchrun, each process takes a GPU of its own."""
    gpus = torch.cuda.device_count()
    own_gpu = f"cuda:{Rank.on_this_machine().number % max(gpus, 1)}"
    at_hand = [f"cuda:{number}" for number in range(gpus)]
    at_hand += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    name = {"auto": own_gpu if gpus else at_hand[0], "cuda": own_gpu}.get(name.lower(), name.lower())
    if name not in at_hand:
        raise UserError(f"This computer has no device “{name}”. Choose from: auto, {', '.join(at_hand)}.")
    return torch.device(name)


def has_fast_half_precision(device: torch.device) -> bool:
    """Other processors emulate it, which is slower than full precision."""
    if device.type == "cpu":
        return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return device.type == "cuda"


def sent(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """To CUDA it goes from pinned memory on a stream of its own, while the GPU works on."""
    if device.type != "cuda" or tensor.is_cuda:
        return tensor.to(device)
    copying, working = _copying_stream(device), torch.cuda.current_stream(device)
    with torch.cuda.stream(copying):
        moved = tensor.pin_memory().to(device, non_blocking=True)
    working.wait_stream(copying)
    moved.record_stream(working)
    return moved


@cache
def _copying_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)


@contextmanager
def on_this_thread_alone() -> Iterator[None]:
    """For work that is spread over threads already, beside which torch's own would only spin."""
    torch.get_num_threads()  # torch sets a thread up on first use, which would undo the limit
    with threadpool_limits(1, "openmp"):
        yield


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
