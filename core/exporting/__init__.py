"""Writes a project's labels to files, or its pictures by label."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..files import staged_folder
from ..formats import FORMATS, format_named
from ..formats.entries import LabelFormat
from ..jobs.progress import SILENT, Progress
from ..outputs import check_output
from ..project import Project
from ..words import listed
from .gathering import Chosen, gather
from .report import PICTURE_FORMATS, Exported, ExportOptions


def export_labels(
    folder: Path,
    out: Path,
    format_name: str = "segments",
    video: str | None = None,
    rater: str | None = None,
    progress: Progress = SILENT,
    options: ExportOptions | None = None,
) -> Exported:
    options = options or ExportOptions()
    label_format = PICTURE_FORMATS.get(format_name.lower()) or format_named(format_name, tuple(PICTURE_FORMATS))
    if not (label_format.writer or label_format.holds == "pictures"):
        writable = [name for name, one in FORMATS.items() if one.writer]
        raise UserError(
            f"EndoLab does not write {format_name}. Choose from: {listed([*writable, *PICTURE_FORMATS], most=30)}."
        )
    if options.pictures and label_format.holds != "contours":
        raise UserError("Pictures go with contours. For pictures by activity, choose the format frames.")
    report, has_pictures = Exported(out), label_format.holds == "pictures" or options.pictures
    with Project(folder) as project:
        share = 0.02 if has_pictures else 0.6
        chosen = gather(project, label_format, video, rater, options, report, progress.part(0, share, "Reading"))
        progress = progress.part(share, 1, "Writing")
        if has_pictures:
            from . import pictures  # which needs the decoder

            return pictures.export(project, label_format, chosen, options, report, progress, _write_in)
    is_one_file = label_format.file_for == "video" and len(chosen) == 1 and bool(out.suffix) and not out.is_dir()
    if label_format.file_for == "all" or is_one_file:
        check_output(out)
        label_format.function(label_format.writer)(out, [one.labelled for one in chosen])
    else:
        with staged_folder(out, must_be_empty=label_format.file_for == "frame") as draft:
            _write_in(draft, label_format, chosen, progress)
    return report


def _write_in(folder: Path, label_format: LabelFormat, chosen: Sequence[Chosen], progress: Progress) -> None:
    write, videos, suffix = (
        label_format.function(label_format.writer),
        [one.labelled for one in chosen],
        label_format.suffixes[0],
    )
    if label_format.file_for == "video":
        for video, _ in progress.over(videos):
            write(folder / f"{video.name}{label_format.ending}{suffix}", [video])
    else:
        write(folder / f"annotations{suffix}" if label_format.file_for == "all" else folder, videos)
