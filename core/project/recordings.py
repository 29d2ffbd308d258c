"""The project's videos. They stay where they are."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

from ..cache import USUAL_LIMIT, Cache
from ..clock import Clock
from ..errors import UserError
from ..files import natural_order
from ..labels import Recording, Region, new_id
from ..model_card import ModelCard
from ..video.file import VideoFile, joint_fingerprint
from . import names
from .database import Row
from .sources import Sources, Times
from .store import Store
from .video_names import free_name, match_recording

_SMALLEST_REGION = 16
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')


class Recordings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.sources = Sources(store)

    @property
    def cache(self) -> Cache:
        return Cache(self._store.path.parent / "cache", self._store.recall("cache limit") or USUAL_LIMIT)

    def all(self) -> list[Recording]:
        return sorted(
            map(_recording, self._store.rows("SELECT * FROM recordings")), key=lambda r: natural_order(r.name)
        )

    def get(self, recording_id: str | None) -> Recording | None:
        return next(map(_recording, self._store.rows("SELECT * FROM recordings WHERE id = ?", recording_id)), None)

    def named(self, name: str) -> Recording:
        return match_recording(self.all(), name) or names.require(self.all(), name, "video")

    def at_path(self, video: VideoFile) -> Recording | None:
        """The recording that has that file. One whose file has left its place counts, if it has that content."""
        first = video.parts[0] if video.parts else video
        twins = self._store.rows("SELECT * FROM sources WHERE fingerprint = ?", first.fingerprint)
        here = (one for one in twins if any(_same_file(place, video.path) for place in self.sources.places(one)))
        found = (
            self.get(one["recording"]) for one in chain(here, (one for one in twins if not self.sources.find(one)))
        )
        return next(
            (one for one in found if one and (not video.parts or self.fingerprint(one) == video.fingerprint)), None
        )

    def missing(self) -> set[str]:
        """The recordings that have no file in its place. Contents are not checked, so this is quick."""
        return {one["recording"] for one in self.sources.all() if not any(map(Path.exists, self.sources.places(one)))}

    def with_content(self, content: str) -> list[str]:
        query = "SELECT name FROM recordings JOIN sources ON recording = recordings.id WHERE fingerprint = ?"
        return [row["name"] for row in self._store.rows(query, content)]

    def fingerprint(self, recording: Recording) -> str:
        return joint_fingerprint([source["fingerprint"] for source in self._sources_of(recording)])

    def taught(self, recording: Recording, card: ModelCard) -> bool:
        """Whether that model learned from it, in this project or another."""
        return self.fingerprint(recording) in card.trained_on

    def clock(self, recording: Recording) -> Clock:
        """From the project, so that labels can be shown and exported when the video is not at hand."""
        return self.lazy_clock(recording)()

    def lazy_clock(self, recording: Recording) -> Callable[[], Clock]:
        """It holds the times packed, which for hundreds of videos is far smaller."""
        return partial(_joined_clock, tuple(map(Times.of, self._sources_of(recording))))

    def video(self, recording: Recording) -> VideoFile:
        parts, cache = [], self.cache
        for source in self._sources_of(recording):
            if not (path := self.sources.find(source)):
                places = self.sources.places(source)
                other = next((place for place in places if place.exists()), None)
                fault = f"{other} is no longer the file that was labelled" if other else f"{places[0]} is missing"
                raise UserError(
                    f"Cannot open video “{recording.name}”: {fault}. "
                    "Add the original from its new place, and its labels follow."
                )
            parts.append(VideoFile(path, source["fingerprint"], cache.root, (), source["rate"], cache.limit))
        return VideoFile.joined(parts)

    def add(
        self, video: VideoFile, clocks: Sequence[Clock], size: tuple[int, int], region: Region, damage: str
    ) -> Recording:
        """There is a clock for each of its parts."""
        with self._store.edit(f"Add video {video.path.name}"):
            name = free_name(video.path, (row["name"] for row in self._store.rows("SELECT name FROM recordings")))
            clock = Clock.joined(clocks)
            recording = Recording(new_id(), name, clock.frames, *size, clock.duration, region, damage)
            shape = {"frames": clock.frames, "width": size[0], "height": size[1], "duration": clock.duration}
            self._store.put("recordings", recording.id, name=name, **shape, region=json.dumps(region), damage=damage)
            for position, (part, own) in enumerate(zip(video.parts or [video], clocks, strict=True)):
                self.sources.add(recording.id, position, part, own)
        return recording

    def relocate(self, recording: Recording, video: VideoFile) -> None:
        """Those of its files that have that content are now there."""
        places = {part.fingerprint: part.path for part in video.parts or [video]}
        with self._store.edit(f"Locate video {recording.name}"):
            for source in (one for one in self._sources_of(recording) if one["fingerprint"] in places):
                self.sources.move(source, places[source["fingerprint"]])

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

    def _sources_of(self, recording: Recording) -> list[Row]:
        if sources := self.sources.of(recording.id):
            return sources
        raise UserError(f"The video “{recording.name}” was removed from the project.")


@lru_cache(1)
def _joined_clock(parts: tuple[Times, ...]) -> Clock:
    return Clock.joined([part.clock for part in parts])


def _same_file(one: Path, other: Path) -> bool:
    return one.exists() and one.samefile(other)


def _recording(row: Row) -> Recording:
    region = Region(*json.loads(row.pop("region")))
    return Recording(**row, region=region)
