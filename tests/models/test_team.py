"""Two processes under torchrun make what one makes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import sample_teamwork
import torch
from sample_poses import SETTINGS

from endolab.core.jobs.ranks import Rank
from endolab.core.project import Project
from endolab.models.artefact import digest_of, load_artefact


def launch(processes, *arguments):
    """On one thread each, since the number of threads moves the last digit."""
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node", processes, "--rdzv-backend", "c10d"]
    local = ["--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]
    command = [sys.executable, *(torchrun + local if processes > 1 else ()), *arguments]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    return subprocess.run(
        list(map(str, command)), env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def files_in(folder, pattern):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob(pattern)}


def test_a_lone_process_does_everything_whatever_a_cluster_has_set(monkeypatch):
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert Rank.overall().share("abc") == "abc"


def test_training_and_predicting(acted_study, weights, tmp_path):
    made = []
    for processes in (1, 2):
        study = shutil.copytree(acted_study.parent, tmp_path / str(processes)) / acted_study.name
        model, out = study.with_name("model"), study.with_name("out")
        printed = launch(processes, "-m", "endolab", "train", study, "-o", model, "--weights", weights, "--json")
        assert len(printed.splitlines()) == 1
        launch(processes, "-m", "endolab", "predict", model, study.parent, "-o", out, "--project", study)
        with Project(study) as project:
            assert len(project.runs.predicted()) == 3
        card, tensors = load_artefact(model)
        made.append((card.threshold, digest_of(tensors), files_in(out, "*.csv")))
    assert len(made[0][2]) == 3
    assert made[0] == made[1]


def test_networks_that_share_each_batch_and_resume(rendered, weights, tmp_path):
    for processes in (1, 2):
        launch(processes, Path(sample_teamwork.__file__), tmp_path / str(processes), rendered.folder, weights)
    alone, together = (torch.load(tmp_path / name / "changes.pt") for name in "12")
    assert list(alone) == ["ossar", "dias", "poses"]
    for name, change in alone.items():
        assert change.norm() > 0
        assert (together[name] - change).norm() < 0.01 * change.norm(), name


def test_rendering(equipment, rendered, tmp_path):
    settings = ["--side", SETTINGS.side, "--samples", SETTINGS.samples, "--count", 5]
    launch(
        2,
        "-m",
        "endolab",
        "pose",
        "synth",
        equipment.source,
        "--camera",
        equipment.source.with_name("camera.yaml"),
        *settings,
        "-o",
        tmp_path,
    )
    made = files_in(tmp_path, "0*")
    assert len(made) == 4 * 5
    assert made.items() <= files_in(rendered.folder, "0*").items()
