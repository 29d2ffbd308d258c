"""Stretches in which the endoscope is outside the patient, and may show faces, charts or the room."""

import re

import numpy as np

from .labels import Recording, Segment
from .project import Project
from .segment_edits import paint

OUT_OF_BODY = "out of body"
_SPELLINGS = re.compile(r"out(side)?(of)?(the)?(body|patient)|^(oob|outside|(camera|scope)out(side)?)$|extracorporeal")


def is_out_of_body(name: str) -> bool:
    return bool(_SPELLINGS.search(re.sub(r"[\W_]", "", name.casefold())))


def mark_out_of_body(project: Project, recording: Recording, start: int, stop: int) -> None:
    """In a lane of its own, so that the activities stay as they are."""
    with project.store.edit("Mark as out of body"):
        label = next((one for one in project.classes.all() if is_out_of_body(one.name)), None) or project.classes.add(
            OUT_OF_BODY
        )
        lane = project.lanes.find(OUT_OF_BODY) or project.lanes.add(OUT_OF_BODY)
        marked = [Segment(start, stop, label.id)]
        project.segments.change(project.own_track(recording.id, lane.id), "", lambda segments: paint(segments, marked))


def out_of_body_frames(project: Project, recording: Recording) -> np.ndarray:
    """Marked by anybody, with a class or a lane of that name. An open end counts whole."""
    classes = {label.id for label in project.classes.all() if is_out_of_body(label.name)}
    lanes = {lane.id for lane in project.lanes.all() if is_out_of_body(lane.name)}
    is_marked = np.zeros(recording.frames, bool)
    for track in project.segments.tracks(recording.id):
        for segment in project.segments.of(track):
            is_marked[segment.start : segment.stop] |= segment.label in classes or track.lane in lanes
    return is_marked
