"""Turns a decoded frame into the picture that a player would show."""

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter

from ..labels import Region
from .index import VideoIndex

_UNSPECIFIED_COLOURS = 2
_BLEED = 3
_ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Converter:
    """Keeps the scaler between frames, since setting it up costs more than using it. For one thread."""

    def __init__(self, index: VideoIndex, pixel_format: str = "rgb24", size: tuple[int, int] | None = None) -> None:
        self._turns = index.quarter_turns
        self._format = pixel_format
        width, height = size or (index.width, index.height)
        self._stored_size = (height, width) if self._turns % 2 else (width, height)
        self._method = Interpolation.AREA if width < index.width else Interpolation.BILINEAR
        self._scaler = VideoReformatter()

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        is_hd = frame.width >= 1280 or frame.height > 576
        colours = Colorspace.ITU709 if frame.colorspace == _UNSPECIFIED_COLOURS and is_hd else None
        converted = self._scaler.reformat(
            frame, *self._stored_size, self._format, src_colorspace=colours, interpolation=self._method, threads=1
        )
        picture = converted.to_ndarray()
        return cv2.rotate(picture, _ROTATIONS[self._turns]) if self._turns else picture


class Cropper:
    """The region alone, in RGB at a given size. No pixel from outside it has any effect."""

    def __init__(self, index: VideoIndex, region: Region, size: tuple[int, int]) -> None:
        self._size = size
        whole, (corner, extent) = np.array([index.width, index.height]), np.reshape(region, (2, 2))
        # The converter does most of the shrinking, which is far cheaper than converting every pixel.
        scaled = np.round(whole * np.minimum(2 * np.array(size) / extent, 1)).astype(int)
        start, stop = np.ceil(corner * scaled / whole).astype(int), (corner + extent) * scaled // whole
        # Colour is stored at half resolution, so it bleeds a little across an edge.
        start, stop = np.where(start > 0, start + _BLEED, 0), np.where(stop < scaled, stop - _BLEED, stop)
        self._rows, self._columns = slice(start[1], stop[1]), slice(start[0], stop[0])
        self._convert = Converter(index, size=(int(scaled[0]), int(scaled[1])))

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        return cv2.resize(self._convert(frame)[self._rows, self._columns], self._size, interpolation=cv2.INTER_AREA)
