import json
import os
import shutil
from dataclasses import dataclass

import pytest
from hypothesis import settings
from sample_poses import render_pictures, write_equipment
from sample_rods import write_rods
from samples import acted, write_video

from endolab.calibration.synthetic import Plan, write_scene
from endolab.core.errors import UserError
from endolab.core.labels import Segment
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.main import main

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _log_apart(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("log")
    monkeypatch.setattr("endolab.core.log.user_log_path", lambda *_, **__: folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))


@pytest.fixture
def endolab(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        return Run(exit_.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def _numbered_video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "case01.mp4", 250)


@pytest.fixture
def video(_numbered_video, tmp_path):
    """Ten seconds at 25 frames a second."""
    return tmp_path / shutil.copy(_numbered_video, tmp_path)


@pytest.fixture
def project(tmp_path, video):
    with Project.create(tmp_path / "study.endolab", "dreams", "AB") as created:
        add_videos(created.folder, [video])
        yield created


@pytest.fixture
def recording(project):
    return project.recordings.all()[0]


@pytest.fixture(scope="session")
def weights(tmp_path_factory):
    """An untrained network tells coloured discs apart well enough, and needs no download."""
    import timm
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("weights")
    save_file(timm.create_model("resnet18").state_dict(), folder / "model.safetensors")
    return folder


@pytest.fixture(scope="session")
def sam():
    """Outlining cannot be judged without its trained weights."""
    from endolab.models.segmentation.network import PRETRAINED
    from endolab.models.weights import pretrained

    try:
        pretrained(PRETRAINED)
    except UserError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def _acted_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("acted")
    plans = {"one": ("cut", "rinse", "lift"), "two": ("lift", "cut", "rinse"), "three": ("cut", "lift", "rinse")}
    with Project.create(folder / "study.endolab", rater="AB") as project:
        classes = {name: project.classes.add(name).id for name in ("cut", "lift", "rinse")}
        for seed, (name, plan) in enumerate(plans.items()):
            [recording] = add_videos(
                project.folder, [write_video(folder / f"{name}.mp4", acted(plan, seed))]
            ).recordings
            segments = [Segment(125 * place, 125 * (place + 1), classes[label]) for place, label in enumerate(plan)]
            project.segments.change(project.own_track(recording.id), "Label", lambda _, segments=segments: segments)
    return folder


@pytest.fixture
def acted_study(_acted_study, tmp_path):
    """Videos one, two and three, each labelled with cut, lift and rinse."""
    return shutil.copytree(_acted_study, tmp_path / "acted") / "study.endolab"


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """A tracked recording whose clock lags, with a gap in tracking at frame 85 and a wrong contour at frame 35."""
    return write_scene(tmp_path_factory.mktemp("scene"), Plan(seed=7, lag=0.12, wrong=(3,), lost=(8.3, 8.9)))


@pytest.fixture
def job(scene, tmp_path):
    return shutil.copytree(scene.job.parent, tmp_path / "scene") / scene.job.name


@pytest.fixture
def rods(tmp_path):
    with Project.create(tmp_path / "rods.endolab", "dreams", "AB") as created:
        add_videos(created.folder, [write_rods(tmp_path / "rods.mp4")])
        yield created


@pytest.fixture(scope="session")
def equipment(tmp_path_factory):
    """A grasper with a wrist, and a camera with a distorting lens."""
    return write_equipment(tmp_path_factory.mktemp("equipment"))


@pytest.fixture(scope="session")
def rendered(tmp_path_factory, equipment):
    pytest.importorskip("mitsuba")
    return render_pictures(equipment, tmp_path_factory.mktemp("rendered") / "pictures")
