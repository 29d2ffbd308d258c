"""Trains networks for a few steps, alone or under torchrun, and stores how each has changed. A team is stopped once."""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from sample_features import quick, sequence

from endolab.calibration.poses.data_set import DataSet
from endolab.core.jobs.progress import SILENT, Cancelled, Progress
from endolab.models.activity.classifier import Task
from endolab.models.activity.frame_classifier import FrameClassifier
from endolab.models.pose import fitting
from endolab.models.pose.settings import Preset
from endolab.models.team import Team
from endolab.models.training_loop import Run


def flat(tensors):
    return torch.cat([one.flatten().float() for one in tensors.values() if one.is_floating_point()])


def activity(method, run, progress):
    first, last = (Task(quick(method, steps), 3) for steps in (0, 4))
    start = FrameClassifier.fit([sequence(0)], first, replace(run, checkpoints=None))
    return flat(FrameClassifier.fit([sequence(0)], last, run, progress).tensors()) - flat(start.tensors())


def poses(pictures, weights, run, progress):
    data, preset = DataSet(pictures), replace(Preset.named("small", steps=2), batch=5)
    network = fitting.starting_network(data, preset, run, weights)
    start = flat(network.state_dict())
    fitting.fit(network, data, [], preset, run, progress)
    return flat(network.state_dict()) - start


def stop_half_way(report):
    if report.fraction >= 0.5:
        raise Cancelled


def main(out, pictures, weights):
    # Adam takes a full step on a gradient that is mere rounding, which would hide a real difference.
    torch.optim.Adam = torch.optim.AdamW = lambda parameters, *_, **__: torch.optim.SGD(parameters, 0.01, 0.5)
    team, changes = Team.joined(torch.device("cpu")), {}
    trainings = {name: partial(activity, name) for name in ("ossar", "dias")} | {
        "poses": partial(poses, pictures, weights)
    }
    for name, train in trainings.items():
        run = Run(torch.device("cpu"), checkpoints=out / f"{name} {team.number}", team=team)
        if team.count > 1:
            with suppress(Cancelled):
                train(run, Progress(stop_half_way))
        changes[name] = train(run, SILENT)
    if team.leads:
        torch.save(changes, out / "changes.pt")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
