"""Builds a video's index. Timestamps give the order of frames where they can be trusted, and decoding where not."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import av
import numpy as np

from ..clock import format_time
from ..errors import UserError
from ..jobs.progress import SILENT, Progress
from .container import MOST_FRAMES, Container, too_large
from .damage import framing_check, is_cut_off
from .index import MISSING, PACKET, VideoIndex

_TRIAL_PACKETS = 24
_LONGEST_REORDERING = 16
_LONGEST_REAL_GAP_SECONDS = 10.0


@dataclass(frozen=True, slots=True, eq=False)
class _Scan:
    packets: np.ndarray
    discarded: np.ndarray

    @property
    def broken(self) -> np.ndarray:
        return self.packets["broken"]


def cached_index(path: Path, cache: Path, progress: Progress = SILENT) -> VideoIndex:
    """`cache` is the folder for this one video."""
    stored = cache / "index-1.npz"
    index = VideoIndex.load(stored)
    if index is None:
        index = build_index(path, progress)
        index.save(stored)
    return index


def build_index(path: Path, progress: Progress = SILENT) -> VideoIndex:
    with closing(Container(path)) as container:
        # AVI stores no display times, and what FFmpeg guesses for reordered frames is wrong.
        must_decode = container.file.format.name == "avi" and container.decoder.has_b_frames
        scanned = 0.05 if must_decode else 0.9
        scan = _scan(container, progress.part(0, scanned))
        shown, first = _decode_order(path, scan, _TRIAL_PACKETS, SILENT)
        step = 1 / float(container.stream.guessed_rate or container.stream.average_rate or 25)
        times = _packet_times(container, scan.packets["pts"], step)
        order = None if must_decode or times is None else _time_order(scan, times, shown)
        if order is None or times is None:
            order, first = _decode_order(path, scan, len(scan.packets), progress.part(scanned, 1))
            times = _times_in_display_order(container, scan, order, step)
        else:
            times = times[order]
        if first is None or not len(order):
            raise UserError(f"Cannot read {path}: none of its frames can be decoded. Copy it from the recorder again.")
        cut_off = is_cut_off(container, len(scan.packets), float(times[-1] - times[0]), bool(scan.broken[-1]))
        if cut_off:
            complete = _before_first_hole(order, times, scan)
            order, times = order[:complete], times[:complete]
        edges = _edges(times, step)
        aspect = container.stream.sample_aspect_ratio or 1
        size = round(first.width * aspect), first.height
        turns = round(first.rotation / 90) % 4
        damage = _describe_damage(cut_off, scan.broken[order], edges)
        # The half packet at a cut would make the decoder drop the good frames that it still holds.
        packets = scan.packets[: order.max() + 1] if cut_off else scan.packets
        return VideoIndex(packets, order, edges, *(size[::-1] if turns % 2 else size), turns, damage)


def _scan(container: Container, progress: Progress) -> _Scan:
    discarded = bytearray()
    packets = np.fromiter(_rows(container, discarded, progress), PACKET)
    if container.is_broadcast_stream:
        # Where two whole files were joined, the demuxer blames the packets before the seam.
        for seam in np.flatnonzero(np.diff(packets["dts"].astype(float)) < 0):
            packets["broken"][max(seam - 2, 0) : seam + 2] = False
    return _Scan(packets, np.frombuffer(discarded, bool))


def _rows(container: Container, discarded: bytearray, progress: Progress) -> Iterator[tuple]:
    is_well_framed: Callable[[av.Packet], bool] = framing_check(container)
    for count, packet in enumerate(container.packets(), 1):
        if count > MOST_FRAMES:
            raise too_large(container.path)
        if count % 512 == 0 and packet.pos:
            progress(packet.pos / (container.file.size or 1))
        discarded.append(packet.is_discard)
        is_broken = packet.is_corrupt or not is_well_framed(packet)
        row = packet.pts, packet.dts, packet.pos, packet.size, packet.is_keyframe, is_broken
        yield tuple(MISSING if value is None else value for value in row) if None in row else row


def _decode_order(path: Path, scan: _Scan, limit: int, progress: Progress) -> tuple[np.ndarray, av.VideoFrame | None]:
    """The packets that give frames, in display order, decoding until `limit` frames are out. Also the first frame."""
    order: list[int] = []
    first = None
    with closing(Container(path)) as container:
        container.decoder.options = {"skip_loop_filter": "all"}  # the pixels are not used

        def keep(frames: list[av.VideoFrame]) -> None:
            nonlocal first
            first = first or next(iter(frames), None)
            order.extend(frame.pts for frame in frames if frame.pts is not None)

        for ordinal, packet in enumerate(container.packets()):
            keep(container.decode(packet, ordinal))
            progress(ordinal / len(scan.packets))
            if len(order) >= limit:
                break
        else:
            keep(container.drain())
    return np.array(list(dict.fromkeys(order)), np.int64), first


def _packet_times(container: Container, stamps: np.ndarray, step: float) -> np.ndarray | None:
    """Seconds for each packet on a clock that never restarts, or None if any is missing."""
    if not len(stamps) or (stamps == MISSING).any():
        return None
    times = (stamps - stamps[0]) * float(container.stream.time_base or 1)
    if container.is_broadcast_stream:
        gaps = np.diff(times)
        restarts = (gaps < -_LONGEST_REORDERING * step) | (gaps > _LONGEST_REAL_GAP_SECONDS)
        pieces = np.split(times, np.flatnonzero(restarts) + 1)
        for before, piece in pairwise(pieces):
            piece += before.max() + step - piece.min()
    return times


def _time_order(scan: _Scan, times: np.ndarray, decoded: np.ndarray) -> np.ndarray | None:
    """Packets ranked by time, if that agrees with the frames that a trial decode gave."""
    if not len(decoded):
        return None
    order = np.argsort(times, kind="stable")
    # A recording that starts between keyframes begins with packets that give no picture.
    order = order[~scan.discarded[order] & (times[order] >= times[decoded[0]])]
    repeats_times = (np.diff(times[order]) <= 0).any()
    sound, decoded = order[~scan.broken[order]], decoded[~scan.broken[decoded]]
    return order if not repeats_times and np.array_equal(sound[: len(decoded)], decoded) else None


def _times_in_display_order(container: Container, scan: _Scan, order: np.ndarray, step: float) -> np.ndarray:
    """The nth frame shown takes the nth time. In AVI that is a packet's slot in the file, which FFmpeg calls dts."""
    for stamp in ("dts",) if container.file.format.name == "avi" else ("pts", "dts"):
        times = _packet_times(container, scan.packets[stamp], step)
        if times is not None and len(np.unique(times[order])) == len(order):
            return np.sort(times[order])
    return np.arange(len(order)) * step


def _before_first_hole(order: np.ndarray, times: np.ndarray, scan: _Scan) -> int:
    """A cut takes frames that are shown before the last ones stored. Frames after such a hole would be misnumbered."""
    tail = max(len(order) - _LONGEST_REORDERING, 1)
    gaps = np.diff(times[tail - 1 :])
    holes = (gaps > 1.5 * np.median(gaps)) | scan.broken[order[tail:]] if len(gaps) else np.zeros(0, bool)
    return tail + int(holes.argmax()) if holes.any() else len(order)


def _edges(times: np.ndarray, step: float) -> np.ndarray:
    last_step = np.median(np.diff(times[-9:])) if len(times) > 1 else step
    return np.round(np.append(times, times[-1] + last_step) - times[0], 6)


def _describe_damage(cut_off: bool, broken: np.ndarray, edges: np.ndarray) -> str:
    faults = []
    if cut_off:
        faults.append(f"The file is cut off. It can be read up to {format_time(edges[-1], 1)} ({len(broken)} frames).")
    if broken.any():
        faults.append(
            f"The file is damaged from {format_time(edges[broken.argmax()], 1)}, so some pictures may be wrong."
        )
    return " ".join(faults)
