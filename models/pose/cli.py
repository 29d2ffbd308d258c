"""The pose commands. Each imports its work when it runs."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ...calibration.rendering.settings import HELPFUL, PATH_TRACED, SCALES, SWITCHES, Recipe, RenderSettings
from ...core.console import AsJson, Device, Seed, WorkFolder, comma_list, progress_bar, say, show
from ...core.errors import UserError
from ...core.files import work_folder
from ...core.words import counted
from ..options import Float32, Weights
from .settings import PARTS, TASK, Estimation, Preset

if TYPE_CHECKING:
    from ...calibration.camera import Camera

commands = typer.Typer(
    help="Find an instrument's pose from the picture alone.", no_args_is_help=True, rich_markup_mode=None
)

Instrument = Annotated[
    Path, typer.Argument(metavar="INSTRUMENT", help="A CAD or URDF file, a calibration.toml or a project.")
]
Model = Annotated[Path, typer.Argument(metavar="MODEL")]
OutFolder = Annotated[Path, typer.Option("--out", "-o", metavar="DIR")]
CameraFile = Annotated[Path | None, typer.Option("--camera", metavar="CAMERA.yaml")]
CameraNumber = Annotated[int | None, typer.Option(help="In a file of several cameras, from 0.")]
Units = Annotated[Literal["mm", "cm", "m", "in"] | None, typer.Option(help="Of the CAD file.")]
PresetName = Annotated[Literal["small", "paper"], typer.Option("--preset", help="small suits a CPU.")]
Videos = Annotated[list[str] | None, typer.Option(metavar="NAME,...", help="Use only these videos' contours.")]
Instruments = Annotated[
    list[str] | None, typer.Option(metavar="NAME,...", help="Use only these instruments' contours.")
]
ResultFile = Annotated[
    Path | None, typer.Option(metavar="RESULT.json", help="The calibration. By default, a job is solved.")
]
Rate = Annotated[float, typer.Option(min=1e-3, max=1e4, help="Frames a second to look at.")]
Refine = Annotated[bool, typer.Option("--refine/--no-refine", help="Fit the model to the network's mask.")]
Smoothing = Annotated[float, typer.Option(min=0, max=10, help="In seconds. 0 leaves it out.")]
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


@commands.command()
def synth(
    instrument: Instrument,
    out: OutFolder,
    camera: CameraFile = None,
    backgrounds: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Videos, pictures or projects. By default, INSTRUMENT's videos."),
    ] = None,
    unrelated: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Any photographs. By default, random shapes.")
    ] = None,
    preset: PresetName = "small",
    count: Annotated[int | None, typer.Option(help="Of pictures, in place of the preset's.")] = None,
    side: Annotated[int | None, typer.Option(help="A picture's longer one, in place of the preset's.")] = None,
    samples: Annotated[int | None, typer.Option(help="Paths for each pixel, in place of the preset's.")] = None,
    instruments: Annotated[Literal["1", "1-2", "2"], typer.Option(help="In each picture.")] = "1-2",
    distance: Annotated[str | None, typer.Option(metavar="NEAREST,FURTHEST", help="Of the tip, in mm.")] = None,
    add: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="SWITCH,...", help=f"{', '.join(one for one in SWITCHES if one not in HELPFUL)}."
        ),
    ] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="SWITCH,...", help=f"{', '.join(HELPFUL)}.")] = None,
    method: Annotated[Literal["path-traced", "cut-and-paste"], typer.Option()] = PATH_TRACED,  # type: ignore[assignment]
    shard: Annotated[str, typer.Option(metavar="I/N", help="Render only part I of N, counting from 0.")] = "0/1",
    camera_number: CameraNumber = None,
    units: Units = None,
    device: Annotated[Literal["auto", "cpu", "cuda"], typer.Option()] = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Render training pictures with exact masks, boxes and poses. A stopped run resumes."""
    RenderSettings(switches=comma_list(add) + comma_list(without))  # which refuses a mistyped one
    switches = [name for name in SWITCHES if name in (*HELPFUL, *comma_list(add)) and name not in comma_list(without)]
    scale = SCALES[preset]
    side, samples, count = (
        usual if own is None else own
        for own, usual in ((side, scale.side), (samples, scale.samples), (count, scale.pictures))
    )
    settings = RenderSettings(side, samples, switches, method, instruments, _distances(distance), seed)
    from ...calibration.equipment import Equipment
    from ...calibration.poses.data_set import DataSet
    from ...calibration.rendering.synthesis import synthesise

    recipe = Recipe(Equipment(instrument, camera, camera_number, units), settings, backgrounds or (), unrelated or ())
    with progress_bar() as progress:
        made = synthesise(recipe, out, count, _shard(shard), device, progress)
    total = len(DataSet(out).numbers())
    say(f"Rendered {counted(made, 'picture')}. {out} has {total}.")
    if not (out / "backgrounds").is_dir():
        say("Its backgrounds are all unrelated. A model does better with some from your videos (--backgrounds).")
    if as_json:
        show({"rendered": made, "pictures": total}, as_json)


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


@commands.command()
def export(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A calibration.toml or a calibrated project.")],
    out: OutFolder,
    result: ResultFile = None,
    rate: Rate = 5.0,
    side: Annotated[
        int | None, typer.Option(min=64, max=8192, help="A picture's longer one. By default, the video's.")
    ] = None,
    work: WorkFolder = None,
    as_json: AsJson = False,
) -> None:
    """Write a calibrated recording as a pose data set, with the tracker's poses."""
    from ...calibration.poses.tracked import export_data_set

    with work_folder(work) as cache, progress_bar() as progress:
        count = export_data_set(source, out, cache, result, rate, side, progress)
    say(f"Wrote {counted(count, 'picture')} to {out}.")
    if as_json:
        show({"pictures": count}, as_json)


def _checked(model: Path, camera: Path | None, number: int | None) -> "Camera | None":
    """Wrong paths are refused before torch loads."""
    from ...calibration.camera_files import read_camera
    from ...core.model_card import ModelCard

    ModelCard.of_model(model, TASK)
    return read_camera(camera, number) if camera else None


def _distances(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(word) for word in text.split(",")]
    except ValueError:
        raise UserError(f"--distance takes two numbers of millimetres, such as 40,150, not “{text}”.") from None


def _shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not parts or int(parts[1]) >= int(parts[2]):
        raise UserError(f"--shard takes a part and the number of parts, from 0/4 to 3/4 for example, not “{text}”.")
    return int(parts[1]), int(parts[2])
