import shutil
from functools import cache

import pytest
from sample_poses import render_pictures
from sample_studies import Study

from endolab.calibration.equipment import Equipment
from endolab.calibration.synthetic import Plan, write_scene

_OF_POSES = ("render", "train poses", "find poses")


@pytest.fixture(scope="session")
def studies(tmp_path_factory, _acted_study, weights):
    """Gives a fresh study that is ready for a job, and what the job leaves when nothing goes wrong."""
    shared = tmp_path_factory.mktemp("studies")
    original = Study(shutil.copytree(_acted_study, shared / "original"))
    original.furnish()
    shutil.copytree(weights, shared / "weights")

    @cache
    def scene():
        return write_scene(shared / "scene", Plan(seed=7)).job

    @cache
    def prepare(job):
        if job == "solve" or job in _OF_POSES:
            scene()
        if job in _OF_POSES:
            pytest.importorskip("mitsuba")
        if job == "train poses":
            render_pictures(Equipment(scene()), shared / "pictures")
        if job == "predict":
            shutil.copy(finished("train").out / "trained.endomodel", shared / "activity.endomodel")
        if job == "find poses":
            shutil.copy(finished("train poses").out / "pose.endomodel", shared)

    def fresh(job):
        prepare(job)
        return original.copy_to(shared / f"copy {len(list(shared.iterdir()))}")

    @cache
    def finished(job):
        study = fresh(job)
        study.run(job)
        return study

    fresh.finished, fresh.original = finished, original
    return fresh
