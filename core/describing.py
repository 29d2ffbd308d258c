"""Describes a project, or any file that EndoLab reads."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .errors import UserError
from .formats import LABEL_SUFFIXES, HoldsPredictions, read_labels
from .formats.mask_pictures import holds_masks
from .formats.predictions_table import read_predictions
from .jobs.progress import SILENT, Progress
from .labels import Recording
from .model_card import ModelCard
from .numbered_pictures import pictures_in
from .project import Project, is_project

Description = dict[str, Any]


def describe(path: Path, progress: Progress = SILENT) -> Description:
    if is_project(path) or (path.is_dir() and not pictures_in(path)):
        with Project(path) as project:
            return _project(project)
    if path.suffix.lower() in LABEL_SUFFIXES or (path.is_dir() and holds_masks(path)):
        return _table(path)
    if path.is_dir():
        return _video(path, progress)
    with path.open("rb") as file:
        is_safetensors = file.read(10)[8:] == b'{"'
    return _model(path) if is_safetensors else _video(path, progress)


def _project(project: Project) -> Description:
    labelled, counts = project.segments.frames_labelled(), project.segments.counts()
    videos = [
        {
            "name": recording.name,
            "code": recording.code,
            **{key: getattr(recording, key) for key in ("frames", "width", "height", "duration")},
            "region": list(recording.region),
            "labelled_percent": round(100 * labelled.get(recording.id, 0) / recording.frames, 1),
            "predictions": len(project.runs.predictions(recording.id)),
            "problem": _problem(project, recording),
        }
        for recording in project.recordings.all()
    ]
    classes = [
        {"name": label.name, "key": label.key, "colour": label.colour, "segments": counts.get(label.id, 0)}
        for label in project.classes.trainable()
    ]
    return {
        "kind": "project",
        "videos": videos,
        "classes": classes,
        "lanes": [lane.name for lane in project.lanes.all()],
        "raters": project.raters(),
        "segments": sum(counts.values()),
        "contours": project.contours.count(),
        "models": [path.name for path in project.runs.models()],
    }


def _problem(project: Project, recording: Recording) -> str:
    try:
        project.recordings.video(recording)
    except (UserError, OSError) as error:
        return str(error)
    return recording.damage


def _video(path: Path, progress: Progress) -> Description:
    from .video.indexing import build_index
    from .video.picture_reader import PictureReader
    from .video.reader import VideoReader
    from .video.region import find_region

    reading = progress.named(f"Reading {path.name}")
    with PictureReader(path, 1) if path.is_dir() else VideoReader(path, build_index(path, reading)) as reader:
        index, region = reader.index, find_region(reader)
    shape = {"frames": index.frames, "width": index.width, "height": index.height, "duration": index.clock.duration}
    return {
        "kind": "video",
        **shape,
        "frames_per_second": round(index.clock.rate, 3),
        "region": list(region),
        "problem": index.damage,
    }


def _model(path: Path) -> Description:
    card = asdict(ModelCard.of_model(path, task=None))
    del card["class_ids"], card["lane_id"]
    return {"kind": "model", **card, "trained_on": len(card["trained_on"])}


def _table(path: Path) -> Description:
    try:
        label_format, contents = read_labels(path)
    except HoldsPredictions:
        prediction = read_predictions(path)
        rows, rejected = len(prediction.frames), int(prediction.rejected.sum())
        return {"kind": "predictions", "rows": rows, "rejected_rows": rejected, "classes": list(prediction.classes)}
    instruments = {(one.label, one.instance, one.video, one.frame) for one in contents.shapes}
    return {
        "kind": "labels",
        "format": label_format.title,
        "segments": len(contents.entries),
        "contours": len(instruments),
        "videos": sorted({*(one.video for one in contents.entries), *(one.video for one in contents.shapes)} - {""}),
        "classes": dict(Counter([*(one.label for one in contents.entries), *(one[0] for one in instruments)])),
        "notes": contents.notes,
    }
