"""Trained models and their predictions. Each file is written whole, so jobs and windows need no locks."""

import io
import uuid
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..files import write_whole
from ..model_card import MODEL_SUFFIX, ModelCard
from ..predictions import Prediction


class Runs:
    def __init__(self, folder: Path) -> None:
        self.calibrations = folder / "calibrations"
        self._models = folder / "models"
        self._predictions = folder / "predictions"

    def new_model_path(self) -> Path:
        return self._models / f"{datetime.now():%Y-%m-%d %H.%M.%S}{MODEL_SUFFIX}"

    def models(self) -> list[Path]:
        """The newest first."""
        return _newest_first(self._models, f"*{MODEL_SUFFIX}")

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever a model or a prediction is added."""
        folders = (self._models, *self._predictions.glob("*"))
        return tuple(folder.stat().st_mtime_ns for folder in folders if folder.is_dir())

    def save_prediction(self, recording: str, prediction: Prediction) -> None:
        assert prediction.card is not None
        content = io.BytesIO()
        np.savez(
            content,
            frames=prediction.frames,
            best=prediction.best,
            scores=prediction.scores,
            card=prediction.card.to_json(),
        )
        write_whole(self._predictions / recording / f"{uuid.UUID(prediction.card.id)}.npz", content.getvalue())

    def predictions(self, recording: str) -> list[Path]:
        """One for each model, the newest first."""
        return _newest_first(self._predictions / recording, "*.npz")

    def predicted(self) -> set[str]:
        """The recordings that have a prediction."""
        return {path.parent.name for path in self._predictions.glob("*/*.npz")}

    def latest_prediction(self, recording: str) -> Prediction | None:
        return next(map(read_prediction, self.predictions(recording)), None)

    def predictions_by_last_model(self) -> dict[str, Path]:
        """For each recording that the model which predicted last has seen."""
        paths = _newest_first(self._predictions, "*/*.npz")
        return {path.parent.name: path for path in paths if path.name == paths[0].name}


def read_prediction(path: Path) -> Prediction:
    try:
        with np.load(path) as stored:
            card = ModelCard.from_json(stored["card"].item(), path)
            return Prediction.by(card, stored["frames"], stored["best"], stored["scores"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise UserError(f"{path} is damaged. Predict this video again.") from None


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    paths = (path for path in folder.glob(pattern) if not path.name.startswith("."))
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)
