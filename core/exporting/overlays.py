"""Draws a video's contours and its activity's name on its cropped frames."""

from bisect import bisect_right
from functools import cache

import cv2
import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from ..colours import ink_for, rgb_of
from ..contour_edits import rings
from ..formats.entries import Shape
from ..project import Project
from .gathering import Chosen

_FRACTION_BITS = 4


class Overlays:
    def __init__(self, project: Project, chosen: Chosen) -> None:
        self._video, self._region = chosen.labelled, chosen.recording.region
        self._class_colours = {label.name: label.colour for label in project.classes.all()}
        self._colours = [rgb_of(one.colour) for one in project.contours.instruments(chosen.recording.id)]
        self._shapes: dict[int, list[Shape]] = {}
        for shape in self._video.shapes:
            self._shapes.setdefault(shape.frame, []).append(shape)
        self._caption = cache(self._caption_for)

    def draw(self, frame: int, picture: np.ndarray) -> np.ndarray:
        number, entries = self._video.clock.number_of(frame), self._video.entries
        for shape in self._shapes.get(number, ()):
            lines = [
                ((np.array(ring) - self._region[:2]) * 2**_FRACTION_BITS).astype(np.int32)
                for _, ring in rings(shape.pieces)
            ]
            thickness = max(self._region.height // 300, 1)
            cv2.polylines(
                picture, lines, True, self._colours[shape.instance - 1], thickness, cv2.LINE_AA, _FRACTION_BITS
            )
        place = bisect_right(entries, number, key=lambda entry: entry.frames[0]) - 1
        if place >= 0 and number < entries[place].frames[1]:
            caption = self._caption(entries[place].label)[:, : picture.shape[1]]
            picture[: len(caption), : caption.shape[1]] = caption
        return picture

    def _caption_for(self, label: str) -> np.ndarray:
        height, colour = max(self._region.height // 16, 12), self._class_colours[label]
        font = ImageFont.truetype(findfont("DejaVu Sans"), 0.62 * height)
        image = Image.new("RGB", (round(font.getlength(label)) + height, height), colour)
        ImageDraw.Draw(image).text((height / 2, height / 2), label, ink_for(colour), font, "lm")
        return np.array(image)
