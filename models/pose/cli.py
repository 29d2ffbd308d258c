"""The pose commands. Each imports its work when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.console import AsJson, Device, Seed, WorkFolder, comma_list, progress_bar, say, show
from ...core.errors import UserError
from ...core.files import work_folder
from ...core.words import counted
from ..options import Float32, Weights
from .options import (
    CameraFile,
    CameraNumber,
    Instrument,
    Instruments,
    Model,
    OutFolder,
    PresetName,
    Rate,
    Refine,
    ResultFile,
    Smoothing,
    Units,
    Videos,
)
from .pictures_cli import export, synth
from .settings import PARTS, TASK, Estimation, Preset

if TYPE_CHECKING:
    from ...calibration.camera import Camera

commands = typer.Typer(
    help="Find an instrument's pose from the picture alone.", no_args_is_help=True, rich_markup_mode=None
)

_USUAL = Estimation()


@commands.command()
def fit(
    instrument: Instrument,
    masks: Annotated[list[Path], typer.Argument(metavar="MASK...", help="Pictures, or folders of them.")],
    out: OutFolder,
    camera: CameraFile = None,
    camera_number: CameraNumber = None,
    units: Units = None,
    as_json: AsJson = False,
) -> None:
    """Fit the model to each mask with no starting pose. Writes DIR/NAME.json and the silhouette DIR/NAME.png."""
    from ...calibration.equipment import Equipment
    from ...calibration.fitting.ambiguity import EXPLANATIONS
    from ...calibration.fitting.mask_files import fit_masks

    with progress_bar() as progress:
        fits, failures = fit_masks(Equipment(instrument, camera, camera_number, units), masks, out, progress)
    for name, one in fits.items():
        say(
            f"{name}: IoU {one['iou']:.3f}"
            + (f", ambiguous: {', '.join(one['ambiguities'])}" * bool(one["ambiguities"]))
        )
    met = {name for one in fits.values() for name in one["ambiguities"]}
    say(*(f"“{name}” means that {meaning}." for name, meaning in EXPLANATIONS.items() if name in met))
    if failures:
        raise UserError("\n".join(failures))
    if as_json:
        show({"fits": fits}, as_json)


commands.command()(synth)
commands.command()(export)


@commands.command()
def train(
    data_set: Annotated[Path, typer.Argument(metavar="DATASET")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL")],
    preset: PresetName = "small",
    without: Annotated[list[str] | None, typer.Option(metavar="PART,...", help=f"{', '.join(PARTS)}.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="In place of the preset's.")] = None,
    project: Annotated[Path | None, typer.Option(help="Fine-tune on its contours at the end.")] = None,
    start: Annotated[Path | None, typer.Option("--from", metavar="MODEL", help="Only fine-tune this model.")] = None,
    tuning_steps: Annotated[int | None, typer.Option(min=1, help="In place of the preset's.")] = None,
    videos: Videos = None,
    instruments: Instruments = None,
    weights: Weights = None,
    work: WorkFolder = None,
    device: Device = "auto",
    float32: Float32 = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train the pose network. With --work or --project, a stopped run resumes."""
    chosen = Preset.named(preset, tuple(comma_list(without)), steps, tuning_steps)
    if start and (without or steps):
        raise UserError("--without and --steps are for a new model. Fine-tuning takes --tuning-steps.")
    if (videos or instruments) and not project:
        raise UserError("--videos and --instruments choose among a project's contours. Name it with --project.")
    from ...calibration.poses.data_set import DataSet
    from ...calibration.poses.outlined import Outlined
    from ...core.project import Project

    DataSet(data_set)  # a wrong path is refused before torch loads
    if project:
        with Project(project) as opened:
            work = work or opened.cache.root
    from . import training

    outlined = Outlined(project, comma_list(videos), comma_list(instruments)) if project else None
    with work_folder(work) as cache, progress_bar() as progress:
        training.train(data_set, out, chosen, cache, outlined, start, weights, device, seed, progress, float32)
    say(f"Wrote {out}.")
    if as_json:
        show({"model": str(out)}, as_json)


@commands.command()
def predict(
    model: Model,
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Files, folders, or names in the project.")],
    out: OutFolder,
    camera: CameraFile = None,
    camera_number: CameraNumber = None,
    project: Annotated[Path | None, typer.Option(help="Use its camera, and show the result in its window.")] = None,
    rate: Rate = _USUAL.rate,
    refine: Refine = True,
    smoothing: Smoothing = _USUAL.smoothing,
    work: WorkFolder = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Write DIR/NAME.csv for each video: every instrument's pose, refined and smoothed."""
    lens, how = _checked(model, camera, camera_number), Estimation(rate, refine, smoothing, device)
    from ...core.project.adding import names_after_adding
    from . import prediction

    with progress_bar() as progress:
        if project:
            names, refused = names_after_adding(project, videos, progress.part(0, 0.02))
            tables = prediction.predict_in_project(model, project, names, out, how, lens, progress.part(0.02, 1))
            if refused:
                raise UserError("\n".join(refused))
        else:
            tables = prediction.predict_files(model, videos, out, work, how, lens, progress)
    say(f"Wrote {counted(len(tables), 'table')} to {out}.")
    if as_json:
        show({"tables": list(map(str, tables))}, as_json)


@commands.command()
def evaluate(
    model: Model,
    truth: Annotated[Path, typer.Argument(metavar="TRUTH", help="A data set, a calibration.toml or a project.")],
    contours: Annotated[
        bool, typer.Option("--contours", help="Score on a project's contours even if it has a tracker.")
    ] = False,
    videos: Videos = None,
    instruments: Instruments = None,
    result: ResultFile = None,
    camera: CameraFile = None,
    camera_number: CameraNumber = None,
    rate: Rate = _USUAL.rate,
    refine: Refine = True,
    smoothing: Smoothing = _USUAL.smoothing,
    work: WorkFolder = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Detected rate, mAP, translation error, centre-line angle error and IoU, before and after refinement."""
    lens, how = _checked(model, camera, camera_number), Estimation(rate, refine, smoothing, device)
    from ...calibration.equipment import Equipment, is_job
    from ...calibration.poses.outlined import Outlined
    from ...core.project import is_project
    from . import evaluation

    on_contours = bool(contours or videos or instruments)
    with work_folder(work) as cache, progress_bar() as progress:
        if is_project(truth) and (on_contours or Equipment(truth).setup()[0].missing()):
            outlined = Outlined(truth, comma_list(videos), comma_list(instruments))
            scores = evaluation.evaluate_on_contours(model, outlined, how, lens, progress)
        elif on_contours or lens:
            raise UserError("--contours, --videos, --instruments and --camera go with a project's contours.")
        elif is_project(truth) or is_job(truth):
            scores = evaluation.evaluate_on_tracker(model, truth, cache, how, result, progress)
        else:
            scores = evaluation.evaluate_on_data_set(model, truth, how, progress)
    say(*(f"Warning: {line}" for line in scores["warnings"]))
    show(scores if as_json else scores | {"warnings": []}, as_json)


def _checked(model: Path, camera: Path | None, number: int | None) -> "Camera | None":
    """Wrong paths are refused before torch loads."""
    from ...calibration.camera_files import read_camera
    from ...core.model_card import ModelCard

    ModelCard.of_model(model, TASK)
    return read_camera(camera, number) if camera else None
