"""NDI's exports: Polaris and Aurora, with a block of columns for each port, and Optotrak, with one for each body."""

import re
from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from ...core.errors import UserError
from ...core.formats.grid import GridRow
from ...core.formats.numbers import plain_number
from ...core.formats.table import heading_key
from .cells import is_good, is_number, numbers_in
from .log import MILLIMETRES_IN, Conventions, Samples, TrackerLog, poses_of

_PORT = re.compile(r"port\s*(\w+)\s*(?::\s*(.*?)\s*(?:s/n:.*)?)?", re.IGNORECASE)
_SCALAR_LAST = [1, 2, 3, 0]
_LOST = ["nan"] * 7


def read_ports(path: Path, head: list[GridRow], rest: Iterable[GridRow], conventions: Conventions) -> TrackerLog | None:
    """A block is the port, Frame, perhaps Time, Face, State, Q0 to Qz, Tx to Tz, and then its single markers."""
    first = next(
        (place for place, (_, cells) in enumerate(head) if len(cells) > 11 and _PORT.fullmatch(cells[1])), None
    )
    if first is None:
        return None
    header = head[first][1]
    if "frame" in map(heading_key, header) and "q0" not in map(heading_key, header):
        raise UserError(f"{path} gives rotations as angles. Export it again with quaternions.")
    names = {port[1].lower(): port[2] or f"Port {port[1]}" for port in map(_PORT.fullmatch, header) if port}
    blocks = {port: array("d") for port in names}
    has_time = heading_key(header[3]).startswith("time") or is_number(header[4])
    state = 4 if has_time else 3
    for line, cells in chain(head[first:], rest):
        for place in [place for place, cell in enumerate(cells) if cell and cell[0] in "Pp"]:
            samples, block = blocks.get(_port_in(cells[place])), cells[place : place + state + 9]
            if (
                samples is not None
                and len(block) > state + 8
                and (block[1].isdecimal() or heading_key(block[1]) != "frame")
            ):
                pose = block[state + 1 : state + 8] if is_good(block[state]) else _LOST
                samples.fromlist(numbers_in(path, line, [block[1 + has_time], *pose]))
    tools = {}
    for number, rows in blocks.items():
        if not rows:
            raise UserError(f"{path} has no rows for port {number}. Use the tracker's own export.")
        table = np.asarray(rows).reshape(-1, 8)
        times = table[:, 0] if has_time else conventions.counted_times(len(table))
        name = names[number] if list(names.values()).count(names[number]) == 1 else f"{names[number]} (port {number})"
        tools[name] = Samples.of(times, poses_of(table[:, 1:5][:, _SCALAR_LAST], table[:, 5:]))
    return TrackerLog("NDI ports", tools, frozenset() if has_time else frozenset({"rate"}))


@lru_cache(256)
def _port_in(cell: str) -> str:
    return port[1].lower() if (port := _PORT.fullmatch(cell)) else ""


def read_bodies(
    path: Path, head: list[GridRow], rest: Iterable[GridRow], conventions: Conventions
) -> TrackerLog | None:
    """A preamble, then Frame and, for each body, q0 to qz and x to z."""
    first = next(
        (
            place
            for place, (_, cells) in enumerate(head)
            if heading_key(cells[0]) == "frame" and cells[1:] and cells[1].lower().endswith(" q0")
        ),
        None,
    )
    if first is None:
        return None
    preamble = {
        heading_key(key): value.strip() for key, _, value in (cells[0].partition(":") for _, cells in head[:first])
    }
    header, stated_rate = head[first][1], plain_number(preamble.get("frequency", ""))
    rows = [
        numbers_in(path, line, [*cells, *[""] * len(header)][: len(header)])
        for line, cells in chain(head[first + 1 :], rest)
        if cells != header
    ]
    table, rate = np.array(rows).reshape(-1, len(header)), stated_rate or conventions.rate
    units = preamble.get("units") if preamble.get("units") in MILLIMETRES_IN else None
    tools = {}
    for place, heading in enumerate(header):
        if heading.lower().endswith(" q0"):
            if place + 7 > len(header):
                raise UserError(f"{path}: its header has too few columns after “{heading}”. It may be cut off.")
            positions = table[:, place + 4 : place + 7] * MILLIMETRES_IN[units or "mm"]
            poses = poses_of(table[:, place : place + 4][:, _SCALAR_LAST], positions)
            tools[heading[:-3].strip()] = Samples.of((table[:, 0] - table[:1, 0]) / rate if rate else None, poses)
    return TrackerLog("NDI bodies", tools, frozenset() if stated_rate else frozenset({"rate"}))
