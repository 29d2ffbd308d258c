import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from endolab.calibration.camera import Camera
from endolab.calibration.camera_files import read_camera, write_camera
from endolab.calibration.gathering import footage_in_files, gather
from endolab.calibration.instruments.shapes import surface_of
from endolab.calibration.job_files import calibrate_mounts
from endolab.calibration.problem import Estimate
from endolab.calibration.result import Result
from endolab.calibration.setup import Shape, read_setup, write_setup
from endolab.calibration.solving.solve import solve
from endolab.calibration.suggestions import suggest_frames
from endolab.calibration.synthetic import Plan, write_scene
from endolab.calibration.tracking import Tracking
from endolab.calibration.transforms import inverse, reordered, scaled
from endolab.core.errors import UserError


@pytest.fixture(scope="module")
def problem(scene, tmp_path_factory):
    setup = read_setup(scene.job)
    return gather(setup, scene.job.parent, footage_in_files(setup, scene.job.parent, tmp_path_factory.mktemp("cache")))


def test_the_command_finds_the_mounts_the_lag_and_the_wrong_contour(endolab, scene, tmp_path):
    outputs = "-o", tmp_path / "result.json", "--report", tmp_path / "report.html", "--transforms", tmp_path
    assert endolab("calibrate", "mounts", scene.job, *outputs, "--json").json == json.loads(
        (tmp_path / "result.json").read_text()
    )
    result = Result.read(tmp_path / "result.json")
    assert scene.tip_error(result.mounts) < min(0.15, 3 * result.tip_uncertainty_mm) < 0.3
    assert (result.time_offset, result.rejected_frames, result.untracked_frames) == (
        pytest.approx(0.12, abs=0.005),
        [35],
        [85],
    )
    assert (result.warnings, result.loose_directions) == ([], [])

    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count("data:image/jpeg") >= 12
    assert str(scene.job.parent) not in report
    plus = ElementTree.parse(tmp_path / "PlusTransforms.xml").find(".//Transform[@From='Tip']").get("Matrix")
    assert np.array(plus.split(), float) == pytest.approx(np.ravel(result.marker_from_tip))
    # ITK's transform takes the tip's place on the marker, in LPS, back to the origin.
    itk = np.array((tmp_path / "TipToInstrument.tfm").read_text().splitlines()[3].split()[1:], float)
    assert itk[:9].reshape(3, 3) @ (result.mounts.marker_from_tip[:3, 3] * (-1, -1, 1)) + itk[9:] == pytest.approx(
        [0, 0, 0], abs=1e-6
    )


def test_uncertainty_grows_as_contours_get_fewer_and_stays_honest(scene, problem):
    results = [solve(replace(problem, views=problem.views[::every])) for every in (1, 2, 5)]
    stated = [result.tip_uncertainty_mm for result in results]
    assert stated == sorted(stated)
    assert all(scene.tip_error(result.mounts) < 3 * result.tip_uncertainty_mm for result in results)
    assert "Too few contours" in results[-1].warnings[0]


def test_a_round_shaft_on_a_bent_mount_leaves_its_roll_loose(tmp_path):
    truth = write_scene(
        tmp_path, Plan(seed=3, surface=surface_of(Shape(diameter=4, length=90)), mount_error=3, seconds=12)
    )
    result = calibrate_mounts(truth.job, tmp_path / "work")
    assert truth.tip_error(result.mounts) < 0.3
    assert "the tip's roll about its shaft" in result.loose_directions


def test_the_ternary_search_gains_overlap_and_owns_up_to_its_error(scene, problem):
    videos = [replace(problem.videos[0], finds_offset=False)]
    few = replace(
        problem,
        views=problem.views[::4],
        videos=videos,
        start=Estimate(np.zeros(12), np.array([0.12])),
        is_locked=np.arange(12) % 6 < 3,
    )
    result = solve(few, "ternary")
    assert result.objective_after > result.objective_before + 0.1
    assert [value for name, value in result.corrections.items() if "_r" not in name] == [0] * 6
    assert scene.tip_error(result.mounts) < 3 * result.tip_uncertainty_mm


def test_a_locked_value_stays(problem):
    start = Estimate(np.where(np.arange(12) == 2, 0.4, 0), problem.start.offsets)
    assert solve(replace(problem, start=start, is_locked=np.arange(12) == 2)).corrections["instrument_z"] == 0.4


def test_a_log_that_began_long_before_the_video_is_lined_up(problem):
    later = replace(problem, views=[replace(view, time=view.time - 6) for view in problem.views])
    assert solve(later).time_offset == pytest.approx(6.12, abs=0.005)


@pytest.mark.parametrize("mount_has_moved", [False, True])
def test_a_recording_kept_aside_only_checks(scene, job, tmp_path, problem, mount_has_moved):
    other = (
        write_scene(tmp_path / "other", Plan(seed=8, seconds=4, contours=4, lag=0.12)).job if mount_has_moved else job
    )
    setup = read_setup(job)
    aside = setup.recording[0].but(
        video=str(other.with_name("tracked.mp4")),
        contours=str(other.with_name("masks")),
        tracker=[str(other.with_name("tracker.csv"))],
        held_out=True,
    )
    write_setup(job, setup.but(recording=[*setup.recording, aside]))
    result = calibrate_mounts(job, tmp_path / "work")
    assert scene.tip_error(result.mounts) < 0.15
    assert (result.held_out_error_mm > 0.5, any("does not agree" in line for line in result.warnings)) == (
        mount_has_moved,
    ) * 2


def with_poses(problem, change):
    [video] = problem.videos
    return replace(
        problem,
        videos=[
            replace(
                video,
                tracking=Tracking(video.tracking.instrument.read_as(change), video.tracking.endoscope.read_as(change)),
            )
        ],
    )


def with_mount(problem, name, change):
    return replace(problem, nominal=replace(problem.nominal, **{name: change(getattr(problem.nominal, name))}))


def with_video(problem, **changes):
    return replace(problem, videos=[replace(problem.videos[0], **changes)])


MISTAKES = {
    "log's transforms are inverted": lambda problem: with_poses(problem, inverse),
    "log is in metres": lambda problem: with_poses(problem, lambda poses: scaled(poses, 0.001)),
    "quaternions are in the other order": lambda problem: with_poses(problem, lambda poses: reordered(poses, 1)),
    "marker_from_tip is inverted": lambda problem: with_mount(problem, "marker_from_tip", inverse),
    "marker_from_camera is inverted": lambda problem: with_mount(problem, "marker_from_camera", inverse),
    "marker_from_tip is in metres": lambda problem: with_mount(
        problem, "marker_from_tip", lambda mount: scaled(mount, 0.001)
    ),
    "tools are swapped": lambda problem: with_video(
        problem, tracking=Tracking(problem.videos[0].tracking.endoscope, problem.videos[0].tracking.instrument)
    ),
    "another resolution, about 2 times": lambda problem: replace(problem, camera=problem.camera.resized(2, (640, 480))),
    "time offset is about 0.12": lambda problem: replace(
        with_video(problem, finds_offset=False), start=Estimate(np.zeros(12), np.array([-0.3]))
    ),
    "does not cover the video": lambda problem: replace(
        with_video(problem, finds_offset=False), start=Estimate(np.zeros(12), np.array([16.0]))
    ),
    "another zoom": lambda problem: replace(
        problem, camera=replace(problem.camera, matrix=problem.camera.matrix @ np.diag([1.2, 1.2, 1]))
    ),
    "too few contours": lambda problem: replace(problem, views=problem.views[:2]),
    "cannot be made to sit": lambda problem: replace(
        problem,
        views=[
            replace(view, pieces=other.pieces) for view, other in zip(problem.views, problem.views[::-1], strict=True)
        ],
    ),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_each_mistake_is_named(problem, cause):
    with pytest.raises(UserError, match=cause):
        solve(MISTAKES[cause](problem))


def test_an_instrument_that_hardly_moved_is_named(tmp_path):
    with pytest.raises(UserError, match="hardly moved"):
        calibrate_mounts(write_scene(tmp_path, Plan(seconds=4, contours=10, liveliness=0.02)).job, tmp_path / "work")


def test_mistakes_that_show_in_the_files_leave_no_result(endolab, job, tmp_path):
    def complaint():
        run = endolab("calibrate", "mounts", job, "-o", tmp_path / "result.json")
        assert (run.status, (tmp_path / "result.json").exists()) == (1, False)
        return run.err

    camera = read_camera(job.with_name("camera.yaml"))
    write_camera(job.with_name("camera.yaml"), Camera(camera.matrix, camera.distortion, (1280, 960)), 0)
    assert "another resolution" in complaint()
    job.write_text(job.read_text().replace('units = "mm"', 'units = "m"'))
    assert "metres or millimetres" in complaint()


def test_suggestions_are_tracked_new_and_more_varied_than_a_run_of_frames(scene, problem):
    video = problem.videos[0]
    frames = suggest_frames(
        12, [5], video.clock, video.tracking, 0.12, problem.nominal, problem.camera, problem.views[0].aperture
    )
    assert len(set(frames) - {5, *range(82, 91)}) == 12

    def closest_pair(chosen):
        poses = scene.camera_from_tip[chosen, :3].reshape(len(chosen), -1)
        return np.sort(np.linalg.norm(poses[:, None] - poses, axis=-1))[:, 1].min()

    assert closest_pair(frames) > 2 * closest_pair(list(range(100, 124, 2)))


def test_a_few_milliseconds_of_lag_are_no_reason_to_refuse(problem, scene):
    videos = [replace(video, finds_offset=False) for video in problem.videos]
    result = solve(replace(problem, videos=videos, start=Estimate(np.zeros(12), np.array([0.128]))))
    assert scene.tip_error(result.mounts) < 0.5
