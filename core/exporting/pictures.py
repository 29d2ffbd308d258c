"""Exports that hold pixels: clips, frames by class, video with its labels, and the frames that go with contours."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..contour_edits import scaled
from ..errors import UserError
from ..files import staged_file, staged_folder
from ..formats.entries import Entry, LabelFormat, Labelled
from ..jobs.progress import Progress
from ..labels import name_key
from ..outputs import check_output
from ..pictures import write_png
from ..project import Project
from ..video.writer import timed_video_writer
from ..words import counted
from .gathering import Chosen
from .overlays import Overlays
from .report import Exported, ExportOptions
from .safe_frames import SafeFrames

WriteLabels = Callable[[Path, LabelFormat, Sequence[Chosen], Progress], None]
_LONGEST_FOLDER_NAME = 60
_NOT_FOR_FOLDERS = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|(?<=^con)$|(?<=^prn)$|(?<=^aux)$|(?<=^nul)$', re.IGNORECASE
)


@dataclass(slots=True)
class _Export:
    project: Project
    options: ExportOptions
    report: Exported
    withheld: int = 0

    def clips(self, folder: Path, chosen: Chosen, frames: SafeFrames, progress: Progress) -> None:
        video = chosen.labelled
        for entry, step in progress.over(video.entries, (np.ptp(one.times) for one in video.entries)):
            if span := self._allowed(frames, _frames_of(video, entry)):
                path = folder / self._folder_for(entry) / f"{video.name}_{entry.frames[0]:06}.mp4"
                self._film(path, video, frames, span, step)
                self._count("clip")

    def frames(self, folder: Path, chosen: Chosen, frames: SafeFrames, progress: Progress) -> None:
        video, folders = chosen.labelled, dict[int, str]()
        sampled = video.clock.sample(self.options.per_second)
        for entry in video.entries:
            span = _frames_of(video, entry)
            own = sampled[slice(*np.searchsorted(sampled, (span.start, span.stop)))].tolist() or [span[len(span) // 2]]
            folders |= dict.fromkeys(own, self._folder_for(entry))
        self._stills(video, frames, {frame: folder / name for frame, name in folders.items()}, progress)

    def video(self, path: Path, chosen: Chosen, frames: SafeFrames, progress: Progress) -> None:
        if span := self._allowed(frames, range(chosen.recording.frames)):
            self._film(path, chosen.labelled, frames, span, progress, Overlays(self.project, chosen).draw)
            self._count("video")

    def with_contours(self, folder: Path, chosen: Chosen, frames: SafeFrames, progress: Progress) -> Chosen:
        """Returns the contours of the frames that were written, in the cropped picture's pixels."""
        video, corner = chosen.labelled, np.array(chosen.recording.region[:2])
        written = self._stills(
            video, frames, {video.clock.frame_numbered(one.frame): folder for one in video.shapes}, progress
        )
        shapes = [replace(one, pieces=scaled(one.pieces, 1, -corner)) for one in video.shapes if one.frame in written]
        return replace(chosen, labelled=replace(video, size=frames.size, shapes=shapes))

    def _stills(self, video: Labelled, frames: SafeFrames, folders: dict[int, Path], progress: Progress) -> set[int]:
        written = set[int]()
        for frame, picture in frames.pictures(self._allowed(frames, list(folders))):
            progress(len(written) / len(folders))
            write_png(folders[frame] / video.picture_name(video.clock.number_of(frame)), picture[..., ::-1])
            written.add(video.clock.number_of(frame))
            self._count("picture")
        return written

    def _film(
        self,
        path: Path,
        video: Labelled,
        frames: SafeFrames,
        span: Sequence[int],
        progress: Progress,
        draw: Callable[[int, np.ndarray], np.ndarray] = lambda frame, picture: picture,
    ) -> None:
        """What is withheld is cut out, and every other frame lasts as long as it did."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with timed_video_writer(path, frames.size, video.clock.rate) as write:
            for done, (frame, picture) in enumerate(frames.pictures(span)):
                progress(done / len(span))
                write(draw(frame, picture), video.clock.time_of(frame + 1) - video.clock.time_of(frame))

    def _allowed(self, frames: SafeFrames, wanted: Sequence[int]) -> list[int]:
        allowed = [frame for frame in wanted if not frames.is_withheld[frame]]
        self.withheld += len(wanted) - len(allowed)
        return allowed

    def _folder_for(self, entry: Entry) -> str:
        """A name that is no file's name is changed, and numbered so that two classes never share a folder."""
        safe = _NOT_FOR_FOLDERS.sub("_", entry.label[:_LONGEST_FOLDER_NAME])
        if safe == entry.label:
            return safe
        return f"{safe}_{[name_key(one.name) for one in self.project.classes.all()].index(name_key(entry.label)) + 1}"

    def _count(self, noun: str) -> None:
        self.report.pictures[noun] = self.report.pictures.get(noun, 0) + 1


def export(
    project: Project,
    label_format: LabelFormat,
    chosen: Sequence[Chosen],
    options: ExportOptions,
    report: Exported,
    progress: Progress,
    write_labels: WriteLabels,
) -> Exported:
    if not 0 < options.per_second <= 1000:
        raise UserError("The frames to take in a second must be above 0, and at most 1000.")
    job, out, kind = _Export(project, options, report), report.path, label_format.module
    videos = {one.recording: project.recordings.video(one.recording) for one in chosen}  # none may be missing
    is_one_file, cropped = kind == "video" and len(chosen) == 1 and out.suffix.lower() == ".mp4", []
    with _staged(out, is_one_file) as draft:
        for one, step in progress.over(chosen, (one.recording.duration for one in chosen)):
            step = step.named(f"Exporting {one.recording.name}")
            with videos[one.recording].open() as reader:
                frames = SafeFrames(project, one.recording, reader)
                if kind == "video":
                    job.video(draft if is_one_file else draft / f"{one.labelled.name}.mp4", one, frames, step)
                elif label_format.holds == "pictures":
                    (job.clips if kind == "clips" else job.frames)(draft, one, frames, step)
                else:  # labelme looks for each picture beside its file
                    cropped.append(
                        job.with_contours(draft if kind == "labelme" else draft / "images", one, frames, step)
                    )
        if not report.pictures:
            raise UserError("Nothing was written, since all of it is marked out of body.")
        if cropped:
            report.contours = sum(len(one.labelled.shapes) for one in cropped)
            write_labels(draft / "masks" if kind == "masks" else draft, label_format, cropped, progress.part(1, 1))
    report.notes.append(
        f"It leaves out {counted(job.withheld, 'frame')} marked out of body."
        if job.withheld
        else "None of it is marked out of body, so check that none is."
    )
    return report


def _frames_of(video: Labelled, entry: Entry) -> range:
    return range(*map(video.clock.frame_numbered, entry.frames))


@contextmanager
def _staged(out: Path, is_one_file: bool) -> Iterator[Path]:
    if is_one_file:
        check_output(out)
    with staged_file(out) if is_one_file else staged_folder(out, must_be_empty=True) as draft:
        yield draft
