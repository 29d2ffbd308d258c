import json

import cv2
import numpy as np
import pytest
from sample_poses import CAMERA, URDF, drawn, write_equipment
from sample_rods import iou

from endolab.calibration.fitting.ambiguity import HIDDEN, POOR, SPIN
from endolab.calibration.fitting.fitter import Fitter
from endolab.calibration.instruments.linkage import Linkage, Pose
from endolab.calibration.instruments.loading import load_linkage, load_model
from endolab.calibration.poses.describing import described
from endolab.calibration.poses.scoring import errors_between
from endolab.calibration.rendering.placing import place
from endolab.calibration.setup import InstrumentSetup, Shape
from endolab.calibration.silhouette import Silhouette
from endolab.calibration.transforms import of_twist
from endolab.calibration.views import Aperture
from endolab.core.raster import pieces_of

WHOLE = Aperture.whole(CAMERA.frame)
SIDEWAYS = of_twist(np.array([5, 0, 75, 0, 1.0, 0])) @ of_twist(np.array([0, 0, 0, 0, 0, 0.4]))
OPEN = Pose(SIDEWAYS, np.array([0.3, -0.2, 0.9]))
MIMICKING = URDF.replace(
    '<child link="lower"/>', '<child link="lower"/><mimic joint="upper" multiplier="-1" offset="0"/>'
)
ON_AN_ARM = URDF.replace(
    '<link name="shaft">',
    """<link name="arm"><visual><geometry><box size="0.5 0.1 0.1"/></geometry></visual></link>
    <joint name="insertion" type="prismatic"><parent link="arm"/><child link="shaft"/>
    <origin xyz="0.1 0.3 0" rpy="0 0 1"/>
    <axis xyz="1 0 0"/><limit lower="0" upper="0.2" effort="1" velocity="1"/></joint><link name="shaft">""",
)


@pytest.fixture(scope="module")
def fitter(equipment):
    return Fitter(equipment.linkage())


@pytest.mark.parametrize("urdf", [URDF, MIMICKING])
def test_the_written_pose_and_joints_put_the_file_where_the_silhouette_is(tmp_path, urdf):
    equipment = write_equipment(tmp_path, urdf)
    linkage = Linkage.from_bytes(equipment.linkage().to_bytes())
    assert (linkage.freedoms.tolist(), round(linkage.radius, 1)) == (["pitch", "yaw", "gripper"], 4.0)
    label = described(linkage, OPEN)
    assert label["joints"]["upper"] == pytest.approx(0.45)
    assert iou(drawn(equipment.source, label), linkage.silhouette(CAMERA, OPEN).mask()) > 0.98


def test_of_a_whole_arm_only_the_instrument_is_posed(tmp_path, fitter):
    linkage = write_equipment(tmp_path, ON_AN_ARM).linkage()
    assert linkage.is_like(fitter.linkage)
    assert linkage.joints_at(OPEN.angles)["insertion"] == 0


@pytest.mark.parametrize(
    "setup",
    [
        InstrumentSetup(mesh="grasper.urdf", tip_link="hinge", joints={"pitch": 0.4, "upper": 0.3, "lower": -0.3}),
        InstrumentSetup(shape=Shape(jaw_length=9, jaw_opening=40)),
    ],
)
def test_a_calibrations_tip_frame_carries_over(equipment, setup):
    linkage, mesh = load_linkage(setup, equipment.source.parent), load_model(setup, equipment.source.parent).mesh
    own = linkage.silhouette(CAMERA, Pose(SIDEWAYS @ linkage.mounted_from_tip, linkage.set_angles)).mask()
    assert iou(own, Silhouette(mesh, CAMERA, SIDEWAYS).mask()) > 0.999


def test_poses_are_found_with_no_start(fitter):
    errors = []
    for seed in range(5):
        [truth], [mask] = place(fitter.linkage, CAMERA, WHOLE, [50, 90], 1, np.random.default_rng(seed))
        fit = fitter.fit(CAMERA, pieces_of(mask), WHOLE)
        assert fit.iou > 0.97
        errors.append(errors_between(fit.pose, truth))
    assert (np.median(errors, axis=0) < (0.6, 0.6)).all()


def test_what_a_mask_leaves_open_is_reported(fitter):
    mask = fitter.linkage.silhouette(CAMERA, OPEN).mask()
    fit = fitter.fit(CAMERA, pieces_of(mask), WHOLE)
    assert fit.pose.angles[2] == pytest.approx(0.9, abs=0.1)
    assert not {HIDDEN, POOR} & set(fit.ambiguities)
    assert SPIN in fit.ambiguities  # its half turn is the same shape
    assert fit.rivals

    behind_tissue = mask & (np.arange(640) < 300)
    assert HIDDEN in fitter.fit(CAMERA, pieces_of(behind_tissue), WHOLE).ambiguities
    across = Pose(SIDEWAYS @ of_twist(np.array([0, 0, 120.0, 0, 0, 0])), OPEN.angles)
    across_all = fitter.linkage.silhouette(CAMERA, across).mask()
    assert HIDDEN in fitter.fit(CAMERA, pieces_of(across_all), WHOLE).ambiguities
    star = cv2.drawMarker(np.zeros((480, 640), np.uint8), (320, 240), 1, cv2.MARKER_STAR, 300, 20) > 0
    assert POOR in fitter.fit(CAMERA, pieces_of(star), WHOLE).ambiguities


def test_the_command_fits_a_round_picture_and_names_what_it_cannot(endolab, equipment, fitter, tmp_path):
    inside = cv2.circle(np.zeros((480, 640), np.uint8), (312, 246), 230, 1, -1) > 0
    mask = fitter.linkage.silhouette(CAMERA, OPEN).mask() & inside
    for name, content in (("round", mask), ("empty", mask & False), ("small", mask[:100])):
        cv2.imwrite(str(tmp_path / f"{name}.png"), content * np.uint8(255))
    masks = [tmp_path / f"{name}.png" for name in ("empty", "round", "small")]
    run = endolab("pose", "fit", equipment.source, *masks, "--camera", equipment.camera_file, "-o", tmp_path / "out")
    assert run.status == 1
    assert "empty.png: The mask has no edge" in run.err
    assert "small.png: The intrinsics are for another resolution" in run.err
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["round.json", "round.png"]
    result = json.loads((tmp_path / "out" / "round.json").read_text())
    assert iou(drawn(equipment.source, result) & inside, mask) > 0.96
    assert iou(cv2.imread(str(tmp_path / "out" / "round.png"), 0) > 0, mask) == pytest.approx(result["iou"])
    assert np.abs(np.array(result["camera_from_tip"])[:3, 3] - OPEN.tip).max() < 1

    again = endolab("pose", "fit", equipment.source, masks[1], "--camera", equipment.camera_file, "-o", tmp_path)
    assert "would replace the masks" in again.err
