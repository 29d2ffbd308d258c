import json
from pathlib import Path

import cv2
import numpy as np
import pytest
import trimesh

from endolab.calibration.camera_files import read_camera
from endolab.calibration.contour_files import read_outlines
from endolab.calibration.instruments.loading import load_model
from endolab.calibration.setup import InstrumentSetup, Shape, read_setup, write_setup
from endolab.core.errors import UserError

MATRIX, DISTORTION = np.array([[500.0, 0, 320], [0, 501, 240], [0, 0, 1]]), np.array([-0.2, 0.05, 0.001, 0.002])
ROS = "image_width: {width}\nimage_height: 480\ncamera_matrix:\n  data: [500, 0, 320, 0, 501, 240, 0, 0, 1]\n"
ROS += "distortion_model: {model}\ndistortion_coefficients:\n  data: [-0.2, 5e-2, 0.001, 0.002]\n"


@pytest.mark.parametrize("suffix", [".yml", ".xml", ".json"])
def test_cameras_as_opencv_writes_them(tmp_path, suffix):
    storage = cv2.FileStorage(str(tmp_path / f"camera{suffix}"), cv2.FILE_STORAGE_WRITE)
    for name, value in {
        "M1": 2 * MATRIX - np.diag([0, 0, 1]),
        "D1": DISTORTION,
        "M2": MATRIX,
        "D2": DISTORTION,
    }.items():
        storage.write(name, value)
    storage.release()
    with pytest.raises(UserError, match=r"2 cameras.*camera_number"):
        read_camera(tmp_path / f"camera{suffix}")
    camera = read_camera(tmp_path / f"camera{suffix}", 1)
    assert (camera.matrix.tolist(), camera.distortion.tolist(), camera.size) == (
        MATRIX.tolist(),
        DISTORTION.tolist(),
        None,
    )


@pytest.mark.parametrize(
    ("text", "size", "is_fisheye"),
    [
        (ROS.format(width=640, model="plumb_bob"), (640, 480), False),
        (ROS.format(width=0, model="equidistant"), None, True),
        (
            "Width: 640\nHeight: 480\nCamera-0-F: 500 501 // focal\nCamera-0-C: 320 240\nCamera-0-K: "
            "-0.2 0.05 0.001 0.002",
            (640, 480),
            False,
        ),
    ],
)
def test_ros_and_endovis(tmp_path, text, size, is_fisheye):
    (tmp_path / "camera.txt").write_text(text, encoding="utf-8-sig")
    camera = read_camera(tmp_path / "camera.txt")
    assert (camera.matrix.tolist(), camera.distortion.tolist()) == (MATRIX.tolist(), DISTORTION.tolist())
    assert (camera.size, camera.is_fisheye) == (size, is_fisheye)


@pytest.mark.parametrize(("suffix", "scale"), [(".STL", 1), (".obj", 1), (".ply", 1), (".glb", 0.001), (".dae", 0.001)])
def test_models_come_out_in_millimetres(tmp_path, suffix, scale):
    (tmp_path / f"box{suffix}").write_bytes(
        as_bytes(trimesh.creation.box((3, 4, 50)).apply_scale(scale).export(file_type=suffix[1:].lower()))
    )
    mesh = load_model(InstrumentSetup(mesh=f"box{suffix}"), tmp_path).mesh
    assert (mesh.size, len(mesh.vertices)) == (pytest.approx([3, 4, 50], rel=1e-4), 8)


def test_a_step_file_keeps_its_own_unit_and_axes():
    """The rod is 0.2 inches across, and runs two inches back along z."""
    mesh = load_model(InstrumentSetup(mesh="rod-in-inches.step", units="mm"), Path(__file__).parent).mesh
    assert mesh.vertices.min(axis=0) == pytest.approx([-2.54, -2.54, -50.8], abs=0.01)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def test_a_camera_with_no_size_is_still_held_against_the_video(tmp_path):
    (tmp_path / "camera.yaml").write_text(ROS.format(width=0, model="plumb_bob"))
    with pytest.raises(UserError, match="another resolution"):
        read_camera(tmp_path / "camera.yaml").for_video((320, 240))


def test_a_ply_may_mix_triangles_and_larger_polygons(tmp_path):
    header = "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n"
    header += "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
    (tmp_path / "roof.ply").write_text(header + "0 0 0\n4 0 0\n4 4 0\n0 4 0\n2 2 9\n4 0 1 2 3\n3 0 1 4\n")
    assert load_model(InstrumentSetup(mesh="roof.ply"), tmp_path).triangles == 3


def test_joints_mimics_and_package_paths(tmp_path):
    (tmp_path / "tool" / "urdf").mkdir(parents=True)
    trimesh.creation.box(bounds=[(0, 0, 0), (0.01, 1e-6, 0.001)]).export(tmp_path / "tool" / "jaw.stl")
    jaw = '<link name="{0}"><visual><geometry><mesh filename="package://tool/jaw.stl"/></geometry></visual></link>'
    jaw += '<joint name="{0}" type="revolute"><parent link="base"/><child link="{0}"/>'
    jaw += '<origin xyz="0 0 0.05"/><axis xyz="0 0 1"/>'
    jaw += '<limit lower="-1" upper="1" effort="1" velocity="1"/>{1}</joint>'
    jaws = jaw.format("left", '<mimic joint="right" multiplier="-1"/>') + jaw.format("right", "")
    (tmp_path / "tool/urdf/tool.urdf").write_text(f'<robot name="tool"><link name="base"/>{jaws}</robot>')
    setup = InstrumentSetup(mesh="tool/urdf/tool.urdf", joints={"right": np.pi / 6})
    vertices = load_model(setup, tmp_path).mesh.vertices
    assert (vertices.min(axis=0), vertices.max(axis=0)) == (
        pytest.approx([0, -5, 50], abs=0.01),
        pytest.approx([8.66, 5, 51], abs=0.01),
    )
    assert load_model(setup.but(tip_link="right"), tmp_path).mesh.vertices.max(axis=0) == pytest.approx(
        [10, 0, 1], abs=0.01
    )
    with pytest.raises(UserError, match="no joint “wrist”"):
        load_model(setup.but(joints={"wrist": 1}), tmp_path)


def test_forceps_from_dimensions_end_at_the_origin(tmp_path):
    mesh = load_model(InstrumentSetup(shape=Shape(diameter=4, length=80, jaw_length=10, jaw_opening=60)), tmp_path).mesh
    assert (mesh.vertices[:, 2].min(), mesh.vertices[:, 2].max()) == pytest.approx((-80, 0))
    assert mesh.shaft_direction == pytest.approx([0, 0, -1], abs=0.01)


def test_a_job_is_written_as_it_was_read(job, tmp_path):
    setup = read_setup(job)
    for takes in (
        setup.recording,
        [*setup.recording, setup.recording[0].but(video="b.mp4", held_out=True, time_offset=0.1)],
    ):
        write_setup(tmp_path / "again.toml", setup.but(recording=takes))
        assert read_setup(tmp_path / "again.toml") == setup.but(recording=takes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mount_eror_mm = 1", "mount_eror_mm: there is no such key"),
        ("mount_error_mm = -1", "mount_error_mm"),
        ('video = "a"\ntime_offset = "soon"', "time_offset"),
        ("[endoscope]\nmarker_from_camera = [[1,0,0,0],[0,1,0,0],[0,0,1,0],[5,6,7,1]]", "transposed"),
        ("[endoscope]\nmarker_from_camera = [[2,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]", "not a rotation"),
        ("camera = ", "not valid TOML"),
    ],
)
def test_a_bad_job_names_its_key(tmp_path, text, cause):
    (tmp_path / "job.toml").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_setup(tmp_path / "job.toml")


def test_a_job_takes_the_tools_contours_from_any_contour_file(tmp_path):
    def write(picture, *labels):
        shapes = [{"label": name, "points": [[x, 0], [9, 0], [9, 9]]} for x, name in enumerate(labels)]
        (tmp_path / f"{picture}.json").write_text(json.dumps({"shapes": shapes}))

    write("case_7", "hook", "Grasper")
    [(frame, [piece])] = read_outlines(tmp_path, (64, 48), "grasper").items()
    assert (frame, piece.outline[0]) == (7, (0.5, -0.5))
    write("other_8", "grasper")
    with pytest.raises(UserError, match="several videos: case, other"):
        read_outlines(tmp_path, (64, 48), "grasper")
