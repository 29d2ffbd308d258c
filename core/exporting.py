"""Writes a project's labels to a file."""

from dataclasses import dataclass
from pathlib import Path

from .errors import UserError
from .formats import FORMATS, format_named
from .formats.entries import Entry, Moment
from .jobs.progress import SILENT, Progress
from .outputs import check_output
from .project import Project
from .words import counted, listed


@dataclass(frozen=True, slots=True)
class Exported:
    path: Path
    segments: int
    open_ends: int

    def summary(self) -> str:
        still_open = (
            f" It has {counted(self.open_ends, 'open end')}, marked in open_from_frame." if self.open_ends else ""
        )
        return f"Wrote {counted(self.segments, 'segment')} to {self.path}.{still_open}"


def export_labels(
    folder: Path,
    out: Path,
    format_name: str = "segments",
    video: str | None = None,
    rater: str | None = None,
    progress: Progress = SILENT,
) -> Exported:
    write = format_named(format_name).write
    if write is None:
        writable = [name for name, label_format in FORMATS.items() if label_format.write]
        raise UserError(f"EndoLab does not write {format_name}. Choose from: {listed(writable)}.")
    check_output(out)
    with Project(folder) as project, project.store.snapshot():
        rater = project.rater_named(rater)
        class_names = {label.id: label.name for label in project.classes.all()}
        lane_names = {lane.id: lane.name for lane in project.lanes.all()}
        entries = []
        for recording, _ in progress.over([project.recordings.named(video)] if video else project.recordings.all()):
            clock = project.recordings.clock(recording)
            for track in project.segments.tracks(recording.id):
                for segment in project.segments.of(track) if rater in (None, track.rater) else ():
                    start, stop = (Moment(frame, clock.time_of(frame)) for frame in (segment.start, segment.stop))
                    names = recording.name, lane_names[track.lane], track.rater
                    entries.append(
                        Entry(class_names[segment.label], start, stop, *names, segment.note, segment.open_from)
                    )
    write(out, sorted(entries, key=lambda entry: (entry.video, entry.lane, entry.start.frame, entry.rater)))
    return Exported(out, len(entries), sum(entry.open_from is not None for entry in entries))
