"""Stores the activities that were read, matching their classes, lanes and raters."""

from collections.abc import Mapping
from functools import cache

from ..clock import Clock, format_time
from ..files import natural_order
from ..formats.placing import Found, place
from ..jobs.progress import Progress
from ..labels import Recording, Segment, Track, name_key
from ..out_of_body import is_out_of_body
from ..project import Project
from ..segment_edits import overlapping, paint
from ..words import add_once, counted
from .report import Imported, ImportOptions

_EXAMPLES = 2


def store_entries(
    project: Project,
    found: Mapping[Recording, list[Found]],
    options: ImportOptions,
    report: Imported,
    progress: Progress,
) -> None:
    class_ids, lanes_before = _classes(project, found, report), project.lanes.all()
    lane_called = cache(lambda name: project.lanes.find(name) or project.lanes.add(name))
    raters: dict[str, str] = {}
    for (recording, items), _ in progress.over(list(found.items())):
        clock, tracks = project.recordings.clock(recording), dict[tuple[str, str], list[Found]]()
        lanes = {item.entry.lane for item in items}
        for item in items:
            rater = options.rater or item.entry.rater or project.rater
            if name_key(rater) not in raters:
                raters[name_key(rater)] = project.rater_called(rater)
            # Where a file has lanes of its own beside an unnamed one, the option names only that one.
            lane = item.entry.lane if "" in lanes and item.entry.lane else options.lane or item.entry.lane
            tracks.setdefault((lane_called(lane or lanes_before[0].name).name, raters[name_key(rater)]), []).append(
                item
            )
        for (lane, rater), own in tracks.items():
            for layer, segments in enumerate(place(own, clock, class_ids, report.notes), 1):
                name = f"{lane} {layer}" if layer > 1 else lane
                if layer > 1:
                    overlaps = counted(len(segments), "overlapping label")
                    report.notes.append(f"{recording.name}: {overlaps} put in the lane “{name}”.")
                report.examples += [
                    _example(project, recording, clock, one) for one in segments[: _EXAMPLES - len(report.examples)]
                ]
                _store(project, Track(recording.id, lane_called(name).id, rater), segments, report)
            add_once(report.raters, rater)
    report.new_lanes = [lane.name for lane in project.lanes.all() if lane not in lanes_before]


def _example(project: Project, recording: Recording, clock: Clock, segment: Segment) -> str:
    label = project.classes.successor(segment.label, "")
    start, stop = (format_time(clock.time_of(frame), 2) for frame in (segment.start, segment.stop))
    return f"{label.name if label else ''} from {start} to {stop} in {recording.name}"


def _classes(project: Project, found: Mapping[Recording, list[Found]], report: Imported) -> dict[str, str]:
    before = project.classes.all()
    labels = list(dict.fromkeys(item.entry.label for items in found.values() for item in items))
    if all(label[-1:].isdigit() for label in labels):  # numbered classes by number, and named ones as they come
        labels.sort(key=natural_order)
    classes = {name: project.classes.find_or_add(name) for name in labels}
    report.matched_classes = {name: label.name for name, label in classes.items() if label in before}
    report.new_classes = [label.name for label in project.classes.all() if label not in before]
    return {name: label.id for name, label in classes.items()}


def _store(project: Project, track: Track, segments: list[Segment], report: Imported) -> None:
    old = project.segments.of(track)
    stored = {
        (segment.start, stop, segment.label, note)
        for segment in old
        for note in (segment.note, "")
        for stop in (segment.stop, segment.confirmed_stop)
    }
    new = [segment for segment in segments if (segment.start, segment.stop, segment.label, segment.note) not in stored]
    covered = [segment for segment in old if overlapping(new, segment.start, segment.stop)]
    report.segments += len(new)
    report.already_there += len(segments) - len(new)
    report.replaced += len(covered)
    # Losing such a mark lets its pictures out, so it is guarded like work done by hand.
    guarded = {one.id for one in project.classes.all() if is_out_of_body(one.name)} if covered else ()
    report.replaced_by_hand += sum(one.origin != "import" or one.label in guarded for one in covered)
    if any(one.label in guarded for one in covered):
        add_once(report.notes, "It replaces marks of what is out of body. Check them before you export pictures.")
    project.segments.change(track, "Import labels", lambda current: paint(current, new), by_hand=False)
