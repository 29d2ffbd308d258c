"""Chooses the labels to export, and says what the format cannot hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..clock import Clock
from ..errors import AnswerNeeded, UserError
from ..formats.entries import Entry, LabelFormat, Labelled, Moment, Shape
from ..jobs.progress import Progress
from ..labels import CONSENSUS, Recording, Segment, Track
from ..project import Project
from ..truth import agreed, confirmed, settled
from ..words import add_once, counted, listed
from .report import Exported, ExportOptions


@dataclass(frozen=True, slots=True)
class Chosen:
    recording: Recording
    labelled: Labelled


def gather(
    project: Project,
    label_format: LabelFormat,
    video: str | None,
    rater: str | None,
    options: ExportOptions,
    report: Exported,
    progress: Progress,
) -> list[Chosen]:
    """Without videos that have nothing to write."""
    rater, chosen = project.rater_named(rater), []
    keeps_lanes = "lanes" in label_format.keeps and not options.lane
    lanes = {
        lane.id: lane.name for lane in (project.lanes.all() if keeps_lanes else [project.lanes.choose(options.lane)])
    }
    is_overlay = label_format.module == "video"
    for recording, _ in progress.over([project.recordings.named(video)] if video else project.recordings.all()):
        name, sources = recording.code if options.codes else recording.name, project.recordings.sources.of(recording.id)
        suffix = Path(sources[0]["path"]).suffix if sources[0]["kind"] == "video" else ""
        labelled = Labelled(name, suffix, (recording.width, recording.height), project.recordings.lazy_clock(recording))
        if label_format.holds != "contours":
            with project.store.snapshot():  # of one video, since the window cannot store an edit meanwhile
                tracks = _tracks(project, recording, lanes, rater, label_format, report)
                classes = {label.id: label.name for label in project.classes.all()}
            labelled = replace(labelled, entries=_entries(labelled, tracks, classes, lanes))
        if label_format.holds == "contours" or is_overlay:
            labelled = replace(labelled, shapes=_shapes(project, recording, labelled.clock, rater, is_overlay))
        if labelled.entries or labelled.shapes or (video and is_overlay):
            chosen.append(Chosen(recording, labelled))
    _count(project, label_format, chosen, report)
    return chosen


def _entries(
    video: Labelled, tracks: Mapping[Track, Sequence[Segment]], classes: Mapping[str, str], lanes: Mapping[str, str]
) -> list[Entry]:
    clock = video.clock
    entries = [
        Entry(
            classes[one.label],
            *_span(clock, one),
            video.name,
            lanes[track.lane],
            track.rater,
            one.note,
            one.open_from and clock.number_of(one.open_from),
        )
        for track, segments in tracks.items()
        for one in segments
    ]
    return sorted(entries, key=lambda one: (one.lane, one.frames[0], one.rater))


def _span(clock: Clock, segment: Segment) -> tuple[Moment, Moment]:
    start, stop = (Moment(clock.number_of(frame), clock.time_of(frame)) for frame in (segment.start, segment.stop))
    return start, stop


def _tracks(
    project: Project,
    recording: Recording,
    lanes: Mapping[str, str],
    rater: str | None,
    label_format: LabelFormat,
    report: Exported,
) -> dict[Track, Sequence[Segment]]:
    every = project.segments.tracks(recording.id)
    tracks: dict[Track, Sequence[Segment]] = {one: project.segments.of(one) for one in every if one.lane in lanes}
    if "lanes" not in label_format.keeps and len({one.lane for one in every} - lanes.keys()):
        add_once(report.notes, f"Only the lane “{next(iter(lanes.values()))}” is in it.")
    raters = sorted({track.rater for track in tracks})
    if rater is None and len(raters) > 1 and "raters" not in label_format.keeps:
        if CONSENSUS not in raters:
            raise _whose(recording, raters)
        rater = CONSENSUS
    if rater == CONSENSUS:
        tracks = {
            Track(recording.id, lane, CONSENSUS): agreed(
                settled({one: own for one, own in tracks.items() if one.lane == lane})
            )
            for lane in lanes
        }
    tracks = {track: own for track, own in tracks.items() if rater in (None, track.rater)}
    if "open ends" not in label_format.keeps and any(one.open_from for own in tracks.values() for one in own):
        add_once(report.notes, "Open ends are cut to what somebody has confirmed.")
        return {track: confirmed(own) for track, own in tracks.items()}
    return tracks


def _shapes(project: Project, recording: Recording, clock: Clock, rater: str | None, any_rater: bool) -> list[Shape]:
    """An instance is an instrument's place in the video's list."""
    instruments = {one.id: (one.name, place) for place, one in enumerate(project.contours.instruments(recording.id), 1)}
    contours = [  # without those of an instrument that was added in this very moment
        one
        for one in project.contours.of_recording(recording.id)
        if rater in (None, one.rater) and one.instrument in instruments
    ]
    if not any_rater and len({(one.frame, one.rater) for one in contours}) > len({one.frame for one in contours}):
        raise _whose(recording, sorted({one.rater for one in contours}))
    shapes = (Shape(*instruments[one.instrument], clock.number_of(one.frame), one.pieces) for one in contours)
    return sorted(shapes, key=lambda shape: (shape.frame, shape.instance))


def _whose(recording: Recording, raters: Sequence[str]) -> AnswerNeeded:
    return AnswerNeeded(
        f"This format holds one rater's labels, and {recording.name} has those of {listed(raters)}.",
        "rater",
        "Choose one with --rater. For activities, `consensus` gives what is settled or undisputed.",
    )


def _count(project: Project, label_format: LabelFormat, chosen: Sequence[Chosen], report: Exported) -> None:
    entries = [entry for one in chosen for entry in one.labelled.entries]
    if not chosen and "open ends" not in label_format.keeps:
        waiting = " Proposals count once they are accepted." if project.proposals.count() else ""
        raise UserError(
            f"There are no contours to export.{waiting}"
            if label_format.holds == "contours"
            else "There are no labels to export."
        )
    if label_format.holds == "activities":
        report.segments, report.open_ends = len(entries), sum(entry.open_from is not None for entry in entries)
        if "notes" not in label_format.keeps and (notes := sum(bool(entry.note) for entry in entries)):
            add_once(report.notes, f"This format has no place for the {counted(notes, 'note')}.")
    elif label_format.holds == "contours":
        report.contours = sum(len(one.labelled.shapes) for one in chosen)
        if waiting_count := sum(project.proposals.count(one.recording.id) for one in chosen):
            add_once(report.notes, f"It leaves out {counted(waiting_count, 'proposal')} that nobody has accepted.")
