"""Trained models and their predictions. Each file is written whole, so jobs and windows need no locks."""

import uuid
from datetime import datetime
from pathlib import Path

from ..arrays import opened_arrays, save_arrays
from ..embeddings import Embeddings
from ..model_card import MODEL_SUFFIX, ModelCard
from ..predictions import Prediction
from .store import Store

_REMEDY = "Predict this video again."


class Runs:
    def __init__(self, folder: Path, store: Store) -> None:
        self.calibrations = folder / "calibrations"
        self._models = folder / "models"
        self._predictions = folder / "predictions"
        self._embeddings = folder / "embeddings"
        self._pose_models = folder / "pose" / "models"
        self._pose_tracks = folder / "pose" / "tracks"
        self._store = store

    def new_model_path(self) -> Path:
        return self._models / f"{datetime.now():%Y-%m-%d %H.%M.%S}{MODEL_SUFFIX}"

    def models(self) -> list[Path]:
        """The newest first."""
        return _newest_first(self._models, f"*{MODEL_SUFFIX}")

    def new_pose_model_path(self) -> Path:
        return self._pose_models / self.new_model_path().name

    def pose_models(self) -> list[Path]:
        """The newest first."""
        return _newest_first(self._pose_models, f"*{MODEL_SUFFIX}")

    def pose_track(self, recording: str) -> Path:
        """Where its latest poses are, if it has any."""
        return self._pose_tracks / f"{recording}.npz"

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever a model or a prediction is added."""
        folders = (self._models, self._pose_models, self._pose_tracks, *self._predictions.glob("*"))
        return tuple(folder.stat().st_mtime_ns for folder in folders if folder.is_dir())

    def save_prediction(self, recording: str, prediction: Prediction) -> None:
        assert prediction.card is not None
        path = _path(self._predictions, recording, prediction.card.id)
        save_arrays(path, {**prediction.columns(), "card": prediction.card.to_json()})

    def as_chosen(self, path: Path) -> Prediction:
        """At the threshold that the user has chosen for its model."""
        prediction = read_prediction(path)
        return prediction.at_threshold(self.threshold(prediction.card)) if prediction.card else prediction

    def predictions(self, recording: str) -> list[Path]:
        """One for each model, the newest first."""
        return _newest_first(self._predictions / recording, "*.npz")

    def predicted(self) -> set[str]:
        """The recordings that have a prediction."""
        return {path.parent.name for path in self._predictions.glob("*/*.npz")}

    def latest_prediction(self, recording: str) -> Prediction | None:
        """Or that of the model which the user has chosen since."""
        chosen = self.chosen_model()
        paths = sorted(self.predictions(recording), key=lambda path: path.stem != chosen)
        return next(map(self.as_chosen, paths), None)

    def chosen_model(self) -> str | None:
        """A choice holds until another model predicts."""
        chosen, newest = self._store.recall("chosen model") or (None, None)
        return chosen if chosen and newest == next(iter(self.predictions_by_model()), None) else None

    def choose_model(self, model: str) -> None:
        self._store.remember("chosen model", (model, next(iter(self.predictions_by_model()), None)))

    def remove_predictions(self, model: str) -> None:
        for folder in (self._predictions, self._embeddings):
            for path in folder.glob(f"*/{uuid.UUID(model)}.npz"):
                path.unlink(missing_ok=True)

    def predictions_by_model(self) -> dict[str, dict[str, Path]]:
        """By the model's id and then the recording's. The model that predicted last comes first."""
        by_model: dict[str, dict[str, Path]] = {}
        for path in _newest_first(self._predictions, "*/*.npz"):
            by_model.setdefault(path.stem, {})[path.parent.name] = path
        return by_model

    def save_embeddings(self, recording: str, model: str, embeddings: Embeddings) -> None:
        kept = embeddings.thinned()
        save_arrays(_path(self._embeddings, recording, model), {"frames": kept.frames, "vectors": kept.vectors})

    def embeddings(self, recording: str, model: str) -> Embeddings | None:
        path = _path(self._embeddings, recording, model)
        if not path.is_file():
            return None
        with opened_arrays(path, _REMEDY) as stored:
            return Embeddings(stored["frames"], stored["vectors"])

    def models_with_embeddings(self) -> list[str]:
        """The newest first."""
        return list(dict.fromkeys(path.stem for path in _newest_first(self._embeddings, "*/*.npz")))

    def threshold(self, card: ModelCard) -> float:
        chosen = self._store.recall(f"threshold {card.id}")
        return card.threshold if chosen is None else chosen

    def choose_threshold(self, model: str, threshold: float | None) -> None:
        """None goes back to the model's own."""
        self._store.remember(f"threshold {model}", threshold)


def read_prediction(path: Path) -> Prediction:
    with opened_arrays(path, _REMEDY) as stored:
        card = ModelCard.from_json(stored["card"].item(), path)
        return Prediction(tuple(card.classes), **{name: stored[name] for name in stored if name != "card"}, card=card)


def _path(folder: Path, recording: str, model: str) -> Path:
    return folder / recording / f"{uuid.UUID(model)}.npz"


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    paths = (path for path in folder.glob(pattern) if not path.name.startswith("."))
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)
