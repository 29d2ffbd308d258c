"""The random part of a picture's appearance: surfaces and lights."""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from ..transforms import lengths, unit

MAP_SIDE = 128
LIGHT_KINDS = ("spot", "point", "point", "area")
"""The first is the endoscope's own."""
_STEEL = np.array([0.62, 0.62, 0.6])
_ROUGHNESS = 0.25
_SHARE_OF_DARK_SHAFTS = 0.6


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    metal: np.ndarray
    roughness: float
    coating: np.ndarray | None
    """The colour of an insulated shaft."""
    normals: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Light:
    place: np.ndarray
    brightness: np.ndarray
    """That of a white surface which faces it at the tip."""


def surfaces(switches: Collection[str], count: int, random: np.random.Generator) -> list[Surface]:
    if "separately" in switches:
        return [_surface(switches, random) for _ in range(count)]
    return [_surface(switches, random)] * count


def lights(switches: Collection[str], tip: np.ndarray, random: np.random.Generator) -> list[Light]:
    """One of each kind, some of them off."""
    distance = float(lengths(tip))
    places = np.array([(0, -0.05, 0)] * len(LIGHT_KINDS)) * distance
    shares, tints = np.eye(len(LIGHT_KINDS))[0] * 0.8, np.ones((len(LIGHT_KINDS), 3))
    if "lights" in switches:
        places = random.uniform((-0.9, -0.9, -0.4), (0.9, 0.9, 0.3), places.shape) * distance
        places[0] *= 0.15
        shares = random.uniform(0.2, 1, len(shares)) * (random.random(len(shares)) < 0.4)
        shares[0] += random.random() < 0.7 or not shares.any()
        shares *= np.exp(random.uniform(np.log(0.3), np.log(1.4))) / shares.sum()
        tints = np.exp(random.normal(0, 0.08, tints.shape))
    return [Light(place, share * tint) for place, share, tint in zip(places, shares, tints, strict=True)]


def _surface(switches: Collection[str], random: np.random.Generator) -> Surface:
    metal, coating = _STEEL, None
    if "colour" in switches:
        metal = (random.uniform(0.3, 0.9) * np.exp(random.normal(0, 0.1, 3))).clip(0, 1)
        if random.random() < _SHARE_OF_DARK_SHAFTS:
            coating = np.exp(random.uniform(np.log(0.01), np.log(0.15)) + random.normal(0, 0.12, 3))
    roughness = random.uniform(0.03, 0.7) if "gloss" in switches else _ROUGHNESS
    return Surface(metal, roughness, coating, _normal_map(switches, random))


def _normal_map(switches: Collection[str], random: np.random.Generator) -> np.ndarray:
    heights = np.zeros((MAP_SIDE, MAP_SIDE), np.float32)
    if "scratches" in switches:
        for _ in range(random.integers(0, 40)):
            start = random.integers(0, MAP_SIDE, 2)
            stop = start + random.normal(0, MAP_SIDE / 6, 2).astype(int)
            cv2.line(heights, start.tolist(), stop.tolist(), (-random.uniform(0.2, 1.2),))
    if "bumps" in switches:
        cells = int(random.integers(6, 32))
        coarse = random.normal(0, random.uniform(0, 0.3) * MAP_SIDE / cells, (cells, cells)).astype(np.float32)
        heights += cv2.resize(coarse, heights.shape, interpolation=cv2.INTER_CUBIC)
    down, across = np.gradient(heights)
    return unit(np.dstack([-across, -down, np.ones_like(heights)])) / 2 + 0.5
