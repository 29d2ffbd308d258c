"""Whatever stops a job, the project has all of its changes or none, and no output is there in part."""

import multiprocessing
import random
import shutil
import threading
import time
from contextlib import suppress

import psutil
import pytest
import sample_victims
from sample_studies import JOBS, LIGHT_JOBS
from samples import contents

from endolab.core.jobs.progress import Cancelled, Progress

KILLS_OF_THE_WINDOW = 60
KILLS_OF = dict.fromkeys(LIGHT_JOBS, 8) | {"train": 6, "predict": 6}
"""With those of the window, two hundred."""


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
        assert_whole(study, finished, studies.original)
    assert_can_finish(study, finished, job)


@pytest.mark.parametrize("job", JOBS)
def test_cancelling_a_job_at_every_stage(studies, job):
    """One study goes through them all, so each run also starts from what the last one left."""
    finished, study, passed = studies.finished(job), studies(job), set()
    threads, children = threading.active_count(), set(multiprocessing.active_children())

    def cancel_at_a_new_stage(report):
        if (stage := (report.activity, report.fraction > 0.5)) not in passed:
            passed.add(stage)
            raise Cancelled

    while True:
        try:
            study.run(job, Progress(cancel_at_a_new_stage))
            break
        except Cancelled:
            if job != "solve":  # which is two jobs
                assert study.labels() == studies.original.labels()
                assert_whole(study, finished, studies.original)
            assert not list(study.folder.rglob("*.partial")) or job == "render"
            assert threading.active_count() <= threads
            assert set(multiprocessing.active_children()) <= children
    assert passed
    assert (study.labels(), study.outputs()) == (finished.labels(), finished.outputs())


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
