"""What speed.py times: each feature as a command, as the window's job, and by its baselines."""

import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from inputs import Inputs

from endolab.calibration.equipment import Equipment
from endolab.calibration.in_project import open_job
from endolab.calibration.rendering.settings import Recipe, RenderSettings
from endolab.core.exporting import export_labels
from endolab.core.importing import import_labels
from endolab.core.jobs.job import Job
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.routes import route_of
from endolab.core.video.reader import VideoReader
from endolab.core.video.stills import write_frames
from endolab.models.pose.settings import Estimation, Preset


@dataclass(frozen=True)
class Work:
    command: Sequence[object]
    job: Job | None = None
    baselines: dict[str, Sequence[object]] = field(default_factory=dict)
    edits: bool = False
    """Whether the window makes labels wait for the job."""


def job(function: str, **arguments: object) -> Job:
    return Job(f"endolab.{function}", arguments)


def new_project(out: Path, *videos: Path) -> Path:
    Project.create(out / "new.endolab").close()
    add_videos(out / "new.endolab", videos)
    return out / "new.endolab"


def copy_of(study: Path, out: Path) -> Path:
    return shutil.copytree(study, out / study.name, ignore=shutil.ignore_patterns("features-*"))


def add(path: Path, out: Path) -> Work:
    project, files = new_project(out), sorted(path.glob("*")) if path.is_dir() else [path]
    adding = job("core.project.adding:add_videos", folder=project, paths=[path])
    return Work(["add", project, path], adding, {"read_packets": files})


def frames(video: Path, out: Path) -> Work:
    with VideoReader(video) as reader:
        starts = sorted(random.Random(5).sample(range(0, reader.index.frames - 3, 5), 20))
    numbers = ",".join(str(start + step) for start in starts for step in range(3))
    baselines = {name: [video, numbers, out / name] for name in ("seek_each_frame", "seek_each_burst")}
    return Work(["frames", video, "--at", numbers, "-o", out], None, baselines)


def predict(
    model: Path, video: Path, out: Path, baselines: Sequence[str] = ("plain_loop", "decode", "decode_samples")
) -> Work:
    project = new_project(out, video)
    predicting = job("models.activity.prediction:predict_in_project", model=model, folder=project, videos=[video.stem])
    return Work(["predict", model, video, "-o", out], predicting, {name: [video] for name in baselines})


def train(study: Path, out: Path) -> Work:
    study = copy_of(study, out)
    return Work(["train", study], job("models.activity.training:train", folder=study))


def export(format_name: str, name: str, study: Path, out: Path) -> Work:
    exporting = job("core.exporting:export_labels", folder=study, out=out / name, format_name=format_name)
    return Work(["export", study, out / name, "--format", format_name], exporting)


def import_(study: Path, out: Path) -> Work:
    study, table = copy_of(study, out), export_labels(study, out / "labels.csv").path
    table.write_text(table.read_text().replace(",AB,", ",EF,").replace(",CD,", ",GH,"))
    return Work(["import", study, table], job("core.importing:import_labels", folder=study, paths=[table]), edits=True)


def summary(study: Path, out: Path) -> Work:
    return Work(["summary", study], job("core.study.overview:overview_of", folder=study))


def agreement(study: Path, out: Path) -> Work:
    return Work(["agreement", study], job("core.study.agreement:agreement_of", folder=study))


def figure(study: Path, out: Path) -> Work:
    path = out / "ribbons.pdf"
    return Work(["figure", study, path], job("core.study.figure:write_figure", folder=study, out=path))


def hand_out(study: Path, out: Path) -> Work:
    handing = job("core.study.handing_out:hand_out", folder=study, out=out / "copy", rater="EF")
    return Work(["hand-out", study, out / "copy", "--rater", "EF"], handing)


def merge(study: Path, out: Path) -> Work:
    copy = import_(study, out / "theirs")
    import_labels(**copy.job.arguments)
    study, theirs = copy_of(study, out), copy.job.arguments["folder"]
    return Work(["merge", study, theirs], job("core.study.merging:merge_copy", folder=study, copy=theirs), edits=True)


def segment(scene: Path, out: Path) -> Work:
    with VideoReader(scene / "tracked.mp4") as reader:
        write_frames(reader, [0], out)
    return Work(["segment", out / "000000.png", "--point", "300,200", "-o", out / "mask.png"])


def read(baseline: str, name: str, scene: Path, out: Path) -> Work:
    return Work(["info", scene / name], None, {baseline: [scene / name]})


def calibrate(scene: Path, out: Path) -> Work:
    open_job(project := new_project(out), scene / "calibration.toml")
    solving = job("calibration.in_project:solve_in_project", folder=project)
    return Work(["calibrate", "mounts", scene / "calibration.toml", "-o", out / "result.json"], solving)


def fit_poses(scene: Path, out: Path) -> Work:
    return Work(["pose", "fit", scene / "calibration.toml", scene / "masks", "-o", out])


def render(scene: Path, out: Path) -> Work:
    recipe = Recipe(Equipment(scene / "calibration.toml"), RenderSettings())
    rendering = job("calibration.rendering.synthesis:synthesise", recipe=recipe, out=out / "pictures", pictures=100)
    return Work(["pose", "synth", scene / "calibration.toml", "--count", 100, "-o", out / "pictures"], rendering)


def follow(scene: Path, out: Path) -> Work:
    """Through eight frames."""
    open_job(folder := new_project(out), scene / "calibration.toml")
    with Project(folder) as project:
        [video] = project.recordings.all()
        first = min(project.contours.annotated(video.id))
        following = job("models.segmentation.following:follow", route=route_of(project, video, first, first + 8))
    return Work(["follow", folder, video.name, "--from", first, "--to", first + 8], following)


def train_poses(pictures: Path, out: Path) -> Work:
    model, preset = out / "pose.endomodel", Preset.named("small", steps=100)
    training = job("models.pose.training:train", data_set=pictures, out=model, preset=preset, work=out)
    return Work(["pose", "train", pictures, "--steps", 100, "-o", model], training)


def find_poses(model: Path, scene: Path, out: Path) -> Work:
    open_job(folder := new_project(out), scene / "calibration.toml")
    finding = job(
        "models.pose.prediction:predict_in_project",
        model=model,
        folder=folder,
        names=["tracked"],
        out=out,
        how=Estimation(),
    )
    return Work(
        ["pose", "predict", model, scene / "tracked.mp4", "--camera", scene / "camera.yaml", "-o", out], finding
    )


def features_on(inputs: Inputs) -> dict[str, Callable[[Path], Work]]:
    """Each gets an empty folder."""
    videos, studies, scenes = (
        ("minute", "four_k", "two_hours"),
        ("small_study", "large_study"),
        ("small_scene", "large_scene"),
    )
    table = {
        "add": (add, (*videos, "many_videos")),
        "frames": (frames, videos),
        "train": (train, studies[:1]),
        "predict": (lambda video, out: predict(inputs.model, video, out), ("minute", "five_minutes", "four_k")),
        "predict long": (lambda video, out: predict(inputs.model, video, out, ()), ("two_hours",)),
        "export table": (partial(export, "segments", "labels.csv"), studies),
        "export coco": (partial(export, "coco", "contours.json"), studies[1:]),
        "export clips": (partial(export, "clips", "clips"), studies[:1]),
        "import": (import_, studies),
        "summary": (summary, studies),
        "agreement": (agreement, studies[1:]),
        "figure": (figure, studies),
        "hand out": (hand_out, studies),
        "merge": (merge, studies),
        "segment": (segment, scenes),
        "read mesh": (partial(read, "load_with_trimesh", "instrument.stl"), scenes),
        "read log": (partial(read, "load_with_numpy", "tracker.csv"), scenes),
        "calibrate": (calibrate, scenes),
        "fit poses": (fit_poses, scenes),
        "render": (render, scenes),
        "follow": (follow, scenes),
        "train poses": (train_poses, ("pictures",)),
        "find poses": (lambda scene, out: find_poses(inputs.pose_model, scene, out), scenes),
    }
    return {
        f"{name}, {size.replace('_', ' ')}": lambda out, make=make, size=size: make(getattr(inputs, size), out)
        for name, (make, sizes) in table.items()
        for size in sizes
    }
