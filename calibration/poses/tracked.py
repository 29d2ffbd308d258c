"""A tracked recording, whose calibration says where the instrument is in every frame."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...core.errors import UserError
from ...core.files import staged_folder
from ...core.jobs.progress import SILENT, Progress
from ...core.out_of_body import out_of_body_frames
from ...core.project import Project, is_project
from ...core.video.file import VideoFile
from ..equipment import Equipment
from ..framing import Framing
from ..gathering import check_complete, footage_in_files, gather
from ..in_project import problem_in
from ..result import Result
from ..solving.solve import solve
from ..stored import StoredCalibration
from .data_set import DataSet
from .examples import Example
from .tracker_truth import TrackerTruth

TrackedRecording = tuple[VideoFile, TrackerTruth]


def tracked_recordings(
    source: Path, work: Path, result_file: Path | None = None, progress: Progress = SILENT
) -> list[TrackedRecording]:
    """Of a project or a calibration.toml. A job that comes with no result is solved first."""
    setup, folder = Equipment(source).setup()
    check_complete(setup)
    result = Result.read(result_file) if result_file else None
    if is_project(source):
        with Project(source) as project:
            stored = StoredCalibration(project)
            result = result or stored.current_result()
            problem, footage = problem_in(stored, setup, progress)
            withheld = [out_of_body_frames(project, stored.recording(take)) for take in setup.recording]
    else:
        footage = footage_in_files(setup, folder, work, progress, needs_contours=result is None)
        problem = gather(setup, folder, footage)
        result, withheld = result or solve(problem, "contour"), [np.zeros(own.clock.frames, bool) for own in footage]
    if len(result.recordings) != len(footage):
        raise UserError(f"{result_file} is the result of another job: it has another number of recordings.")
    linkage = Equipment(source).linkage()
    return [
        (
            own.video,
            TrackerTruth(
                own.clock,
                own.aperture,
                problem.camera,
                linkage,
                video.tracking,
                result.mounts,
                check.time_offset,
                is_withheld,
            ),
        )
        for own, video, check, is_withheld in zip(footage, problem.videos, result.recordings, withheld, strict=True)
    ]


def export_data_set(
    source: Path,
    out: Path,
    work: Path,
    result_file: Path | None = None,
    rate: float = 5.0,
    side: int | None = None,
    progress: Progress = SILENT,
) -> int:
    """The usable frames, with the tracker's poses and nothing from outside the aperture. Returns how many."""
    recordings = tracked_recordings(source, work, result_file, progress.part(0, 0.1, "Reading"))
    first = recordings[0][1]
    framing = Framing(first.camera, first.aperture, side)
    with staged_folder(out, must_be_empty=True) as folder:
        camera = first.camera.as_values()
        data = DataSet.create(folder, first.linkage, framing.camera, framing.aperture, source_camera=camera)
        count = 0
        for count, (notes, example) in enumerate(
            _examples(recordings, framing, rate, progress.part(0.1, 1, "Writing")), 1
        ):
            data.write(count - 1, example, **notes)
        if not count:
            raise UserError("In no frame is the instrument both tracked and in the picture. Check the calibration.")
    return count


def _examples(
    recordings: Sequence[TrackedRecording], framing: Framing, rate: float, progress: Progress
) -> Iterator[tuple[dict, Example]]:
    for place, ((video, tracker), step) in enumerate(progress.over(recordings)):
        clock = tracker.clock
        with video.open() as reader:
            for frame, _ in step.over(tracker.usable(clock.sample(rate)).tolist()):
                picture = reader.picture(frame) * tracker.aperture.mask[..., None]
                if frame not in reader.damaged_frames:  # its stand-in may be a withheld one
                    notes = {"recording": place, "frame": clock.number_of(frame), "time": clock.time_of(frame)}
                    truth = tracker.at(frame)
                    yield notes, framing.example(picture, [truth.mask], truth.poses)
