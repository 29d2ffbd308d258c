"""PLUS sequence files: a text header of poses, which pixels may follow."""

import re
from itertools import takewhile
from pathlib import Path

import numpy as np

from .cells import is_good, numbers_in
from .log import NotATrackerLog, Samples, TrackerLog

SUFFIXES = (".mha", ".mhd", ".nrrd", ".nhdr")
_FIELD = re.compile(r"\s*Seq_Frame(\d+)_(\w+)\s*:?=(.*)")


def read(path: Path) -> TrackerLog:
    frames: dict[int, dict[str, tuple[int, str]]] = {}
    with path.open(encoding="latin-1") as file:
        is_nrrd = path.suffix.lower() in SUFFIXES[2:]
        header = takewhile(lambda text: bool(text.strip()) if is_nrrd else not text.startswith("ElementDataFile"), file)
        for line, text in enumerate(header, 1):
            if field := _FIELD.match(text):
                frames.setdefault(int(field[1]), {})[field[2]] = line, field[3].strip()
    rows = [frames[number] for number in sorted(frames) if "Timestamp" in frames[number]]
    names = dict.fromkeys(
        name for row in rows for name in row if name.endswith("Transform") and not name.startswith("Image")
    )
    if not names:
        raise NotATrackerLog(
            f"{path} has no tracked frames. A PLUS sequence file lists a transform and a timestamp for each."
        )
    times = np.array([numbers_in(path, row["Timestamp"][0], [row["Timestamp"][1]])[0] for row in rows])
    tools = {
        name.removesuffix("Transform").removesuffix("ToTracker"): Samples.of(
            times, np.array([_pose(path, row, name) for row in rows])
        )
        for name in names
    }
    return TrackerLog("PLUS sequence", tools)


def _pose(path: Path, row: dict[str, tuple[int, str]], name: str) -> np.ndarray:
    """A lost marker still has a plausible matrix, so only the status tells."""
    line, text = row.get(name, (0, ""))
    numbers = numbers_in(path, line, text.split()) if is_good(row.get(f"{name}Status", (0, "OK"))[1]) else []
    return np.reshape(numbers, (4, 4)) if len(numbers) == 16 else np.full((4, 4), np.nan)
