"""Two processes under torchrun make what one makes."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import sample_teamwork
import torch
from sample_poses import SETTINGS
from sample_studies import SMALL_CAMERA

from endolab.calibration.camera_files import write_camera
from endolab.core.jobs.ranks import Rank
from endolab.core.project import Project
from endolab.models.artefact import digest_of, load_artefact
from endolab.models.pose.settings import Preset
from endolab.models.pose.training import train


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


def test_training_predicting_and_benchmarking(acted_study, weights, tmp_path):
    made = []
    for processes in (1, 2):
        study = shutil.copytree(acted_study.parent, tmp_path / str(processes)) / acted_study.name
        model, out = study.with_name("model"), study.with_name("out")
        printed = launch(processes, "-m", "endolab", "train", study, "-o", model, "--weights", weights, "--json")
        assert len(printed.splitlines()) == 1
        launch(processes, "-m", "endolab", "predict", model, study.parent, "-o", out, "--project", study)
        figures = launch(
            processes,
            "-m",
            "endolab",
            "benchmark",
            "project",
            study,
            "--test",
            "two,three",
            "--weights",
            weights,
            "--json",
        )
        with Project(study) as project:
            assert len(project.runs.predicted()) == 3
        card, tensors = load_artefact(model)
        made.append((card.threshold, digest_of(tensors), files_in(out, "*.csv"), json.loads(figures)))
    assert len(made[0][2]) == 3
    assert made[0] == made[1]

    # As an interruption leaves it: some features are there, and no tables.
    kept, *lost = sorted(study.rglob("features-*/*.npz"))
    written = kept.stat().st_ino
    for path in (*lost[::2], *out.iterdir()):
        path.unlink()
    launch(2, "-m", "endolab", "predict", model, study.parent, "-o", out, "--project", study)
    assert (files_in(out, "*.csv"), kept.stat().st_ino) == (made[0][2], written)


def test_finding_poses(acted_study, rendered, weights, tmp_path):
    model, camera = tmp_path / "pose.endomodel", tmp_path / "camera.yaml"
    train(
        rendered.folder,
        model,
        replace(Preset.named("small", steps=2), batch=2),
        tmp_path,
        weights=weights,
        device="cpu",
    )
    write_camera(camera, SMALL_CAMERA, 0.0)
    for processes in (1, 2):
        options = ["--camera", camera, "--rate", 1, "--no-refine", "-o", tmp_path / str(processes), "--json"]
        printed = launch(processes, "-m", "endolab", "pose", "predict", model, acted_study.parent, *options)
        assert len(json.loads(printed)["tables"]) == 3
    assert files_in(tmp_path / "1", "*.csv") == files_in(tmp_path / "2", "*.csv")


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
