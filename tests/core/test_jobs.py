import os
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
import sample_jobs

from endolab.core.errors import UserError
from endolab.core.jobs.job import Job, Worker, run_in_child
from endolab.core.jobs.progress import Cancelled, Progress


def test_a_job_runs_elsewhere_and_every_partial_result_arrives():
    reports = []
    assert run_in_child(Job("sample_jobs:count"), Progress(reports.append)) != os.getpid()
    assert [report.partial for report in reports] == [0, 1, 2]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("user", "^Mend this.$"),
        ("memory", "not enough memory"),
        ("bug", "KeyError"),
        ("crash", "crashed"),
        ("killed", "memory|crashed"),
    ],
)
def test_every_failure_becomes_a_message(how, message):
    with pytest.raises(UserError, match=message):
        run_in_child(Job("sample_jobs:fail", {"how": how}))


@pytest.mark.parametrize("listens", [True, False])
def test_cancelling_leaves_no_process(listens):
    cancel, reports = threading.Event(), []
    with pytest.raises(Cancelled):
        run_in_child(
            Job("sample_jobs:run_forever", {"listens": listens}),
            Progress(lambda report: (reports.append(report), cancel.set())),
            cancel,
        )
    assert not psutil.pid_exists(reports[0].partial)


def test_a_job_ends_when_its_parent_is_killed():
    parent_code = """
from endolab.core.jobs.job import Job, run_in_child
from endolab.core.jobs.progress import Progress
job = Job("sample_jobs:run_forever", {"listens": False})
run_in_child(job, Progress(lambda report: print(report.partial, flush=True)))
"""
    with subprocess.Popen(
        [sys.executable, "-c", parent_code], stdout=subprocess.PIPE, cwd=Path(sample_jobs.__file__).parent
    ) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 10
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_parts_of_progress_nest():
    reports = []
    for _, step in Progress(reports.append).part(0.5, 1, "Late").over("ab", [3, 1]):
        step(0.5)
    assert [(report.fraction, report.activity) for report in reports] == [
        (0.5, "Late"),
        (0.6875, "Late"),
        (0.875, "Late"),
        (0.9375, "Late"),
    ]


def test_a_worker_keeps_its_process_through_a_cancelled_job():
    cancel, reports = threading.Event(), []
    with closing(Worker(seconds_to_stop=30)) as worker:
        with pytest.raises(Cancelled):
            worker.run(
                Job("sample_jobs:run_forever"), Progress(lambda one: (reports.append(one), cancel.set())), cancel
            )
        assert worker.run(Job("sample_jobs:count")) == reports[0].partial
