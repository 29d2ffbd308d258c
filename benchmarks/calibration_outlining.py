"""Calibrating with no contours given: python benchmarks/calibration_outlining.py SCENE…

It does what the window does: outline the suggested frames, accept those that are ticked, and solve.
"""

import argparse
import tempfile
import time
from pathlib import Path

from calibration import truth_in
from endolab.calibration.in_project import open_job, problem_in, solve_in_project
from endolab.calibration.stored import StoredCalibration
from endolab.calibration.suggestions import suggest_frames
from endolab.core.project import Project
from endolab.models.segmentation.for_calibration import outline_for_calibration


def measure(scene, project):
    open_job(project.folder, scene / "calibration.toml")
    stored = StoredCalibration(project)
    [take] = stored.setup.recording
    project.contours.delete_instrument(stored.instrument(take))
    instrument = project.contours.add_instrument(take.video).id
    problem, [footage] = problem_in(stored, stored.setup)
    tracking = problem.videos[0].tracking
    frames = suggest_frames(
        20, (), footage.clock, tracking, take.offset, problem.nominal, problem.camera, footage.aperture
    )
    started = time.perf_counter()
    proposals = outline_for_calibration(project.folder, take.video, instrument, frames)
    seconds, ticked = time.perf_counter() - started, [one.place for one in proposals if not one.doubt]
    project.proposals.add(proposals)
    project.proposals.accept(ticked)
    result = solve_in_project(project.folder)
    print(
        f"{scene.name}: {len(ticked)} of {len(frames)} ticked, in {seconds:.0f} s; "
        f"tip error {truth_in(scene).tip_error(result.mounts):.3f} mm, stated {result.tip_uncertainty_mm:.3f}",
        *result.warnings,
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, nargs="+")
    for scene in parser.parse_args().scenes:
        with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder) / "study") as project:
            measure(scene, project)
