"""Label files. A new format is one module and one line in `FORMATS`."""

from pathlib import Path

from ..errors import AnswerNeeded, UserError
from . import jigsaws, segments_table
from .entries import Entry, LabelFormat, Units
from .predictions_table import is_predictions_table
from .text import read_text

FORMATS = {
    "segments": segments_table.FORMAT,
    "jigsaws": jigsaws.FORMAT,
}
LABEL_SUFFIXES = sorted({suffix for label_format in FORMATS.values() for suffix in label_format.suffixes})


class NotLabels(UserError):
    """The file is in none of the formats. In a folder of files, that is no reason to stop."""


class HoldsPredictions(AnswerNeeded, NotLabels):
    pass


def format_named(name: str) -> LabelFormat:
    if name.lower() not in FORMATS:
        raise UserError(f"There is no format “{name}”. Choose from: {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def read_labels(
    path: Path, format_name: str | None = None, units: Units | None = None
) -> tuple[LabelFormat, list[Entry]]:
    """Finds the format from the content, unless it is named."""
    candidates = [format_named(format_name)] if format_name else list(FORMATS.values())
    text = read_text(path)
    if not text.strip():
        raise NotLabels(f"{path} is empty.")
    if is_predictions_table(path, text):
        raise HoldsPredictions(
            f"{path} holds predictions, not labels.", "predictions", "Give --predictions to review them."
        )
    for label_format in candidates:
        entries = label_format.read(path, text, units)
        if entries is not None:
            return label_format, entries
    raise NotLabels(
        f"{path} is not a {' or a '.join(candidate.title for candidate in candidates)}. "
        "A table needs a header with label, and start_frame or start_time."
    )
