"""The project's videos. They stay where they are: the project keeps their paths, fingerprints and frame times."""

import base64
import json
import os
import re
import zlib
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path, PureWindowsPath

import numpy as np

from ..clock import Clock
from ..errors import UserError
from ..files import fingerprint, natural_order, relative_path
from ..labels import Recording, Region, name_key, new_id
from ..video.file import VIDEO_SUFFIXES, VideoFile
from ..words import listed
from . import names
from .database import Row
from .store import Store

_SMALLEST_REGION = 16
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')


class Recordings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = store.path.parent
        self.cache_root = self._folder / "cache"

    def all(self) -> list[Recording]:
        return sorted(
            map(_recording, self._store.rows("SELECT * FROM recordings")), key=lambda r: natural_order(r.name)
        )

    def get(self, recording_id: str | None) -> Recording | None:
        return next(map(_recording, self._store.rows("SELECT * FROM recordings WHERE id = ?", recording_id)), None)

    def named(self, name: str) -> Recording:
        """By its name, its file's name, or a beginning that only it has."""
        return match_recording(self.all(), name) or names.require(self.all(), name, "video")

    def at_path(self, video: VideoFile) -> Recording | None:
        """The recording of that file. One whose file has gone from its old place counts, if the content is the same."""
        twins = self._store.rows("SELECT * FROM sources WHERE fingerprint = ?", video.fingerprint)
        here = (source for source in twins if any(_same_file(place, video.path) for place in self._places(source)))
        lost = (source for source in twins if not self._find(source))
        return next((self.get(source["recording"]) for source in chain(here, lost)), None)

    def missing(self) -> set[str]:
        """The recordings that have no file in their place. Contents are not checked, so this is quick."""
        sources = self._store.rows("SELECT recording, path, absolute_path FROM sources")
        return {source["recording"] for source in sources if not any(map(os.path.isfile, self._places(source)))}

    def with_content(self, content: str) -> list[str]:
        query = "SELECT name FROM recordings JOIN sources ON recording = recordings.id WHERE fingerprint = ?"
        return [row["name"] for row in self._store.rows(query, content)]

    def fingerprint(self, recording: Recording) -> str:
        return self._source(recording)["fingerprint"]

    def clock(self, recording: Recording) -> Clock:
        """From the project, so that labels can be shown and exported when the video is not at hand."""
        durations = np.frombuffer(zlib.decompress(base64.b64decode(self._source(recording)["durations"])), "<i8")
        return Clock(np.concatenate([[0], durations.cumsum()]) / 1e6)

    def video(self, recording: Recording) -> VideoFile:
        source = self._source(recording)
        if path := self._find(source):
            return VideoFile(path, source["fingerprint"], self.cache_root)
        places = self._places(source)
        other = next((place for place in places if place.is_file()), None)
        fault = f"{other} is no longer the file that was labelled" if other else f"{places[0]} is missing"
        raise UserError(
            f"Cannot open video “{recording.name}”: {fault}. "
            "Add the original from its new place, and its labels follow."
        )

    def add(self, video: VideoFile, clock: Clock, size: tuple[int, int], region: Region, damage: str) -> Recording:
        with self._store.edit(f"Add video {video.path.name}"):
            name = free_name(video.path, (row["name"] for row in self._store.rows("SELECT name FROM recordings")))
            recording = Recording(new_id(), name, clock.frames, *size, clock.duration, region, damage)
            shape = {"frames": clock.frames, "width": size[0], "height": size[1], "duration": clock.duration}
            self._store.put("recordings", recording.id, name=name, **shape, region=json.dumps(region), damage=damage)
            durations = base64.b64encode(
                zlib.compress(np.diff(np.round(clock.edges * 1e6)).astype("<i8").tobytes())
            ).decode()
            content = {"kind": "video", "fingerprint": video.fingerprint, "durations": durations}
            self._store.put(
                "sources", new_id(), recording=recording.id, position=0, **content, **self._paths(video.path)
            )
        return recording

    def relocate(self, recording: Recording, path: Path) -> None:
        with self._store.edit(f"Locate video {recording.name}"):
            source = self._source(recording)
            if fingerprint(path) != source["fingerprint"]:
                raise UserError(f"{path} is not the file that “{recording.name}” was labelled on. Choose the original.")
            self._store.put("sources", source["id"], **self._paths(path))

    def rename(self, recording: Recording, name: str) -> None:
        if forbidden := _NOT_IN_FILE_NAMES.search(name):
            raise UserError(f"A video's name is also used for files, so it cannot contain {forbidden[0]}")
        with self._store.edit(f"Rename video to {name}"):
            taken = (other.name for other in self.all() if other.id != recording.id)
            self._store.put("recordings", recording.id, name=names.checked_name(name, "video", taken))

    def set_region(self, recording: Recording, region: Region) -> None:
        inside = region.left >= 0 and region.top >= 0
        inside &= region.left + region.width <= recording.width and region.top + region.height <= recording.height
        if not inside or min(region.width, region.height) < _SMALLEST_REGION:
            raise UserError(f"The region must lie inside the frame and be at least {_SMALLEST_REGION} pixels each way.")
        with self._store.edit("Set the endoscope's region"):
            self._store.put("recordings", recording.id, region=json.dumps(region))

    def remove(self, recording: Recording) -> None:
        """Its labels go with it. The file stays."""
        with self._store.edit(f"Remove video {recording.name}"):
            for table in ("contours", "settled", "instruments", "segments", "reviewed", "sources"):
                self._store.delete(table, "recording", recording.id)
            self._store.delete("recordings", "id", recording.id)

    def _source(self, recording: Recording) -> Row:
        for source in self._store.rows("SELECT * FROM sources WHERE recording = ?", recording.id):
            return source
        raise UserError(f"The video “{recording.name}” was removed from the project.")

    def _places(self, source: Row) -> list[Path]:
        return [Path(os.path.normpath(self._folder / source["path"])), Path(source["absolute_path"])]

    def _find(self, source: Row) -> Path | None:
        return next(
            (
                place
                for place in self._places(source)
                if place.is_file() and fingerprint(place) == source["fingerprint"]
            ),
            None,
        )

    def _paths(self, path: Path) -> dict[str, str]:
        return {"path": relative_path(path, self._folder), "absolute_path": str(path.parent.resolve() / path.name)}


def free_name(path: Path, taken: Iterable[str]) -> str:
    """The file's name, with its folder's in front if another video has that."""
    keys = set(map(name_key, taken))
    with_folder = f"{path.absolute().parent.name}_{path.stem}"
    candidates = chain([path.stem, with_folder], (f"{with_folder}_{number}" for number in count(2)))
    return next(name for name in candidates if name_key(name) not in keys)


def match_recording(recordings: list[Recording], name: str) -> Recording | None:
    file_name = PureWindowsPath(name)  # which splits at both kinds of slash
    stem = file_name.stem if file_name.suffix.lower() in VIDEO_SUFFIXES else name
    for candidate in (name, f"{file_name.parent.name}_{stem}", stem):
        if exact := names.find(recordings, candidate):
            return exact
    whole_number = r"(?!\d)" if stem[-1:].isdigit() else ""  # case1 is not the beginning of case10
    beginning = re.compile(re.escape(stem) + whole_number, re.IGNORECASE)
    matches = [recording for recording in recordings if stem and beginning.match(recording.name)]
    if len(matches) > 1:
        raise UserError(
            f"“{name}” could mean several videos: {listed([r.name for r in matches])}. Give the whole name."
        )
    return matches[0] if matches else None


def _same_file(one: Path, other: Path) -> bool:
    return one.is_file() and one.samefile(other)


def _recording(row: Row) -> Recording:
    region = Region(*json.loads(row.pop("region")))
    return Recording(**row, region=region)
