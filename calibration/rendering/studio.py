"""Makes picture number n of a data set. It depends on the settings and n alone, so shards and resumed runs agree."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..camera import Camera
from ..instruments.linkage import Linkage
from ..poses.examples import Example
from ..transforms import unit
from ..views import Aperture
from .backdrops import Backdrops, shadowed
from .looks import lights, surfaces
from .placing import place, usual_distances
from .settings import CUT_AND_PASTE, INSTRUMENTS, RenderSettings

_GAMMA = 2.2
_BRIGHTEST_SAMPLE = 4.0
"""Rare paths onto a light would otherwise leave white specks."""
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    """All that pictures are made from."""

    linkage: Linkage
    camera: Camera
    aperture: Aperture
    backdrops: Backdrops
    settings: RenderSettings


class Studio:
    def __init__(self, subject: Subject, variant: str, threads: int = 1) -> None:
        from .tracer import Tracer

        self._subject, self._tracer = subject, Tracer(subject.linkage, subject.settings.samples, variant, threads)
        self._rays = subject.camera.pixel_rays
        self._down, self._across = np.gradient(self._rays, axis=(0, 1))

    def example(self, number: int) -> Example:
        from .tracer import Stage

        subject, settings = self._subject, self._subject.settings
        camera, is_pasted = subject.camera, settings.method == CUT_AND_PASTE
        # Each part has its own random numbers, so that a switch changes nothing but its own part.
        for_poses, for_backdrop, for_surfaces, for_lights, for_rays = np.random.default_rng(
            [settings.seed, number]
        ).spawn(5)
        count = 1 + (for_poses.random() < INSTRUMENTS[settings.instruments])
        distances = settings.distances or usual_distances(subject.linkage, camera)
        poses, silhouettes = place(subject.linkage, camera, subject.aperture, distances, count, for_poses)
        backdrop, covered = (
            subject.backdrops.draw(camera.frame, settings.switches, for_backdrop),
            np.any(silhouettes, 0),
        )
        walls = np.full_like(backdrop, 0.3) if is_pasted else backdrop**_GAMMA
        stage = Stage(
            poses,
            surfaces(settings.switches, count, for_surfaces),
            lights(settings.switches, poses[0].tip, for_lights),
            walls,
        )
        if "shadows" in settings.switches and not is_pasted:
            backdrop = shadowed(backdrop, covered, for_backdrop)

        # A jaw thinner than a pixel can lie beside the pixels whose centres are covered.
        near = (cv2.dilate(covered.view(np.uint8), np.ones((5, 5), np.uint8)) > 0) & subject.aperture.mask
        met, light = self._tracer.trace(stage, self._directions(near, for_rays), int(for_rays.integers(2**31)))
        light = np.nan_to_num(light).clip(0, _BRIGHTEST_SAMPLE)
        mask, coverage, picture = np.zeros(near.shape, np.uint8), np.zeros(near.shape), backdrop**_GAMMA
        mask[near], coverage[near] = met[:, 0], met[:, 0] > 0 if is_pasted else (met > 0).mean(axis=1)
        shade = (light.sum(axis=1) / np.maximum((met > 0).sum(axis=1, keepdims=True), 1)).clip(0, 1)
        picture[near] += coverage[near, None] * (shade - picture[near])
        picture = picture ** (1 / _GAMMA) * subject.aperture.mask[..., None]
        return Example(mask, list(poses), camera, subject.aperture, _bytes(picture), _bytes(coverage))

    def _directions(self, pixels: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """A lattice over each pixel, mirrored at random, whose first point is the centre."""
        count = self._subject.settings.samples
        lattice = np.column_stack([np.arange(count) / count, np.arange(count) * _GOLDEN])
        offsets = ((lattice + 0.5) % 1 - 0.5) * random.choice((-1, 1), (pixels.sum(), 1, 2))
        steps = np.stack([self._across[pixels], self._down[pixels]], 1)
        return unit(self._rays[pixels][:, None] + offsets @ steps)


def _bytes(values: np.ndarray) -> np.ndarray:
    return (values * 255).round().astype(np.uint8)
