"""4×4 matrices as text: one or several in a file, or a folder with one in each file."""

import re
from pathlib import Path

import numpy as np

from ...core.errors import UserError
from ...core.files import files_in
from ...core.formats.numbers import plain_number
from ...core.formats.text import read_text
from ..transforms import Transform, is_rigid
from .log import Conventions, NotATrackerLog, Samples, TrackerLog

_LARGEST_IN_A_FOLDER = 100_000


def parse_matrices(text: str) -> tuple[np.ndarray | None, Transform] | None:
    """Their times, if each line has one before its sixteen numbers, and the matrices.

    None if the text is anything else.
    """
    rows = [row for row in map(_numbers, text.splitlines()) if row]
    widths = set(map(len, rows))
    if widths == {17}:
        return np.array(rows)[:, 0], np.array(rows)[:, 1:].reshape(-1, 4, 4)
    is_whole = widths == {16} or (widths == {4} and len(rows) % 4 == 0)
    return (None, np.array(rows).reshape(-1, 4, 4)) if is_whole else None


def read_file(path: Path, conventions: Conventions) -> TrackerLog | None:
    parsed = parse_matrices(read_text(path))
    return parsed and _log({path.stem: parsed}, conventions)


def read_folder(folder: Path, conventions: Conventions) -> TrackerLog:
    """Files whose names differ only in their numbers are one tool's, in the order of those numbers."""
    tools: dict[str, list[Transform]] = {}
    others: dict[str, Path] = {}
    for path in files_in(folder, (".txt", ".csv")):
        name = re.sub(r"[\W_]*\d+(?=\D*$)", "", path.stem) or folder.name
        if path.stat().st_size < _LARGEST_IN_A_FOLDER and (parsed := parse_matrices(read_text(path))):
            tools.setdefault(name, []).append(parsed[1])
        else:
            others[name] = path
    for name in others.keys() & tools.keys():  # leaving it out would pair every later pose with the wrong picture
        raise UserError(f"{others[name]} is not a 4×4 matrix, as the files like it are. Mend or remove it.")
    if not tools:
        raise NotATrackerLog(f"{folder} has no text files with a 4×4 matrix.")
    return _log({name: (None, np.concatenate(poses)) for name, poses in tools.items()}, conventions)


def _log(tools: dict[str, tuple[np.ndarray | None, Transform]], conventions: Conventions) -> TrackerLog:
    samples = {}
    for name, (times, poses) in tools.items():
        if not is_rigid(poses).any() and is_rigid(poses.transpose(0, 2, 1)).any():
            poses = poses.transpose(0, 2, 1)  # written column by column, which the last row gives away
        counted = conventions.counted_times(len(poses))
        samples[name] = Samples.of(
            counted if times is None else times, conventions.applied(Samples.of(None, poses).world_from_marker)
        )
    has_times = all(times is not None for times, _ in tools.values())
    return TrackerLog("4×4 matrices", samples, frozenset({"units", "direction", *([] if has_times else ["rate"])}))


def _numbers(line: str) -> list[float]:
    """Nothing, for a line of words."""
    line = re.sub(r"[\[\]\"]", " ", line.partition("#")[0]).strip(" \t,;\x1a")
    has_decimal_commas = "." not in line and not re.search(r",\s", line) and re.search(r"[\s;]", line)
    numbers = [plain_number(word) for word in re.split(r"[\s;]+" if has_decimal_commas else r"[\s;,]+", line)]
    return [] if None in numbers else [number for number in numbers if number is not None]
