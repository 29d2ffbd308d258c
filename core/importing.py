"""Brings label files into a project, as one undoable step that is stored whole or not at all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .errors import AnswerNeeded, UserError
from .files import files_in, natural_order
from .formats import LABEL_SUFFIXES, NotLabels, read_labels
from .formats.entries import Units
from .formats.placing import Found, place
from .jobs.progress import SILENT, Progress
from .labels import Recording, Segment, Track, name_key
from .project import Project
from .project.recordings import match_recording
from .segment_edits import overlapping, paint
from .words import counted, listed

_MOST_NOTES = 10


@dataclass(frozen=True, slots=True)
class ImportOptions:
    video: str | None = None
    rater: str | None = None
    lane: str | None = None
    format: str | None = None
    units: Units | None = None
    replace: bool = False
    """Whether labels that a person made in the window may give way."""
    dry_run: bool = False


@dataclass(slots=True)
class Imported:
    segments: int = 0
    already_there: int = 0
    replaced: int = 0
    replaced_by_hand: int = 0
    videos: list[str] = field(default_factory=list)
    new_classes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        lines = [f"{counted(self.segments, 'new segment')} in {listed(self.videos, most=3)}."]
        lines += [f"{counted(self.already_there, 'segment')} already there."] if self.already_there else []
        lines += [f"New classes: {', '.join(self.new_classes)}."] if self.new_classes else []
        by_hand = f", {self.replaced_by_hand} of them made by hand" if self.replaced_by_hand else ""
        lines += [f"Replaces all or part of {counted(self.replaced, 'segment')}{by_hand}."] if self.replaced else []
        more = len(self.notes) - _MOST_NOTES
        return lines + self.notes[:_MOST_NOTES] + ([f"And {counted(more, 'more note')}."] if more > 0 else [])


class _Rehearsal(Exception):
    """Rolls a dry run back."""


def import_labels(
    folder: Path, paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress = SILENT
) -> Imported:
    options, report = options or ImportOptions(), Imported()
    with Project(folder) as project:
        found = read_entries(project, label_files(paths), options, report.notes, progress.named("Reading labels"))
        if not found:
            names = listed([str(path) for path in paths])
            raise UserError(" ".join([f"There are no labels to import in {names}.", *report.notes[:1]]))
        with suppress(_Rehearsal), project.store.edit("Import labels"):
            _store_all(project, found, options, report)
            if options.dry_run:
                raise _Rehearsal
            if report.replaced_by_hand and not options.replace:
                raise AnswerNeeded(
                    f"This import would overwrite {counted(report.replaced_by_hand, 'segment')} made by hand.",
                    "replace",
                    "Nothing was imported. Give --replace to go ahead, or --rater to keep both.",
                )
    return report


def label_files(paths: Sequence[Path]) -> list[tuple[Path, bool]]:
    """Each with whether it was merely found in a folder, where a file that does not belong is no reason to stop."""
    return [
        (file, path.is_dir())
        for path in paths
        for file in (files_in(path, LABEL_SUFFIXES) if path.is_dir() else [path])
    ]


def read_entries(
    project: Project,
    files: Sequence[tuple[Path, bool]],
    options: ImportOptions,
    notes: list[str],
    progress: Progress = SILENT,
) -> dict[Recording, list[Found]]:
    matcher, found = VideoMatcher(project, options.video, notes), dict[Recording, list[Found]]()
    for (path, is_in_folder), _ in progress.over(files):
        try:
            entries = read_labels(path, options.format, options.units)[1]
        except NotLabels:
            if not is_in_folder:
                raise
            notes.append(f"Left out {path.name}, which holds no labels.")
            continue
        if matcher.chosen and len({entry.video for entry in entries}) > 1:
            entries = [entry for entry in entries if matcher.called(entry.video) == matcher.chosen]
        for entry in entries:
            item = Found(path, entry)
            recording = matcher.match(entry.video or path.stem, str(item), is_in_folder and not entry.video)
            if recording is None:
                break
            found.setdefault(recording, []).append(item)
    return found


class VideoMatcher:
    """Finds the video that a file is about."""

    def __init__(self, project: Project, chosen: str | None, notes: list[str]) -> None:
        recordings, self._notes = project.recordings.all(), notes
        self.chosen = project.recordings.named(chosen) if chosen else None
        self.called = cache(lambda name: match_recording(recordings, name))

    def match(self, name: str, where: str, may_leave_out: bool) -> Recording | None:
        recording = self.chosen or self.called(name)
        if recording is None:
            if not may_leave_out:
                raise AnswerNeeded(
                    f"{where}: the project has no video called “{name}”.",
                    "video",
                    "Add the video first, or name it with --video.",
                )
            self._notes.append(f"Left out {name}: no video's name starts like it.")
        return recording


def _store_all(project: Project, found: dict[Recording, list[Found]], options: ImportOptions, report: Imported) -> None:
    classes_before = project.classes.all()
    labels = list(dict.fromkeys(item.entry.label for items in found.values() for item in items))
    if all(label[-1].isdigit() for label in labels):  # numbered classes by number, and named ones as they come
        labels.sort(key=natural_order)
    class_ids = {name: project.classes.find_or_add(name).id for name in labels}
    report.new_classes = [label.name for label in project.classes.all() if label not in classes_before]
    lane_called = cache(lambda name: (project.lanes.find(name) or project.lanes.add(name)).id)
    raters: dict[str, str] = {}
    first_lane = project.lanes.all()[0].name
    for recording, items in found.items():
        report.videos.append(recording.name)
        clock = project.recordings.clock(recording)
        tracks: dict[Track, list[Found]] = {}
        for item in items:
            rater = options.rater or item.entry.rater or project.rater
            if name_key(rater) not in raters:
                raters[name_key(rater)] = project.rater_called(rater)
            tracks.setdefault(
                Track(
                    recording.id, lane_called(options.lane or item.entry.lane or first_lane), raters[name_key(rater)]
                ),
                [],
            ).append(item)
        for track, track_items in tracks.items():
            _store(project, track, place(track_items, clock, class_ids, report.notes), report)


def _store(project: Project, track: Track, segments: list[Segment], report: Imported) -> None:
    old = project.segments.of(track)
    stored = {(segment.start, segment.stop, segment.label, note) for segment in old for note in (segment.note, "")}
    new = [segment for segment in segments if (segment.start, segment.stop, segment.label, segment.note) not in stored]
    covered = [segment for segment in old if overlapping(new, segment.start, segment.stop)]
    report.segments += len(new)
    report.already_there += len(segments) - len(new)
    report.replaced += len(covered)
    report.replaced_by_hand += sum(segment.origin != "import" for segment in covered)
    project.segments.change(track, "Import labels", lambda current: paint(current, new), by_hand=False)
