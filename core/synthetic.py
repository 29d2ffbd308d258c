"""Draws videos that look like an endoscopic submucosal dissection, with known activities. For the demo."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from .clock import format_time
from .labels import Region
from .video.writer import video_writer

RATE = 15
SIZE = (768, 432)
REGION = Region(224, 12, 520, 408)
_MARGIN = 40
_CENTRE = np.array([REGION.width / 2, REGION.height / 2 - 10])
_APERTURE = np.array(
    [(0.14, 0), (0.86, 0), (1, 0.14), (1, 0.86), (0.86, 1), (0.14, 1), (0, 0.86), (0, 0.14)], np.float32
) * np.array(REGION[2:], np.float32)
_LESION = np.array([110.0, 80.0])
_STEEL, _SHEATH, _DYE, _BURN = (185, 190, 198), (40, 46, 58), (70, 120, 190), (238, 226, 200)


class _Scene:
    """The tissue keeps what is done to it, as a real case does. Instruments are drawn over it for each frame."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.tissue = mucosa(random)
        self.picture: np.ndarray = self.tissue.astype(np.uint8)
        self.sway = np.zeros(2)
        self.outline = np.zeros((0, 2))

    def look(self, seconds: float, unrest: float = 1.0) -> None:
        self.sway = (
            (unrest * 7 * np.sin(seconds * np.array([1.3, 0.9]) * unrest + (0, 1))).round().clip(-_MARGIN, _MARGIN)
        )
        left, top = (_MARGIN - self.sway).astype(int)
        self.picture = self.tissue[top : top + REGION.height, left : left + REGION.width].astype(np.uint8)

    def stain(self, place: np.ndarray, radius: int, colour: tuple[int, int, int], strength: float) -> None:
        x, y = (place + _MARGIN).astype(int)
        patch = self.tissue[y - radius : y + radius + 1, x - radius : x + radius + 1]
        bell = cv2.getGaussianKernel(2 * radius + 1, radius / 3.4)
        weight = (strength * bell * bell.T / bell.max() ** 2)[..., None]
        patch[:] = patch + weight * (np.array(colour) - patch)

    def instrument(
        self, entry: tuple[float, float], tip: np.ndarray, colour: tuple[int, int, int], width: float, point: float
    ) -> None:
        """A tapering shaft from beyond the picture's edge, with a thin metal point."""
        base, tip = np.array(entry) * (REGION.width, REGION.height), tip + self.sway
        along = (tip - base) / np.linalg.norm(tip - base)
        across, end = np.array([-along[1], along[0]]), tip - along * point
        cv2.line(self.picture, _pixel(end), _pixel(tip), _STEEL, 4, cv2.LINE_AA)
        for share in np.linspace(1, 0.1, 10):
            corners = np.array(
                [
                    base + across * width * share,
                    end + across * width * share * 0.45,
                    end - across * width * share * 0.45,
                    base - across * width * share,
                ]
            )
            shade = [min(255.0, part * (1.25 - 0.6 * share) + 45 * (1 - share)) for part in colour]
            cv2.fillConvexPoly(self.picture, corners.round().astype(np.int32), shade, cv2.LINE_AA)
            self.outline = corners if share == 1 else self.outline


def _pixel(point: np.ndarray) -> tuple[int, int]:
    return round(point[0]), round(point[1])


def _on_lesion(turns: float, scale: float = 1.0) -> np.ndarray:
    return _CENTRE + scale * _LESION * (np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns))


def _marking(scene: _Scene, seconds: float, done: float) -> None:
    dab = abs(np.sin(np.pi * done * 10))
    if dab < 0.35:
        scene.stain(_on_lesion(round(done * 10) / 10), 9, _BURN, 0.8)
    scene.instrument((0.1, 1.15), _on_lesion(done) + dab * np.array([-22, 34]), (225, 200, 70), 40, 10)


def _injection(scene: _Scene, seconds: float, done: float) -> None:
    place = _on_lesion(int(done * 3) / 3, 0.45)
    scene.stain(place, 130, _DYE, 0.025)
    scene.instrument((0.85, 1.15), place + 3 * np.sin(seconds * 2), (235, 235, 228), 34, 42)


def _incision(scene: _Scene, seconds: float, done: float) -> None:
    place = _on_lesion(done, 1.2)
    scene.stain(place, 17, _BURN, 0.5)
    scene.stain(place, 9, (120, 30, 40), 0.8)
    scene.instrument((1.1, 0.85), place + 5 * np.sin(seconds * 9), (40, 135, 105), 42, 16)


def _second_injection(scene: _Scene, seconds: float, done: float) -> None:
    place = _on_lesion(0.42, 1.0)
    scene.stain(place, 70, (50, 150, 215), 0.04)
    scene.instrument((-0.1, 0.95), place + 3 * np.sin(seconds * 2), (235, 235, 228), 34, 42)


def _installation(scene: _Scene, seconds: float, done: float) -> None:
    scene.look(seconds, unrest=4)
    scene.picture = cv2.blur(scene.picture, (17, 17))
    for side in (-1, 1):
        tip = _CENTRE + np.array([side * (120 + 50 * np.sin(seconds * 3)), -20 + 60 * np.cos(seconds * 2.3 + side)])
        scene.instrument((0.5 + 0.45 * side, -0.2), tip, _STEEL, 80, 0)


def _dissection(scene: _Scene, seconds: float, done: float) -> None:
    front = _CENTRE + np.array([75 * np.sin(seconds * 2.6), 70 - 110 * done])
    scene.stain(front, 30, (150, 200, 225), 0.45)
    scene.instrument(
        (-0.12, 0.5), _CENTRE + np.array([-20, -5 - 70 * done + 5 * np.sin(seconds * 1.5)]), _STEEL, 44, 24
    )
    scene.instrument((1.05, 1.1), front, _SHEATH, 46, 18)


ACTIVITIES: dict[str, Callable[[_Scene, float, float], None]] = {
    "marking": _marking,
    "injection": _injection,
    "circumferential incision": _incision,
    "subsidized injection": _second_injection,
    "installation and debugging": _installation,
    "bimanual submucosal dissection": _dissection,
}


@dataclass(frozen=True, slots=True)
class Stretch:
    activity: str
    start: int
    stop: int


def plan_case(random: np.random.Generator) -> list[Stretch]:
    typical_seconds = (5, 6, 8, 5, 5, 9)
    edges = np.cumsum([0, *(round(RATE * seconds * random.uniform(0.8, 1.2)) for seconds in typical_seconds)]).tolist()
    return [Stretch(activity, *span) for activity, span in zip(ACTIVITIES, pairwise(edges), strict=True)]


def write_case(path: Path, plan: Sequence[Stretch], random: np.random.Generator) -> dict[int, np.ndarray]:
    """Returns, for each frame, the corners of the front instrument's shaft."""
    outlines = {}
    with video_writer(path, SIZE, RATE) as write:
        for number, (picture, outline) in enumerate(_frames(path.stem, plan, random)):
            write(picture)
            outlines[number] = outline + REGION[:2]
    return outlines


def _frames(
    title: str, plan: Sequence[Stretch], random: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    scene, light = _Scene(random), _light()
    for stretch in plan:
        for number in range(stretch.start, stretch.stop):
            scene.look(number / RATE)
            ACTIVITIES[stretch.activity](
                scene, number / RATE, (number - stretch.start) / (stretch.stop - stretch.start)
            )
            frame = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
            frame[REGION.top : REGION.top + REGION.height, REGION.left : REGION.left + REGION.width] = cv2.multiply(
                scene.picture, light, scale=1 / 255
            )
            for line, text in enumerate(("SYNTHETIC", title, format_time(number / RATE))):
                cv2.putText(
                    frame, text, (24, 290 + 30 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (220, 220, 220), 1, cv2.LINE_AA
                )
            yield frame, cv2.intersectConvexConvex(scene.outline.astype(np.float32), _APERTURE)[1].reshape(-1, 2)


def mucosa(random: np.random.Generator) -> np.ndarray:
    size = (REGION.width + 2 * _MARGIN, REGION.height + 2 * _MARGIN)

    def noise(cells: int) -> np.ndarray:
        return cv2.resize(random.standard_normal((cells, cells)), size, interpolation=cv2.INTER_CUBIC)

    folds = noise(5) + 0.4 * noise(11) + 0.08 * noise(70)
    tissue = (np.array([214, 124, 108]) + random.uniform(-6, 6, 3)) * (1 + 0.09 * folds[..., None])
    for cells, fineness, depth in ((7, 0.05, 0.4), (14, 0.06, 0.22)):
        vessels = np.exp(-(((noise(cells) + 0.15 * noise(40)) / fineness) ** 2)) * (noise(5) > -0.3)
        tissue += depth * cv2.GaussianBlur(vessels, (0, 0), 1)[..., None] * ((165, 40, 45) - tissue)
    glints = cv2.GaussianBlur(((noise(90) > 2.1) & (folds > 0.4)).astype(float), (0, 0), 0.9)
    return (tissue + glints[..., None] * (255 - tissue)).clip(0, 255).astype(np.float32)


def _light() -> np.ndarray:
    """Bright in the middle, with the cut corners of a flexible endoscope's picture."""
    x, y = np.meshgrid(np.linspace(-1, 1, REGION.width), np.linspace(-1, 1, REGION.height))
    light = (1 - 0.36 * (x**2 + y**2)) * cv2.fillConvexPoly(
        np.zeros(x.shape, np.uint8), _APERTURE.astype(np.int32), (1,)
    )
    return np.repeat((255 * light).astype(np.uint8)[..., None], 3, axis=2)
