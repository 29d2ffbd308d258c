"""Chooses how Mitsuba runs. With an old LLVM it aborts the process, so each way is first tried in a child."""

import importlib.util
import os
from functools import cache
from pathlib import Path

from ...core.errors import UserError
from ...core.jobs.job import Job, run_in_child
from ...core.jobs.progress import SILENT, Progress
from ...core.jobs.ranks import Rank

CUDA, LLVM, SCALAR = "cuda_ad_rgb", "llvm_ad_rgb", "scalar_rgb"
_FOR_DEVICE = {"auto": (CUDA, LLVM, SCALAR), "cuda": (CUDA,), "cpu": (LLVM, SCALAR)}
_LIBRARY_VARIABLE, _GPUS_VARIABLE = "DRJIT_LIBLLVM_PATH", "CUDA_VISIBLE_DEVICES"


@cache
def working_variant(device: str) -> str:
    """The quickest that works."""
    if not importlib.util.find_spec("mitsuba"):
        raise UserError('Rendering needs Mitsuba. Install it with: pip install "mitsuba>=3.9"')
    if device not in _FOR_DEVICE:
        raise UserError(f"Cannot render on “{device}”. Choose from: {', '.join(_FOR_DEVICE)}.")
    _point_to_newest_llvm()
    _keep_to_own_gpu()
    for variant in _FOR_DEVICE[device]:
        try:
            run_in_child(Job(f"{__name__}:try_variant", {"variant": variant}))
        except UserError:
            continue
        return variant
    raise UserError(f"Mitsuba does not run on this computer’s {device.upper()}. Choose the device auto.")


def try_variant(variant: str, progress: Progress = SILENT) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # an abort here is expected, and no news
    import mitsuba

    mitsuba.set_variant(variant)
    scene = mitsuba.cornell_box()
    scene["sensor"]["film"] |= {"width": 2, "height": 2}
    mitsuba.render(mitsuba.load_dict(scene), spp=1).numpy()


def _keep_to_own_gpu() -> None:
    """Mitsuba takes the first that it sees."""
    if (rank := Rank.on_this_machine()).count > 1:
        visible = os.environ.get(_GPUS_VARIABLE, ",".join(map(str, range(rank.count)))).split(",")
        os.environ[_GPUS_VARIABLE] = visible[rank.number % len(visible)]


def _point_to_newest_llvm() -> None:
    """Where several are installed, Dr.Jit takes the system's default, which on Debian 12 is too old."""
    found = sorted(Path("/usr/lib").glob("*/libLLVM.so.[0-9][0-9]*"), key=lambda path: path.name)
    if found:
        os.environ.setdefault(_LIBRARY_VARIABLE, str(found[-1]))
