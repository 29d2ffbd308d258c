"""The jobs that predict videos, inside a project or on their own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from itertools import chain
from pathlib import Path

from ...core.embeddings import Embeddings
from ...core.errors import UserError, message_for
from ...core.files import check_writable, work_folder
from ...core.formats.predictions_table import write_predictions
from ...core.jobs.progress import SILENT, Progress
from ...core.predictions import Prediction
from ...core.project import Project
from ...core.project.adding import video_paths
from ...core.project.video_names import named_freely
from ...core.video.file import VideoFile
from ...core.video.region import find_region
from ..devices import device_named, memory_explained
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
    predictor, team, result = _prepare(model, out, device, float32)
    with Project(folder) as project:
        recordings = team.share(list(dict.fromkeys(map(project.recordings.named, videos))))
        for recording, step in progress.over(recordings, (recording.duration for recording in recordings)):
            with _failure_noted(result):
                clock, parts, embedded = project.recordings.clock(recording), [], []
                step = step.named(f"Predicting {recording.name}")
                step(0)
                for part, embeddings in predictor.rows(project.recordings.video(recording), clock, recording.region):
                    parts.append(part)
                    embedded.append(embeddings)
                    step(
                        (part.until or recording.frames) / recording.frames,
                        partial=PartialPrediction(recording.id, part),
                    )
                prediction = Prediction.joined(parts)
                if out:
                    write_predictions(out / f"{recording.name}.csv", prediction, clock)
                project.runs.save_embeddings(recording.id, predictor.card.id, Embeddings.joined(embedded))
                project.runs.save_prediction(recording.id, prediction)
                result.videos.append(recording.name)
            project.cache.trim()
    return _of_all(team, result)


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
    predictor, team, result = _prepare(model, out, device, float32)
    for (name, path), step in progress.over(team.share(named_freely(video_paths(paths)))):
        with _failure_noted(result), work_folder(work) as cache:
            video = VideoFile.at(path, cache)
            with video.open(step.part(0, 0.05, f"Reading {name}")) as reader:
                clock, region = reader.index.clock, find_region(reader)
            prediction = predictor.whole(video, clock, region, step.part(0.05, 1, f"Predicting {name}"))
            write_predictions(out / f"{name}.csv", prediction, clock)
            result.videos.append(name)
            result.notes.extend([f"{name}: {reader.index.damage}"] if reader.index.damage else [])
    return _of_all(team, result)


def _prepare(model: Path, out: Path | None, device: str, float32: bool) -> tuple[Predictor, Team, Predicted]:
    predictor = Predictor.load(model, device, float32)
    if out:
        check_writable(out / "predictions.csv")
    return predictor, Team.joined(device_named(device)), Predicted([], [], [])


def _of_all(team: Team, own: Predicted) -> Predicted:
    everyones = team.gathered(astuple(own))
    return Predicted(*(list(chain(*lists)) for lists in zip(*everyones, strict=True)))


@contextmanager
def _failure_noted(result: Predicted) -> Iterator[None]:
    """One bad video does not stop the rest."""
    try:
        yield
    except (UserError, OSError) as error:
        result.failures.append(message_for(error) or str(error))
