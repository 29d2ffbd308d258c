import contextlib
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sample_poses import CAMERA
from sample_rods import iou

from endolab.calibration.framing import Framing
from endolab.calibration.instruments.linkage import Pose
from endolab.calibration.poses.data_set import DataSet
from endolab.calibration.poses.detections import Detection
from endolab.calibration.poses.examples import Truth, box_around
from endolab.calibration.poses.identities import Identities
from endolab.calibration.poses.refining import Refiner
from endolab.calibration.poses.scoring import Tally, errors_between
from endolab.calibration.poses.smoothing import smoothed
from endolab.calibration.transforms import is_rigid, of_twist
from endolab.calibration.views import Aperture

WHOLE = Aperture.whole(CAMERA.frame)
LEFT = Pose(of_twist(np.array([6, -8, 70, 0, 1.0, 0])), np.array([0.3, -0.2, 0.9]))
FROM_BELOW = Pose(of_twist(np.array([-12, -22, 85, 1.1, 0, 0])), np.array([-0.3, 0.1, 0.5]))


def nudged(pose, *twist):
    return Pose(pose.camera_from_tip @ of_twist(np.array(twist, float)), pose.angles * 0)


def test_errors_ignore_the_spin():
    assert errors_between(nudged(LEFT, 3, 0, 4, 0, 0, 2), LEFT) == pytest.approx((5, 0))
    assert errors_between(nudged(LEFT, 0, 0, 0, 0.1, 0, 0), LEFT) == pytest.approx((0, np.degrees(0.1)))


def test_map_is_cocos_at_half_overlap(equipment):
    random, tally, truths, guesses = np.random.default_rng(0), Tally(equipment.linkage(), 0.5, []), [], []
    for picture in range(100):
        mask, (left, top) = np.zeros((60, 60), np.uint8), random.integers(0, 30, 2)
        mask[top : top + 20, left : left + 25] = 1
        found = [
            Detection(random.random(), box_around(mask) + np.tile(random.normal(0, 4, 2), 2), LEFT)
            for _ in range(random.integers(0, 3))
        ]
        tally.add(Truth(mask, [None], CAMERA, Aperture.whole((60, 60))), found)
        common = {"image_id": picture, "category_id": 1}
        truths.append(common | {"id": picture + 1, "bbox": [left - 0.5, top - 0.5, 25, 20], "area": 500, "iscrowd": 0})
        guesses += [common | {"bbox": [*one.box[:2], 25, 20], "score": one.confidence} for one in found]
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO()
        coco.dataset = {
            "info": {},
            "images": [{"id": n} for n in range(100)],
            "annotations": truths,
            "categories": [{"id": 1}],
        }
        coco.createIndex()
        oracle = COCOeval(coco, coco.loadRes(guesses), "bbox")
        oracle.evaluate(), oracle.accumulate(), oracle.summarize()
    scores = tally.scores()
    assert scores["map"] == pytest.approx(100 * oracle.stats[1], abs=1)
    assert 0 < scores["detected_rate"] < 60
    assert scores["detected_rate"] + scores["false_detections"] == sum(one["score"] >= 0.5 for one in guesses)


def test_two_crossing_instruments_are_refined_from_one_small_mask(equipment):
    linkage, framing, truths = equipment.linkage(), Framing(CAMERA, WHOLE, 160), [LEFT, FROM_BELOW]
    masks = [linkage.silhouette(CAMERA, pose).mask() for pose in truths]
    assert iou(*masks) > 0.05
    field = framing.example(np.zeros((480, 640, 3), np.uint8), masks, truths).coverage / 255 - 0.5
    guesses = [
        Detection(
            0.9, box_around(linkage.silhouette(framing.camera, pose).mask()), nudged(pose, 2, -1.5, 3, 0.08, 0.08, 1)
        )
        for pose in truths
    ]
    refined = Refiner(linkage)(framing.camera, framing.aperture, field, guesses, [None, None])
    for one, truth in zip(refined, truths, strict=True):
        assert (np.array(errors_between(one.fit.pose, truth)) < np.array(errors_between(one.pose, truth)) / 3).all()


def test_smoothing_lessens_noise_ignores_a_wild_frame_and_does_not_lag():
    random = np.random.default_rng(0)
    times = np.cumsum(random.uniform(0.02, 0.05, 200))
    twists = np.column_stack(
        [20 * np.sin(times), 5 * times - 15, 80 + 10 * np.cos(times), 0.3 * np.sin(times), 1 + 0 * times, 0 * times]
    )
    truth = Pose(of_twist(twists), np.zeros((200, 1)))
    noisy = of_twist(twists + random.normal(0, (0, 0, 0, 0.03, 0.03, 0), twists.shape))
    noisy[:, :3, 3] *= random.normal(1, 0.02, (200, 1))
    noisy[100, :3, 3] *= 1.5
    noisy[::7] = noisy[::7] @ of_twist(np.array([0, 0, 0, 0, 0, np.pi]))
    result = smoothed(times, Pose(noisy, truth.angles), 0.15)
    before, after = (np.array(errors_between(pose, truth)) for pose in (Pose(noisy, truth.angles), result))
    assert (np.median(after, axis=1) < 0.5 * np.median(before, axis=1)).all()
    assert after[0, 100] < 2
    assert is_rigid(result.camera_from_tip).all()
    assert np.abs(errors_between(smoothed(times, truth, 0.15), truth)).max() < 0.35
    assert smoothed(times * 100, Pose(noisy, truth.angles), 0.15).camera_from_tip == pytest.approx(noisy)


def test_instruments_keep_their_numbers_through_an_absence():
    identities, (left, below) = Identities(), (Detection(0.9, np.zeros(4), pose) for pose in (LEFT, FROM_BELOW))
    numbers = []
    for time, found in enumerate([[left], [below, left], [], [below], [left, replace(below, confidence=1)]]):
        found = identities.numbered(found)
        identities.remember(found, time)
        numbers.append([one.instrument for one in found])
    assert numbers == [[1], [2, 1], [], [2], [1, 2]]


def test_a_calibrated_recording_is_exported_with_true_poses(endolab, scene, tmp_path):
    run = endolab("pose", "export", scene.job, "-o", tmp_path / "real", "--rate", 2, "--side", 200, "--json")
    data = DataSet(tmp_path / "real")
    labels = [json.loads(path.read_text()) for path in sorted((data.folder / "labels").iterdir())]
    frames = [label["frame"] for label in labels]
    assert 30 < run.json["pictures"] == len(frames)
    assert 85 not in frames  # when the marker was hidden
    found = np.array([label["instruments"][0]["camera_from_instrument"] for label in labels])
    assert np.linalg.norm((found - scene.camera_from_tip[frames])[:, :3, 3], axis=1).mean() < 0.5
    example = data.read(3)
    assert (
        iou(data.linkage.silhouette(data.camera, example.poses[0]).mask() & data.aperture.mask, example.mask > 0) > 0.95
    )
    greyness = np.ptp(example.picture, axis=2)
    assert greyness[example.mask > 0].mean() < 0.5 * greyness[(example.mask == 0) & data.aperture.mask].mean()
    assert "not empty" in endolab("pose", "export", scene.job, "-o", tmp_path / "real").err
