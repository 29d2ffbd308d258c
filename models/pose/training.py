"""The job that trains a pose model on synthetic pictures, and fine-tunes it on outlined real ones."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

from ...calibration.poses.data_set import DataSet
from ...calibration.poses.outlined import Outlined
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.outputs import check_output
from ..devices import device_named, has_fast_half_precision, memory_explained
from ..team import Team
from ..training_loop import Run
from .fitting import fit, starting_network
from .model import PoseModel, new_card
from .settings import Architecture, Preset


def train(
    data_set: Path,
    out: Path,
    preset: Preset,
    work: Path,
    outlined: Outlined | None = None,
    start: Path | None = None,
    weights: Path | None = None,
    device: str = "auto",
    seed: int = 0,
    progress: Progress = SILENT,
    float32: bool = False,
) -> Path:
    """With `start`, that model is only fine-tuned. A stopped run resumes from `work`."""
    check_output(out)
    if start and not outlined:
        raise UserError("A trained model can only be fine-tuned. Name the project whose contours it is to learn from.")
    data, begun = DataSet(data_set), PoseModel.load(start) if start else None
    if begun:
        preset = _preset_for(begun, data, preset)
    camera, side = data.source_camera, max(data.camera.frame)
    pairs = list(outlined.examples(camera, side, progress.part(0, 0.01, "Reading contours"))) if outlined else []
    real = [example for _, example in pairs]

    first = 0 if begun else preset.training.steps
    split = 0.01 + 0.99 * first / (first + preset.tuning.steps * bool(real))
    identity = _digest(
        replace(preset, tuning=preset.training), data.description, data.numbers(), begun and begun.card.id
    )
    where = device_named(device)
    run = Run(
        where, (seed,), work / f"pose-{identity}", has_fast_half_precision(where) and not float32, Team.joined(where)
    )
    with memory_explained():
        network = begun.network if begun else starting_network(data, preset, run, weights)
        if not begun:
            fit(network, data, [], preset, run, progress.part(0.01, split, "Training"))
        if real:
            tuning = _digest(preset.tuning, [(video, one.coverage.tobytes()) for video, one in pairs])
            fit(network, data, real, preset, run.part(int(tuning, 16)), progress.part(split, 1, "Fine-tuning"))
    earlier = begun.card.settings if begun else {"steps": first, "pictures": len(data.numbers()), "real_frames": 0}
    card = new_card(
        f"{preset.name}{', fine-tuned' if real else ''}",
        preset.architecture,
        sorted({video for video, _ in pairs}.union(begun.card.trained_on if begun else ())),
        preset=preset.name,
        without=preset.without,
        side=side,
        origin=data.origin,
        camera=camera.as_values(),
        steps=earlier["steps"],
        pictures=earlier["pictures"],
        real_frames=earlier["real_frames"] + len(real),
    )
    if run.team.leads:
        PoseModel(card, network, data.linkage).save(out)
        shutil.rmtree(work / f"pose-{identity}", ignore_errors=True)
    return out


def _preset_for(model: PoseModel, data: DataSet, asked: Preset) -> Preset:
    """The model's own, for as many steps as were asked for."""
    settings = model.card.settings
    if not model.linkage.is_like(data.linkage) or max(data.camera.frame) != model.side:
        raise UserError(f"{data.folder} shows another instrument, or at another size, than the model learned from.")
    steps = None if asked.tuning == Preset.named(asked.name).tuning else asked.tuning.steps
    preset = Preset.named(settings["preset"], tuple(settings["without"]), tuning_steps=steps)
    return replace(preset, architecture=Architecture(**settings["architecture"]))


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
