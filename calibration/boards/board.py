"""A printed board, and finding it in a picture."""

import re
from dataclasses import dataclass

import cv2
import numpy as np

from ...core.errors import UserError

_SPEC = re.compile(r"(chessboard|charuco):(\d{1,3})[x×](\d{1,3}):(\d+\.?\d*)(?::(\d+\.?\d*)(?::(?:dict_)?(\w+))?)?")
_FEWEST_CORNERS = 12
EXAMPLES = (
    "chessboard:14x10:3 (inner corners, then the square in mm) or charuco:19x26:5:4:4X4_250 (squares, square, "
    "marker, dictionary)"
)


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    on_board: np.ndarray
    pixels: np.ndarray


@dataclass(frozen=True, slots=True)
class Board:
    columns: int
    rows: int
    square: float
    marker: float | None = None
    dictionary: int = 0

    @classmethod
    def described(cls, text: str) -> "Board":
        spec = _SPEC.fullmatch("".join(text.lower().replace(",", ".").split()).replace("mm", ""))
        dictionary = spec and getattr(cv2.aruco, f"DICT_{(spec[6] or '4x4_250').upper()}", None)
        if not spec or dictionary is None or (spec[1] == "charuco") != bool(spec[5]):
            raise UserError(f"“{text}” is not a board. Write {EXAMPLES}.")
        board = cls(int(spec[2]), int(spec[3]), float(spec[4]), float(spec[5]) if spec[5] else None, dictionary)
        if min(board.columns, board.rows) < 3 or not (
            board.square > 0 and (board.marker is None or 0 < board.marker < board.square)
        ):
            raise UserError(f"“{text}” needs at least three corners each way, and markers smaller than its squares.")
        return board

    @property
    def has_a_top(self) -> bool:
        """Without markers, a board turned by half may be found either way up."""
        return self.marker is not None

    def find(self, grey: np.ndarray) -> Sighting | None:
        if self.marker is None:
            return self._find_chessboard(grey)
        # OpenCV changed the pattern of boards with an even number of rows, and a print does not say which it is.
        sightings = (self._find_charuco(grey, is_legacy) for is_legacy in (True, False)[self.rows % 2 :])
        return next(filter(None, sightings), None)

    def _find_chessboard(self, grey: np.ndarray) -> Sighting | None:
        is_found, corners = cv2.findChessboardCornersSB(grey, (self.columns, self.rows), flags=cv2.CALIB_CB_ACCURACY)
        if not is_found:
            is_found, corners = cv2.findChessboardCorners(
                grey,
                (self.columns, self.rows),
                flags=cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK,
            )
            if not is_found:
                return None
            corners = _refined(grey, corners)
        places = np.mgrid[:1, : self.rows, : self.columns].reshape(3, -1).T[:, ::-1] * self.square
        return Sighting(places.astype(np.float32), corners.reshape(-1, 2))

    def _find_charuco(self, grey: np.ndarray, is_legacy: bool) -> Sighting | None:
        pattern = cv2.aruco.CharucoBoard(
            (self.columns, self.rows), self.square, self.marker or 0, cv2.aruco.getPredefinedDictionary(self.dictionary)
        )
        pattern.setLegacyPattern(is_legacy)
        corners, ids, _, _ = cv2.aruco.CharucoDetector(pattern).detectBoard(grey)
        if ids is None or len(ids) < _FEWEST_CORNERS or pattern.checkCharucoCornersCollinear(ids):
            return None
        return Sighting(
            np.array(pattern.getChessboardCorners(), np.float32)[ids.ravel().astype(int)], corners.reshape(-1, 2)
        )


def _refined(grey: np.ndarray, corners: np.ndarray) -> np.ndarray:
    spacing = np.linalg.norm(np.diff(corners.reshape(-1, 2), axis=0), axis=1).min()
    window = max(int(spacing / 4), 2)
    return cv2.cornerSubPix(
        grey, corners, (window, window), (-1, -1), (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.01)
    )
