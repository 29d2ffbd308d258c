"""Opening a video file and feeding its packets to the decoder."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer

from ..errors import UserError

# Naming the formats keeps FFmpeg from playing a text file as a video, or following a playlist onto the network.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,mxf,dv,ogg,nut,h264,hevc,m4v,yuv4mpegpipe"
LARGEST_SIDE, MOST_FRAMES = 8192, 5_000_000


def too_large(path: Path) -> UserError:
    return UserError(
        f"{path} is too large. EndoLab reads up to {LARGEST_SIDE} pixels a side and {MOST_FRAMES:,} frames in a file."
    )


class Container:
    """The main video stream of one file. Not for two threads at once."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise UserError(f"{path} is {'a folder, not a video' if path.is_dir() else 'missing. Check the path'}.")
        try:
            self.file: InputContainer = av.open(
                f"file:{path.absolute()}", container_options={"format_whitelist": _FORMATS}
            )
        except PermissionError:
            raise UserError(f"You lack the right to read {path}.") from None
        except av.FFmpegError:
            raise UserError(
                f"Cannot read {path}: it is not a video, or it was cut off before the recorder finished writing it. "
                "Copy it from the recorder again."
            ) from None
        stream = self.file.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            self.file.close()
            raise UserError(f"{path} has no video that EndoLab can decode. Convert it to H.264 in MP4.")
        if max(stream.codec_context.width, stream.codec_context.height) > LARGEST_SIDE or stream.frames > MOST_FRAMES:
            self.file.close()
            raise too_large(path)
        self.stream = stream
        self.decoder = stream.codec_context
        self.decoder.thread_type = av.codec.context.ThreadType.AUTO
        self.path, self.read_failed = path, False

    @property
    def is_broadcast_stream(self) -> bool:
        """TS and MPG have no table to seek by, and their clock may jump."""
        return self.file.format.name in ("mpegts", "mpeg", "mpegvideo", "h264", "hevc", "m4v")

    def packets(self) -> Iterator[av.Packet]:
        """From the current position, as far as they can be read."""
        try:
            yield from (packet for packet in self.file.demux(self.stream) if packet.size)
        except (av.FFmpegError, IndexError):  # PyAV raises IndexError when damage looks like a new stream
            self.read_failed = True

    def decode(self, packet: av.Packet, ordinal: int) -> list[av.VideoFrame]:
        """Frames that are now ready. Each one's `pts` is the ordinal of its packet, since real times may repeat."""
        packet.pts, packet.dts = ordinal, None
        try:
            return self.decoder.decode(packet)
        except av.FFmpegError:
            return []

    def drain(self) -> list[av.VideoFrame]:
        """The frames that the decoder still holds. It is then ready for a new keyframe."""
        frames: list[av.VideoFrame] = []
        with suppress(av.FFmpegError):
            frames = self.decoder.decode(None)
        self.decoder.flush_buffers()
        return frames

    def close(self) -> None:
        self.file.close()
