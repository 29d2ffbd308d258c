"""The jobs that predict videos, inside a project or on their own."""

from collections.abc import Sequence
from pathlib import Path

from ...core.embeddings import Embeddings
from ...core.files import check_writable, work_folder
from ...core.formats.predictions_table import write_predictions
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Recording
from ...core.predictions import Prediction
from ...core.project import Project
from ...core.project.adding import video_paths
from ...core.project.video_names import named_freely
from ...core.video.file import VideoFile
from ...core.video.region import find_region
from ..devices import device_named, memory_explained
from ..each_video import for_each_video
from ..team import Team
from .predictor import Predictor
from .results import PartialPrediction, Predicted


@memory_explained()
def predict_in_project(
    model: Path,
    folder: Path,
    videos: Sequence[str],
    out: Path | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
    float32: bool = False,
) -> Predicted:
    """`videos` are names in the project. The results join its runs, and go to `out` as tables if that is given."""
    progress(0, "Loading the model")
    predictor, team = _prepare(model, out, device, float32)

    def predict(name: str, recording: Recording, step: Progress) -> None:
        clock, parts, embedded = project.recordings.clock(recording), [], []
        step = step.named(f"Predicting {name}")
        step(0)
        for part, embeddings in predictor.rows(project.recordings.video(recording), clock, recording.region):
            parts.append(part)
            embedded.append(embeddings)
            step((part.until or recording.frames) / recording.frames, partial=PartialPrediction(recording.id, part))
        prediction = Prediction.joined(parts)
        if out:
            write_predictions(out / f"{name}.csv", prediction, clock)
        project.runs.save_embeddings(recording.id, predictor.card.id, Embeddings.joined(embedded))
        project.runs.save_prediction(recording.id, prediction)

    with Project(folder) as project:
        recordings = {one.name: one for one in map(project.recordings.named, videos)}
        done, failures = for_each_video(team, recordings, predict, progress, lambda one: one.duration)
    return Predicted(list(done), failures, [])


@memory_explained()
def predict_files(
    model: Path,
    paths: Sequence[Path],
    out: Path,
    work: Path | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
    float32: bool = False,
) -> Predicted:
    """Writes `out/NAME.csv` for each video. With a cache in `work`, a stopped run resumes."""
    predictor, team = _prepare(model, out, device, float32)

    def predict(name: str, path: Path, step: Progress) -> str:
        with work_folder(work) as cache:
            video = VideoFile.at(path, cache)
            with video.open(step.part(0, 0.05, f"Reading {name}")) as reader:
                clock, region = reader.index.clock, find_region(reader)
            prediction = predictor.whole(video, clock, region, step.part(0.05, 1, f"Predicting {name}"))
        write_predictions(out / f"{name}.csv", prediction, clock)
        return reader.index.damage

    damages, failures = for_each_video(team, dict(named_freely(video_paths(paths))), predict, progress)
    return Predicted(list(damages), failures, [f"{name}: {damage}" for name, damage in damages.items() if damage])


def _prepare(model: Path, out: Path | None, device: str, float32: bool) -> tuple[Predictor, Team]:
    predictor = Predictor.load(model, device, float32)
    if out:
        check_writable(out / "predictions.csv")
    return predictor, Team.joined(device_named(device))
