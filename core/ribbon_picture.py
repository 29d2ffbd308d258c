"""A picture of the ribbons: for each video the labels, the prediction and the unknown score."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .clock import Clock, format_time
from .files import write_whole
from .labels import Recording
from .predictions import Prediction
from .project import Project
from .ribbons import MISSED, REJECTED, Ribbon, Shade, predicted_ribbon, true_ribbon
from .truth import places_of_predicted, stored_truth

_WIDTH, _LEFT, _RIGHT = 1600, 190, 1570
_RIBBON_HEIGHT, _SCORE_HEIGHT, _VIDEO_HEIGHT, _LEGEND_HEIGHT = 40, 80, 240, 90
_INK = "#20242b"


def write_ribbon_picture(path: Path, project: Project, predictions: Mapping[Recording, Prediction]) -> None:
    image = Image.new("RGB", (_WIDTH, _VIDEO_HEIGHT * len(predictions) + _LEGEND_HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(20)
    classes = project.classes.all()
    shades: list[Shade] = []
    for place, (recording, prediction) in enumerate(predictions.items()):
        top, clock = place * _VIDEO_HEIGHT + 50, project.recordings.clock(recording)
        truth = stored_truth(project, recording, classes, project.lanes.judged_by(prediction.card).id)
        places = places_of_predicted(project, prediction.classes, prediction.card, classes)
        ribbon = predicted_ribbon(prediction, places, classes, truth)
        shades += ribbon.shades
        pen.text((_LEFT, top - 8), recording.name, _INK, anchor="ld")
        pen.text((_RIGHT, top - 8), format_time(clock.duration), _INK, anchor="rd")
        _draw_ribbon(pen, "Labels", true_ribbon(truth, places, classes), clock, top)
        _draw_ribbon(pen, "Predicted", ribbon, clock, top + _RIBBON_HEIGHT + 6)
        _draw_score(pen, prediction, clock, top + 2 * (_RIBBON_HEIGHT + 6))
    _draw_legend(
        pen,
        sorted(dict.fromkeys(shades), key=lambda shade: shade in (REJECTED, MISSED)),
        image.height - _LEGEND_HEIGHT + 14,
    )
    content = io.BytesIO()
    image.save(content, "PNG")
    write_whole(path, content.getvalue())


def _across(clock: Clock, frames: np.ndarray) -> np.ndarray:
    return _LEFT + clock.edges[frames] / clock.duration * (_RIGHT - _LEFT)


def _draw_ribbon(pen: ImageDraw.ImageDraw, title: str, ribbon: Ribbon, clock: Clock, top: int) -> None:
    pen.text((_LEFT - 14, top + _RIBBON_HEIGHT / 2), title, _INK, anchor="rm")
    for left, right, kind in zip(
        _across(clock, ribbon.starts), _across(clock, ribbon.stops), ribbon.kinds, strict=True
    ):
        pen.rectangle((left, top, right, top + _RIBBON_HEIGHT), ribbon.shades[kind].colour)


def _draw_score(pen: ImageDraw.ImageDraw, prediction: Prediction, clock: Clock, top: int) -> None:
    pen.text((_LEFT - 14, top + _SCORE_HEIGHT / 2), "Unknown score", _INK, anchor="rm")
    values = np.append(prediction.scores, [prediction.card.threshold] if prediction.card else [])
    heights = np.interp(values, (values.min(), values.max()), (top + _SCORE_HEIGHT, top))
    if prediction.card:
        pen.line((_LEFT, heights[-1], _RIGHT, heights[-1]), REJECTED.colour, 2)
    pen.line(list(zip(_across(clock, prediction.frames), heights, strict=False)), _INK, 2, "curve")


def _draw_legend(pen: ImageDraw.ImageDraw, shades: list[Shade], top: int) -> None:
    left = float(_LEFT)
    for shade in shades:
        width = 30 + pen.textlength(shade.name)
        if left + width > _RIGHT:
            left, top = _LEFT, top + 32
        pen.rectangle((left, top, left + 22, top + 22), shade.colour)
        pen.text((left + 30, top + 11), shade.name, _INK, anchor="lm")
        left += width + 26
