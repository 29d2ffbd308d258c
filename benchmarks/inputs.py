"""The small and large inputs of speed.py. Each is made from one clip when it is first needed, and then kept."""

import shutil
from functools import cached_property, wraps
from itertools import cycle, islice, pairwise
from pathlib import Path

import av
import numpy as np
import study

from endolab.calibration.equipment import Equipment
from endolab.calibration.rendering.settings import Recipe, RenderSettings
from endolab.calibration.synthetic import Plan, write_scene
from endolab.core.labels import Segment
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.video.file import VideoFile
from endolab.models.pose.settings import Preset

RATE, FRAMES_BETWEEN_KEYFRAMES = 30, 250


def kept(name: str):
    """For a method that writes the path that it is given."""

    def decorate(make):
        @wraps(make)
        def path_of(inputs) -> Path:
            path, done = inputs.folder / name, inputs.folder / f".{name}.done"
            if not done.exists():
                shutil.rmtree(path, ignore_errors=True)
                make(inputs, path)
                done.touch()
            return path

        return cached_property(path_of)

    return decorate


class Inputs:
    def __init__(self, clip: Path, folder: Path) -> None:
        self.clip, self.folder = clip, folder
        folder.mkdir(parents=True, exist_ok=True)

    @kept("piece.mp4")
    def piece(self, path):
        encode(self.clip, path, (1920, 1080), 2 * FRAMES_BETWEEN_KEYFRAMES)

    @kept("minute.mp4")
    def minute(self, path):
        repeat(self.piece, path, 60)

    @kept("five-minutes.mp4")
    def five_minutes(self, path):
        repeat(self.piece, path, 300)

    @kept("two-hours.mp4")
    def two_hours(self, path):
        repeat(self.piece, path, 7200)

    @kept("4k.mp4")
    def four_k(self, path):
        encode(self.clip, piece := path.with_name("4k-piece.mp4"), (3840, 2160), FRAMES_BETWEEN_KEYFRAMES)
        repeat(piece, path, 60)

    @kept("500 videos")
    def many_videos(self, path):
        path.mkdir()
        encode(self.clip, piece := path.with_name("small-piece.mp4"), (640, 360), FRAMES_BETWEEN_KEYFRAMES)
        for number in range(500):
            repeat(piece, path / f"case{number:03}.mp4", 60, title=str(number))

    @kept("small.endolab")
    def small_study(self, path):
        with Project.create(path, "cholec80", "AB") as project:
            [video] = add_videos(path, [self.minute]).recordings
            classes, edges = cycle(project.classes.trainable()[:3]), range(0, video.frames + 1, 125)
            segments = [Segment(*span, one.id) for span, one in zip(pairwise(edges), classes, strict=False)]
            project.segments.change(project.own_track(video.id), "Label", lambda _: segments)

    @kept("large.endolab")
    def large_study(self, path):
        study.build(path, self.two_hours)

    @kept("model.endomodel")
    def model(self, path):
        from endolab.models.activity.training import train

        train(self.small_study, path)

    @kept("small scene")
    def small_scene(self, path):
        write_scene(path, Plan(seed=300))

    @kept("pictures")
    def pictures(self, path):
        from endolab.calibration.rendering.synthesis import synthesise

        synthesise(Recipe(Equipment(self.small_scene / "calibration.toml"), RenderSettings()), path, 600)

    @kept("pose.endomodel")
    def pose_model(self, path):
        """Trained just enough to find the instrument, since refining its pose is most of the work."""
        from endolab.models.pose.training import train

        train(self.pictures, path, Preset.named("small", steps=600), self.folder / "cache")

    @kept("large scene")
    def large_scene(self, path):
        """At 1080p, with a million triangles, and a log that goes on for two hours."""
        plan = Plan(seed=301, size=(1920, 1080), seconds=10)
        write_scene(path, plan)
        coarse = plan.surface.subdivide(np.arange(len(plan.surface.faces) // 8))
        coarse.subdivide(iterations=6).export(path / "instrument.stl")
        header, *rows = (line.split(",") for line in (path / "tracker.csv").read_text().splitlines())
        clocks, first = [place for place, name in enumerate(header) if name.startswith("Time")], float(rows[0][3])
        with (path / "tracker.csv").open("w") as log:
            print(*header, sep=",", file=log)
            for number, row in enumerate(islice(cycle(rows), 7200 * 60)):
                for place in clocks:
                    row[place - 1 : place + 1] = str(number), f"{first + number / 60:.6f}"
                print(*row, sep=",", file=log)


def encode(clip: Path, out: Path, size: tuple[int, int], frames: int) -> None:
    """As x264 does by default, playing the clip to and fro."""
    with VideoFile.at(clip, out.parent / "cache").open() as reader:
        pictures = [frame for _, frame in reader.frames(range(min(reader.index.frames, frames)))]
    with av.open(out, "w") as file:
        stream = file.add_stream("libx264", RATE, {"g": str(FRAMES_BETWEEN_KEYFRAMES), "x264-params": "scenecut=0"})
        stream.codec_context.width, stream.codec_context.height = size
        for picture in islice(cycle(pictures + pictures[::-1]), frames):
            planes = picture.reformat(*size, "yuv420p").to_ndarray()
            file.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        file.mux(stream.encode())


def repeat(piece: Path, out: Path, seconds: int, title: str = "") -> None:
    with av.open(piece) as source, av.open(out, "w") as file:
        own = source.streams.video[0]
        stream, file.metadata["title"] = file.add_stream_from_template(own), title
        packets = [(bytes(one), one.pts, one.dts, one.is_keyframe) for one in source.demux(own) if one.size]
        tick, whole = round(1 / RATE / own.time_base), FRAMES_BETWEEN_KEYFRAMES
        for number in range(round(seconds * RATE / whole) * whole):
            content, pts, dts, is_keyframe = packets[number % len(packets)]
            packet, shift = av.Packet(content), (number - number % len(packets)) * tick
            packet.pts, packet.dts, packet.duration, packet.time_base = pts + shift, dts + shift, tick, own.time_base
            packet.is_keyframe, packet.stream = is_keyframe, stream
            file.mux(packet)
