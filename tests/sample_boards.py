"""Photographs of calibration boards, through a known lens on a known mount."""

import cv2
import numpy as np

from endolab.calibration.transforms import inverse, of_twist

MATRIX, DISTORTION = np.array([[520.0, 0, 325], [0, 520, 236], [0, 0, 1]]), np.array([-0.2, 0.05, 0, 0, 0])
MARKER_FROM_CAMERA = of_twist(np.array([10, 180, -200, 0.4, -0.9, 2]))
PRINTS = {
    "chessboard:8x6:5": np.kron(np.indices((7, 9)).sum(axis=0) % 2 * 255, np.ones((50, 50))).astype(np.uint8),
    "charuco:9x7:5:3.6:4X4_250": cv2.aruco.CharucoBoard(
        (9, 7), 5, 3.6, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)
    ).generateImage((450, 350)),
}


def photograph(folder, board):
    """Each pixel's ray is followed to the print, which has ten pixels to a millimetre. Some views are upside down."""
    random, places = np.random.default_rng(1), np.mgrid[:640, :480].T.reshape(-1, 1, 2).astype(np.float32)
    rays = np.column_stack([cv2.undistortPoints(places, MATRIX, DISTORTION)[:, 0], np.ones(len(places))])
    for number in range(9):
        twist = random.uniform(-1, 1, 6) * (9, 6, 8, 0.5, 0.5, 0.2) + (0, 0, 70, 0, 0, 0)
        camera_from_board = of_twist(twist) @ of_twist(np.array([0, 0, 0, 0, 0, np.pi * (number % 3 == 1)]))
        hits = rays @ np.linalg.inv(camera_from_board[:3, [0, 1, 3]]).T
        on_print = (10 * hits[:, :2] / hits[:, 2:] + (224.5, 174.5)).reshape(480, 640, 2).astype(np.float32)
        cv2.imwrite(
            str(folder / f"view{number}.png"),
            cv2.remap(cv2.blur(PRINTS[board], (3, 3)), on_print, None, cv2.INTER_LINEAR, borderValue=255),
        )
        world_from_board = of_twist(random.normal(size=6) * 0.3 + (0, 0, -1500, 0, 0, 0))
        np.savetxt(folder / f"scope.{number}.txt", world_from_board @ inverse(MARKER_FROM_CAMERA @ camera_from_board))
        np.savetxt(folder / f"plate.{number}.txt", world_from_board @ of_twist(np.array([40, 5, 9, 1, 0, 0.0])))
