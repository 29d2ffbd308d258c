"""Rigid transforms as 4×4 arrays, one or a stack. A twist is three of shift and then three of turn, in radians."""

import numpy as np
from scipy.spatial.transform import Rotation

Transform = np.ndarray
_ROUNDING = 5e-3


def assembled(rotation: np.ndarray, translation: np.ndarray) -> Transform:
    transform = np.zeros((*translation.shape[:-1], 4, 4))
    transform[..., :3, :3], transform[..., :3, 3], transform[..., 3, 3] = rotation, translation, 1
    return transform


def of_twist(twist: np.ndarray) -> Transform:
    """A turn about the origin, then a shift."""
    turns = Rotation.from_rotvec(twist[..., 3:].reshape(-1, 3)).as_matrix()
    return assembled(turns.reshape(*twist.shape[:-1], 3, 3), twist[..., :3])


def twist_of(transform: Transform) -> np.ndarray:
    turns = Rotation.from_matrix(transform[..., :3, :3].reshape(-1, 3, 3)).as_rotvec()
    return np.concatenate([transform[..., :3, 3], turns.reshape(*transform.shape[:-2], 3)], -1)


def of_quaternion(scalar_last: np.ndarray, translation: np.ndarray) -> Transform:
    return assembled(
        Rotation.from_quat(scalar_last.reshape(-1, 4)).as_matrix().reshape(*translation.shape, 3), translation
    )


def inverse(a_from_b: Transform) -> Transform:
    back = np.swapaxes(a_from_b[..., :3, :3], -1, -2)
    return assembled(back, -(back @ a_from_b[..., :3, 3:])[..., 0])


def moved(a_from_b: Transform, points: np.ndarray) -> np.ndarray:
    return points @ a_from_b[:3, :3].T + a_from_b[:3, 3]


def scaled(transform: Transform, factor: float) -> Transform:
    """The same transform in another unit of length."""
    return assembled(transform[..., :3, :3], transform[..., :3, 3] * factor)


def reordered(transform: Transform, turn: int) -> Transform:
    """What it would be if its quaternion had been read in the other order: 1 if the file has the scalar last."""
    quaternions = Rotation.from_matrix(transform[..., :3, :3]).as_quat()
    return of_quaternion(np.roll(quaternions, turn, axis=-1), transform[..., :3, 3])


def cross_matrix(vectors: np.ndarray) -> np.ndarray:
    matrix = np.zeros((*vectors.shape, 3))
    matrix[..., 2, 1], matrix[..., 0, 2], matrix[..., 1, 0] = np.moveaxis(vectors, -1, 0)
    return matrix - np.swapaxes(matrix, -1, -2)


def adjoint(a_from_b: Transform) -> np.ndarray:
    """Takes a small twist in frame b to the same motion in frame a."""
    matrix = np.zeros((*a_from_b.shape[:-2], 6, 6))
    matrix[..., :3, :3] = matrix[..., 3:, 3:] = a_from_b[..., :3, :3]
    matrix[..., :3, 3:] = cross_matrix(a_from_b[..., :3, 3]) @ a_from_b[..., :3, :3]
    return matrix


def is_rigid(transform: Transform) -> np.ndarray:
    """To within the rounding of a printed matrix."""
    rotation = np.nan_to_num(transform[..., :3, :3]).clip(-2, 2)
    is_orthonormal = np.abs(rotation @ np.swapaxes(rotation, -1, -2) - np.eye(3)).max((-1, -2)) < _ROUNDING
    has_last_row = np.abs(transform[..., 3, :] - (0, 0, 0, 1)).max(-1) < _ROUNDING
    return is_orthonormal & has_last_row & (np.linalg.det(rotation) > 0) & np.isfinite(transform).all((-1, -2))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(lengths(vectors), 1e-12)[..., None]


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
