"""Signs that a file is damaged or cut off, which can be seen without decoding it."""

from collections.abc import Callable

import av

from ..clock import parse_time
from .container import Container

_LENGTH_SIZE_AT = {"h264": 4, "hevc": 21}  # the byte of the codec's header that says how wide a length field is
_TRANSPORT_PACKET_SIZES = (188, 192, 204)


def framing_check(container: Container) -> Callable[[av.Packet], bool]:
    """In MP4 and Matroska an H.264 or HEVC packet is a chain of sized units, which damage almost always breaks."""
    header, place = container.decoder.extradata or b"", _LENGTH_SIZE_AT.get(container.decoder.name)
    if place is None or len(header) <= place or header[0] != 1:
        return lambda packet: True
    width = (header[place] & 3) + 1

    def is_well_framed(packet: av.Packet) -> bool:
        content, offset = memoryview(packet), 0
        while offset < len(content):
            length = int.from_bytes(content[offset : offset + width])
            if not length:
                return offset > 0  # some recorders pad with zeros
            offset += width + length
        return offset == len(content)

    return is_well_framed


def is_cut_off(container: Container, packets_read: int, seconds_read: float, last_is_broken: bool) -> bool:
    file, stream = container.file, container.stream
    if container.read_failed or last_is_broken:
        return True
    if file.format.name == "mpegts":
        return all((file.size or 0) % size for size in _TRANSPORT_PACKET_SIZES)
    if file.format.name.startswith("mov"):
        return packets_read < len(stream.index_entries)
    return not container.is_broadcast_stream and seconds_read < _promised_seconds(container) - 1


def _promised_seconds(container: Container) -> float:
    file, stream = container.file, container.stream
    if stream.frames and stream.time_base and file.format.name == "avi":
        return float(stream.frames * stream.time_base)
    if own_duration := parse_time(stream.metadata.get("DURATION", "")):  # Matroska's, since sound may last longer
        return own_duration - (file.start_time or 0) / av.time_base
    return 0.0 if file.streams.audio else (file.duration or 0) / av.time_base
