"""Small videos whose frames say which frame they are."""

from fractions import Fraction

import av
import cv2
import numpy as np

from endolab.core.labels import Segment, Track
from endolab.core.segment_edits import paint

WIDTH, HEIGHT = 160, 120
H264 = {"preset": "veryfast", "g": "12", "bf": "3", "x264-params": "b-adapt=0:scenecut=0"}


def numbered(number):
    """Ten horizontal bands on the left spell the number, and a moving bar makes frames depend on each other."""
    picture = np.full((HEIGHT, WIDTH, 3), (170, 90, 80), np.uint8)
    for bit in range(10):
        picture[bit * 12 : (bit + 1) * 12, :48] = 235 if number >> bit & 1 else 40
    picture[number * 2 % 100 :][:16, 80:140] = 220
    return picture


def number_on(picture):
    height, width = picture.shape[:2]
    return sum(int(picture[(2 * bit + 1) * height // 20, width // 7, 1] > 135) << bit for bit in range(10))


def write_video(
    path, pictures=60, codec="libx264", options=H264, stamps=None, pixels="yuv420p", muxer=None, prepare=None
):
    """`stamps` are in 25ths of a second."""
    pictures = [numbered(number) for number in range(pictures)] if isinstance(pictures, int) else list(pictures)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=muxer or {}) as file:
        stream = file.add_stream(codec, 25, dict(options))
        encoder = stream.codec_context
        encoder.height, encoder.width = pictures[0].shape[:2]
        encoder.pix_fmt, encoder.bit_rate = pixels, 1_500_000
        if prepare:
            prepare(stream)
        for stamp, picture in zip(stamps or range(len(pictures)), pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts, frame.time_base = stamp, Fraction(1, 25)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def acted(activities, seed=0):
    """Five seconds of each activity: a disc of its own colour on noise, in its own place."""
    random = np.random.default_rng(seed)
    looks = {"cut": ((250, 240, 60), 30), "lift": ((40, 90, 250), 80), "rinse": ((30, 250, 200), 130)}
    rows, columns = np.ogrid[:HEIGHT, :WIDTH]
    for activity in activities:
        colour, across = looks[activity]
        for step in range(125):
            picture = random.integers(90, 110, (HEIGHT, WIDTH, 3), np.uint8)
            picture[(rows - 60 - 20 * np.sin(step / 6)) ** 2 + (columns - across) ** 2 < 26**2] = colour
            yield picture


def labels_in(project, recording):
    names = {label.id: label.name for label in project.classes.all()}
    return [(s.start, s.stop, names[s.label]) for s in project.segments.of(project.own_track(recording.id))]


def contents(project):
    """All that people entered, to compare two states of a project."""
    tables = ("recordings", "sources", "classes", "lanes", "segments", "reviewed", "instruments", "contours")
    return {table: project.store.rows(f"SELECT * FROM {table} ORDER BY id") for table in tables}


def label(project, recording, rater, *spans, lane=None):
    """Each span is a start, a stop and a class's name, and may have a note."""
    lane_id = (project.lanes.find(lane) or project.lanes.add(lane)).id if lane else project.lanes.all()[0].id
    new = [Segment(start, stop, project.classes.find_or_add(name).id, *note) for start, stop, name, *note in spans]
    project.segments.change(Track(recording.id, lane_id, rater), "Label", lambda old: paint(old, new))


def every_label(project):
    """By names alone, to compare two projects."""
    classes, lanes = ({one.id: one.name for one in things.all()} for things in (project.classes, project.lanes))
    return sorted(
        (recording.name, lanes[track.lane], track.rater, one.start, one.stop, classes[one.label], one.note)
        for recording in project.recordings.all()
        for track in project.segments.tracks(recording.id)
        for one in project.segments.of(track)
    )


def write_pictures(folder, numbers, prefix=""):
    """Each shows its own number, on noise so that it is no mask."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        noise = np.random.default_rng(number).integers(0, 20, (HEIGHT, WIDTH, 3), np.uint8)
        cv2.imwrite(str(folder / f"{prefix}{number:06}.png"), (numbered(number) + noise)[..., ::-1])
    return folder
