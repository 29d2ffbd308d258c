"""Cholec80's phases: a row for every frame with the phase's name, or for one frame a second with its id."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from ..errors import UserError
from ..labels import name_key
from ..templates import template_named
from ..words import listed
from .document import Document
from .entries import Contents, Entry, Labelled, Moment, ReadOptions
from .numbers import frame_reader, plain_number
from .segments_table import LABEL_HEADINGS, VIDEO_HEADINGS
from .table import HEAD_CHARACTERS, TableRow, plain_lines, read_table, write_table

_HEADINGS = {
    "frame": ("frame", "frames", "frameno", "framenumber", "frameindex", "frameid"),
    "phase": (*LABEL_HEADINGS, "phaseid"),
    "video": VIDEO_HEADINGS,
}
_PAIR = re.compile(
    r"\"?(\d(?:[\d.,]|[eE]\+)*(?<=\d))\"?[ \t,;|]+\"?(\d(?:[\d.]|[eE]\+)*|[^\W\d][^\t,;|\"]*)\"?[\t,;|]*"
)


def read(document: Document, options: ReadOptions) -> Contents | None:
    rows = read_table(document.path, document.table, _HEADINGS, {"frame", "phase"}.issubset)
    has_header, rows = rows is not None, _pairs(document) if rows is None else rows
    if not rows and not has_header:
        return None
    phases, frame_in = _phases(), frame_reader(rows, ["frame"])
    spellings: dict[str, str] = {}
    for row in rows:
        phase = row.text("phase")
        is_id = (number := plain_number(phase)) is not None and number.is_integer()
        row.cells["phase"] = (
            f"{number:.0f}" if is_id else spellings.setdefault(name_key(phase), row.cells.get("phase", ""))
        )
    ids = {row.text("phase") for row in rows} - {""}
    # Other data sets in this shape have a header, and count their own phases from 1.
    are_ids = ids <= set(map(str, range(len(phases)))) and (not has_header or "0" in ids)
    videos: dict[str, dict[int, tuple[str, int]]] = {}
    for row in rows:
        frame, phase = frame_in(row, "frame"), row.text("phase")
        if frame is None:
            raise row.error("it has no frame. Fill it in, or delete the row.")
        phase = phases[int(phase)] if are_ids and phase else phase
        if videos.setdefault(row.text("video"), {}).setdefault(frame, (phase, row.line))[0] != phase:
            raise row.error(f"frame {frame} already has another phase.")
    return Contents([entry for video, own in videos.items() for entry in _runs(video, dict(sorted(own.items())))])


def write(path: Path, videos: Sequence[Labelled]) -> None:
    write_table(path, ("Frame", "Phase"), _rows(videos[0], 1), "\t")


def write_sampled(path: Path, videos: Sequence[Labelled]) -> None:
    [video], ids = videos, {name_key(name): place for place, name in enumerate(_phases())}
    if others := sorted({entry.label for entry in video.entries if name_key(entry.label) not in ids}):
        raise UserError(
            f"Only Cholec80's own phases have ids, and {listed(others)} in {video.name} cannot be written that way. "
            "Choose the format cholec80, which has names."
        )
    step = max(round(video.clock.number_of(video.clock.frames) / video.clock.duration), 1)
    write_table(path, (), ((frame, ids[name_key(name)]) for frame, name in _rows(video, step)), "\t")


def _phases() -> list[str]:
    return list(template_named("cholec80").classes)


def _rows(video: Labelled, step: int) -> Iterable[tuple[int, str]]:
    for entry in video.entries:
        start, stop = entry.frames
        yield from ((frame, entry.label) for frame in range(-(-start // step) * step, stop, step))


def _pairs(document: Document) -> list[TableRow]:
    """With no header, most lines must be a number and a phase, and some phase must last beyond one."""
    if not any(_PAIR.fullmatch(line) for _, line in plain_lines(document.table[:HEAD_CHARACTERS])):
        return []
    lines = [(number, _PAIR.fullmatch(line)) for number, line in plain_lines(document.table) if line.strip(",;\t")]
    phases = [match[2] for _, match in lines if match]
    if len(phases) < 0.7 * len(lines) or not any(one == other for one, other in pairwise(phases)):
        return []
    first = next(place for place, (_, match) in enumerate(lines) if match)  # after any title
    texts = document.table.splitlines()
    first -= bool(first and re.search(r"[\t;,]\d+$", texts[lines[first - 1][0] - 1].rstrip()))  # a bad row is no title
    rows = [
        TableRow(document.path, number, {"frame": match[1], "phase": match[2].strip()} if match else {})
        for number, match in lines[first:]
    ]
    for row in (one for one in rows if not one.cells):
        raise row.error("expected a frame and a phase, such as “25 0”.")
    return rows


def _runs(video: str, rows: dict[int, tuple[str, int]]) -> Iterable[Entry]:
    """Rows at a regular step are samples, each lasting that long. Otherwise each is where its phase starts."""
    steps = Counter(later - earlier for earlier, later in pairwise(rows))
    step, count = next(iter(steps.most_common(1)), (1, 0))
    repeats = any(one[0] == other[0] for one, other in pairwise(rows.values()))
    are_samples = step == 1 or (repeats and count >= steps.total() / 2)
    if not are_samples:
        for phase, group in groupby(rows.items(), key=lambda row: row[1][0]):
            frame, (_, line) = next(group)
            yield from [Entry(phase, Moment(frame), None, video, line=line)] if phase else []
        return
    runs: list[tuple[str, int, int, int]] = []
    for (frame, (phase, line)), coming in zip(rows.items(), [*list(rows)[1:], max(rows) + step], strict=True):
        stop = coming if coming - frame < 2 * step else frame + step
        if runs and runs[-1][0] == phase and runs[-1][2] == frame:
            _, frame, _, line = runs.pop()
        runs.append((phase, frame, stop, line))
    yield from (
        Entry(phase, Moment(start), Moment(stop), video, line=line) for phase, start, stop, line in runs if phase
    )
