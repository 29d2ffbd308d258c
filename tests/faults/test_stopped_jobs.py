"""Whatever stops a job, the project has all of its changes or none, and no output is there in part."""

import multiprocessing
import random
import shutil
import threading
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest
import sample_victims
from sample_boards import photograph
from sample_rods import outline_both
from sample_studies import JOBS, LIGHT_JOBS
from samples import contents

from endolab.calibration.boards.intrinsics import calibrate_camera
from endolab.calibration.in_project import open_job
from endolab.core.jobs.progress import Cancelled, Progress
from endolab.core.project import Project
from endolab.core.routes import route_of
from endolab.models.segmentation.following import follow_in_project
from endolab.models.segmentation.for_calibration import outline_for_calibration

KILLS_OF_THE_WINDOW = 60
KILLS_OF = dict.fromkeys(LIGHT_JOBS, 8) | {"train": 6, "predict": 6}
KILLS_OF |= dict.fromkeys(sorted(JOBS.keys() - KILLS_OF.keys()), 3)
"""With those of the window, over two hundred."""


def assert_whole(study, finished, original):
    assert study.labels() in (original.labels(), finished.labels())
    assert study.outputs().items() <= finished.outputs().items()


def assert_can_finish(study, finished, job):
    if job != "render":  # the others would not write into a folder that is in use
        shutil.rmtree(study.out, ignore_errors=True)
    study.run(job)
    assert (study.labels(), study.outputs()) == (finished.labels(), finished.outputs())


def assert_ended(processes):
    deadline = time.monotonic() + 30
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.02)


@pytest.fixture(scope="module")
def forking():
    """A server that has imported everything starts hundreds of processes in the time of a few."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    jobs = ["endolab.models.activity.training", "endolab.models.activity.prediction", "endolab.core.exporting.pictures"]
    jobs += ["endolab.models.pose.training", "endolab.models.pose.prediction", "endolab.calibration.in_project"]
    context.set_forkserver_preload(
        ["timm", "endolab.gui.app", "endolab.gui.label.workspace", "endolab.core.study.figure", *jobs]
    )
    return context


def begun(context, target, *arguments):
    ours, theirs = context.Pipe()
    process = context.Process(target=target, args=(*arguments, theirs))
    process.start()
    theirs.close()
    return process, ours, ours.recv()


def test_killing_the_window_loses_no_edit_that_it_showed(forking, project):
    chance, before, left_behind = random.Random(0), contents(project), []
    first = project.store.value("SELECT max(number) FROM edits")
    for seed in range(KILLS_OF_THE_WINDOW):
        process, pipe, shown = begun(forking, sample_victims.label_in_the_window, project.folder, seed)
        children = psutil.Process(process.pid).children(recursive=True)
        time.sleep(chance.uniform(0, 0.1))
        process.kill()
        process.join()
        with suppress(EOFError, OSError):
            while True:
                shown = pipe.recv()
        project.store.check_sound()
        assert project.store.value("SELECT max(number) FROM edits") in (shown, shown + 1)
        left_behind += children
    assert_ended(left_behind)
    assert shown > first + KILLS_OF_THE_WINDOW / 2
    while project.store.undo_description() != "Add videos":
        project.store.undo()
    assert contents(project) == before


@pytest.mark.parametrize("job", KILLS_OF)
def test_killing_a_job_at_any_moment(forking, studies, job):
    chance, finished = random.Random(job), studies.finished(job)
    process, *_ = begun(forking, sample_victims.run_job, studies(job).folder, job)
    started = time.monotonic()
    process.join()
    assert process.exitcode == 0
    seconds = time.monotonic() - started
    for _ in range(KILLS_OF[job]):
        study = studies(job)
        process, *_ = begun(forking, sample_victims.run_job, study.folder, job)
        time.sleep(chance.uniform(0, seconds))
        process.kill()
        process.join()
        if job == "solve" and not study.labels()[2]:  # its video is added first, as an edit of its own
            assert study.labels()[0] == studies.original.labels()[0]
        else:
            assert_whole(study, finished, studies.original)
    assert_can_finish(study, finished, job)


def cancellations(run):
    """Runs it again and again, each time into a new stage, until it ends. No thread or process may be left."""
    passed, threads, children = set(), threading.active_count(), set(multiprocessing.active_children())

    def cancel_at_a_new_stage(report):
        if (stage := (report.activity, report.fraction > 0.5)) not in passed:
            passed.add(stage)
            raise Cancelled

    while True:
        try:
            run(Progress(cancel_at_a_new_stage))
            break
        except Cancelled:
            assert threading.active_count() <= threads
            assert set(multiprocessing.active_children()) <= children
            yield
    assert passed


@pytest.mark.parametrize("job", JOBS)
def test_cancelling_a_job_at_every_stage(studies, job):
    """One study goes through them all, so each run also starts from what the last one left."""
    finished, study = studies.finished(job), studies(job)
    for _ in cancellations(partial(study.run, job)):
        if job != "solve":  # which is two jobs
            assert study.labels() == studies.original.labels()
            assert_whole(study, finished, studies.original)
        assert not list(study.folder.rglob("*.partial")) or job == "render"
    assert (study.labels(), study.outputs()) == (finished.labels(), finished.outputs())


def test_cancelling_following_keeps_what_it_has_found(sam, rods):
    recording, *_ = outline_both(rods, 0)
    route = route_of(rods, recording, 0, 4)
    counts = [rods.proposals.count() for _ in cancellations(partial(follow_in_project, rods, route, None, "cpu"))]
    assert (counts, rods.proposals.count(), rods.contours.count()) == ([0, 0, 6], 8, 2)


def test_cancelling_outlining_for_a_calibration_changes_nothing(sam, job, tmp_path):
    with Project.create(tmp_path / "rig.endolab") as project:
        open_job(project.folder, job)
        before, video = contents(project), project.recordings.all()[0].id
        outline = partial(outline_for_calibration, project.folder, video, "instrument", [12], None, "cpu")
        for _ in cancellations(outline):
            assert contents(project) == before


def test_cancelling_the_search_for_a_board_writes_nothing(tmp_path):
    board, out = "chessboard:8x6:5", tmp_path / "camera.yaml"
    photograph(tmp_path, board)
    for _ in cancellations(partial(calibrate_camera, tmp_path, board, out, "radial")):
        assert not out.exists()
    assert out.exists()


@pytest.mark.parametrize("room", [0, 3000])
@pytest.mark.parametrize("job", sorted(set(JOBS) - {"render"}))
def test_a_full_disk(forking, studies, job, room):
    """A job that needs to store nothing but its cache may still finish."""
    pytest.importorskip("resource")
    finished, study = studies.finished(job), studies(job)
    process, _, failure = begun(forking, sample_victims.run_job_with_room, study.folder, job, room)
    process.join()
    if failure:
        assert "full" in failure
        assert str(study.folder) in failure
        assert not list(study.folder.rglob("*.partial"))
    assert_whole(study, finished, studies.original)
    if room:
        assert_can_finish(study, finished, job)
