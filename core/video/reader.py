"""Exact frames in any order."""

from collections.abc import Callable, Iterator
from collections.abc import Container as Members
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np

from ..errors import UserError
from ..files import fingerprint
from .container import Container
from .frame_source import Decoded, FrameSource
from .index import MISSING, VideoIndex
from .indexing import build_index

# Here a "non-reference" frame can be left out without changing the rest. In HEVC a higher layer may still use it.
_CAN_SKIP = ("h264", "mpeg2video", "mpeg1video")
_SEEK_COSTS_PACKETS = 12
_PACKETS_TO_FIND_PLACE = 2000
_EARLIER_KEYFRAMES_TO_TRY = 2


class VideoReader(FrameSource):
    """One decoder on one file."""

    def __init__(self, path: Path, index: VideoIndex | None = None) -> None:
        self.path = path
        self.index = index or build_index(path)
        self._container = Container(path)
        self._modified, self._content = path.stat().st_mtime_ns, fingerprint(path)
        self._frame_of_packet = np.full(len(self.index.packets), -1)
        self._frame_of_packet[self.index.packet_of_frame] = np.arange(self.index.frames)
        self._key_packets = np.union1d([0], np.flatnonzero(self.index.packets["key"]))
        self._positions = np.ascontiguousarray(self.index.packets["position"])
        shown_keys = self._frame_of_packet[self._key_packets]
        super().__init__(path.name, self.index, np.union1d([0], shown_keys[shown_keys >= 0]))

        self._stream: Iterator[Decoded] | None = None
        self._target = 0
        self._wanted: Members[int] = ()
        self._skipped: set[int] = set()
        self._fed = -1
        self._started_whole = False
        self._latest: Decoded | None = None

    def close(self) -> None:
        self._stream = None
        self._container.close()

    def frame(
        self, number: int, wanted: Members[int] = (), on_the_way: Callable[[Decoded], None] | None = None
    ) -> av.VideoFrame:
        self.check_number(number)
        if self._latest and self._latest[0] == number:
            return self._latest[1]
        self._target, self._wanted = number, wanted
        key, stand_in = self._key_for(number), None
        for attempt, start in enumerate(self._key_packets[key::-1][: 1 + _EARLIER_KEYFRAMES_TO_TRY].tolist()):
            if attempt or not self._can_go_on_to(number, start):
                self._restart(start)
            before = self._read_up_to(number, on_the_way)
            # Some recorders' keyframes only begin a gradual refresh, which is surer the earlier it starts.
            is_sure = self._started_whole or attempt == _EARLIER_KEYFRAMES_TO_TRY or not start
            if self._latest and self._latest[0] == number and is_sure:
                self._started_whole = True
                since_key = self.index.packets[self._key_packets[key] : self.index.packet_of_frame[number] + 1]
                if self._latest[1].is_corrupt or since_key["broken"].any():
                    self.damaged_frames.add(number)
                return self._latest[1]
            stand_in = before or self._latest or stand_in  # a player holds the last good picture
            if before and is_sure:
                break
        self.damaged_frames.add(number)
        if stand_in is None:
            raise UserError(f"Cannot decode frame {number} of {self.path}: the file is damaged there, or has changed.")
        return stand_in[1]

    def keyframe(self, number: int) -> av.VideoFrame:
        """Without waiting for the packets that fill the decoder's pipeline."""
        ordinal = int(self.index.packet_of_frame[number])
        self._restart(ordinal)
        self._stream = None
        for _, packet in islice(self._packets_from(ordinal), 1):
            for frame in self._container.decode(packet, ordinal) + self._container.drain():
                return frame
        return self.frame(number)

    def _read_up_to(self, number: int, on_the_way: Callable[[Decoded], None] | None) -> Decoded | None:
        """Leaves that frame, or the first after it, as the latest. Returns the last one before it."""
        before = self._latest
        for decoded in self._stream or ():
            self._latest = decoded
            if decoded[0] >= number:
                break
            before = decoded
            if on_the_way and self._started_whole:
                on_the_way(decoded)
        return before

    def _key_for(self, number: int) -> int:
        key = int(np.searchsorted(self._key_packets, self.index.packet_of_frame[number], "right")) - 1
        # In an open GOP, frames that are shown before their keyframe lean on the GOP before.
        return key - 1 if key and self._frame_of_packet[self._key_packets[key]] > number else key

    def _can_go_on_to(self, number: int, start: int) -> bool:
        is_ahead = self._latest is not None and self._latest[0] < number
        is_near = start <= self._fed + _SEEK_COSTS_PACKETS
        return self._stream is not None and is_ahead and is_near and number not in self._skipped

    def _check_unchanged(self) -> None:
        """A file that was written over would give another video's pictures. One that was only moved stays readable."""
        with suppress(OSError):
            modified = self.path.stat().st_mtime_ns
            if modified != self._modified and fingerprint(self.path) != self._content:
                raise UserError(f"{self.path} was changed while it was open. Put the original back.")
            self._modified = modified

    def _restart(self, ordinal: int) -> None:
        self._check_unchanged()
        self._container.decoder.flush_buffers()
        self._container.decoder.skip_frame = "DEFAULT"
        self._stream, self._latest = self._decode_from(ordinal), None
        self._skipped.clear()
        self._started_whole = False

    def _decode_from(self, start: int) -> Iterator[Decoded]:
        first_sound_frame = max(int(self._frame_of_packet[start]), 0) if start else 0
        for frame in self._feed(start):
            known = frame.pts is not None and 0 <= frame.pts < len(self._frame_of_packet)
            number = int(self._frame_of_packet[frame.pts]) if known else -1
            self._started_whole |= number == first_sound_frame
            if number >= first_sound_frame:
                yield number, frame

    def _feed(self, start: int) -> Iterator[av.VideoFrame]:
        for ordinal, packet in self._packets_from(start):
            self._fed = ordinal
            number = int(self._frame_of_packet[ordinal])
            # A packet with no frame of its own may be a second field, which must share the fate of the first.
            if number >= 0 and self._container.decoder.name in _CAN_SKIP:
                skip = number != self._target and number not in self._wanted and not packet.is_keyframe
                self._container.decoder.skip_frame = "NONREF" if skip else "DEFAULT"
                if skip:
                    self._skipped.add(number)
            yield from self._container.decode(packet, ordinal)
        yield from self._container.drain()

    def _packets_from(self, start: int) -> Iterator[tuple[int, av.Packet]]:
        ordinal, packets = self._find_place_before(start)
        for packet in packets:
            if ordinal >= len(self.index.packets):
                return
            if ordinal >= start:
                yield ordinal, packet
            ordinal += 1

    def _find_place_before(self, start: int) -> tuple[int, Iterator[av.Packet]]:
        """Packets from a known ordinal, at or before `start`. Where a seek lands is checked, never assumed."""
        key = int(np.searchsorted(self._key_packets, start, "right")) - 1
        for back in (0, 1, 2, 4, 16):
            if key - back < 0 or not self._seek(int(self._key_packets[key - back])):
                continue
            packets = self._container.packets()
            for packet in islice(packets, _PACKETS_TO_FIND_PLACE):
                ordinal = self._ordinal_of(packet)
                if ordinal is not None:
                    if ordinal <= start:
                        return ordinal, chain([packet], packets)
                    break
        self._container.close()
        self._container = Container(self.path)
        return 0, self._container.packets()

    def _seek(self, ordinal: int) -> bool:
        file, packets = self._container.file, self.index.packets
        try:
            if self._container.is_broadcast_stream:
                file.seek(int(self._positions[: ordinal + 1].max(initial=0)), unsupported_byte_offset=True)
            else:
                by_decode_time = file.format.name == "avi" or packets["pts"][ordinal] == MISSING
                file.seek(int(packets["dts" if by_decode_time else "pts"][ordinal]), stream=self._container.stream)
        except av.FFmpegError:
            return False
        return True

    def _ordinal_of(self, packet: av.Packet) -> int | None:
        if packet.pos is None:
            return None
        packets = self.index.packets
        here = np.flatnonzero(self._positions == packet.pos)
        if len(here) > 1:
            here = here[packets["pts"][here] == packet.pts]
        return int(here[0]) if len(here) == 1 and packets["size"][here[0]] == packet.size else None
