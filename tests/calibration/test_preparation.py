import cv2
import numpy as np
import pytest
from sample_boards import DISTORTION, MARKER_FROM_CAMERA, MATRIX, PRINTS, photograph

from endolab.calibration.boards.board import Board
from endolab.calibration.camera import Camera
from endolab.calibration.camera_files import read_camera, write_camera
from endolab.calibration.pivot import calibrate_pivot
from endolab.calibration.transforms import inverse, of_twist, scaled
from endolab.core.errors import UserError


@pytest.mark.parametrize("board", PRINTS)
def test_intrinsics_and_then_the_mount(endolab, tmp_path, board):
    photograph(tmp_path, board)
    found = endolab("calibrate", "camera", tmp_path, "--board", board, "-o", tmp_path / "camera.yaml", "--json").json
    assert (len(found["views"]), found["error"] < 0.3) == (9, True)
    assert read_camera(tmp_path / "camera.yaml").matrix == pytest.approx(MATRIX, abs=5)
    storage = cv2.FileStorage(str(tmp_path / "camera.yaml"), cv2.FILE_STORAGE_READ)
    assert storage.getNode("distortion_coefficients").mat()[0, 0] == pytest.approx(-0.2, abs=0.02)

    command = (
        "calibrate",
        "board",
        tmp_path,
        "--board",
        board,
        "--camera",
        tmp_path / "camera.yaml",
        "--endoscope",
        "scope",
    )
    mount = endolab(*command, "--board-tool", "plate", "--json").json
    assert np.array(mount["marker_from_camera"]) == pytest.approx(MARKER_FROM_CAMERA, abs=0.7)
    assert "no calibration" in endolab(*command).err
    write_camera(
        tmp_path / "camera.yaml", Camera(MATRIX * [[1.2, 1, 1], [1, 1.2, 1], [1, 1, 1]], DISTORTION, (640, 480)), 0
    )
    assert "intrinsics do not fit" in endolab(*command, "--board-tool", "plate").err


@pytest.mark.parametrize(
    "text", ["chessboard:9x6", "charuco:9x6:5", "charuco:9x6:5:6", "charuco:9x6:5:4:nope", "dots:9x6:5"]
)
def test_a_bad_board_is_refused(text):
    with pytest.raises(UserError, match=text):
        Board.described(text)


def pivoting(swing):
    turns = np.random.default_rng(0).uniform(-1, 1, (40, 6)) * (0, 0, 0, *swing)
    return (
        of_twist(np.array([100, -50, -1800, 0, 0, 0.0]))
        @ of_twist(turns)
        @ of_twist(np.array([12, -3, -180, 0, 0, 0.0]))
    )


def test_pivoting_finds_the_tip_past_a_lost_sample(endolab, tmp_path):
    np.savetxt(tmp_path / "poses.txt", np.vstack([*pivoting((0.5, 0.5, 1)), np.zeros((4, 4))]))
    found = endolab("calibrate", "pivot", tmp_path / "poses.txt", "--json").json
    assert (found["tip"], found["residual"], found["samples"]) == (
        pytest.approx([-12, 3, 180]),
        pytest.approx(0, abs=1e-6),
        40,
    )


@pytest.mark.parametrize(
    ("poses", "cause"),
    [
        (pivoting((0.5, 0, 0)), "one axis"),
        (inverse(pivoting((0.5, 0.5, 1))), "inverted"),
        (scaled(pivoting((0.5, 0.5, 1)), 10), "units"),
    ],
)
def test_a_pivot_that_cannot_be_right_is_named(poses, cause):
    with pytest.raises(UserError, match=cause):
        calibrate_pivot(poses)
