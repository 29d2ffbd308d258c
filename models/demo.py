"""The demo: a synthetic study, taken through labelling, training and prediction, and ready to calibrate."""

from functools import partial
from pathlib import Path

import numpy as np

from ..calibration.in_project import open_job
from ..calibration.stored import StoredCalibration
from ..calibration.synthetic import Plan, write_scene
from ..core import synthetic
from ..core.contour_edits import add_piece, as_ring
from ..core.errors import UserError
from ..core.files import check_writable
from ..core.jobs.progress import SILENT, Progress
from ..core.labels import Recording, Segment
from ..core.project import Project, is_project
from ..core.project.adding import add_videos
from ..core.scoring import score
from ..core.study.figure import write_figure
from .activity.prediction import predict_in_project
from .activity.settings import TrainingOptions
from .activity.training import train
from .demo_files import PICTURE, STUDY

_TRAINING_CASES = ("case01", "case02", "case03", "case04")
_TEST_CASES = ("case05", "case06")
_UNLABELLED_CASE = "case07"
"""For Review's queue and groups."""
_WITHHELD = ("marking", "installation and debugging")


def run_demo(folder: Path, device: str = "auto", seed: int = 0, progress: Progress = SILENT) -> tuple[Path, list[str]]:
    """Returns the project and what to tell the user. A study that is already there is kept, with any edits."""
    study, picture = folder / STUDY, folder / PICTURE
    check_writable(picture)
    with Project(study) if is_project(study) else Project.create(study, "dreams", "demo") as project:
        _make_missing_cases(project, seed, progress.part(0, 0.2, "Drawing the videos"))
        options = TrainingOptions(unknown=_WITHHELD, videos=_TRAINING_CASES, device=device, seed=seed)
        trained = train(study, options=options, progress=progress.part(0.2, 0.85))
        for cases, out, step in (
            (_TEST_CASES, folder / "predictions", progress.part(0.85, 0.92)),
            ([_UNLABELLED_CASE], None, progress.part(0.92, 0.95)),
        ):
            if failures := predict_in_project(trained.path, study, cases, out, device, step).failures:
                raise UserError(failures[0])
        recordings = map(project.recordings.named, _TEST_CASES)
        predictions = {
            recording: latest for recording in recordings if (latest := project.runs.latest_prediction(recording.id))
        }
        summary = score(project, predictions).summary()
    _add_tracked_recording(study, seed, progress.part(0.95, 1, "Drawing a tracked recording"))
    write_figure(study, picture, _TEST_CASES, predictions=True)
    return study, [
        f"Trained on {len(_TRAINING_CASES)} synthetic videos, withholding “{'” and “'.join(_WITHHELD)}”.",
        f"{summary} Real video is harder.",
        f"The ribbons are in {picture}, and the project is {study}.",
        "Its video “tracked” has planted errors in both tracker mounts: open the Calibrate workspace, and solve.",
    ]


def _make_missing_cases(project: Project, seed: int, progress: Progress) -> None:
    labelled = project.segments.frames_labelled()
    made = [
        recording.name
        for recording in project.recordings.all()
        if recording.id in labelled or recording.name == _UNLABELLED_CASE
    ]
    for (number, name), _ in progress.over(list(enumerate((*_TRAINING_CASES, *_TEST_CASES, _UNLABELLED_CASE)))):
        if name not in made:
            random, path = np.random.default_rng([seed, number]), project.folder / "videos" / f"{name}.mp4"
            check_writable(path)
            plan = synthetic.plan_case(random)
            outlines = synthetic.write_case(path, plan, random)
            [recording] = add_videos(project.folder, [path]).recordings
            if name != _UNLABELLED_CASE:
                _label(project, recording, plan, outlines)
                project.bookmarks.set(recording.id, max(project.contours.annotated(recording.id)))


def _add_tracked_recording(study: Path, seed: int, progress: Progress) -> None:
    with Project(study) as project:
        if StoredCalibration(project).job is None:
            progress(0)
            shown = project.bookmarks.recording
            open_job(study, write_scene(study / "tracked", Plan(seed, lag=0.08, wrong=(6,), lost=(8.3, 8.9))).job)
            if shown:
                project.bookmarks.set(shown, project.bookmarks.frame_in(shown))


def _label(
    project: Project, recording: Recording, plan: list[synthetic.Stretch], outlines: dict[int, np.ndarray]
) -> None:
    segments = [
        Segment(stretch.start, stretch.stop, project.classes.named(stretch.activity).id, origin="import")
        for stretch in plan
    ]
    dissection = plan[-1]
    with project.store.edit(f"Label {recording.name}"):
        project.segments.change(project.own_track(recording.id), "", lambda _: segments, by_hand=False)
        knife = project.contours.add_instrument(recording.id, "knife")
        for frame in np.linspace(dissection.start, dissection.stop, 5).astype(int)[1:-1].tolist():
            project.contours.change(knife.id, frame, "", partial(add_piece, outline=as_ring(outlines[frame].tolist())))
