"""Tables of time, position and quaternion, with a header or without."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from ...core.errors import AnswerNeeded, UserError
from ...core.formats.grid import GridRow
from ...core.formats.table import heading_key
from .cells import is_good, is_number, numbers_in
from .log import Conventions, Samples, TrackerLog, poses_of

_POSITION, _QUATERNION = (
    r"(?:.*(?:position|translation)|pos|p|t)?",
    r"(?:.*(?:orientation|rotation|quaternion)|quat|rot|q)",
)
_HEADINGS = {
    "time": r"(?:t|time|timestamp|stamp|seconds)(s|sec|seconds|ms|us|ns)?",
    **{axis: f"{_POSITION}{axis}(mm|cm|m|in)?" for axis in "xyz"},
    **{f"q{axis}": f"{_QUATERNION}{axis}" for axis in "xyzw0123"},
    "tool": "tool|toolname|name|marker|body",
    "status": "status|state|valid|tracked|visible",
}
_PER_SECOND = {"ms": 1e3, "us": 1e6, "ns": 1e9}
_BARE = {name: place for place, name in enumerate(("time", "x", "y", "z", "q0", "q1", "q2", "q3"))}


def read(path: Path, head: list[GridRow], rest: Iterable[GridRow], conventions: Conventions) -> TrackerLog | None:
    layout = _layout(head)
    if layout is None:
        return None
    first, header, columns, units = layout
    if list(map(heading_key, header)).count(heading_key(header[columns["x"]]) if header else "") > 1:
        raise UserError(
            f"{path} has the same headings for several markers, in no known layout. Use the tracker's own export."
        )
    names_order = "qx" in columns
    scalar = "qw" if "qw" in columns else "q0"
    quaternion = ("qx", "qy", "qz", scalar) if names_order else ("q0", "q1", "q2", "q3")
    unstated = {"direction"} | {
        name
        for name, is_stated in (("units", units["x"]), ("quaternion", names_order), ("rate", "time" in columns))
        if not is_stated
    }
    _check_answered(path, unstated, conventions)
    if not names_order and conventions.quaternion == "wxyz":
        quaternion = (*quaternion[1:], quaternion[0])
    places = [columns[name] for name in ("x", "y", "z", *quaternion, "time") if name in columns]
    rows: dict[str, list[list[float]]] = {}
    for line, cells in chain(head[first:], rest):
        if cells != header and not cells[0].startswith("#"):
            if len(cells) <= max(columns.values()):
                raise UserError(
                    f"{path}, line {line}: it has {len(cells)} cells, which is too few. Remove it if it was cut off."
                )
            numbers = numbers_in(path, line, [cells[place] for place in places])
            if "status" in columns and not is_good(cells[columns["status"]]):
                numbers[:7] = [np.nan] * 7
            rows.setdefault(cells[columns["tool"]] if "tool" in columns else path.stem, []).append(numbers)
    tools = {}
    for name, numbers_of_tool in rows.items():
        table = np.array(numbers_of_tool)
        times = _seconds(table[:, 7], units["time"]) if "time" in columns else conventions.counted_times(len(table))
        tools[name] = Samples.of(times, conventions.applied(poses_of(table[:, 3:7], table[:, :3]), units["x"]))
    return TrackerLog("table of poses", tools, frozenset(unstated))


def _layout(head: list[GridRow]) -> tuple[int, list[str], dict[str, int], dict[str, str | None]] | None:
    """The first row of data, the header, each column's place, and the units that headings state."""
    for place, (_, header) in enumerate(head):
        cells = header[1:] if header[0] == "#" else header
        matches = {
            name: (column, match)
            for name, pattern in _HEADINGS.items()
            for column, cell in reversed(list(enumerate(cells)))
            if (match := re.fullmatch(pattern, heading_key(cell)))
        }
        found = matches.keys()
        if found >= {"x", "y", "z"} and (
            found >= {"q0", "q1", "q2", "q3"} or (found >= {"qx", "qy", "qz"} and found & {"qw", "q0"})
        ):
            units = {name: matches[name][1][1] if name in matches else None for name in ("x", "time")}
            return place + 1, header, {name: column for name, (column, _) in matches.items()}, units
        numbers = cells[:-1] if not cells[-1] else cells
        if len(numbers) == len(_BARE) and sum(map(is_number, numbers)) > len(_BARE) / 2:
            return place, [], _BARE, {"x": None, "time": None}
    return None


def _check_answered(path: Path, unstated: set[str], conventions: Conventions) -> None:
    questions = {"units": "its unit of length", "quaternion": "whether its quaternions have the scalar first or last"}
    open_questions = [name for name in questions if name in unstated and getattr(conventions, name) is None]
    if open_questions:
        raise AnswerNeeded(
            f"{path} does not state {', nor '.join(questions[name] for name in open_questions)}.",
            "conventions",
            "Give --units (mm or m) and --quaternion (wxyz or xyzw), or tracker_units and tracker_quaternion in a job.",
        )


def _seconds(times: np.ndarray, stated: str | None) -> np.ndarray:
    """A date in seconds since 1970 has ten digits, which tells finer units apart."""
    by_size = next(
        (per_second for per_second in _PER_SECOND.values() if 1e9 < np.nanmedian(times) / per_second < 5e9), 1.0
    )
    return times / _PER_SECOND.get(stated or "", by_size)
