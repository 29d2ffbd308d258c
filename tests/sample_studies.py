"""Every job on one small study, and what a user could see of it afterwards."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
from samples import every_label, write_video

from endolab.calibration.camera import Camera
from endolab.core.exporting import export_labels
from endolab.core.importing import import_labels
from endolab.core.jobs.progress import SILENT
from endolab.core.project import Project, is_project, snapshots
from endolab.core.project.adding import add_videos
from endolab.core.project.relocating import locate_videos
from endolab.core.study.agreement import agreement_of
from endolab.core.study.figure import write_figure
from endolab.core.study.handing_out import hand_out
from endolab.core.study.merging import merge_copy
from endolab.core.study.overview import overview_of
from endolab.core.video.file import VideoFile
from endolab.core.video.previews import build_previews
from endolab.core.video.stills import write_frames

SMALL_CAMERA = Camera(np.array([[120, 0, 80.0], [0, 120, 60], [0, 0, 1]]), np.zeros(5), (160, 120))


class Study:
    """A folder with study.endolab, its videos and all that the jobs read. They write to `out`."""

    def __init__(self, folder):
        self.folder, self.project, self.out = folder, folder / "study.endolab", folder / "out"

    def furnish(self):
        write_video(self.folder / "four.mp4", 120)
        rows = "".join(f"{name},CD,{start},{start + 9},cut\n" for name in ("one", "two") for start in range(0, 370, 10))
        (self.folder / "labels.csv").write_text("video,rater,start_frame,stop_frame,label\n" + rows)
        hand_out(self.project, self.folder / "copy.endolab", "CD")
        import_labels(self.folder / "copy.endolab", [self.folder / "labels.csv"])
        with Project(self.folder / "copy.endolab") as copy:
            snapshots.copy_database(copy.store, self.folder / "earlier.sqlite")
        shutil.copytree(self.project, self.folder / "both.endolab")
        import_labels(self.folder / "both.endolab", [self.folder / "labels.csv"])
        shutil.rmtree(self.project / "cache")

    def copy_to(self, folder):
        return Study(Path(shutil.copytree(self.folder, folder)))

    def labels(self):
        with Project(self.project) as project:
            project.store.check_sound()
            return every_label(project), sorted(one.name for one in project.recordings.all()), project.contours.count()

    def outputs(self):
        """Without the hidden drafts that a killed job leaves."""
        found = {}
        for path in self.out.rglob("*"):
            name = path.relative_to(self.out)
            if path.is_file() and not any(part.startswith(".") for part in name.parts):
                found[name.as_posix()] = _essence(path)
        return found

    def run(self, job, progress=SILENT):
        JOBS[job](self, progress)


def _essence(path):
    """What stays the same from run to run."""
    if is_project(path):
        with Project(path) as project:
            return every_label(project)
    if path.suffix == ".endomodel":
        from endolab.models.artefact import digest_of, load_artefact

        return digest_of(load_artefact(path, None)[1])
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _export(format_name, name=""):
    return lambda study, progress: export_labels(study.project, study.out / name, format_name, progress=progress)


def _frames(study, progress):
    with VideoFile.at(study.folder / "four.mp4", study.project / "cache").open(progress) as reader:
        write_frames(reader, range(0, 120, 4), study.out, progress)


def _previews(study, progress):
    build_previews(VideoFile.at(study.folder / "one.mp4", study.project / "cache"), progress)


def _train(study, progress):
    from sample_features import quick

    from endolab.models.activity.settings import TrainingOptions
    from endolab.models.activity.training import train

    options = TrainingOptions(quick(steps=8), videos=["one"], weights=study.folder.parent / "weights", device="cpu")
    train(study.project, study.out / "trained.endomodel", options, progress)


def _predict(study, progress):
    from endolab.core.errors import UserError
    from endolab.models.activity.prediction import predict_in_project

    model = study.folder.parent / "activity.endomodel"
    if failures := predict_in_project(model, study.project, ["two"], study.out, "cpu", progress).failures:
        raise UserError("\n".join(failures))


def _solve(study, progress):
    from endolab.calibration.in_project import open_job, solve_in_project

    open_job(study.project, study.folder.parent / "scene" / "calibration.toml", progress.part(0, 0.3))
    solve_in_project(study.project, progress=progress.part(0.3, 1))


def _render(study, progress):
    from sample_poses import SETTINGS

    from endolab.calibration.equipment import Equipment
    from endolab.calibration.rendering.settings import Recipe
    from endolab.calibration.rendering.synthesis import synthesise

    synthesise(
        Recipe(Equipment(study.folder.parent / "scene" / "calibration.toml"), SETTINGS), study.out, 4, progress=progress
    )


def _train_poses(study, progress):
    from dataclasses import replace

    from endolab.models.pose.settings import Preset
    from endolab.models.pose.training import train

    shared, preset = study.folder.parent, replace(Preset.named("small", steps=3), batch=2)
    out, work = study.out / "pose.endomodel", study.project / "cache"
    train(shared / "pictures", out, preset, work, weights=shared / "weights", device="cpu", progress=progress)


def _find_poses(study, progress):
    from endolab.models.pose.prediction import predict_in_project
    from endolab.models.pose.settings import Estimation

    model, how = study.folder.parent / "pose.endomodel", Estimation(rate=1, device="cpu")
    predict_in_project(model, study.project, ["one"], study.out, how, SMALL_CAMERA, progress)


LIGHT_JOBS = {
    "add": lambda study, progress: add_videos(study.project, [study.folder / "four.mp4"], progress),
    "import": lambda study, progress: import_labels(study.project, [study.folder / "labels.csv"], None, progress),
    "merge": lambda study, progress: merge_copy(study.project, study.folder / "copy.endolab", False, progress),
    "restore": lambda study, progress: snapshots.restore(study.project, study.folder / "earlier.sqlite", progress),
    "snapshot": lambda study, progress: snapshots.take_if_due(study.project, progress),
    "hand out": lambda study, progress: hand_out(study.project, study.out / "given.endolab", "EF", False, progress),
    "locate": lambda study, progress: locate_videos(study.project, study.folder, progress),
    "overview": lambda study, progress: overview_of(study.project, progress=progress),
    "agreement": lambda study, progress: agreement_of(study.folder / "both.endolab", progress=progress),
    "figure": lambda study, progress: write_figure(study.project, study.out / "ribbons.png", progress=progress),
    "table": _export("segments", "labels.csv"),
    "phases": _export("cholec80"),
    "clips": _export("clips"),
    "frames by class": _export("frames"),
    "frames": _frames,
    "previews": _previews,
}
JOBS = LIGHT_JOBS | {
    "train": _train,
    "predict": _predict,
    "solve": _solve,
    "render": _render,
    "train poses": _train_poses,
    "find poses": _find_poses,
}
