"""A folder of labelled pictures. Each label is written last, so a picture that has one is whole."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import cv2
import numpy as np

from ...core.errors import UserError
from ...core.files import staged_file, write_whole
from ...core.pictures import read_picture
from ..camera import Camera
from ..instruments.linkage import Linkage, Pose
from ..views import Aperture
from .describing import described
from .examples import Example

FORMAT_VERSION = 1
_DESCRIPTION, _INSTRUMENT = "dataset.json", "instrument.npz"


def is_data_set(path: Path) -> bool:
    return (path / _DESCRIPTION).is_file()


class DataSet:
    def __init__(self, folder: Path) -> None:
        if not is_data_set(folder):
            raise UserError(f"{folder} is not a pose data set: it has no {_DESCRIPTION}. Make one with pose synth.")
        self.folder = folder
        with _explained(folder / _DESCRIPTION) as path:
            self.description = json.loads(path.read_bytes())
            if self.description["format"] > FORMAT_VERSION:
                raise UserError(f"{folder} was made by a newer EndoLab. Update EndoLab to use it.")
            self.camera = Camera.of_values(self.description["camera"])
            self.source_camera = Camera.of_values(self.description["source_camera"])
            self.aperture = Aperture(np.array(self.description["aperture"], np.int32), self.camera.frame)

    @classmethod
    def create(cls, folder: Path, linkage: Linkage, camera: Camera, aperture: Aperture, **notes: Any) -> "DataSet":
        write_whole(folder / _INSTRUMENT, linkage.to_bytes())
        description = {"format": FORMAT_VERSION, "camera": camera.as_values(), "aperture": aperture.corners.tolist()}
        write_whole(folder / _DESCRIPTION, json.dumps(description | notes).encode())
        return cls(folder)

    @cached_property
    def linkage(self) -> Linkage:
        with _explained(self.folder / _INSTRUMENT) as path:
            return Linkage.from_bytes(path.read_bytes())

    @property
    def origin(self) -> str:
        """Data sets that have the same one share their poses."""
        settings = self.description.get("settings")
        return f"seed {settings['seed']}" if settings else hashlib.sha256(repr(self.description).encode()).hexdigest()

    def numbers(self) -> list[int]:
        return sorted(int(path.stem) for path in (self.folder / "labels").glob("*.json") if path.stem.isdecimal())

    def read(self, number: int) -> Example:
        picture, mask, coverage, label = self._paths(number)
        with _explained(label):
            poses: list[Pose | None] = [
                Pose(np.array(one["camera_from_tip"], float).reshape(4, 4), np.array(one["angles"], float))
                for one in json.loads(label.read_bytes())["instruments"]
            ]
        planes = (
            read_picture(picture)[..., ::-1],
            *(read_picture(one, cv2.IMREAD_GRAYSCALE) for one in (mask, coverage)),
        )
        if any(plane.shape[1::-1] != self.camera.frame for plane in planes):
            raise UserError(f"{picture} or its mask has another size than the rest of its data set.")
        return Example(planes[1], poses, self.camera, self.aperture, planes[0], planes[2])

    def write(self, number: int, example: Example, **notes: Any) -> None:
        instruments = [
            {"box": example.box(place).tolist(), "angles": pose.angles.tolist()} | described(self.linkage, pose)
            for place, pose in enumerate(example.poses)
            if pose
        ]
        planes = example.picture[..., ::-1], example.mask, example.coverage
        contents = [cv2.imencode(".png", plane)[1].tobytes() for plane in planes]
        contents.append(json.dumps(notes | {"instruments": instruments}).encode())
        for path, content in zip(self._paths(number), contents, strict=True):
            with staged_file(path) as temporary:
                temporary.write_bytes(content)

    def _paths(self, number: int) -> list[Path]:
        pictures = [self.folder / kind / f"{number:06}.png" for kind in ("images", "masks", "coverage")]
        return [*pictures, self.folder / "labels" / f"{number:06}.json"]


@contextmanager
def _explained(path: Path) -> Iterator[Path]:
    try:
        yield path
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile):
        raise UserError(f"{path} is damaged. Delete it, and make the data set again with the same command.") from None
