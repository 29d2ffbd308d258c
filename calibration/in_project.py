"""The jobs that the window runs on a project's calibration."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from ..core.contour_edits import Outlines
from ..core.errors import UserError
from ..core.files import fingerprint, relative_path
from ..core.formats.masks import write_outlines
from ..core.jobs.progress import SILENT, Progress
from ..core.labels import BY_MODEL, Recording
from ..core.out_of_body import out_of_body_frames
from ..core.outputs import check_output
from ..core.project import Project
from ..core.project.adding import add_videos
from .contour_files import read_outlines
from .gathering import Footage, check_complete, gather, look_at
from .problem import Problem
from .report import write_report
from .result import Result, SolverName
from .setup import Setup, read_setup, write_setup
from .solving.solve import solve
from .stored import StoredCalibration

_MODELS_SHARED_ERROR = 1.5
"""A model rounds off the same corners in every frame."""


def solve_in_project(folder: Path, solver: SolverName = "contour", progress: Progress = SILENT) -> Result:
    with Project(folder) as project:
        stored = StoredCalibration(project)
        setup = stored.setup
        problem, footage = problem_in(stored, setup, progress.part(0, 0.1, "Reading"))
        result = solve(problem, solver, progress.part(0.1, 1))
        stored.keep(result, setup, [own.outlines for own in footage])
    return result


def report_on_project(folder: Path, out: Path, progress: Progress = SILENT) -> None:
    check_output(out)
    with Project(folder) as project:
        stored = StoredCalibration(project)
        result, setup = stored.current_result(), stored.setup
        problem, footage = problem_in(stored, setup, progress.part(0, 0.2, "Reading"))
        write_report(out, result, problem, footage, progress.part(0.2, 1))


def open_job(folder: Path, job: Path, progress: Progress = SILENT) -> None:
    """Brings a job's videos, contours and set-up into a project.

    A job that has not changed since it was last opened leaves the project's own work on it as it is.
    """
    setup = read_setup(job)
    with Project(folder) as project:
        stored = StoredCalibration(project)
        if stored.job != fingerprint(job) or not stored.setup.recording:
            added = add_videos(folder, [job.parent / take.video for take in setup.recording], progress)
            if added.refused or len(added.recordings) != len(setup.recording):
                raise UserError(
                    "\n".join(added.refused.values()) or f"{job} must name one video file for each recording."
                )
            masks = [
                read_outlines(path, (one.width, one.height), setup.instrument.tool)
                if take.contours and (path := job.parent / take.contours).exists()
                else {}
                for take, one in zip(setup.recording, added.recordings, strict=True)
            ]
            with project.store.edit("Open calibration job"):
                name = setup.instrument.tool or "Instrument"
                takes = [
                    take.but(video=one.id, contours=_keep(project, one, name, own))
                    for take, one, own in zip(setup.recording, added.recordings, masks, strict=True)
                ]
                inside = setup.but(recording=takes).with_files(
                    lambda path: relative_path(job.parent / path, project.folder)
                )
                stored.change("", lambda _: inside, job=fingerprint(job), result=None)
            if takes:
                project.bookmarks.set(takes[0].video, min(masks[0], default=0))


def write_job(folder: Path, out: Path, progress: Progress = SILENT) -> None:
    """The contours go beside it as masks, in folders named after their content, so that no older ones are mixed in."""
    check_output(out)
    with Project(folder) as project:
        stored = StoredCalibration(project)
        setup, takes = stored.setup, []
        for take, _ in progress.over(setup.recording):
            recording, outlines = stored.recording(take), stored.outlines(take)
            masks = f"{recording.name}-masks-{hashlib.sha256(repr(outlines).encode()).hexdigest()[:6]}"
            write_outlines(out.parent / masks, outlines, (recording.width, recording.height))
            takes.append(
                take.but(
                    video=relative_path(project.recordings.video(recording).path, out.parent),
                    contours=masks if outlines else None,
                )
            )
        write_setup(
            out,
            setup.but(recording=takes).with_files(
                lambda path: relative_path(Path(os.path.normpath(project.folder / path)), out.parent)
            ),
        )


def _keep(project: Project, recording: Recording, name: str, outlines: Outlines) -> str | None:
    """As a new instrument, so that contours drawn by hand are never replaced."""
    if not outlines:
        return None
    instrument = project.contours.add_instrument(recording.id, name).id
    for frame, pieces in outlines.items():
        project.contours.add(instrument, frame, pieces, "import")
    return instrument


def problem_in(stored: StoredCalibration, setup: Setup, progress: Progress = SILENT) -> tuple[Problem, list[Footage]]:
    footage = []
    check_complete(setup)
    for take, step in progress.over(setup.recording):
        recording = stored.recording(take)
        video = stored.project.recordings.video(recording)
        outlines, is_marked = stored.outlines(take), out_of_body_frames(stored.project, recording)
        withheld = frozenset(frame for frame in outlines if is_marked[frame])
        footage.append(Footage(recording.name, video, *look_at(video, step), outlines, withheld))
    origins = [
        one for take in setup.recording for one in stored.project.contours.origins(stored.instrument(take) or "")
    ]
    share = sum(origin in BY_MODEL for origin in origins) / max(len(origins), 1)
    return replace(gather(setup, stored.project.folder, footage), shared_error=share * _MODELS_SHARED_ERROR), footage
