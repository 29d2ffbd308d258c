"""Finds the video that a file, or a row in it, is about."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from ..errors import AnswerNeeded, UserError
from ..formats.entries import Entry, Moment
from ..labels import Recording, name_key
from ..numbered_pictures import numbered_pictures, split_name
from ..project import Project, names
from ..project.sources import Times
from ..project.video_names import match_recording, named_in_front, stem_of

Match = tuple[Recording, int]
"""With the frame at which the file that was named begins, since a recording can be several."""
_FOLDERS_UP = 3


class VideoMatcher:
    def __init__(self, project: Project, chosen: str | None) -> None:
        self._project, self._recordings = project, project.recordings.all()
        self.chosen = project.recordings.named(chosen) if chosen else None
        self.called, self._clock = cache(self._called), cache(project.recordings.clock)

    def of_file(self, path: Path) -> Match | None:
        """For one that names no video itself: by its own name, or a folder's above it."""
        if self.chosen:
            return self.chosen, 0
        if match := self.called(path.name if path.is_dir() else path.stem):
            return match
        above = (names.find(self._recordings, folder.name) for folder in path.absolute().parents[:_FOLDERS_UP])
        recording = named_in_front(self._recordings, path.stem) or next(filter(None, above), None)
        return (recording, 0) if recording else None

    def rehomed(self, entry: Entry) -> Entry:
        """One whose clock runs on into a later file goes to that file, unless the two were added as one recording."""
        match, start = self.called(entry.video), entry.start.seconds or 0
        first = match[0] if match else self.chosen
        for video, begins in reversed(entry.later_videos):
            if start >= begins and not (first and start < first.duration - 0.1):
                return replace(_moved(entry, 0, -begins), video=video, later_videos=())
        return entry

    def shifted(self, entry: Entry, match: Match) -> Entry:
        recording, frames = match
        return _moved(entry, frames, self._clock(recording).time_of(frames)) if frames else entry

    def _called(self, name: str) -> Match | None:
        exact = names.find(self._recordings, stem_of(name))
        if not exact and (match := self._aliases.get(name_key(stem_of(name)))):
            return match
        recording = match_recording(self._recordings, name)
        return (recording, 0) if recording else None

    @cached_property
    def _aliases(self) -> dict[str, Match]:
        """The names of the recordings' files, and what the names of their pictures start with."""
        sources, found = self._project.recordings.sources, dict[str, list[Match]]()
        for recording in self._recordings:
            first, parts = 0, sources.of(recording.id)
            for source in parts:
                name = Path(source["path"]).stem
                if source["kind"] == "pictures" and (folder := sources.find(source)):
                    with suppress(UserError):
                        name = (split_name(next(iter(numbered_pictures(folder).values()))) or ("", 0))[0]
                found.setdefault(name_key(name), []).append((recording, first))
                first += Times.of(source).clock.frames if len(parts) > 1 else 0
        return {name: matches[0] for name, matches in found.items() if name and len(matches) == 1}


def no_such_video(where: str, name: str) -> AnswerNeeded:
    return AnswerNeeded(
        f"{where}: the project has no video called “{name}”.", "video", "Add the video first, or name it with --video."
    )


def _moved(entry: Entry, frames: int, seconds: float) -> Entry:
    def moved(moment: Moment) -> Moment:
        return Moment(
            None if moment.frame is None else moment.frame + frames,
            None if moment.seconds is None else moment.seconds + seconds,
        )

    open_from = entry.open_from and entry.open_from + frames
    return replace(entry, start=moved(entry.start), stop=entry.stop and moved(entry.stop), open_from=open_from)
