import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from itertools import pairwise

import pytest
from samples import contents

from endolab.core import segment_edits as edits
from endolab.core.errors import UserError
from endolab.core.labels import Segment
from endolab.core.project import Project

# Each edit puts one number in three segments, so a half-stored edit would show.
EDITOR = """
import sys
from endolab.core.labels import Segment
from endolab.core.project import Project
from endolab.core.segment_edits import paint

project = Project(sys.argv[1])
track, label = project.own_track(project.recordings.all()[0].id), project.classes.all()[0].id

def count_on(old):
    global number
    number = int(old[0].note) + 1 if old else 1
    return paint(old, [Segment(start, start + 10, label, str(number)) for start in (0, 10, 20)])

for _ in range(int(sys.argv[2])):
    project.segments.change(track, "Count", count_on)
    print(number, flush=True)
"""


def editor(project, edit_count):
    return subprocess.Popen([sys.executable, "-c", EDITOR, project.folder, str(edit_count)], stdout=subprocess.PIPE)


def stored_count(folder):
    with Project(folder) as project:
        segments = project.segments.of(project.own_track(project.recordings.all()[0].id))
        assert project.store.value("PRAGMA integrity_check") == "ok"
        assert [(earlier.stop, earlier.note) for earlier, _ in pairwise(segments)] == [
            (10, segments[2].note),
            (20, segments[2].note),
        ]
        assert project.store.value("SELECT count(*) FROM edits WHERE description = 'Count'") == int(segments[0].note)
        return int(segments[0].note)


def test_killing_the_process_at_any_moment_loses_no_finished_edit(project):
    chance = random.Random(0)
    for _ in range(20):
        with editor(project, 10**6) as process:
            first = process.stdout.readline()
            time.sleep(chance.uniform(0, 0.03))
            process.kill()
            finished = int((first + process.stdout.read()).split()[-1])
        assert stored_count(project.folder) in (finished, finished + 1)


def test_two_programs_editing_at_once_lose_nothing(project):
    processes = [editor(project, 60) for _ in range(2)]
    numbers = [int(word) for process in processes for word in process.communicate()[0].split()]
    assert sorted(numbers) == list(range(1, 121))
    assert stored_count(project.folder) == 120


@pytest.mark.parametrize(("limit", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")])
def test_a_failed_write_is_reported_and_changes_nothing(project, recording, limit, cause):
    before, label = contents(project), project.classes.all()[0].id
    project.store.run(f"PRAGMA {limit}")
    with pytest.raises(UserError, match=f"not stored.*project.sqlite.*{cause}"):
        project.segments.change(
            project.own_track(recording.id), "Label", lambda old: edits.paint(old, [Segment(0, 9, label, "x" * 50_000)])
        )
    assert contents(project) == before


def test_a_newer_project_is_refused_untouched(project):
    path = project.folder / "project.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(UserError, match=r"study\.endolab was saved by a newer EndoLab"):
        Project(project.folder)
    assert path.read_bytes() == before


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "project.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="damaged"):
        Project(tmp_path)
