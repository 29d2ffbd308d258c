from dataclasses import replace

import numpy as np
import pytest
import torch
from sample_poses import CAMERA, drawn
from sample_rods import iou

from endolab.calibration.poses.describing import described
from endolab.calibration.poses.scoring import Tally
from endolab.calibration.rendering.placing import place
from endolab.calibration.views import Aperture
from endolab.core.jobs.progress import Cancelled, Progress
from endolab.models.pose.augmenting import AUGMENTATIONS
from endolab.models.pose.channels import channel_weights, channels_of, pose_of
from endolab.models.pose.detecting import Detector
from endolab.models.pose.fitting import fit, starting_network
from endolab.models.pose.losses import losses
from endolab.models.pose.model import PoseModel, new_card, new_network
from endolab.models.pose.settings import PARTS, Preset
from endolab.models.training_loop import Run

CPU = torch.device("cpu")
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")),
]


@pytest.mark.parametrize("name", AUGMENTATIONS)
def test_a_label_and_its_picture_agree_after_each_augmentation(name, rendered, equipment):
    changed = 0
    for number in range(4):
        before = rendered.read(number)
        # White on black, so that the picture itself shows where the instruments are.
        marked = replace(before, picture=np.dstack([before.coverage] * 3))
        after = AUGMENTATIONS[name](marked, np.random.default_rng(number))
        shown = AUGMENTATIONS[name](replace(before, coverage=before.coverage * 0 + 255), np.random.default_rng(number))
        changed += not np.array_equal(shown.picture, before.picture)
        projected = np.any(
            [drawn(equipment.source, described(rendered.linkage, pose), after.camera) for pose in after.poses], 0
        )
        projected &= shown.coverage > 127
        brightness = after.picture.mean(axis=2)
        for region in (
            after.mask > 0,
            after.coverage > 127,
            brightness > np.median(brightness[after.coverage == 255]) / 2,
        ):
            assert iou(projected, region) > 0.87
    assert changed >= 2


def test_channels_give_the_pose_back(equipment):
    linkage = equipment.linkage()
    for seed in range(10):
        [pose], _ = place(linkage, CAMERA, Aperture.whole(CAMERA.frame), [50, 150], 1, np.random.default_rng(seed))
        again = pose_of(channels_of(pose, linkage, CAMERA), linkage, CAMERA)
        assert again.camera_from_tip == pytest.approx(pose.camera_from_tip, abs=1e-3)
        assert again.angles == pytest.approx(pose.angles)
    assert channel_weights(linkage) == [1, 1, 1.5, 2, 2, 0.1, 0.1, 0.1, 0.1]


@pytest.mark.parametrize("device", DEVICES)
def test_the_paper_preset_takes_steps(rendered, device):
    preset = replace(Preset.named("paper", steps=2), batch=3)
    network = new_network(preset.architecture, rendered.linkage, ())
    assert [len(stage) for stage in (network.first.encoder.layer3, *network.second.stages)] == [6, *[2] * 6]
    assert (network.mask.in_channels, network.second.stages[-1][-1].conv2.out_channels) == (16, 512)
    before = {name: value.clone() for name, value in network.named_parameters()}
    fit(network, rendered, [], preset, Run(torch.device(device)))
    assert all(value.isfinite().all() for value in network.parameters())
    for name in ("first.encoder.conv1.weight", "mask.weight", "second.stem.0.0.weight", "head.telling.weight"):
        assert not torch.equal(network.get_parameter(name).cpu(), before[name])


@pytest.mark.parametrize("part", PARTS)
def test_each_ablation_changes_what_is_learned(part, rendered, weights):
    def trained(*without):
        preset = replace(Preset.named("small", without, steps=2), batch=2)
        network = starting_network(rendered, preset, Run(CPU), weights)
        fit(network, rendered, [], preset, Run(CPU))
        return network(torch.from_numpy(rendered.read(0).picture.copy())[None])

    whole, ablated = trained(), trained(part)
    assert not torch.equal(whole.poses, ablated.poses)
    assert (ablated.mask is None) == (part in ("double-encoder", "mask-guidance"))


def test_an_outlined_instrument_has_no_pose_loss(rendered):
    network = new_network(Preset.named("small").architecture, rendered.linkage, ())
    outputs, weights = network(torch.zeros(2, 64, 64, 3)), torch.tensor(channel_weights(rendered.linkage))
    labels = torch.tensor([1, 1, 5, 5, 40, 30, *[0.5] * 9]).repeat(2, 1, 1)
    assert losses(outputs, torch.zeros(2, 64, 64), labels, weights)["pose"] > 0
    labels[..., 1] = 0
    parts = losses(outputs, torch.zeros(2, 64, 64), labels, weights)
    assert parts.pop("pose") == 0
    assert min(parts.values()) > 0


def test_a_stopped_run_resumes_to_the_same_network(rendered, weights, tmp_path):
    preset = replace(Preset.named("small", steps=4), batch=2)

    def trained(run, stop_at=2.0):
        def listen(report):
            if report.fraction >= stop_at:
                raise Cancelled

        network = starting_network(rendered, preset, run, weights)
        fit(network, rendered, [], preset, run, Progress(listen))
        return network.head.posing[-1].weight

    with pytest.raises(Cancelled):
        trained(Run(CPU, checkpoints=tmp_path), 0.5)
    assert torch.equal(trained(Run(CPU, checkpoints=tmp_path)), trained(Run(CPU)))


@pytest.mark.parametrize("device", DEVICES)
def test_the_small_network_learns_a_few_pictures_by_heart(rendered, weights, device, monkeypatch):
    monkeypatch.setattr(rendered, "numbers", lambda: [0, 1, 2, 3])
    preset, run = replace(Preset.named("small", ("rotation",), steps=110), batch=4), Run(torch.device(device))
    network = starting_network(rendered, preset, run, weights)
    fit(network, rendered, [], preset, run)
    detector = Detector(PoseModel(new_card("small", preset.architecture, []), network, rendered.linkage), run.device)
    tally = Tally(rendered.linkage, 0.5, ["network"])
    for example in map(rendered.read, range(4)):
        [seen] = detector([example.picture], example.camera)
        tally.add(example, seen.detections)
        assert iou(seen.mask > 0, example.mask > 0) > 0.8
    scores = tally.scores()
    assert scores["detected_rate"] >= 80
    assert scores["network"]["translation_mm"] < 8
    assert scores["network"]["centre_line_deg"] < 12
