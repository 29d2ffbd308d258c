"""The predictions table, with the model's card in a JSON file beside it."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from ..clock import Clock
from ..errors import UserError
from ..files import write_whole
from ..labels import UNKNOWN, name_key
from ..model_card import ModelCard
from ..predictions import Prediction
from .numbers import as_seconds, frame_reader, number_in
from .table import find_header, heading_key, read_table, write_table
from .text import read_text

_COLUMNS = ("frame", "time", "label", "best_known", "unknown_score")
_HEADINGS = {column: [heading_key(column)] for column in _COLUMNS}
_NEEDED = {"frame", "best_known", "unknown_score"}


class NotPredictions(UserError):
    """The file is some other table. In a folder of files, that is no reason to stop."""


def write_predictions(path: Path, prediction: Prediction, clock: Clock) -> None:
    names = prediction.classes
    columns = prediction.frames, prediction.best, prediction.scores, prediction.rejected
    rows = (
        (
            clock.number_of(frame),
            as_seconds(clock.time_of(frame)),
            UNKNOWN if rejected else names[best],
            names[best],
            Decimal(f"{score:.6f}"),
        )
        for frame, best, score, rejected in zip(*columns, strict=True)
    )
    if prediction.card:
        write_whole(_card_path(path), prediction.card.to_json().encode())
    write_table(path, _COLUMNS, rows)


def is_predictions_table(path: Path, text: str) -> bool:
    return find_header(path, text, _HEADINGS, _NEEDED.issubset) is not None


def read_predictions(path: Path) -> Prediction:
    rows = read_table(path, read_text(path), _HEADINGS, _NEEDED.issubset)
    if rows is None:
        raise NotPredictions(f"{path} is not a predictions table, whose columns are {', '.join(_COLUMNS)}.")
    if not rows:
        raise UserError(f"{path} has no rows. Predict that video again.")
    card = ModelCard.from_json(read_text(_card_path(path)), _card_path(path)) if _card_path(path).is_file() else None
    classes = {name_key(name): name for name in (card.classes if card else ())}
    frame_in = frame_reader(rows, ["frame"])
    values: dict[int, tuple[str, float, bool]] = {}
    for row in rows:
        frame, best = frame_in(row, "frame"), row.text("best_known")
        if frame is None or not best:
            raise row.error("it needs a frame and a best_known class.")
        classes.setdefault(name_key(best), best)
        value = name_key(best), number_in(row, "unknown_score"), name_key(row.text("label")) == UNKNOWN
        if values.setdefault(frame, value) != value:
            raise row.error(f"frame {frame} already has another prediction.")
    frames = sorted(values)
    keys, scores, rejected = zip(*map(values.__getitem__, frames), strict=True)
    place_of = {key: place for place, key in enumerate(classes)}
    best_places = np.array([place_of[key] for key in keys])
    columns = np.array(frames), best_places, np.array(scores), np.array(rejected), np.ones(len(frames))
    return Prediction(tuple(classes.values()), *columns, card)


def on_frames(prediction: Prediction, clock: Clock) -> Prediction:
    """As read, its rows have the pictures' own numbers."""
    return replace(prediction, frames=np.array([clock.frame_numbered(number) for number in prediction.frames.tolist()]))


def _card_path(table: Path) -> Path:
    return table.with_suffix(".model.json")
