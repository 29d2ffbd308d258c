"""Label files. A new format is one module and one line in `FORMATS`."""

from pathlib import Path

from ..errors import AnswerNeeded, UserError
from .entries import Contents, LabelFormat, ReadOptions

_TABLES, _ALL = (".csv", ".tsv", ".txt", ".xlsx"), ("lanes", "raters", "notes")
# A file is offered to each in this order, so the pickier come first.
FORMATS = {
    "boris": LabelFormat("BORIS project", (".boris",), "boris_project", "write", keeps=_ALL),
    "boris-events": LabelFormat("BORIS events", (".tsv", *_TABLES), "boris_events", "write", keeps=_ALL),
    "segments": LabelFormat("Segments table", _TABLES, "segments_table", "write", keeps=(*_ALL, "open ends")),
    "xlsx": LabelFormat("Segments workbook", (".xlsx",), "segments_table", "write_xlsx", keeps=(*_ALL, "open ends")),
    "cholec80": LabelFormat("Cholec80 phases", (".txt",), "cholec80", "write", "video", ending="-phase"),
    "cholec80-1fps": LabelFormat("Cholec80 at 1 fps", (".txt",), "cholec80", "write_sampled", "video", ending="-phase"),
    "jigsaws": LabelFormat("JIGSAWS transcription", (".txt",), "jigsaws", "write", "video"),
    "elan": LabelFormat("ELAN", (".eaf",), "elan", "write", "video", keeps=("lanes", "raters")),
    "label-studio": LabelFormat("Label Studio timelines", (".json",), "label_studio", "write", keeps=_ALL),
    "multibypass140": LabelFormat("MultiBypass140", (".json",), "multibypass"),
    "cholect50": LabelFormat("CholecT50 phases", (".json",), "cholect50"),
    "coco": LabelFormat("COCO", (".json",), "coco", "write", holds="contours"),
    "coco-rle": LabelFormat("COCO, all as RLE", (".json",), "coco", "write_rle", holds="contours"),
    "labelme": LabelFormat("labelme", (".json",), "labelme", "write", "frame", "contours"),
    "cvat": LabelFormat("CVAT XML", (".xml",), "cvat", "write", "video", "contours"),
    "masks": LabelFormat("PNG masks", (".png",), "masks", "write", "frame", "contours"),
    "class-masks": LabelFormat("PNG masks, by class", (".png",), "masks", "write_classes", "frame", "contours"),
    "instance-masks": LabelFormat("PNG masks, by instance", (".png",), "masks", "write_instances", "frame", "contours"),
}
LABEL_SUFFIXES = sorted({suffix for label_format in FORMATS.values() for suffix in label_format.suffixes} - {".png"})


class NotLabels(UserError):
    """The file is in none of the formats. In a folder of files, that is no reason to stop."""


class HoldsPredictions(AnswerNeeded, NotLabels):
    pass


def format_named(name: str, others: tuple[str, ...] = ()) -> LabelFormat:
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in FORMATS:
        raise UserError(f"There is no format “{name}”. Choose from: {', '.join([*FORMATS, *others])}.")
    return FORMATS[key]


def read_labels(
    path: Path, format_name: str | None = None, options: ReadOptions | None = None
) -> tuple[LabelFormat, Contents]:
    """Finds the format from the content, unless it is named. A folder is one of masks."""
    from .document import Document
    from .predictions_table import is_predictions_table

    candidates, document = [format_named(format_name)] if format_name else FORMATS.values(), Document(path)
    if not document.is_pictures and not document.text.strip():
        raise NotLabels(f"{path} is empty.")
    if is_predictions_table(path, document.table):
        raise HoldsPredictions(
            f"{path} holds predictions, not labels.", "predictions", "Give --predictions to review them."
        )
    for label_format in candidates:
        if (contents := label_format.function("read")(document, options or ReadOptions())) is not None:
            return label_format, contents
    raise NotLabels(
        f"{path} is not {f'in the format {format_name}' if format_name else 'a label file that EndoLab reads'}."
        + (" A table needs a header with label, and start_frame or start_time." if document.table else "")
    )
