"""The independent ways in which an instrument moves. Two jaws become one opening, so that they never cross."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..transforms import lengths
from .chain import Joint
from .linkage import GRIPPER
from .mesh import Mesh

_IN_LINE_MM = 0.3
_PARALLEL = 0.999
_WIDEST_OPENING = float(np.radians(120))
_NAMES_A_JAW = re.compile("jaw|grip", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Freedom:
    name: str
    limits: tuple[float, float]
    drives: dict[str, float]
    """How far one unit of it moves each of the file's joints."""


def are_in_line(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two screws turn about the same line."""
    alike = one[3:] @ other[3:]
    return bool(abs(alike) > _PARALLEL and lengths(one[:3] - np.sign(alike) * other[:3]) < _IN_LINE_MM)


def freedoms_of(
    joints: Sequence[Joint], screws: np.ndarray, parents: np.ndarray, meshes: Mapping[int, Mesh], scale: float
) -> list[Freedom]:
    """`meshes` are by body."""
    own = {}
    for joint in joints:
        per_unit = scale if joint.is_sliding else 1.0
        limits = (joint.limits[0] * per_unit, joint.limits[1] * per_unit)
        own[joint.driver] = Freedom(joint.driver, limits, {joint.driver: 1 / per_unit})
    last = [place for place in range(len(joints)) if place + 1 in meshes and place + 1 not in parents]
    for pair in map(list, combinations(last, 2)):
        if parents[pair[0]] == parents[pair[1]] and abs(screws[pair[0], 3:] @ screws[pair[1], 3:]) > _PARALLEL:
            jaws, carrier = [joints[place] for place in pair], parents[pair[0]] - 1
            signs = _opening_signs(screws[pair], [meshes[place + 1] for place in pair])
            is_swung_by_carrier = carrier >= 0 and are_in_line(screws[carrier], screws[pair[0]])
            others = [one for name, one in own.items() if name not in (jaws[0].driver, jaws[1].driver)]
            return others + _of_jaws(jaws, signs, is_swung_by_carrier)
    for name in [joints[place].driver for place in last if _NAMES_A_JAW.search(joints[place].driver)][:1]:
        own[name] = Freedom(GRIPPER, own[name].limits, own[name].drives)
    return list(own.values())


def _opening_signs(screws: np.ndarray, jaws: Sequence[Mesh]) -> np.ndarray:
    """Which way each joint takes its jaw's far half from the other's."""
    ends = []
    for screw, jaw in zip(screws, jaws, strict=True):
        reach = lengths(screw[:3] + np.cross(screw[3:], jaw.vertices))
        ends.append(jaw.vertices[reach > reach.max() / 2].mean(axis=0))
    speeds = screws[:, :3] + np.cross(screws[:, 3:], ends)
    return np.where(speeds @ (ends[0] - ends[1]) * (1, -1) >= 0, 1.0, -1.0)


def _of_jaws(jaws: Sequence[Joint], signs: np.ndarray, is_swung_by_carrier: bool) -> list[Freedom]:
    rates = [float(sign * jaw.ratio) for sign, jaw in zip(signs, jaws, strict=True)]
    widest = sum(max(rate * limit for limit in jaw.limits) for rate, jaw in zip(rates, jaws, strict=True))
    limits = (0.0, min(widest, _WIDEST_OPENING))
    if jaws[0].driver == jaws[1].driver:
        return [Freedom(GRIPPER, limits, {jaws[0].driver: 1 / (sum(rates) or 1)})]
    opening = Freedom(GRIPPER, limits, {jaw.driver: 0.5 / rate for rate, jaw in zip(rates, jaws, strict=True)})
    furthest = min(abs(limit) for jaw in jaws for limit in jaw.limits)
    swing = Freedom("swing", (-furthest, furthest), {jaws[0].driver: 1 / rates[0], jaws[1].driver: -1 / rates[1]})
    return [opening] if is_swung_by_carrier or not furthest else [swing, opening]
