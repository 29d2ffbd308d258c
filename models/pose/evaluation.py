"""The jobs that score a pose model: on a data set, on a tracked recording, or on outlined frames."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...calibration.camera import Camera
from ...calibration.equipment import camera_of
from ...calibration.framing import Framing
from ...calibration.poses.data_set import DataSet
from ...calibration.poses.examples import Example
from ...calibration.poses.outlined import Outlined
from ...calibration.poses.scoring import Tally
from ...calibration.poses.tracked import tracked_recordings
from ...calibration.rendering.synthesis import render_unseen
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from .estimating import Estimator
from .model import PoseModel
from .settings import Estimation

_UNSEEN_PICTURES = 200
Scores = dict[str, Any]
"""As `Tally` gives them, with `warnings`."""


def evaluate_on_data_set(model: Path, folder: Path, how: Estimation, progress: Progress = SILENT) -> Scores:
    data, estimator = DataSet(folder), Estimator(PoseModel.load(model), how)
    estimator.model.check_instrument(data.linkage, folder)
    scores = _on_examples(
        estimator, (data.read(number) for number, _ in progress.named("Scoring").over(data.numbers()))
    )
    is_seen = data.origin == estimator.model.card.settings["origin"]
    return scores | {"warnings": ["The model learned from these pictures. Render others with another seed."] * is_seen}


def evaluate_on_unseen(model: Path, folder: Path, how: Estimation, progress: Progress = SILENT) -> Scores:
    """On new pictures, made as those of that data set were."""
    unseen = render_unseen(folder, _UNSEEN_PICTURES, progress.part(0, 0.3))
    return evaluate_on_data_set(model, unseen, how, progress.part(0.3, 1))


def evaluate_on_contours(
    model: Path, outlined: Outlined, how: Estimation, camera: Camera | None = None, progress: Progress = SILENT
) -> Scores:
    estimator, videos = Estimator(PoseModel.load(model), how), set()
    lens = camera or camera_of(outlined.project) or estimator.model.camera

    def examples() -> Iterable[Example]:
        for video, example in outlined.examples(lens, None, progress.named("Scoring")):
            videos.add(video)
            yield example

    scores = _on_examples(estimator, examples())
    is_seen = not videos.isdisjoint(estimator.model.card.trained_on)
    return scores | {"warnings": ["The model was fine-tuned on contours of these videos."] * is_seen}


def evaluate_on_tracker(
    model: Path, source: Path, work: Path, how: Estimation, result_file: Path | None = None, progress: Progress = SILENT
) -> Scores:
    """`source` is a calibrated project or a calibration.toml."""
    estimator = Estimator(PoseModel.load(model), how)
    recordings = tracked_recordings(source, work, result_file, progress.part(0, 0.05, "Reading"))
    estimator.model.check_instrument(recordings[0][1].linkage, source)
    tally = Tally(estimator.model.linkage, estimator.model.card.threshold, estimator.stages(in_time=True))
    for (video, tracker), step in progress.part(0.05, 1, "Scoring").over(recordings):
        frames = tracker.usable(tracker.clock.sample(how.rate)).tolist()
        with video.open() as reader:
            framing = Framing(tracker.camera, tracker.aperture, estimator.model.side)
            found = estimator.in_video(reader, framing, frames, step.part(0, 0.8))
        for (frame, detections), _ in step.part(0.8, 1).over(found):
            tally.add(tracker.at(frame), detections)
    is_seen = any(video.fingerprint in estimator.model.card.trained_on for video, _ in recordings)
    return _scores(tally) | {"warnings": ["The model was fine-tuned on contours of these videos."] * is_seen}


def _on_examples(estimator: Estimator, examples: Iterable[Example]) -> Scores:
    tally = Tally(estimator.model.linkage, estimator.model.card.threshold, estimator.stages(in_time=False))
    for example in examples:
        tally.add(
            example,
            estimator.in_picture(example.picture, Framing(example.camera, example.aperture, estimator.model.side)),
        )
    return _scores(tally)


def _scores(tally: Tally) -> Scores:
    scores = tally.scores()
    if not scores["instruments"]:
        raise UserError("There is nothing to score: no picture has an instrument whose place is known.")
    return scores
