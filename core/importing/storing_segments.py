"""Stores the activities that were read, matching their classes, lanes and raters."""

from collections.abc import Mapping
from functools import cache

from ..files import natural_order
from ..formats.placing import Found, place
from ..labels import Recording, Segment, Track, name_key
from ..project import Project
from ..segment_edits import overlapping, paint
from ..words import counted
from .report import Imported, ImportOptions, add_once


def store_entries(
    project: Project, found: Mapping[Recording, list[Found]], options: ImportOptions, report: Imported
) -> None:
    class_ids, lanes_before = _classes(project, found, report), project.lanes.all()
    lane_called = cache(lambda name: project.lanes.find(name) or project.lanes.add(name))
    raters: dict[str, str] = {}
    for recording, items in found.items():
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
                _store(project, Track(recording.id, lane_called(name).id, rater), segments, report)
            add_once(report.raters, rater)
    report.new_lanes = [lane.name for lane in project.lanes.all() if lane not in lanes_before]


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
    report.replaced_by_hand += sum(segment.origin != "import" for segment in covered)
    project.segments.change(track, "Import labels", lambda current: paint(current, new), by_hand=False)
